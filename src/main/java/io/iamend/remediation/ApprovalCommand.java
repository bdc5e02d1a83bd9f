package io.iamend.remediation;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.remediation.Transition.Kind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Records one listed person's approval of a finding or an incident. The approval names the patch's
 * hash and the case's round, a counter that goes up when earlier approvals are voided. It is
 * refused unless that very patch can be computed again now, for the same principal and under the
 * same terms as when the person saw it.
 */
final class ApprovalCommand {
  private final Ports ports;
  private final Approver person;
  private final Identity identity;
  private final Ledger ledger;
  private final PrincipalReads reads;
  private final Recheck recheck;
  private final Recomputation recomputation;

  ApprovalCommand(Ports ports, Approver person, Identity identity) {
    this.ports = ports;
    this.person = person;
    this.identity = identity;
    this.ledger = new Ledger(ports);
    this.reads = new PrincipalReads(ports.directory());
    this.recheck = new Recheck(ports, reads);
    this.recomputation = new Recomputation(ports);
  }

  Outcome approve(Command command) {
    return WriteConflictException.retrying(
        () ->
            IncidentRecord.isIncidentId(command.target())
                ? approveIncident(command)
                : approveFinding(command));
  }

  private Outcome approveFinding(Command command) {
    Case open = ledger.find(command.target()).filter(one -> !one.isIncidentGrant()).orElse(null);
    if (open == null) {
      return Outcome.notFound(command.target());
    }
    if (open.decision().patch() != null
        && !open.checked().patch().hash().equals(command.patchHash())) {
      return Outcome.refused(
          "patch-changed", "That is not this finding's patch. Look at it again.");
    }
    return Lifecycle.refusal(Kind.APPROVED, open.view())
        .orElseGet(
            () ->
                command.round() == open.round()
                    ? record(open, open.id(), List.of(ledger.holds(open).write()))
                    : stale(open.state()));
  }

  /** Each patch of an incident gets a case of its own, which the writer treats like a finding's. */
  private Outcome approveIncident(Command command) {
    String id = command.target();
    new IncidentKeeper(ports, reads).refresh(id, null);
    IncidentRecord incident = IncidentRecord.find(ports.store(), id).orElse(null);
    if (incident == null) {
      return Outcome.notFound(id);
    }
    if (incident.incident().patch() == null) {
      return Outcome.refused("no-patch", "This incident has no patch to approve.");
    }
    // The holds are read before the round, so a rejection in between fails the commit.
    Store.Key holdsKey = Holds.keyOf(incident.incident().principal());
    var holdsUnchanged =
        new Store.Check(holdsKey, StoredItems.revision(ports.store().get(holdsKey).orElse(null)));
    List<Case> cases = incident.cases(ports.store(), ports::reportDamage);
    Status status =
        new TrackedIncidents(ports.store(), ports::reportDamage).view(incident, cases).status();
    if (status.state() == State.RETIRED) {
      return Outcome.refused(status.code(), status.detail());
    }
    if (command.round() != incident.round(cases)) {
      return stale(status.state());
    }
    IncidentRecord.Offer offer = incident.offer(command.patchHash()).orElse(null);
    CheckedDecision patch;
    try {
      patch = offer == null ? null : recompute(id, offer, cases.get(0).checked());
    } catch (RefusedException e) {
      return refusal(PrincipalReads.unreadable(State.FAILED, cases.get(0).checked(), e));
    }
    if (offer == null || patch == null) {
      // Otherwise the stale patch would stay on offer until the writer's next look, hours later.
      ports.wake(
          ports.writerQueue(),
          cases.stream()
              .filter(one -> Lifecycle.WAITING.contains(one.state()))
              .map(Case::id)
              .toList());
      return Outcome.refused(
          "patch-changed", "That is not this incident's patch now. Look at it again.");
    }
    if (!patch.terms().equals(offer.terms())
        || !Objects.equals(patch.principalId(), incident.principalId())) {
      return stale(status.state());
    }
    Case grant = ledger.find(patch.decision().id()).orElseGet(() -> new Case(patch, ports.now()));
    if (grant.grant() == null) {
      grant.recheck(patch, ports.now());
      if (grant.state() == State.RETIRED) {
        grant.settle(patch.terms().status(List.of()), ports.now());
      }
    }
    // Writing the incident's record too fails the commit if its facts have changed meanwhile.
    return Lifecycle.refusal(Kind.APPROVED, grant.view())
        .orElseGet(() -> record(grant, id, List.of(incident.with(grant).write(), holdsUnchanged)));
  }

  private @Nullable CheckedDecision recompute(
      String id, IncidentRecord.Offer offer, CheckedDecision sample) {
    return recomputation
        .incidentPatches(id, offer.findings(), reads.of(sample), ports.configuration().get())
        .stream()
        .filter(patch -> patch.patch().hash().equals(offer.patchHash()))
        .findFirst()
        .orElse(null);
  }

  private Outcome record(Case open, String subject, List<Store.Write> others) {
    if (Approvers.isPrincipal(person, identity, open.decision().principal())) {
      return Outcome.refused(
          "self-approval", "The denied principal cannot approve its own finding.");
    }
    Configuration configuration = ports.configuration().get();

    Optional<Outcome> refusal = checkFacts(open, configuration);
    if (refusal.isPresent()) {
      // The writer records what has changed, and people are told.
      ports.wake(ports.writerQueue(), List.of(open.id()));
      return refusal.get();
    }
    for (Approval given : open.approvals()) {
      Approver other = Approvers.find(configuration, given.identity()).orElseThrow();
      if (Approvers.mayBeOnePerson(other, person)) {
        String why =
            other.equals(person)
                ? ""
                : " They share an IAM role with "
                    + person.name()
                    + ", so both count as one person.";
        return Outcome.refused(
            "already-approved", other.name() + " has already approved this patch." + why);
      }
    }
    open.approve(new Approval(person.name(), identity, ports.now()));
    boolean paused = Pause.in(ports.store()).on();
    ledger.save(open, others);
    ports.wake(ports.writerQueue(), List.of(open.id()));
    String note = paused ? " Grants are paused until `iamend resume`." : "";
    return new Outcome(true, open.status().code(), open.status().detail() + note, List.of(subject));
  }

  /** Refuses if the patch, the principal or the scope is no longer what the approver was shown. */
  private Optional<Outcome> checkFacts(Case open, Configuration configuration) {
    int round = open.round();
    String principalId = open.checked().principalId();
    Recheck.Result result = recheck.of(open, configuration);
    if (!(result instanceof Recheck.Current current)) {
      return Optional.of(refusal(((Recheck.Ended) result).status()));
    }
    GrantAuthorizer.Answer answer =
        new GrantAuthorizer(ports).authorize(open, current, configuration);
    if (open.round() != round) {
      return Optional.of(
          Objects.equals(principalId, open.checked().principalId())
              ? Outcome.refused("scope-changed", "The scope has changed since. Look at it again.")
              : Outcome.refused(
                  "principal-recreated", "The principal was re-created since. Look again."));
    }
    return answer instanceof GrantAuthorizer.Refusal unmet
            && GrantRule.BEYOND_APPROVAL.contains(unmet.rule())
        ? Optional.of(refusal(unmet.status()))
        : Optional.empty();
  }

  private static Outcome refusal(Status status) {
    return Outcome.refused(status.code(), status.detail());
  }

  private static Outcome stale(State state) {
    return Outcome.refused(
        "stale-approval",
        "It has changed since you saw it, and is now " + state.code() + ". Look at it again.");
  }
}
