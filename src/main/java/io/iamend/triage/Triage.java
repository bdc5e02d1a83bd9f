package io.iamend.triage;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Recognition.Basis;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.Scope;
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
 * The decision. It asks three questions in turn: can an Allow fix this, should this principal hold
 * the permission, and may a scope apply the patch?
 */
public final class Triage {
  private final Denial denial;
  private final Evidence evidence;
  private final Configuration config;
  private final @Nullable PrincipalArn arn;
  private final @Nullable Subject subject;
  private final @Nullable String action;

  private Triage(Denial denial, Evidence evidence, Configuration config) {
    this.denial = denial;
    this.evidence = evidence;
    this.config = config;
    this.arn = Subject.arnOf(denial, evidence);
    String named = denial.action();
    this.action =
        named == null
            ? null
            : ActionReference.find(named).map(ActionReference.Action::name).orElse(named);
    this.subject =
        Subject.recognise(denial, evidence, config).filter(this::isCredible).orElse(null);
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
    if (subject == null) {
      return refuse(
          arn == null
              ? Refusals.principalUnknown(denial, holders())
              : Refusals.unknownPrincipal(arn, holders()));
    }
    return consultCatalog(subject, action);
  }

  private Decision consultCatalog(Subject subject, String action) {
    var request = new Request(action, denial.resource(), context());
    CurrentPolicies current =
        evidence.policies() == null ? null : new CurrentPolicies(evidence.policies(), request);
    Optional<Refusal> allowed =
        Optional.ofNullable(current).flatMap(CurrentPolicies::alreadyAllowed);
    if (allowed.isPresent()) {
      return refuse(allowed.get());
    }
    // Before Deny and boundary, which stop every escalation attempt and would hide it as blocked.
    if (subject.profile().forms(action).isEmpty()) {
      return refuse(Refusals.actionNotInProfile(subject, action, holders()));
    }
    var selector =
        new FormSelector(
            subject, action, request.resource(), request.context(), Values.of(subject, denial));
    Selection selection = selector.select();
    if (selection instanceof Refusal refusal) {
      return refuse(refusal);
    }
    if (arn != null && arn.isManagedByAws()) {
      return refuse(Blockers.unmodifiable(arn, subject.profile().name()));
    }
    Draft draft = Draft.of(subject, (Selection.Forms) selection);
    Optional<Refusal> obstacle =
        Optional.ofNullable(current)
            .flatMap(CurrentPolicies::stillDenied)
            .or(() -> missingValue(action, draft))
            .or(
                () ->
                    Optional.ofNullable(current).flatMap(c -> c.alreadyAllowed(draft.document())));
    if (obstacle.isPresent()) {
      return refuse(obstacle.get());
    }
    List<Doubt> doubts = new Doubts(denial, evidence, subject, draft, current).all();
    Release since = doubts.contains(Doubt.UPSTREAM_GAP) ? null : selector.since().orElse(null);
    return offer(new PatchAdvice(action, subject, draft, since, doubts));
  }

  private Decision offer(PatchAdvice offer) {
    PolicyDocument document = offer.draft().document();
    Permission first = offer.draft().permissions().get(0);
    var patch =
        new Patch(
            document,
            LastingFixes.of(offer.subject().profile(), arn, document),
            Objects.toString(offer.since(), null),
            first.provenance().source());
    Doubt gravest = offer.doubts().isEmpty() ? null : offer.doubts().get(0);
    if (gravest != null && gravest.ceiling() == Verdict.SUGGEST) {
      return decision(Verdict.SUGGEST, gravest, patch, null, offer.write(Verdict.SUGGEST, null));
    }
    Scope scope = arn == null ? null : config.scopeFor(arn, document.actions()).orElse(null);
    if (scope == null) {
      return decision(
          Verdict.SUGGEST, Reason.NO_SCOPE, patch, null, offer.write(Verdict.SUGGEST, null));
    }
    boolean asks = scope.mode() == Scope.Mode.APPROVAL;
    Verdict verdict = asks || gravest != null ? Verdict.APPROVAL : Verdict.AUTO;
    Coded reason =
        asks
            ? Reason.SCOPE_REQUIRES_APPROVAL
            : Objects.requireNonNullElse(gravest, Reason.COVERED_BY_SCOPE);
    return decision(verdict, reason, patch, scope.name(), offer.write(verdict, scope.name()));
  }

  private Decision refuse(Refusal refusal) {
    boolean outsideProfile =
        action != null && (subject == null || subject.profile().forms(action).isEmpty());
    List<String> notes =
        outsideProfile && subject != null && refusal.verdict() == Verdict.BLOCKED
            ? List.of("Upstream does not give " + subject.profile().name() + " this action.")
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
        denial.hints().actionInferred() || (subject != null && subject.basis() == Basis.HINT);
    List<String> notes = new ArrayList<>(advice.notes());
    if (inferred) {
      String evidenceText = denial.hints().evidence();
      notes.add(0, evidenceText == null ? "Inferred." : "Inferred: " + evidenceText + ".");
    }
    if (denial.hints().actionInferred() && verdict != Verdict.INCOMPLETE) {
      notes.add("To confirm the action: " + Lookups.best(denial));
    }
    return new Decision(
        denial.caller() instanceof Caller.Other other ? other.name() : Objects.toString(arn, null),
        subject == null ? null : subject.profile().name(),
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
  private boolean isCredible(Subject candidate) {
    if (denial.caller() instanceof Caller.Other) {
      return false;
    }
    return candidate.basis() != Basis.HINT
        || arn == null
        || (action != null && !candidate.profile().forms(action).isEmpty());
  }

  private Optional<Refusal> missingValue(String action, Draft draft) {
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
    return subject == null
        ? null
        : Values.of(subject, denial).all().get(Variable.CLUSTER).orElse(null);
  }

  private List<String> holders() {
    return action == null ? List.of() : config.catalog().holders(action);
  }
}
