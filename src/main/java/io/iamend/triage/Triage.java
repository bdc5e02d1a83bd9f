package io.iamend.triage;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Recognition.Basis;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.Scope;
import io.iamend.config.Terms;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.text.Coded;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to do about one denial. It is a pure function of the denial, what IAM says about the
 * principal, and the configuration, so the CLI and the stack always agree.
 *
 * <p>It asks three questions in turn. Can an Allow fix this? {@link Blockers} and {@link
 * CurrentPolicies} answer that. Should this principal hold the permission? {@link
 * PermissionSelector} looks for it in the catalog, which is the only source of a patch. May a scope
 * apply the patch without a person? Only if none of the {@link Doubts} holds. The decision then
 * gets its diagnoses, by which {@link Incidents} groups it with the principal's other findings.
 */
public final class Triage {
  private final Denial denial;
  private final Evidence evidence;
  private final Configuration config;
  private final @Nullable PrincipalArn arn;
  private final @Nullable RecognisedPrincipal principal;
  private final @Nullable String action;

  private Triage(Denial denial, Evidence evidence, Configuration config) {
    this.denial = denial;
    this.evidence = evidence;
    this.config = config;
    this.arn = RecognisedPrincipal.arnOf(denial, evidence);
    String named = denial.action();
    this.action =
        named == null
            ? null
            : ActionReference.find(named).map(ActionReference.Action::name).orElse(named);
    this.principal =
        RecognisedPrincipal.of(denial, evidence, config).filter(this::isCredible).orElse(null);
  }

  /** A pure function, so that the CLI, the triage function and the writer all agree. */
  public static Decision decide(Denial denial, Evidence evidence, Configuration config) {
    return TrueCause.apply(new Triage(denial, evidence, config).decide(), denial, evidence, config);
  }

  private Decision decide() {
    Optional<Refusal> stated = Blockers.stated(denial);
    if (stated.isPresent()) {
      return refuse(stated.get());
    }
    if (denial.caller() instanceof Caller.Other other) {
      return refuse(Refusals.notARoleOrUser(other));
    }
    if (action == null) {
      return refuse(Refusals.actionUnknown(denial));
    }
    if (principal == null) {
      return refuse(
          arn == null
              ? Refusals.principalUnknown(denial, holders())
              : Refusals.unknownPrincipal(arn, holders()));
    }
    return consultCatalog(principal, action);
  }

  private Decision consultCatalog(RecognisedPrincipal principal, String action) {
    var request = new Request(action, denial.resource(), context());
    CurrentPolicies current =
        evidence.policies() == null ? null : new CurrentPolicies(evidence.policies(), request);
    Optional<Refusal> allowed =
        Optional.ofNullable(current).flatMap(CurrentPolicies::alreadyAllowed);
    if (allowed.isPresent()) {
      return refuseAsHeld(allowed.get(), principal, request);
    }
    // Before Deny and boundary, which stop every escalation attempt and would hide it as blocked.
    if (principal.profile().forms(action).isEmpty()) {
      return refuse(Refusals.actionNotInProfile(principal, action, holders()));
    }
    var selector =
        new PermissionSelector(
            principal,
            action,
            request.resource(),
            request.context(),
            PatchVariables.of(principal, denial));
    CatalogAnswer selection = selector.select();
    if (selection instanceof Refusal refusal) {
      return refuse(refusal);
    }
    if (arn != null && arn.isManagedByAws()) {
      return refuse(Blockers.unmodifiable(arn, principal.profile().name()));
    }
    PatchDraft draft = PatchDraft.of(principal, (CatalogAnswer.Forms) selection);
    Optional<Refusal> obstacle =
        Optional.ofNullable(current)
            .flatMap(CurrentPolicies::stillDenied)
            .or(() -> missingValue(action, draft))
            .or(
                () ->
                    Optional.ofNullable(current).flatMap(c -> c.alreadyAllowed(draft.document())));
    if (obstacle.isPresent()) {
      return refuseAsHeld(obstacle.get(), principal, request);
    }
    var standing = ReleaseStanding.of(principal, evidence);
    var limits = standing.limitsLiftedBy(draft.permissions(), draft.values().all());
    List<Doubt> doubts = new Doubts(denial, evidence, principal, draft, current, limits).all();
    Release since = doubts.contains(Doubt.UPSTREAM_GAP) ? null : selector.since().orElse(null);
    Decision offered = offer(new PatchAdvice(action, standing, draft, since, doubts, limits));
    return offered.withDiagnoses(
        ComparedDiagnoses.ofPatch(standing, selector.formsOnResource(), !limits.isEmpty()),
        offered.advice());
  }

  private Decision offer(PatchAdvice offer) {
    PolicyDocument document = offer.draft().document();
    List<Permission> permissions = offer.draft().permissions();
    var patch =
        new Patch(
            document,
            LastingFixes.forFinding(offer.standing().fixRequest(cluster(), permissions, document)),
            Objects.toString(offer.since(), null),
            permissions.get(0).provenance().source());
    Doubt gravest = offer.doubts().isEmpty() ? null : offer.doubts().get(0);
    if (gravest != null && gravest.ceiling() == Verdict.SUGGEST) {
      return decision(Verdict.SUGGEST, gravest, patch, null, offer.write(Verdict.SUGGEST, null));
    }
    Terms terms = arn == null ? null : config.termsFor(arn, document.actions()).orElse(null);
    if (terms == null) {
      return decision(
          Verdict.SUGGEST, Reason.NO_SCOPE, patch, null, offer.write(Verdict.SUGGEST, null));
    }
    boolean asks = terms.mode() == Scope.Mode.APPROVAL;
    Verdict verdict = asks || gravest != null ? Verdict.APPROVAL : Verdict.AUTO;
    Coded reason =
        asks
            ? Reason.SCOPE_REQUIRES_APPROVAL
            : Objects.requireNonNullElse(gravest, Reason.COVERED_BY_SCOPE);
    return decision(verdict, reason, patch, terms.name(), offer.write(verdict, terms.name()));
  }

  /** Refuses because of the current policies, whose condition may only be an earlier release's. */
  private Decision refuseAsHeld(Refusal refusal, RecognisedPrincipal principal, Request request) {
    Decision refused = refuse(refusal);
    if (refusal.reason() != Reason.CONDITION_FAILED
        || !ComparedDiagnoses.conditionIsOutdated(
            ReleaseStanding.of(principal, evidence), request, refusal.suspects())) {
      return refused;
    }
    return refused.withDiagnoses(
        List.of(DiagnosisCode.OUTDATED_POLICY, DiagnosisCode.FAILED_CONDITION),
        new Decision.Advice(
            refusal.why() + " The principal's release has another form of this permission.",
            "Bring the policy up to date: the incident's patch and lasting fix do that.",
            List.of(),
            List.of()));
  }

  private Decision refuse(Refusal refusal) {
    boolean outsideProfile =
        action != null && (principal == null || principal.profile().forms(action).isEmpty());
    List<String> notes =
        outsideProfile && principal != null && refusal.verdict() == Verdict.BLOCKED
            ? List.of("Upstream does not give " + principal.profile().name() + " this action.")
            : List.of();
    var advice =
        new Decision.Advice(
            refusal.why(), refusal.nextStep(), notes, outsideProfile ? holders() : List.of());
    return decision(refusal.verdict(), refusal.reason(), null, null, advice);
  }

  private Decision decision(
      Verdict verdict,
      Coded reason,
      @Nullable Patch patch,
      @Nullable String scope,
      Decision.Advice advice) {
    boolean inferred =
        denial.hints().actionInferred() || (principal != null && principal.basis() == Basis.HINT);
    List<String> notes = new ArrayList<>(advice.notes());
    if (inferred) {
      String hint = denial.hints().evidence();
      boolean confirmable = denial.hints().actionInferred() && verdict != Verdict.INCOMPLETE;
      notes.add(
          0,
          (hint == null ? "Inferred." : "Inferred: " + hint + ".")
              + (confirmable ? " To confirm the action: " + Lookups.best(denial) : ""));
    }
    return new Decision(
        denial.caller() instanceof Caller.Other other ? other.name() : Objects.toString(arn, null),
        principal == null ? null : principal.profile().name(),
        cluster(),
        action,
        denial.cause(),
        verdict,
        reason.code(),
        patch,
        scope,
        inferred,
        new Decision.Advice(advice.why(), advice.nextStep(), notes, advice.holders()));
  }

  /**
   * A hint about a named principal counts only for an action that the hinted profile holds.
   * Otherwise any caller could raise a security alert by choosing its user agent.
   */
  private boolean isCredible(RecognisedPrincipal candidate) {
    if (denial.caller() instanceof Caller.Other) {
      return false;
    }
    return candidate.basis() != Basis.HINT
        || arn == null
        || (action != null && !candidate.profile().forms(action).isEmpty());
  }

  private Optional<Refusal> missingValue(String action, PatchDraft draft) {
    return Optional.of(draft.missing())
        .filter(missing -> !missing.isEmpty())
        .map(missing -> Refusals.valueUnknown(action, missing, denial));
  }

  /** The event's context, under what IAM itself says of the principal. */
  private RequestContext context() {
    RequestContext context = denial.context();
    boolean pathKnown =
        evidence.iam() != null || (denial.caller() instanceof Caller.Iam iam && iam.pathKnown());
    if (arn != null) {
      context = context.with("aws:PrincipalAccount", arn.account());
      context = pathKnown ? context.with("aws:PrincipalArn", arn.toString()) : context;
      context =
          arn.kind() == PrincipalArn.Kind.USER ? context.with("aws:username", arn.name()) : context;
    }
    if (evidence.iam() != null) {
      for (var tag : evidence.iam().tags().entrySet()) {
        context = context.with("aws:PrincipalTag/" + tag.getKey(), tag.getValue());
      }
    }
    return context;
  }

  private @Nullable String cluster() {
    return principal == null
        ? null
        : PatchVariables.of(principal, denial).all().get(Variable.CLUSTER).orElse(null);
  }

  private List<String> holders() {
    return action == null
        ? List.of()
        : LikelyProfiles.ranked(config.catalog().holders(action), denial);
  }
}
