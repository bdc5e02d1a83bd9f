package io.iamend.remediation;

import io.iamend.remediation.PolicyWriter.Next;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Takes findings' ids from the writer's queue, and does whatever is due for each. A message only
 * says where to look, so any step can be repeated. A {@link Case} is the ledger's record of a
 * finding or of an incident's patch. {@link CaseReview} looks at a case that has no grant, {@link
 * GrantMonitor} looks at one that has, and {@link PolicyWriter} changes IAM.
 */
public final class Writer {
  // Four steps can roll back an interrupted grant, grant afresh, and obey a revert that came since.
  private static final int MOST_STEPS = 4;

  private final Ports ports;
  private final Grants grants;
  private final Ledger ledger;

  public Writer(Ports ports, Grants grants) {
    this.ports = ports;
    this.grants = grants;
    this.ledger = new Ledger(ports);
  }

  public void reconcile(String id) {
    var batch = new Batch();
    batch.reconcile(id);
    batch.incidents.refreshTouched();
  }

  /** Does what is due for each id, and reads each principal once. Returns the ids that failed. */
  public Set<String> reconcileAll(Collection<String> ids) {
    return reconcileAll(ids, () -> true);
  }

  /** As above, but once there is no time left, the remaining ids fail without being started. */
  public Set<String> reconcileAll(Collection<String> ids, BooleanSupplier hasTime) {
    var batch = new Batch();
    Set<String> failed = new LinkedHashSet<>();
    for (String id : new LinkedHashSet<>(ids)) {
      try {
        if (hasTime.getAsBoolean()) {
          batch.reconcile(id);
        } else {
          failed.add(id);
        }
      } catch (RuntimeException e) {
        ports.telemetry().failure("work-failed", id, e);
        failed.add(id);
      }
    }
    batch.incidents.refreshTouched();
    return failed;
  }

  /** The work that shares one read of each principal. */
  private final class Batch {
    private final PrincipalReads reads = new PrincipalReads(ports.directory());
    private final Set<String> affected = new LinkedHashSet<>();
    private final PolicyWriter policies = new PolicyWriter(ports, grants, reads);
    private final IncidentKeeper incidents = new IncidentKeeper(ports, reads);
    private final CaseReview review = new CaseReview(ports, reads, incidents, affected::add);
    private final GrantMonitor monitor = new GrantMonitor(ports, reads, incidents);

    /** Brings a case up to date, and then the cases that depend on it. */
    void reconcile(String first) {
      if (new Upkeep(ports).perform(first)) {
        return;
      }
      affected.clear();
      affected.add(first);
      for (int wave = 0; wave < MOST_STEPS && !affected.isEmpty(); wave++) {
        List<String> ids = List.copyOf(affected);
        affected.clear();
        ids.forEach(this::takeSteps);
      }
    }

    private void takeSteps(String id) {
      Next next = Next.AGAIN;
      for (int steps = 0; next == Next.AGAIN && steps < MOST_STEPS; steps++) {
        next =
            WriteConflictException.retrying(
                () -> ledger.find(id).map(this::step).orElse(Next.DONE));
      }
    }

    private Next step(Case current) {
      String incidentBefore = current.incidentId();
      State stateBefore = current.state();
      Next next = advance(current);
      incidents.touch(current, incidentBefore, stateBefore);
      if (current.isIncidentGrant()) {
        affected.addAll(incidents.membersBehind(current.incidentId()));
      }
      return next;
    }

    private Next advance(Case current) {
      Grant grant = current.grant();
      if (grant == null) {
        return review
            .review(current)
            .map(permit -> policies.grant(current, permit))
            .orElse(Next.DONE);
      }
      if (grant.leasedUntil() != null && ports.now().isBefore(grant.leasedUntil())) {
        return Next.DONE;
      }
      if (grant.closing() != null) {
        return policies.remove(current, List.of());
      }
      if (grant.appliedAt() == null) {
        return policies.resume(current, grant);
      }
      Optional<Grant.Closing> closing = monitor.inspect(current, grant);
      if (closing.isPresent()) {
        return policies.beginRemoval(current, closing.get());
      }
      ledger.save(current);
      return Next.DONE;
    }
  }
}
