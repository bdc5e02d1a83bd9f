package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.remediation.Transition.Kind;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Takes a finding's id and does whatever is due: opens its case, grants, verifies or removes. Each
 * IAM write sits between two commits. The first records the intent and takes a lease, so there is
 * no grant without a record, and whoever finds the lease run out finishes the job.
 */
public final class Writer {
  /** Longer than the function's timeout, so a holder is dead before its lease ends. */
  static final Duration LEASE = Duration.ofSeconds(90);

  // Enough to roll back an interrupted grant, grant afresh, and obey a revert that came meanwhile.
  private static final int MOST_STEPS = 4;

  private final Ports ports;
  private final Grants grants;
  private final Ledger ledger;
  private final Review review;
  private final Gate gate;
  private final Watch watch;

  public Writer(Ports ports, Grants grants) {
    this.ports = ports;
    this.grants = grants;
    this.ledger = new Ledger(ports);
    this.review = new Review(ports);
    this.gate = new Gate(ports);
    this.watch = new Watch(ports);
  }

  public void reconcile(String id) {
    boolean more = true;
    for (int steps = 0; more && steps < MOST_STEPS; steps++) {
      more = Conflict.retrying(() -> ledger.find(id).map(this::step).orElse(false));
    }
  }

  /** Takes one step, and says whether another is due at once. */
  private boolean step(Case current) {
    Grant grant = current.grant;
    if (grant == null) {
      return consider(current);
    }
    if (grant.leasedUntil != null && ports.now().isBefore(grant.leasedUntil)) {
      return false;
    }
    if (grant.closing != null) {
      return remove(current, grant, List.of());
    }
    if (grant.appliedAt == null) {
      return resume(current, grant);
    }
    Grant.Closing closing = watch.inspect(current, grant).orElse(null);
    if (closing != null) {
      if (!closing.status().code().equals(Watch.PRINCIPAL_DELETED)) {
        return startRemoval(current, grant, closing);
      }
      // What is gone has no boundary, so IAM would deny the delete, and that raises an alarm.
      grant.closing = closing;
      markRemoved(current, grant);
    }
    ledger.save(current);
    return false;
  }

  private boolean consider(Case open) {
    State state = open.state();
    if (state == State.REJECTED
        || state == State.REVERTED
        || (state == State.EXPIRED && !open.deniedAgain())) {
      return false;
    }
    Configuration configuration = ports.configuration().get();
    Optional<Gate.Clearance> clearance = Optional.empty();
    if (open.basis.decision().patch() == null) {
      open.settle(Gate.unscoped(open.basis.decision()), ports.now());
    } else {
      clearance =
          review
              .refresh(open, configuration)
              .flatMap(result -> gate.clear(open, result, configuration));
    }
    if (clearance.isEmpty()) {
      open.remindAfterMute(ports.now());
      ledger.save(open);
      return false;
    }
    Grant grant = clearance.get().grant();
    open.grant = grant;
    open.needsPerson = null;
    State meanwhile = grant.automatic ? State.OPEN : State.AWAITING_APPROVAL;
    var status = new Status(meanwhile, "granting", "Being applied: " + grant.authority + ".");
    open.move(Kind.GRANTING, status, Transition.SYSTEM, ports.now());
    return write(open, grant, clearance.get().writes(), false);
  }

  /** Finishes a grant whose worker died, if all that allowed it still holds. */
  private boolean resume(Case open, Grant grant) {
    IamRecord iam;
    try {
      iam = ports.directory().read(open.basis.principal()).orElse(null);
    } catch (RefusedException e) {
      return rollBack(open, grant);
    }
    boolean same = iam != null && iam.uniqueId().equals(open.basis.principalId());
    Decision decision = open.basis.decision();
    if (same && Fence.inlinePolicy(requireNonNull(iam), decision).isPresent()) {
      markApplied(open, grant);
      ledger.save(open);
      return false;
    }
    Basis now = same ? Review.recompute(open, iam, ports.configuration().get()) : null;
    Pause pause = Pause.in(ports.store());
    Holds holds = ledger.holds(open);
    if (now != null
        && Objects.equals(now.scopeFingerprint(), open.basis.scopeFingerprint())
        && ports.fence().obstacle(requireNonNull(iam), decision).isEmpty()
        && !pause.on()
        && (grant.automatic
            ? now.decision().verdict() == Verdict.AUTO && holds.against(decision).isEmpty()
            : gate.isApproved(open, holds, ports.configuration().get()))) {
      return write(open, grant, List.of(pause.unchanged(), holds.write()), true);
    }
    return rollBack(open, grant);
  }

  private boolean rollBack(Case open, Grant grant) {
    if (!grant.automatic) {
      // Its approval lifted any hold, and goes with it.
      open.approvals.clear();
      open.needsPerson = Gate.waiting(open);
    }
    var status = new Status(State.OPEN, "interrupted", "An interrupted grant was rolled back.");
    return startRemoval(open, grant, new Grant.Closing(Kind.UPDATED, status, Transition.SYSTEM));
  }

  private boolean write(Case open, Grant grant, List<Store.Write> conditions, boolean again) {
    Instant lease = lease(open, grant, conditions);
    try {
      grants.put(open.basis.principal(), open.basis.decision().policyName(), open.basis.patch());
    } catch (RefusedException e) {
      ports.telemetry().count(Metric.FAILED_WRITES, 1);
      String detail =
          "IAM refused the patch: " + e.getMessage() + " Apply the lasting fix instead.";
      var failed = new Status(State.FAILED, "write-refused", detail);
      return release(open.id, lease, (held, same) -> markFailed(held, same, failed, again));
    }
    return release(open.id, lease, this::markApplied);
  }

  private void markApplied(Case open, Grant grant) {
    Instant now = ports.now();
    open.approvals.clear();
    grant.appliedAt = now;
    grant.leasedUntil = null;
    grant.expiresAt = watch.lifetime(open).map(now::plus).orElse(null);
    String detail =
        "Applied as inline policy " + open.basis.decision().policyName() + ": " + grant.authority;
    var status =
        new Status(State.APPLIED, grant.automatic ? "automatic" : "by-approval", detail + ".");
    open.move(Kind.APPLIED, status, Transition.SYSTEM, now);
    ports.telemetry().count(Metric.GRANTS, 1);
  }

  private void markFailed(Case open, Grant grant, Status failed, boolean triedBefore) {
    open.needsPerson = failed;
    if (grant.closing != null) {
      return;
    }
    if (triedBefore) {
      // The earlier attempt may have got through, unseen by a stale read.
      grant.closing = new Grant.Closing(Kind.FAILED, failed, Transition.SYSTEM);
    } else {
      open.close(Kind.FAILED, failed, Transition.SYSTEM, ports.now());
    }
  }

  private boolean startRemoval(Case granted, Grant grant, Grant.Closing closing) {
    grant.closing = closing;
    Status status = closing.status();
    granted.note(Kind.REMOVING, status.code(), "Removing the grant.", closing.actor(), ports.now());
    if (closing.kind() != Kind.EXPIRED && closing.kind() != Kind.REVERTED) {
      return remove(granted, grant, List.of());
    }
    Holds holds = ledger.holds(granted);
    holds.place(granted.basis.decision(), closing.kind(), closing.actor(), ports.now(), null);
    return remove(granted, grant, List.of(holds.write()));
  }

  /** Needs neither the configuration nor the catalog, and ignores a pause. */
  private boolean remove(Case granted, Grant grant, List<Store.Write> others) {
    if (grant.reported.contains(Kind.REMOVAL_FAILED)) {
      if (isGone(granted)) {
        markRemoved(granted, grant);
        ledger.save(granted);
      }
      return false;
    }
    Instant lease = lease(granted, grant, others);
    try {
      grants.delete(granted.basis.principal(), granted.basis.decision().policyName());
    } catch (RefusedException e) {
      if (!isGone(granted)) {
        return release(granted.id, lease, (held, same) -> markStuck(held, same, e));
      }
    }
    release(granted.id, lease, this::markRemoved);
    // After a rollback, or for a re-created principal, there may be a grant to make afresh.
    String code = requireNonNull(grant.closing).status().code();
    return code.equals("interrupted") || code.equals("principal-recreated");
  }

  private boolean isGone(Case granted) {
    try {
      return ports
          .directory()
          .read(granted.basis.principal())
          .flatMap(iam -> Fence.inlinePolicy(iam, granted.basis.decision()))
          .isEmpty();
    } catch (RefusedException e) {
      return false;
    }
  }

  private void markRemoved(Case granted, Grant grant) {
    Grant.Closing closing = requireNonNull(grant.closing);
    granted.close(closing.kind(), closing.status(), closing.actor(), ports.now());
    ports.telemetry().count(Metric.REMOVALS, 1);
  }

  private void markStuck(Case granted, Grant grant, RefusedException refusal) {
    PrincipalArn principal = granted.basis.principal();
    String kind = principal.kind().code();
    String detail =
        "IAM refused to remove the grant: %s Remove it with `aws iam delete-%s-policy --%s-name %s"
                .formatted(refusal.getMessage(), kind, kind, principal.name())
            + (" --policy-name " + granted.basis.decision().policyName() + "`.");
    grant.reported.add(Kind.REMOVAL_FAILED);
    var status = new Status(State.APPLIED, "removal-refused", detail);
    granted.move(Kind.REMOVAL_FAILED, status, Transition.SYSTEM, ports.now());
    ports.telemetry().count(Metric.FAILED_WRITES, 1);
  }

  // If the IAM call then fails without an answer, the lease is left to run out: the call may land.
  private Instant lease(Case current, Grant grant, List<Store.Write> others) {
    Instant until = ports.now().plus(LEASE);
    grant.leasedUntil = until;
    ledger.save(current, others);
    return until;
  }

  /** Records an IAM call's result on the case as it is now, and says whether a removal is due. */
  private boolean release(String id, Instant lease, BiConsumer<Case, Grant> result) {
    return Conflict.retrying(
        () -> {
          Case current = ledger.find(id).orElseThrow();
          Grant grant = current.grant;
          if (grant == null || !lease.equals(grant.leasedUntil)) {
            return false;
          }
          grant.leasedUntil = null;
          result.accept(current, grant);
          ledger.save(current);
          return current.grant != null && grant.isUnfinished();
        });
  }
}
