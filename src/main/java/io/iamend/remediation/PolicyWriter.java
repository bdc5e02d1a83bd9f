package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.policy.IamRecord;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.remediation.Transition.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The only code that changes IAM. It puts a policy only under a {@link GrantAuthorizer.Permit}, and
 * it deletes only a policy that it has a record of.
 *
 * <p>Each IAM call sits between two commits. The first records the intent and takes a lease, so
 * there is never a grant without a record. The second records the result. Whoever finds a lease
 * that has run out finishes the job, and asks {@link GrantAuthorizer} again before it writes.
 */
final class PolicyWriter {
  /** The lease outlasts the function's timeout, so its holder has stopped by the time it ends. */
  static final Duration LEASE = Duration.ofSeconds(90);

  /** Whether a case needs another step at once. */
  enum Next {
    AGAIN,
    DONE
  }

  private final Ports ports;
  private final Grants grants;
  private final PrincipalReads reads;
  private final Ledger ledger;

  PolicyWriter(Ports ports, Grants grants, PrincipalReads reads) {
    this.ports = ports;
    this.grants = grants;
    this.reads = reads;
    this.ledger = new Ledger(ports);
  }

  Next grant(Case open, GrantAuthorizer.Permit permit) {
    open.beginGrant(permit.grant(), ports.now());
    return put(open, permit, this::markRefused);
  }

  /** Finishes a grant whose worker died, if it is authorised as it was, or else rolls it back. */
  Next resume(Case open, Grant grant) {
    if (isInIam(open)) {
      markApplied(open);
      return save(open);
    }
    Configuration configuration = ports.configuration().get();
    String principalId = open.checked().principalId();
    if (new Recheck(ports, reads).of(open, configuration) instanceof Recheck.Current current
        && new GrantAuthorizer(ports).authorize(open, current, configuration)
            instanceof GrantAuthorizer.Permit permit
        && permit.grant().approvedBy().equals(grant.approvedBy())
        && Objects.equals(principalId, current.checked().principalId())) {
      // If IAM refuses now, the earlier attempt may still have got through.
      return put(open, permit, (held, failed) -> rollBack(held, Kind.FAILED, failed));
    }
    if (!grant.isAutomatic()) {
      // Its approval lifted any hold, so without that approval it must not become automatic.
      open.dropApprovals();
      open.requirePerson(open.checked().terms().status(List.of()));
    }
    rollBack(
        open,
        Kind.UPDATED,
        StatusCode.INTERRUPTED.in(State.OPEN, "An interrupted grant was rolled back."));
    return remove(open, List.of());
  }

  private Next put(Case open, GrantAuthorizer.Permit permit, BiConsumer<Case, Status> whenRefused) {
    CheckedDecision checked = open.checked();
    Instant lease = lease(open, permit.conditions());
    try {
      grants.put(checked.principal(), checked.decision().policyName(), checked.patch());
    } catch (RefusedException e) {
      ports.telemetry().count(Metric.FAILED_WRITES, 1);
      String detail =
          "IAM refused the patch: " + e.getMessage() + " Apply the lasting fix instead.";
      Status failed = StatusCode.WRITE_REFUSED.in(State.FAILED, detail);
      return release(
          open.id(),
          lease,
          held -> {
            held.requirePerson(failed);
            if (requireNonNull(held.grant()).closing() == null) {
              whenRefused.accept(held, failed);
            }
          });
    }
    reads.wrote(checked, checked.patch());
    return release(open.id(), lease, this::markApplied);
  }

  private void markApplied(Case open) {
    open.markApplied(GrantExpiry.lifetime(open, ports), ports.now());
    ports.telemetry().count(Metric.GRANTS, 1);
  }

  private void markRefused(Case open, Status failed) {
    open.close(Kind.FAILED, failed, Transition.SYSTEM, ports.now());
  }

  private void rollBack(Case open, Kind kind, Status afterwards) {
    open.beginRemoval(new Grant.Closing(kind, afterwards, Transition.SYSTEM), ports.now());
  }

  Next beginRemoval(Case granted, Grant.Closing closing) {
    granted.beginRemoval(closing, ports.now());
    if (StatusCode.PRINCIPAL_DELETED.is(closing.status())) {
      // A deleted principal has no boundary, so IAM would deny the delete and raise an alarm.
      markRemoved(granted);
      return save(granted);
    }
    if (!Lifecycle.HELD.contains(closing.status().state())) {
      return remove(granted, List.of());
    }
    Holds holds = ledger.holds(granted);
    holds.place(granted.decision(), closing.kind(), closing.actor(), ports.now(), null);
    return remove(granted, List.of(holds.write()));
  }

  /** Needs neither the configuration nor the catalog, and ignores a pause. */
  Next remove(Case granted, List<Store.Write> others) {
    CheckedDecision checked = granted.checked();
    Grant.Closing closing = requireNonNull(requireNonNull(granted.grant()).closing());
    if (closing.refused()) {
      if (isGone(checked)) {
        markRemoved(granted);
      }
      return save(granted);
    }
    Instant lease = lease(granted, others);
    try {
      grants.delete(checked.principal(), checked.decision().policyName());
    } catch (RefusedException e) {
      if (!isGone(checked)) {
        ports.telemetry().count(Metric.FAILED_WRITES, 1);
        return release(
            granted.id(), lease, held -> held.markRemovalRefused(byHand(checked, e), ports.now()));
      }
    }
    reads.wrote(checked, null);
    release(granted.id(), lease, this::markRemoved);
    // After a rollback, or for a re-created principal, there may be a grant to make afresh.
    return StatusCode.INTERRUPTED.is(closing.status())
            || StatusCode.PRINCIPAL_RECREATED.is(closing.status())
        ? Next.AGAIN
        : Next.DONE;
  }

  private void markRemoved(Case granted) {
    granted.markRemoved(ports.now());
    ports.telemetry().count(Metric.REMOVALS, 1);
  }

  private boolean isInIam(Case open) {
    try {
      IamRecord iam = reads.of(open.checked());
      return iam != null
          && iam.uniqueId().equals(open.checked().principalId())
          && InlinePolicies.find(iam, open.decision()).isPresent();
    } catch (RefusedException e) {
      return false;
    }
  }

  private boolean isGone(CheckedDecision checked) {
    reads.forget(checked);
    try {
      IamRecord iam = reads.of(checked);
      return iam == null || InlinePolicies.find(iam, checked.decision()).isEmpty();
    } catch (RefusedException e) {
      return false;
    }
  }

  private Next save(Case current) {
    ledger.save(current);
    return Next.DONE;
  }

  // If the IAM call then gets no answer, the lease is left to run out, since the call may land.
  private Instant lease(Case current, List<Store.Write> others) {
    Instant until = ports.now().plus(LEASE);
    current.lease(until);
    ledger.save(current, others);
    return until;
  }

  /** Records an IAM call's result on the case as it is now. A revert may have come meanwhile. */
  private Next release(String id, Instant lease, Consumer<Case> result) {
    return WriteConflictException.retrying(
        () -> {
          Case current = ledger.find(id).orElseThrow();
          Grant before = current.grant();
          if (before == null || !lease.equals(before.leasedUntil())) {
            return Next.DONE;
          }
          current.lease(null);
          result.accept(current);
          ledger.save(current);
          Grant after = current.grant();
          return after != null && after.isUnfinished() ? Next.AGAIN : Next.DONE;
        });
  }

  private static String byHand(CheckedDecision checked, RefusedException refusal) {
    String kind = checked.principal().kind().code();
    return "IAM refused to remove the grant: %s Remove it with `aws iam delete-%s-policy --%s-name %s"
            .formatted(refusal.getMessage(), kind, kind, checked.principal().name())
        + (" --policy-name " + checked.decision().policyName() + "`.");
  }
}
