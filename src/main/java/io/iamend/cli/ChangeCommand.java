package io.iamend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.remediation.Command;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.TrackedFinding;
import io.iamend.report.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A command that asks the stack to change something. The stack decides whether it may. */
abstract class ChangeCommand extends StackCommand {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** For a change that is complete once the stack has answered. */
  final int request(DeployedStack stack, Command command) {
    return report(stack.send(command));
  }

  /** For a change that the writer makes: waits for it, and fails unless each finding ends well. */
  final int requestAndWait(
      DeployedStack stack, Command command, Predicate<TrackedFinding> endedWell) {
    Outcome outcome = stack.send(command);
    int status = report(outcome);
    Instant deadline = Instant.now().plus(PATIENCE);
    for (String id : outcome.accepted() ? outcome.findingIds() : List.<String>of()) {
      TrackedFinding finding = stack.finding(id);
      while (finding.busy() && Instant.now().isBefore(deadline)) {
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        finding = stack.finding(id);
      }
      String summary = id + " is " + FindingText.status(finding);
      if (finding.busy()) {
        status = refuse(summary + " The stack keeps trying; see `iamend show " + id + "`");
      } else if (endedWell.test(finding)) {
        out().println(summary);
      } else {
        status = refuse(summary);
      }
    }
    return status;
  }

  /** Asks on standard error. Anything but a yes is a no, the end of the input too. */
  final boolean confirms(String question) {
    out().flush();
    err().print(Terminal.line(question) + " [y/N] ");
    err().flush();
    try {
      String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      if (answer == null) {
        err().println();
      }
      return answer != null && answer.strip().matches("(?i)y(es)?");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the answer: " + e.getMessage(), e);
    }
  }

  final int declined() {
    return refuse("not confirmed, so nothing has changed. In a script, use --yes");
  }

  private int report(Outcome outcome) {
    if (!outcome.accepted()) {
      return refuse("refused (" + outcome.code() + "): " + outcome.message());
    }
    out().println(Terminal.line(outcome.message()));
    return Main.DONE;
  }
}
