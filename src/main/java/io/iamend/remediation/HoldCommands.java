package io.iamend.remediation;

import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rejects, reverts and mutes, for one caller. Each places a hold, which keeps the actions from
 * being granted automatically. They all work while IAM or the configuration cannot be read. A
 * command for an incident is the same command for each of its grants and findings.
 */
final class HoldCommands {
  private static final Duration LONGEST_MUTE = Duration.ofDays(366);

  private final Ports ports;
  private final Identity identity;
  private final String actor;
  private final Ledger ledger;

  HoldCommands(Ports ports, Identity identity, String actor) {
    this.ports = ports;
    this.identity = identity;
    this.actor = actor;
    this.ledger = new Ledger(ports);
  }

  Outcome reject(String id) {
    if (!IncidentRecord.isIncidentId(id)) {
      return onCase(id, open -> grantedElsewhere(open).orElseGet(() -> rejectAlone(open)));
    }
    return onIncident(
        id,
        cases -> {
          List<Case> waiting =
              cases.stream().filter(one -> Lifecycle.WAITING.contains(one.state())).toList();
          if (waiting.isEmpty()) {
            return cases.stream().anyMatch(one -> one.state().isGranted())
                ? Outcome.refused("already-applied", "The patch is applied; revert it instead.")
                : Outcome.refused("already-rejected", "Nothing of this incident is waiting.");
          }
          return WriteConflictException.retrying(() -> rejectWholePatch(id))
              .orElseGet(() -> onEach(id, waiting, open -> reject(open, List.of())));
        });
  }

  /** Rejects one finding, and takes it out of what its incident offers where IAM can be read. */
  private Outcome rejectAlone(Case open) {
    Outcome outcome = reject(open, List.of());
    if (outcome.accepted()) {
      new IncidentKeeper(ports, new PrincipalReads(ports.directory()))
          .tryToRefresh(open.incidentId());
    }
    return outcome;
  }

  /**
   * Holds all of the incident's patch, so that later denials inside it ask nobody again. Returns a
   * refusal if that patch is being written.
   */
  private Optional<Outcome> rejectWholePatch(String id) {
    IncidentRecord record = IncidentRecord.find(ports.store(), id).orElseThrow();
    List<Case> cases = record.cases(ports.store(), ports::reportDamage);
    if (cases.stream()
        .anyMatch(
            one -> one.isIncidentGrant() && one.grant() != null && !one.state().isGranted())) {
      return Optional.of(
          Outcome.refused("already-applied", "The patch is being applied; revert it instead."));
    }
    List<CheckedDecision> patches =
        IncidentPatches.of(record.incident(), cases, record.principalId());
    if (!patches.isEmpty()) {
      CheckedDecision whole = patches.get(0);
      Case grant = ledger.find(whole.decision().id()).orElseGet(() -> new Case(whole, ports.now()));
      // One that waits is rejected with the findings.
      if (grant.isNew() || CaseIndex.isClosed(grant.state())) {
        grant.recheck(grant.checked().withPrincipalId(record.principalId()), ports.now());
        reject(grant, List.of(record.with(grant).write()));
      }
    }
    return Optional.empty();
  }

  Outcome revert(String id) {
    return IncidentRecord.isIncidentId(id)
        ? onIncident(
            id,
            cases -> {
              List<Case> granted = cases.stream().filter(HoldCommands::isRevertible).toList();
              return granted.isEmpty()
                  ? Outcome.refused("not-applied", "This incident has no grant to revert.")
                  : onEach(id, granted, this::revert);
            })
        : onCase(id, open -> grantedElsewhere(open).orElseGet(() -> revert(open)));
  }

  Outcome revertPrincipal(String arn) {
    if (PrincipalArn.parse(arn).isEmpty()) {
      return Outcome.refused("bad-principal", "\"" + arn + "\" is not an IAM role or user.");
    }
    List<InputException> unread = new ArrayList<>();
    return revertEach(Cases.activeOf(ports.store(), arn, unread::add), unread);
  }

  Outcome revertAll() {
    List<InputException> unread = new ArrayList<>();
    return revertEach(Cases.active(ports.store(), unread::add), unread);
  }

  Outcome mute(String id, @Nullable Instant until) {
    Instant now = ports.now();
    if (until == null || !until.isAfter(now) || until.isAfter(now.plus(LONGEST_MUTE))) {
      return Outcome.refused("bad-end-date", "A mute must end in the future, within a year.");
    }
    if (!IncidentRecord.isIncidentId(id)) {
      return onCase(id, open -> mute(open, until, null));
    }
    return onIncident(
        id,
        cases -> {
          List<Case> members = cases.stream().filter(one -> !one.isIncidentGrant()).toList();
          List<Case> live = members.stream().filter(one -> one.state() != State.RETIRED).toList();
          return onEach(id, live.isEmpty() ? members : live, open -> mute(open, until, id));
        });
  }

  private Outcome reject(Case open, List<Store.Write> others) {
    Optional<Outcome> refusal = Lifecycle.refusal(Kind.REJECTED, open.view());
    if (refusal.isPresent()) {
      return refusal.get();
    }
    if (open.decision().patch() == null) {
      if (isOwn(open)) {
        return Outcome.refused("self-mute", "The denied principal cannot dismiss its own finding.");
      }
      open.decline(
          Kind.REJECTED,
          StatusCode.DISMISSED.in(State.REJECTED, "Dismissed by " + actor + "."),
          actor,
          ports.now());
      ledger.save(open);
      return done(open, "dismissed", "Dismissed. If the denial returns, it is announced again.");
    }
    open.decline(
        Kind.REJECTED,
        StatusCode.REJECTED.in(State.REJECTED, "Rejected by " + actor + "."),
        actor,
        ports.now());
    saveWithHold(open, Kind.REJECTED, others);
    return done(open, "rejected", "Rejected. It will not be applied unless someone approves it.");
  }

  private Outcome revert(Case open) {
    Optional<Outcome> refusal = Lifecycle.refusal(Kind.REVERTED, open.view());
    if (refusal.isPresent()) {
      return refusal.get();
    }
    Status status = StatusCode.REVERTED.in(State.REVERTED, "Reverted by " + actor + ".");
    if (open.grant() == null) {
      open.decline(Kind.REVERTED, status, actor, ports.now());
    } else {
      open.beginRemoval(new Grant.Closing(Kind.REVERTED, status, actor), ports.now());
    }
    saveWithHold(open, Kind.REVERTED, List.of());
    ports.wake(ports.writerQueue(), List.of(open.id()));
    return done(open, "reverting", "The grant is being removed, and will not return unapproved.");
  }

  private Outcome revertEach(List<Case> cases, List<InputException> unread) {
    List<String> ids = new ArrayList<>();
    int count = 0;
    for (Case listed : cases) {
      if (isRevertible(listed) && onCase(listed.id(), this::revert).accepted()) {
        ids.add(listed.isIncidentGrant() ? listed.incidentId() : listed.id());
        count++;
      }
    }
    ids = ids.stream().distinct().toList();
    String grants = count == 1 ? "1 grant is" : count + " grants are";
    if (!unread.isEmpty()) {
      unread.forEach(ports::reportDamage);
      String message =
          "%s being removed, but others may remain, because %d of the records cannot be read: %s"
              .formatted(grants, unread.size(), unread.get(0).getMessage());
      return new Outcome(false, "records-unreadable", message, ids);
    }
    return ids.isEmpty()
        ? new Outcome(true, "nothing-to-revert", "There are no grants to revert.", ids)
        : new Outcome(true, "reverting", grants + " being removed.", ids);
  }

  /** With an incident's id, the mute also takes in the findings that join that incident later. */
  private Outcome mute(Case open, Instant until, @Nullable String incidentId) {
    if (isOwn(open)) {
      return Outcome.refused("self-mute", "The denied principal cannot mute its own finding.");
    }
    String detail = "Muted until " + until + ": no alerts, and no automatic grant.";
    open.mute(until, detail, actor, ports.now());
    Holds holds = ledger.holds(open);
    holds.place(open.decision(), Kind.MUTED, actor, ports.now(), until);
    if (incidentId != null) {
      holds.muteIncident(incidentId, actor, ports.now(), until);
    }
    ledger.save(open, List.of(holds.write()));
    ports.wake(ports.writerQueue(), List.of(open.id()));
    return done(open, "muted", detail);
  }

  private boolean isOwn(Case open) {
    return Approvers.isPrincipal(null, identity, open.decision().principal());
  }

  private static boolean isRevertible(Case open) {
    return Lifecycle.refusal(Kind.REVERTED, open.view()).isEmpty();
  }

  /** Nobody may be told that a patch is out of IAM while another finding keeps it there. */
  private Optional<Outcome> grantedElsewhere(Case open) {
    return open.grant() != null || open.decision().patch() == null
        ? Optional.empty()
        : new SamePatchFindings(open, open.checked(), ports)
            .granted()
            .map(other -> Outcome.refused(other.code(), other.detail()));
  }

  private void saveWithHold(Case open, Kind kind, List<Store.Write> others) {
    Holds holds = ledger.holds(open);
    holds.place(open.decision(), kind, actor, ports.now(), null);
    ledger.save(open, Stream.concat(others.stream(), Stream.of(holds.write())).toList());
  }

  private Outcome onCase(String id, Function<Case, Outcome> action) {
    return WriteConflictException.retrying(
        () -> ledger.find(id).map(action).orElseGet(() -> Outcome.notFound(id)));
  }

  private Outcome onIncident(String id, Function<List<Case>, Outcome> action) {
    return IncidentRecord.find(ports.store(), id)
        .map(record -> record.cases(ports.store(), ports::reportDamage))
        .filter(cases -> !cases.isEmpty())
        .map(action)
        .orElseGet(() -> Outcome.notFound(id));
  }

  /**
   * Accepted if the action was for any of the cases, which may have changed since they were read.
   */
  private Outcome onEach(String incidentId, List<Case> cases, Function<Case, Outcome> action) {
    List<Outcome> outcomes = cases.stream().map(one -> onCase(one.id(), action)).toList();
    return outcomes.stream()
        .filter(Outcome::accepted)
        .findFirst()
        .map(first -> new Outcome(true, first.code(), first.message(), List.of(incidentId)))
        .orElse(outcomes.get(0));
  }

  private static Outcome done(Case open, String code, String message) {
    return new Outcome(true, code, message, List.of(open.id()));
  }
}
