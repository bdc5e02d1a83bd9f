package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Command.Operation;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Records what people decide. It never writes IAM: the writer checks again, and does that. */
public final class Desk implements Operations {
  private static final Duration LONGEST_MUTE = Duration.ofDays(366);

  /** Someone who may give the command; {@code person} is null if the configuration omits them. */
  private record Actor(@Nullable Approver person, Identity identity) {
    String label() {
      return Approvers.actor(person == null ? null : person.name(), identity);
    }
  }

  private final Ports ports;
  private final Ledger ledger;
  private final Review review;
  private final Gate gate;

  public Desk(Ports ports) {
    this.ports = ports;
    this.ledger = new Ledger(ports);
    this.review = new Review(ports);
    this.gate = new Gate(ports);
  }

  @Override
  public Outcome perform(Identity caller, Command command) {
    Outcome outcome = authorize(caller, command);
    if (!outcome.accepted()) {
      ports.telemetry().count(Telemetry.Metric.REFUSED_COMMANDS, 1);
    }
    ports
        .telemetry()
        .log(
            "command",
            Map.of(
                "caller", caller.label(),
                "operation", command.operation().code(),
                "subject", command.target(),
                "code", outcome.code()));
    return outcome;
  }

  /**
   * Approving always takes a listed approver, and so does the rest once anyone is listed. With no
   * list to go by, whoever IAM lets invoke the function can still stop and undo.
   */
  private Outcome authorize(Identity caller, Command command) {
    Operation operation = command.operation();
    Approver person = null;
    boolean listRules = false;
    try {
      Configuration configuration = ports.configuration().get();
      person = Approvers.find(configuration, caller).orElse(null);
      listRules = !configuration.approvers().isEmpty();
    } catch (InputException e) {
      if (operation == Operation.APPROVE || operation == Operation.RESUME) {
        return Outcome.refused("bad-configuration", String.valueOf(e.getMessage()));
      }
    }
    if (person == null
        && (listRules || operation == Operation.APPROVE || caller instanceof Identity.Slack)) {
      return Outcome.refused(
          "not-an-approver", caller.label() + " is not among the configuration's approvers.");
    }
    var actor = new Actor(person, caller);
    return switch (operation) {
      case APPROVE -> onCase(command.target(), open -> approve(open, command, actor));
      case REJECT ->
          onCase(
              command.target(), open -> grantedAsTwin(open).orElseGet(() -> reject(open, actor)));
      case REVERT ->
          onCase(
              command.target(), open -> grantedAsTwin(open).orElseGet(() -> revert(open, actor)));
      case MUTE -> onCase(command.target(), open -> mute(open, command.until(), actor));
      case REVERT_PRINCIPAL -> revertPrincipal(command.target(), actor);
      case REVERT_ALL -> revertEach(open -> true, actor);
      case PAUSE, RESUME -> Conflict.retrying(() -> pause(operation == Operation.PAUSE, actor));
    };
  }

  private Outcome onCase(String id, Function<Case, Outcome> action) {
    return Conflict.retrying(
        () ->
            ledger
                .find(id)
                .map(action)
                .orElseGet(() -> Outcome.refused("not-found", "There is no finding " + id + ".")));
  }

  private Outcome approve(Case open, Command command, Actor actor) {
    Optional<Outcome> refusal = checkRequest(open, command, actor).or(() -> checkFacts(open));
    if (refusal.isPresent()) {
      return refusal.get();
    }
    String person = requireNonNull(actor.person()).name();
    Holds holds = ledger.holds(open);
    gate.dropLapsedApprovals(open, holds, ports.configuration().get());
    if (open.approvals.stream().anyMatch(given -> given.person().equals(person))) {
      return Outcome.refused("already-approved", person + " has already approved this patch.");
    }
    open.approvals.add(new Approval(person, actor.identity(), ports.now()));
    Status status = Gate.waiting(open);
    open.move(Kind.APPROVED, status, actor.label(), ports.now());
    boolean paused = Pause.in(ports.store()).on();
    ledger.save(open);
    ports.nudge(ports.writerQueue(), List.of(open.id));
    String note = paused ? " Grants are paused until `iamend resume`." : "";
    return done(open, status.code(), status.detail() + note);
  }

  private static Optional<Outcome> checkRequest(Case open, Command command, Actor actor) {
    Decision decision = open.basis.decision();
    if (decision.patch() == null) {
      return refuse("no-patch", "This finding has no patch to approve.");
    }
    if (Approvers.isPrincipal(actor.person(), actor.identity(), decision.principal())) {
      return refuse("self-approval", "The denied principal cannot approve its own finding.");
    }
    if (!open.basis.patch().hash().equals(command.patchHash())) {
      return refuse("patch-changed", "That is not this finding's patch. Look at it again.");
    }
    if (open.grant != null) {
      return open.grant.closing == null
          ? refuse("already-applied", "The patch is already applied, or about to be.")
          : refuse("being-removed", "The grant is being removed.");
    }
    if (open.state() == State.RETIRED) {
      return refuse(open.status.code(), open.status.detail());
    }
    return command.round() == open.round
        ? Optional.empty()
        : refuse(
            "stale-approval",
            "The finding has changed since you saw it, and is now "
                + open.state().code()
                + ". Look at it again.");
  }

  /** Refuses if the patch, the principal or the scope is no longer what the approver was shown. */
  private Optional<Outcome> checkFacts(Case open) {
    int round = open.round;
    String principalId = open.basis.principalId();
    Optional<Review.Result> result = review.refresh(open, ports.configuration().get());
    if (open.round != round) {
      ledger.save(open);
      ports.nudge(ports.writerQueue(), List.of(open.id));
      if (result.isEmpty()) {
        return refuse(open.status.code(), open.status.detail());
      }
      return Objects.equals(principalId, open.basis.principalId())
          ? refuse("scope-changed", "The scope has changed since. Look at the finding again.")
          : refuse("principal-recreated", "The principal was re-created since. Look again.");
    }
    Optional<Status> obstacle =
        open.basis.decision().scope() == null
            ? Optional.of(Gate.unscoped(open.basis.decision()))
            : result.flatMap(Review.Result::obstacle);
    return obstacle.flatMap(status -> refuse(status.code(), status.detail()));
  }

  /** Nobody may be told that a patch is out of IAM while another finding keeps it there. */
  private Optional<Outcome> grantedAsTwin(Case open) {
    return open.grant != null
        ? Optional.empty()
        : Twins.of(open, ports).granted().flatMap(twin -> refuse(twin.code(), twin.detail()));
  }

  private Outcome reject(Case open, Actor actor) {
    if (open.grant != null) {
      return Outcome.refused("already-applied", "The patch is applied; revert it instead.");
    }
    if (open.basis.decision().patch() == null) {
      return Outcome.refused("no-patch", "This finding has no patch to reject; mute it instead.");
    }
    if (open.state() == State.REJECTED) {
      return Outcome.refused("already-rejected", "The finding is already rejected.");
    }
    var status = new Status(State.REJECTED, "rejected", "Rejected by " + actor.label() + ".");
    open.close(Kind.REJECTED, status, actor.label(), ports.now());
    saveWithHold(open, Kind.REJECTED, actor, null);
    return done(open, "rejected", "Rejected. It will not be applied unless someone approves it.");
  }

  private Outcome revert(Case open, Actor actor) {
    if (!isRevertible(open)) {
      return Outcome.refused(
          "not-applied",
          "There is no grant to revert: the finding is " + open.state().code() + ".");
    }
    var status = new Status(State.REVERTED, "reverted", "Reverted by " + actor.label() + ".");
    Grant grant = open.grant;
    if (grant == null) {
      open.close(Kind.REVERTED, status, actor.label(), ports.now());
    } else {
      grant.closing = new Grant.Closing(Kind.REVERTED, status, actor.label());
      grant.reported.remove(Kind.REMOVAL_FAILED);
      open.note(Kind.REMOVING, "reverted", "Removing the grant.", actor.label(), ports.now());
    }
    saveWithHold(open, Kind.REVERTED, actor, null);
    ports.nudge(ports.writerQueue(), List.of(open.id));
    return done(open, "reverting", "The grant is being removed, and will not return unapproved.");
  }

  // An approval that the writer has not used yet is a grant on its way.
  private static boolean isRevertible(Case open) {
    return open.grant != null || !open.approvals.isEmpty();
  }

  private Outcome revertPrincipal(String arn, Actor actor) {
    Optional<String> name = PrincipalArn.parse(arn).map(PrincipalArn::uniqueName);
    return name.isEmpty()
        ? Outcome.refused("bad-principal", "\"" + arn + "\" is not an IAM role or user.")
        : revertEach(open -> open.basis.principal().uniqueName().equals(name.get()), actor);
  }

  private Outcome revertEach(Predicate<Case> chosen, Actor actor) {
    List<String> ids = new ArrayList<>();
    List<InputException> unread = new ArrayList<>();
    for (Case listed : Cases.saved(ports.store(), unread::add)) {
      if (isRevertible(listed) && chosen.test(listed)) {
        ids.addAll(onCase(listed.id, open -> revert(open, actor)).findingIds());
      }
    }
    String grants = ids.size() == 1 ? "1 grant is" : ids.size() + " grants are";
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

  private Outcome mute(Case open, @Nullable Instant until, Actor actor) {
    Instant now = ports.now();
    if (until == null || !until.isAfter(now) || until.isAfter(now.plus(LONGEST_MUTE))) {
      return Outcome.refused("bad-end-date", "A mute must end in the future, within a year.");
    }
    if (Approvers.isPrincipal(null, actor.identity(), open.basis.decision().principal())) {
      return Outcome.refused("self-mute", "The denied principal cannot mute its own finding.");
    }
    open.mutedUntil = until;
    String detail = "Muted until " + until + ": no alerts, and no automatic grant.";
    open.note(Kind.MUTED, "muted", detail, actor.label(), now);
    saveWithHold(open, Kind.MUTED, actor, until);
    ports.nudge(ports.writerQueue(), List.of(open.id));
    return done(open, "muted", detail);
  }

  private void saveWithHold(Case open, Kind kind, Actor actor, @Nullable Instant until) {
    Holds holds = ledger.holds(open);
    holds.place(open.basis.decision(), kind, actor.label(), ports.now(), until);
    ledger.save(open, List.of(holds.write()));
  }

  private Outcome pause(boolean on, Actor actor) {
    Pause pause = Pause.in(ports.store());
    Kind kind = on ? Kind.PAUSED : Kind.RESUMED;
    String detail =
        on ? "New grants are paused. Reverts and retirement go on." : "Grants are not paused.";
    if (pause.on() != on) {
      int sequence = Math.toIntExact(pause.revision() + 1);
      var change =
          new Transition(
              Transition.STACK,
              sequence,
              ports.now(),
              actor.label(),
              kind,
              null,
              kind.code(),
              detail,
              null);
      ledger.commit(List.of(pause.flipped()), List.of(change), false);
    }
    if (!on) {
      ports.nudge(
          ports.writerQueue(),
          Cases.saved(ports.store(), ports::reportDamage).stream()
              .filter(open -> open.status.code().equals("paused"))
              .map(open -> open.id)
              .toList());
    }
    return new Outcome(true, kind.code(), detail, List.of());
  }

  private static Outcome done(Case open, String code, String message) {
    return new Outcome(true, code, message, List.of(open.id));
  }

  private static Optional<Outcome> refuse(String code, String message) {
    return Optional.of(Outcome.refused(code, message));
  }
}
