package io.iamend.triage;

import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Names the cause of a denial where that is something other than a missing Allow.
 *
 * <p>{@link Triage} first decides what the catalog offers for the call. This class then lists the
 * possible causes, the likeliest first, with the catalog's own answer among them. The first becomes
 * the advice, and the next two become notes. For example, the autoscaler's denied
 * TerminateInstanceInAutoScalingGroup gets the catalog's patch. But every version of its policy has
 * that action, so the advice leads with a missing tag, and the patch is kept for the second guess.
 *
 * <p>It can remove a patch, and it can turn {@code unexpected} into {@code blocked}. It never adds
 * a patch, and never makes one easier to apply.
 */
final class TrueCause {
  private static final int MOST_CAUSES = 3;

  private final DeniedCall call;
  private final IdentityGuesses identity;
  private final PolicyGuesses policies;

  private TrueCause(DeniedCall call, Configuration config) {
    this.call = call;
    this.identity = new IdentityGuesses(call);
    this.policies = new PolicyGuesses(call, config.catalog());
  }

  static Decision apply(Decision decision, Denial denial, Evidence evidence, Configuration config) {
    var call = new DeniedCall(denial, aboutTheRole(decision, denial, evidence, config), evidence);
    return withAuthorizationId(new TrueCause(call, config).explain(), denial);
  }

  /**
   * A refused pod's finding belongs to the role that it asked for, if that role is a known one. Any
   * pod can ask for any name, so the role must also exist or be in the configuration.
   */
  private static Decision aboutTheRole(
      Decision decision, Denial denial, Evidence evidence, Configuration config) {
    PrincipalArn role = denial.principalToRead();
    if (role == null
        || !(denial.caller() instanceof Caller.Other)
        || (evidence.iam() == null && config.entryFor(role).isEmpty())) {
      return decision;
    }
    var byRole = Denial.of(Caller.Iam.of(role), null, null, Cause.TRUST_POLICY);
    Decision recognised = Triage.decide(byRole, evidence, config);
    String principal = recognised.principal();
    return principal == null || recognised.profile() == null
        ? decision
        : decision.withPrincipal(principal, recognised.profile(), recognised.cluster());
  }

  private Decision explain() {
    Decision decision = call.decision();
    Denial denial = call.denial();
    Optional<PossibleCause> ordinary = new OrdinaryCauses(call).find();
    return switch (denial.cause()) {
      case CREDENTIALS -> ledBy(decision, CredentialCauses.ofSymptoms(denial.details()));
      case TRUST_POLICY ->
          ledBy(
              decision,
              CredentialCauses.ofTrustPolicy(denial, call.evidence().iam()).or(() -> ordinary));
      case RESOURCE_POLICY ->
          policies
              .publicAccessBlocked()
              .or(policies::keyOrFileSystemRefused)
              .map(cause -> worded(decision, List.of(cause)))
              .orElseGet(this::refusedByResource);
      case MISSING_ALLOW, UNSTATED -> ordinary.map(this::ordinarily).orElseGet(this::guess);
      default -> decision;
    };
  }

  private Decision ordinarily(PossibleCause cause) {
    Decision decision = call.decision();
    boolean certain = cause.confirm() == null;
    if (decision.verdict() == Verdict.UNEXPECTED || (certain && decision.patch() != null)) {
      return ledBy(decision.withoutPatch(Verdict.BLOCKED, cause.code().code()), Optional.of(cause));
    }
    if (decision.verdict() == Verdict.BLOCKED) {
      // A Deny, a boundary or a condition that was read is a better answer than any guess.
      boolean allowed = decision.reason().equals(Reason.ALREADY_ALLOWED.code());
      return allowed ? ledBy(decision, Optional.of(cause)) : decision;
    }
    if (decision.patch() == null) {
      return ledBy(decision, Optional.of(cause));
    }
    return call.policiesWereRead()
        ? ranked(List.of(), List.of(cause))
        : ranked(List.of(cause), List.of());
  }

  /** A resource's policy often names a pod's own role, which the pod then failed to use. */
  private Decision refusedByResource() {
    Decision decision = call.decision();
    if (!identity.isPodOnInstanceRole()) {
      return decision;
    }
    var stated =
        new PossibleCause(
            DiagnosisCode.RESOURCE_POLICY,
            decision.advice().why(),
            decision.advice().nextStep(),
            null);
    return worded(decision, List.of(stated, identity.podOnInstanceRole()));
  }

  private Decision guess() {
    Decision decision = call.decision();
    if (decision.verdict() == Verdict.BLOCKED || call.denial().caller() instanceof Caller.Other) {
      return decision;
    }
    if (identity.isPodOnInstanceRole()) {
      return worded(
          decision,
          Stream.concat(Stream.of(identity.podOnInstanceRole()), identity.deliberateNeed().stream())
              .toList());
    }
    if (call.isOutsideProfile()) {
      PossibleCause need =
          identity.isAddOnAtHome() ? identity.addOnNeedsMore() : identity.needBeyondProfile();
      return worded(
          decision,
          Stream.concat(identity.borrowedCredentials(policies.catalog()).stream(), Stream.of(need))
              .toList());
    }
    if (call.policiesWereRead()) {
      return decision;
    }
    Optional<PossibleCause> publicAccess = policies.publicAccessBlocked();
    if (publicAccess.isPresent()) {
      return ledBy(
          decision.withoutPatch(Verdict.BLOCKED, DiagnosisCode.GUARDRAIL.code()), publicAccess);
    }
    List<PossibleCause> likelier = new ArrayList<>();
    List<PossibleCause> lessLikely = new ArrayList<>();
    policies.trialCallRefused().ifPresent(likelier::add);
    Optional<PossibleCause> withoutRole = identity.podWithoutItsRole();
    withoutRole.filter(cause -> identity.failedAtFirstCall()).ifPresent(likelier::add);
    policies
        .failedTagCondition()
        .ifPresent(tag -> (tag.likeliest() ? likelier : lessLikely).add(tag.cause()));
    withoutRole.ifPresent(lessLikely::add);
    if (call.isOnInstanceRole() && decision.inferred() && identity.isAddOn()) {
      lessLikely.add(identity.podOnInstanceRole());
    }
    decision.diagnoses().stream().skip(1).map(policies::fromComparison).forEach(lessLikely::add);
    policies.resourcePolicy().ifPresent((policies.isCrossAccount() ? likelier : lessLikely)::add);
    policies.unnamedGuardrail().ifPresent(lessLikely::add);
    return ranked(likelier, lessLikely);
  }

  /** The catalog's own answer, between the causes that are likelier and those that are less so. */
  private Decision ranked(List<PossibleCause> likelier, List<PossibleCause> lessLikely) {
    Decision decision = call.decision();
    Decision.Advice advice = decision.advice();
    boolean saysHowToLearnMore = decision.verdict() == Verdict.INCOMPLETE;
    var own =
        new PossibleCause(
            decision.diagnoses().stream().findFirst().orElse(DiagnosisCode.MISSING_PERMISSION),
            advice.why(),
            decision.verdict() == Verdict.SUGGEST && !likelier.isEmpty()
                ? "The patch is for this case."
                : advice.nextStep(),
            call.policiesWereRead() || saysHowToLearnMore ? null : Lookups.simulate(call));
    return worded(
        decision,
        Stream.of(likelier.stream().limit(MOST_CAUSES - 1), Stream.of(own), lessLikely.stream())
            .flatMap(causes -> causes)
            .toList());
  }

  private static Decision ledBy(Decision decision, Optional<PossibleCause> cause) {
    return cause.map(one -> worded(decision, List.of(one))).orElse(decision);
  }

  private static Decision worded(Decision decision, List<PossibleCause> causes) {
    List<DiagnosisCode> codes = new ArrayList<>();
    // A patch's warnings go with the patch.
    List<String> notes =
        new ArrayList<>(
            decision.verdict() == Verdict.BLOCKED ? List.of() : decision.advice().notes());
    for (PossibleCause cause : causes) {
      if (codes.size() < MOST_CAUSES && !codes.contains(cause.code())) {
        if (!codes.isEmpty()) {
          notes.add(cause.asAlternative(causes.get(0)));
        }
        codes.add(cause.code());
      }
    }
    PossibleCause first = causes.get(0);
    return decision.withDiagnoses(
        codes,
        new Decision.Advice(first.why(), first.nextStep(), notes, decision.advice().holders()));
  }

  private static Decision withAuthorizationId(Decision decision, Denial denial) {
    Decision.Advice advice = decision.advice();
    return Lookups.authorizationDetails(denial)
        .map(note -> Stream.concat(advice.notes().stream(), Stream.of(note)).toList())
        .map(notes -> new Decision.Advice(advice.why(), advice.nextStep(), notes, advice.holders()))
        .map(longer -> decision.withDiagnoses(decision.diagnoses(), longer))
        .orElse(decision);
  }
}
