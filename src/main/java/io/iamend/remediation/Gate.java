package io.iamend.remediation;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.remediation.Transition.Kind;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides whether a reviewed case may be granted now, and otherwise what it is waiting for. */
final class Gate {
  /** The status code of a case that has all its approvals and is on its way to the writer. */
  static final String APPROVED = "approved";

  /**
   * Leave to write.
   *
   * @param writes to commit with the grant: they fail it if a pause or a hold has come meanwhile
   */
  record Clearance(Grant grant, List<Store.Write> writes) {
    static Optional<Clearance> of(Grant grant, Review.Result review, Store.Write... brakes) {
      List<Store.Write> writes =
          Stream.concat(review.conditions().stream(), Stream.of(brakes)).toList();
      return Optional.of(new Clearance(grant, writes));
    }
  }

  private final Ports ports;

  Gate(Ports ports) {
    this.ports = ports;
  }

  /** The clearance; or nothing, with the reason as the case's status. */
  Optional<Clearance> clear(Case open, Review.Result review, Configuration configuration) {
    Decision decision = open.basis.decision();
    if (decision.scope() == null) {
      return wait(open, unscoped(decision));
    }
    if (review.obstacle().isPresent()) {
      open.approvals.clear();
      return wait(open, review.obstacle().get());
    }
    Holds holds = Holds.on(decision, ports.store(), ports.now());
    boolean approved = isApproved(open, holds, configuration);
    Optional<Status> unapproved = approved ? Optional.empty() : personNeeded(open, holds);
    if (unapproved.isPresent()) {
      return wait(open, unapproved.get());
    }
    Pause pause = Pause.in(ports.store());
    if (pause.on()) {
      State state = approved ? State.AWAITING_APPROVAL : State.OPEN;
      return wait(open, new Status(state, "paused", "It will be applied after `iamend resume`."));
    }
    if (approved) {
      holds.lift(open.id);
      String people =
          open.approvals.stream().map(Approval::actor).collect(Collectors.joining(", "));
      var grant = new Grant("approved by " + people, false);
      return Clearance.of(grant, review, pause.unchanged(), holds.write());
    }
    int perHour = configuration.limits().autoGrantsPerHour();
    Optional<Store.Write> charge = Budget.charge(ports.store(), perHour, ports.now());
    if (charge.isEmpty()) {
      ports.telemetry().count(Telemetry.Metric.BUDGET_EXHAUSTED, 1);
      open.needsPerson =
          awaiting(
              "budget-spent", "The budget of " + perHour + " automatic grants an hour is spent.");
      return wait(open, open.needsPerson);
    }
    var grant = new Grant("automatic under scope " + decision.scope(), true);
    return Clearance.of(grant, review, pause.unchanged(), holds.write(), charge.get());
  }

  /** Whether enough approvals remain once the lapsed ones are voided. */
  boolean isApproved(Case open, Holds holds, Configuration configuration) {
    dropLapsedApprovals(open, holds, configuration);
    return !open.approvals.isEmpty() && missingApprovals(open) <= 0;
  }

  /** Voids approvals that are too old, no longer an approver's, or overruled by a later hold. */
  void dropLapsedApprovals(Case open, Holds holds, Configuration configuration) {
    Instant now = ports.now();
    for (Approval approval : List.copyOf(open.approvals)) {
      Approver person = Approvers.find(configuration, approval.identity()).orElse(null);
      String code = null;
      String why = "";
      if (!now.isBefore(approval.at().plus(configuration.limits().approvalLifetime()))) {
        code = "approval-expired";
        why = "it was not used in time";
      } else if (person == null
          || !person.name().equals(approval.person())
          || Approvers.isPrincipal(
              person, approval.identity(), open.basis.decision().principal())) {
        code = "approver-changed";
        why = "the configuration no longer lets them approve it";
      } else if (holds.against(open.basis.decision()).stream()
          .anyMatch(hold -> hold.kind() != Kind.MUTED && hold.at().isAfter(approval.at()))) {
        code = "overruled";
        why = "one of the patch's actions has since been rejected or reverted";
      }
      if (code != null) {
        open.approvals.remove(approval);
        String detail = "The approval by " + approval.person() + " is void: " + why + ".";
        open.note(Kind.APPROVAL_VOIDED, code, detail, Transition.SYSTEM, now);
      }
    }
  }

  static Status unscoped(Decision decision) {
    return decision.patch() == null
        ? new Status(State.OPEN, "no-patch", "iamend has nothing to apply.")
        : new Status(State.OPEN, "no-scope", "No scope covers it, so it is only a suggestion.");
  }

  /** The status of a case that waits for nothing but approvals. */
  static Status waiting(Case open) {
    if (open.approvals.isEmpty()) {
      return awaiting("needs-approval", "It waits for approval.");
    }
    String names = open.approvals.stream().map(Approval::person).collect(Collectors.joining(", "));
    int missing = missingApprovals(open);
    return missing <= 0
        ? awaiting(APPROVED, "Approved by " + names + ".")
        : awaiting("partly-approved", "Approved by " + names + "; it needs " + missing + " more.");
  }

  private static Optional<Status> personNeeded(Case open, Holds holds) {
    if (!open.approvals.isEmpty()) {
      return Optional.of(waiting(open));
    }
    if (open.needsPerson != null) {
      return Optional.of(open.needsPerson);
    }
    List<Holds.Hold> held = holds.against(open.basis.decision());
    if (!held.isEmpty()) {
      Holds.Hold hold = held.get(0);
      return Optional.of(
          awaiting(
              "held",
              "It needs a person, because finding %s (%s) was %s by %s."
                  .formatted(hold.findingId(), hold.action(), hold.kind().code(), hold.actor())));
    }
    return open.basis.decision().verdict() == Verdict.AUTO
        ? Optional.empty()
        : Optional.of(waiting(open));
  }

  private static int missingApprovals(Case open) {
    return open.basis.approvalsNeeded() - open.approvals.size();
  }

  private static Status awaiting(String code, String detail) {
    return new Status(State.AWAITING_APPROVAL, code, detail);
  }

  private Optional<Clearance> wait(Case open, Status status) {
    open.settle(status, ports.now());
    return Optional.empty();
  }
}
