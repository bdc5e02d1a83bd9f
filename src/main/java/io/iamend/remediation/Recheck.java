package io.iamend.remediation;

import io.iamend.config.Configuration;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a case's principal and patch have not changed, before an approval is recorded and
 * before a grant is written. It reads the principal from IAM, and has the patch computed again. The
 * result must be the very patch of the case, for the same principal, and no other case may be
 * granting it.
 */
final class Recheck {
  /** What a recheck found. */
  sealed interface Result {}

  /**
   * The case still stands.
   *
   * @param iam null where IAM has no such principal, or cannot be read
   * @param unreadable why IAM cannot be read, if it cannot
   * @param conditions to commit with a grant: they fail if another finding gets the same one
   */
  record Current(
      CheckedDecision checked,
      @Nullable IamRecord iam,
      @Nullable Status unreadable,
      List<Store.Write> conditions)
      implements Result {}

  /** The case is no longer about this principal and this patch, so it retires with this status. */
  record Ended(Status status) implements Result {
    private Ended(StatusCode reason, String detail) {
      this(reason.in(State.RETIRED, detail));
    }
  }

  private static final Ended PATCH_CHANGED =
      new Ended(
          StatusCode.PATCH_CHANGED,
          "The policies, catalog or configuration have changed, so this is no longer the patch.");

  private final Ports ports;
  private final PrincipalReads reads;

  Recheck(Ports ports, PrincipalReads reads) {
    this.ports = ports;
    this.reads = reads;
  }

  Result of(Case open, Configuration configuration) {
    CheckedDecision before = open.checked();
    if (PrincipalReads.arnOf(before).isEmpty()) {
      return new Ended(StatusCode.FOREIGN_PRINCIPAL, "It names no principal of its account.");
    }
    IamRecord iam;
    try {
      iam = reads.of(before);
    } catch (RefusedException e) {
      // Even without IAM, a new case's patch is computed again, since triage may have forged it.
      CheckedDecision shown =
          before.principalId() == null
              ? new Recomputation(ports).recompute(open, null, configuration)
              : before;
      Status why = PrincipalReads.unreadable(State.FAILED, before, e);
      return shown == null ? PATCH_CHANGED : new Current(shown, null, why, List.of());
    }
    Optional<Status> gone = principalGone(open, iam);
    if (gone.isPresent()) {
      return new Ended(gone.get());
    }
    if (iam != null && Coverage.supersedes(iam.policies(), before.patch())) {
      return new Ended(
          StatusCode.COVERED, "The principal's own policies now allow all of the patch.");
    }
    CheckedDecision checked = new Recomputation(ports).recompute(open, iam, configuration);
    if (checked == null) {
      return iam != null
              && before.isDeniedActionCoveredBy(iam.policies().withoutIamendGrants().statements())
          ? new Ended(
              StatusCode.COVERED, "The principal's own policies now allow the denied action.")
          : PATCH_CHANGED;
    }
    var same = new SamePatchFindings(open, checked, ports);
    return same.granted()
        .<Result>map(Ended::new)
        .orElseGet(() -> new Current(checked, iam, null, same.unchanged()));
  }

  /**
   * The status to retire with if the principal was deleted, or was re-created and the new one has
   * not been denied.
   */
  static Optional<Status> principalGone(Case open, @Nullable IamRecord iam) {
    String knownId = open.checked().principalId();
    if (knownId == null) {
      return Optional.empty();
    }
    if (iam == null) {
      return Optional.of(
          StatusCode.PRINCIPAL_DELETED.in(State.RETIRED, "The principal has been deleted."));
    }
    Observation seen = open.seen();
    String callerId = seen == null ? null : Observation.uniqueId(seen.sampleDenial());
    boolean denied =
        iam.uniqueId().equals(callerId) || (open.newDenials() > 0 && !knownId.equals(callerId));
    String detail =
        "The principal was deleted and re-created. If the new one is denied, this reopens.";
    return knownId.equals(iam.uniqueId()) || denied
        ? Optional.empty()
        : Optional.of(StatusCode.PRINCIPAL_RECREATED.in(State.RETIRED, detail));
  }
}
