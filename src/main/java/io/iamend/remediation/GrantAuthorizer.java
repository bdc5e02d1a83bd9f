package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.remediation.Transition.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Authorises every write of a grant: for a finding or an incident, at the first attempt or after a
 * crash. It takes a decision that {@link Recheck} has just computed again, voids the approvals that
 * have lapsed, and checks each {@link GrantRule} in turn. Only its {@link Permit} lets {@link
 * Writer} put a policy.
 */
final class GrantAuthorizer {
  /** Either permission to write, or the first rule that stands in the way. */
  sealed interface Answer {}

  /**
   * Permission to write the grant to IAM.
   *
   * @param conditions to commit before the write: they fail if a pause, a hold or a grant of the
   *     same patch has come since the rules were checked
   */
  record Permit(Grant grant, List<Store.Write> conditions) implements Answer {}

  /** The rule that is not met, and the status that the case waits in. */
  record Refusal(GrantRule rule, Status status) implements Answer {}

  private final Ports ports;

  GrantAuthorizer(Ports ports) {
    this.ports = ports;
  }

  Answer authorize(Case open, Recheck.Current current, Configuration configuration) {
    Instant now = ports.now();
    open.recheck(current.checked(), now);
    Store.Key holdsKey = Holds.keyOf(open.decision().principal());
    Map<Store.Key, Store.Item> stored =
        ports.store().getAll(List.of(holdsKey, StoredItems.PAUSE, StoredItems.BUDGET));
    var holds = new Holds(open.decision(), stored.get(holdsKey), now);
    var pause = Pause.of(stored.get(StoredItems.PAUSE));
    var budget =
        Budget.of(stored.get(StoredItems.BUDGET), configuration.limits().autoGrantsPerHour(), now);
    voidLapsedApprovals(open, holds, configuration);

    var facts = new GrantRule.Facts(open, current, ports.fence(), holds, pause, budget);
    for (GrantRule rule : GrantRule.values()) {
      Optional<Status> unmet = rule.check(facts);
      if (unmet.isPresent()) {
        return new Refusal(rule, unmet.get());
      }
    }

    List<Store.Write> conditions = new ArrayList<>(current.conditions());
    boolean automatic = open.approvals().isEmpty();
    if (!automatic) {
      holds.lift(open.id());
    }
    if (facts.spendsBudget()) {
      conditions.add(budget.charge(now));
    }
    conditions.addAll(List.of(pause.unchanged(), holds.write()));
    String scope = requireNonNull(open.decision().scope());
    return new Permit(
        automatic ? Grant.automatic(scope) : Grant.approved(open.approvals()), conditions);
  }

  private void voidLapsedApprovals(Case open, Holds holds, Configuration configuration) {
    Instant now = ports.now();
    List<Approver> counted = new ArrayList<>();
    for (Approval approval : open.approvals()) {
      Approver person = Approvers.find(configuration, approval.identity()).orElse(null);
      if (!now.isBefore(approval.at().plus(configuration.limits().approvalLifetime()))) {
        open.voidApproval(approval, "approval-expired", "it was not used in time", now);
      } else if (person == null
          || !person.name().equals(approval.person())
          || Approvers.isPrincipal(person, approval.identity(), open.decision().principal())) {
        open.voidApproval(
            approval, "approver-changed", "the configuration no longer lets them approve it", now);
      } else if (counted.stream().anyMatch(other -> Approvers.mayBeOnePerson(other, person))) {
        open.voidApproval(
            approval, "already-approved", "an earlier one may be the same person's", now);
      } else if (holds.against(open.decision()).stream()
          .anyMatch(hold -> hold.kind() != Kind.MUTED && hold.at().isAfter(approval.at()))) {
        open.voidApproval(
            approval,
            "overruled",
            "one of the patch's actions has since been rejected or reverted",
            now);
      } else {
        counted.add(person);
      }
    }
  }
}
