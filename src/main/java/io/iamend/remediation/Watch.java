package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Scope;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Follows a grant after it is applied: verifies it, and decides when it should go. */
final class Watch {
  /** How long IAM may go on denying, or hiding the policy, after a write. */
  static final Duration PROPAGATION = Duration.ofMinutes(5);

  /** Propagation, then long enough for CloudTrail to deliver any later denial. */
  static final Duration QUIET = Duration.ofMinutes(30);

  static final String PRINCIPAL_DELETED = "principal-deleted";

  private static final Duration LONGEST_WARNING = Duration.ofHours(24);

  private final Ports ports;

  Watch(Ports ports) {
    this.ports = ports;
  }

  /** Updates the case, and says why the grant should be removed if it should. */
  Optional<Grant.Closing> inspect(Case granted, Grant grant) {
    Instant now = ports.now();
    Basis basis = granted.basis;
    if (isExpired(granted, grant, now)) {
      return closing(
          Kind.EXPIRED, State.EXPIRED, "lifetime-ended", "Its scope's lifetime has ended.");
    }
    IamRecord iam;
    try {
      iam = ports.directory().read(basis.principal()).orElse(null);
    } catch (RefusedException e) {
      granted.settle(Review.unreadable(State.APPLIED, basis, e), now);
      return Optional.empty();
    }
    boolean settled = now.isAfter(requireNonNull(grant.appliedAt).plus(PROPAGATION));
    if (iam == null || !iam.uniqueId().equals(basis.principalId())) {
      // Replacement needs no patience: no stale read invents a newer id.
      return iam == null && !settled
          ? Optional.empty()
          : closing(
              Kind.RETIRED,
              State.RETIRED,
              iam == null ? PRINCIPAL_DELETED : "principal-recreated",
              "The principal was deleted, and the grant with it.");
    }
    if (Coverage.supersedes(iam.policies(), basis.patch())) {
      return closing(
          Kind.RETIRED,
          State.RETIRED,
          "covered",
          "The principal's own policies now allow all of the patch, so the grant was removed.");
    }
    Optional<PolicyDocument> shown = Fence.inlinePolicy(iam, basis.decision());
    if (shown.isEmpty()) {
      return settled
          ? closing(
              Kind.REVERTED,
              State.REVERTED,
              "removed-outside",
              "Someone removed the grant outside iamend. It will not return unless approved.")
          : Optional.empty();
    }
    if (shown.get().hash().equals(basis.patch().hash())) {
      judgeEffect(granted, grant, now);
    } else if (!granted.status.code().equals("altered")) {
      String detail = "Someone edited " + basis.decision().policyName() + "; it is not the patch.";
      granted.move(Kind.ALTERED, applied("altered", detail), Transition.SYSTEM, now);
    }
    return Optional.empty();
  }

  private void judgeEffect(Case granted, Grant grant, Instant now) {
    Instant appliedAt = requireNonNull(grant.appliedAt);
    Instant lastDenial = Twins.lastDenial(granted, ports).orElse(null);
    boolean deniedSince = lastDenial != null && lastDenial.isAfter(appliedAt.plus(PROPAGATION));
    Instant quietSince = deniedSince ? requireNonNull(lastDenial) : appliedAt;
    if (now.isBefore(quietSince.plus(QUIET))) {
      if (deniedSince && !granted.status.code().equals("did-not-help")) {
        String detail =
            "The patch did not help: IAM shows it and the denials go on. Look at the patch's"
                + " conditions, the permissions boundary, SCPs, and session, endpoint and resource"
                + " policies. iamend will not patch this again.";
        granted.move(Kind.INEFFECTIVE, applied("did-not-help", detail), Transition.SYSTEM, now);
      }
    } else if (granted.state() == State.APPLIED) {
      var verified =
          new Status(State.VERIFIED, "verified", "IAM shows the grant, and the denials stopped.");
      granted.move(Kind.VERIFIED, verified, Transition.SYSTEM, now);
    }
  }

  /** A grant expires only while its scope says so, and never without a warning well before. */
  private boolean isExpired(Case granted, Grant grant, Instant now) {
    Duration lifetime = lifetime(granted).orElse(null);
    if (lifetime == null) {
      grant.expiresAt = null;
      grant.warnedAt = null;
      return false;
    }
    Instant due = requireNonNull(grant.appliedAt).plus(lifetime);
    Duration warning = Collections.min(List.of(LONGEST_WARNING, lifetime.dividedBy(4)));
    if (now.isBefore(due.minus(warning))) {
      grant.expiresAt = due;
      grant.warnedAt = null;
      return false;
    }
    Instant warnedAt = Objects.requireNonNullElse(grant.warnedAt, now);
    Instant end = Collections.max(List.of(due, warnedAt.plus(warning.dividedBy(2))));
    grant.expiresAt = end;
    if (grant.warnedAt == null) {
      grant.warnedAt = now;
      String detail = "The grant expires at " + end + ". Apply the lasting fix before then.";
      granted.note(Kind.EXPIRING, "expiring", detail, Transition.SYSTEM, now);
    }
    return !now.isBefore(end);
  }

  Optional<Duration> lifetime(Case granted) {
    try {
      return Optional.ofNullable(granted.basis.decision().scope())
          .flatMap(ports.configuration().get()::scopeNamed)
          .map(Scope::lifetime);
    } catch (InputException e) {
      // Retirement must go on under a bad configuration, and expiry must not.
      ports.telemetry().failure("bad-configuration", granted.id, e);
      return Optional.empty();
    }
  }

  private static Status applied(String code, String detail) {
    return new Status(State.APPLIED, code, detail);
  }

  private static Optional<Grant.Closing> closing(
      Kind kind, State state, String code, String detail) {
    return Optional.of(new Grant.Closing(kind, new Status(state, code, detail), Transition.SYSTEM));
  }
}
