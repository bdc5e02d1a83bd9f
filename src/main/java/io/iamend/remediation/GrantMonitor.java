package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows a grant after it is applied. It verifies the grant, says when it would no longer be made,
 * and decides when it should be removed: because it has expired, the principal has gone, or the
 * lasting fix has arrived.
 */
final class GrantMonitor {
  /** How long IAM may go on denying, or hiding the policy, after a write. */
  static final Duration PROPAGATION = Duration.ofMinutes(5);

  /** This allows for propagation, and then for CloudTrail to deliver any later denial. */
  private static final Duration VERIFIED_AFTER = Duration.ofMinutes(30);

  private final Ports ports;
  private final PrincipalReads reads;
  private final IncidentKeeper incidents;
  private final Recomputation recomputation;

  GrantMonitor(Ports ports, PrincipalReads reads, IncidentKeeper incidents) {
    this.ports = ports;
    this.reads = reads;
    this.incidents = incidents;
    this.recomputation = new Recomputation(ports);
  }

  /** Updates the case, and says why the grant should be removed if it should. */
  Optional<Grant.Closing> inspect(Case granted, Grant grant) {
    Instant now = ports.now();
    CheckedDecision checked = granted.checked();
    Configuration configuration = configuration(granted);
    if (configuration != null && GrantExpiry.update(granted, configuration, now)) {
      return closing(
          Kind.EXPIRED,
          StatusCode.LIFETIME_ENDED.in(State.EXPIRED, "Its scope's lifetime has ended."));
    }
    IamRecord iam;
    try {
      iam = reads.of(checked);
    } catch (RefusedException e) {
      granted.settle(PrincipalReads.unreadable(State.APPLIED, checked, e), now);
      return Optional.empty();
    }
    boolean propagated = now.isAfter(requireNonNull(grant.appliedAt()).plus(PROPAGATION));
    String deleted = "The principal was deleted, and the grant with it.";
    if (iam == null) {
      return propagated ? retired(StatusCode.PRINCIPAL_DELETED, deleted) : Optional.empty();
    }
    // A different RoleId proves that the role was re-created, so don't wait for IAM to propagate.
    if (!iam.uniqueId().equals(checked.principalId())) {
      return retired(StatusCode.PRINCIPAL_RECREATED, deleted);
    }
    if (Coverage.supersedes(iam.policies(), checked.patch())) {
      return retired(
          StatusCode.COVERED,
          "The principal's own policies now allow all of the patch, so the grant was removed.");
    }
    Optional<PolicyDocument> shown = InlinePolicies.find(iam, checked.decision());
    if (shown.isEmpty()) {
      String detail =
          "Someone removed the grant outside iamend. It will not return unless approved.";
      return propagated
          ? closing(Kind.REVERTED, StatusCode.REMOVED_OUTSIDE.in(State.REVERTED, detail))
          : Optional.empty();
    }
    if (!shown.get().hash().equals(checked.patch().hash())) {
      String detail =
          "Someone edited " + checked.decision().policyName() + "; it is not the patch.";
      reportOnce(granted, Kind.ALTERED, StatusCode.ALTERED.in(State.APPLIED, detail));
    } else if (configuration == null
        ? !StatusCode.NO_LONGER_JUSTIFIED.is(granted.status())
        : isJustified(granted, iam, configuration)) {
      judgeEffect(granted, requireNonNull(grant.appliedAt()), now);
    }
    return Optional.empty();
  }

  /** Decides the grant again. One that would no longer be made is announced, and left in place. */
  private boolean isJustified(Case granted, IamRecord iam, Configuration configuration) {
    if (granted.checked().carriedOver()) {
      Optional.ofNullable(recomputation.recompute(granted, iam, configuration))
          .ifPresent(today -> granted.recheck(today, ports.now()));
    }
    incidents.include(granted);
    List<CheckedDecision> decisions =
        new ArrayList<>(recomputation.decideAgain(granted, iam, configuration));
    // An incident's findings may have another diagnosis by now, and still call for the same grant.
    Cases.load(ports.store(), granted.checked().findings(), ports::reportDamage).stream()
        .flatMap(member -> recomputation.decideAgain(member, iam, configuration).stream())
        .filter(today -> today.decision().patch() != null)
        .forEach(decisions::add);
    List<Statement> justified = new ArrayList<>(iam.policies().withoutIamendGrants().statements());
    decisions.stream()
        .filter(today -> today.decision().patch() != null && today.decision().scope() != null)
        .forEach(today -> justified.addAll(today.patch().statements()));
    List<Optional<String>> objections =
        decisions.stream()
            .map(today -> objection(granted, today, justified, configuration))
            .toList();
    if (objections.contains(Optional.<String>empty())) {
      if (StatusCode.NO_LONGER_JUSTIFIED.is(granted.status())) {
        granted.settle(granted.appliedStatus(), ports.now());
      }
      return true;
    }
    String why =
        objections.stream()
            .flatMap(Optional::stream)
            .findFirst()
            .orElse("Its denials no longer lead to a patch.");
    String detail =
        "iamend would no longer make this grant. %s It stays until you run `iamend revert %s`."
            .formatted(why, granted.isIncidentGrant() ? granted.incidentId() : granted.id());
    granted.settle(StatusCode.NO_LONGER_JUSTIFIED.in(granted.state(), detail), ports.now());
    return false;
  }

  /** {@code justified} is what the principal holds by itself or could be granted today. */
  private static Optional<String> objection(
      Case granted, CheckedDecision today, List<Statement> justified, Configuration configuration) {
    Decision decision = today.decision();
    if (decision.patch() == null) {
      return Optional.of(decision.advice().why());
    }
    PolicyDocument held = granted.checked().patch();
    ApprovalTerms terms = ApprovalTerms.of(configuration, granted.checked().principal(), held);
    if (terms.fingerprint() == null) {
      return Optional.of("No scope covers it any more.");
    }
    if (decision.scope() == null) {
      return Optional.of("Today it would be only a suggestion (" + decision.reason() + ").");
    }
    if (!Coverage.covers(justified, held)) {
      return Optional.of("It allows more than today's catalog and configuration would.");
    }
    return (decision.verdict() == Verdict.AUTO && !granted.isIncidentGrant())
            || terms.areMetBy(requireNonNull(granted.grant()).approvedBy())
        ? Optional.empty()
        : Optional.of("Today it would need an approval that it does not have.");
  }

  private void judgeEffect(Case granted, Instant appliedAt, Instant now) {
    Optional<Instant> lastDenial =
        granted.isIncidentGrant()
            ? incidents.lastDenialUnder(granted)
            : SamePatchFindings.lastDenial(granted, ports);
    Optional<Instant> deniedSince =
        lastDenial.filter(at -> at.isAfter(appliedAt.plus(PROPAGATION)));
    if (now.isBefore(deniedSince.orElse(appliedAt).plus(VERIFIED_AFTER))) {
      if (deniedSince.isPresent()) {
        String detail =
            "The patch did not help: IAM shows it and the denials go on. Look at the patch's"
                + " conditions, the permissions boundary, SCPs, and session, endpoint and resource"
                + " policies. iamend will not patch this again.";
        reportOnce(granted, Kind.INEFFECTIVE, StatusCode.DID_NOT_HELP.in(State.APPLIED, detail));
      }
    } else if (granted.state() == State.APPLIED) {
      String detail = "IAM shows the grant, and the denials stopped.";
      granted.move(Kind.VERIFIED, StatusCode.VERIFIED.in(State.VERIFIED, detail), now);
    }
  }

  private void reportOnce(Case granted, Kind kind, Status status) {
    if (!granted.status().code().equals(status.code())) {
      granted.move(kind, status, ports.now());
    }
  }

  /** Null while the configuration is invalid. Grants still retire then, but none expires. */
  private @Nullable Configuration configuration(Case granted) {
    try {
      return ports.configuration().get();
    } catch (InputException e) {
      ports.telemetry().failure("bad-configuration", granted.id(), e);
      return null;
    }
  }

  private static Optional<Grant.Closing> retired(StatusCode reason, String detail) {
    return closing(Kind.RETIRED, reason.in(State.RETIRED, detail));
  }

  private static Optional<Grant.Closing> closing(Kind kind, Status status) {
    return Optional.of(new Grant.Closing(kind, status, Transition.SYSTEM));
  }
}
