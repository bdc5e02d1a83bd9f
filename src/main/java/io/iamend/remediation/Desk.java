package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import java.util.List;
import java.util.Map;

/**
 * Carries out people's commands: it checks who is asking, and records what they decide. It never
 * writes IAM. The writer checks everything again, and does that.
 */
public final class Desk implements Operations {
  private final Ports ports;

  public Desk(Ports ports) {
    this.ports = ports;
  }

  @Override
  public Outcome perform(Identity caller, Command command) {
    Outcome outcome = authorize(caller, command);
    if (!outcome.accepted()) {
      ports.telemetry().count(Metric.REFUSED_COMMANDS, 1);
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
   * list to go by, an AWS identity that IAM lets invoke the function can still stop and undo.
   */
  private Outcome authorize(Identity caller, Command command) {
    Command.Operation operation = command.operation();
    Approver person = null;
    boolean anyoneListed = false;
    try {
      Configuration configuration = ports.configuration().get();
      person = Approvers.find(configuration, caller).orElse(null);
      anyoneListed = !configuration.approvers().isEmpty();
    } catch (InputException e) {
      if (operation == Command.Operation.APPROVE || operation == Command.Operation.RESUME) {
        return Outcome.refused("bad-configuration", String.valueOf(e.getMessage()));
      }
    }
    boolean mayBeUnlisted =
        !anyoneListed && operation != Command.Operation.APPROVE && caller instanceof Identity.Aws;
    if (person == null && !mayBeUnlisted) {
      return Outcome.refused(
          "not-an-approver", caller.label() + " is not among the configuration's approvers.");
    }
    String actor = Approvers.actor(person == null ? null : person.name(), caller);
    var holds = new HoldCommands(ports, caller, actor);
    return switch (operation) {
      case APPROVE -> new ApprovalCommand(ports, requireNonNull(person), caller).approve(command);
      case REJECT -> holds.reject(command.target());
      case REVERT -> holds.revert(command.target());
      case MUTE -> holds.mute(command.target(), command.until());
      case REVERT_PRINCIPAL -> holds.revertPrincipal(command.target());
      case REVERT_ALL -> holds.revertAll();
      case PAUSE -> WriteConflictException.retrying(() -> switchPause(Kind.PAUSED, actor));
      case RESUME -> WriteConflictException.retrying(() -> switchPause(Kind.RESUMED, actor));
    };
  }

  private Outcome switchPause(Kind kind, String actor) {
    Pause pause = Pause.in(ports.store());
    boolean on = kind == Kind.PAUSED;
    String detail =
        on ? "New grants are paused. Reverts and retirement go on." : "Grants are not paused.";
    if (pause.on() != on) {
      int sequence = Math.toIntExact(pause.revision() + 1);
      var change =
          new Transition(
              Transition.STACK,
              sequence,
              ports.now(),
              actor,
              kind,
              null,
              kind.code(),
              detail,
              null);
      new Ledger(ports).commit(List.of(pause.flipped()), List.of(change), news -> true);
    }
    if (!on) {
      ports.wake(
          ports.writerQueue(),
          Cases.active(ports.store(), ports::reportDamage).stream()
              .filter(open -> StatusCode.PAUSED.is(open.status()))
              .map(Case::id)
              .toList());
    }
    return new Outcome(true, kind.code(), detail, List.of());
  }
}
