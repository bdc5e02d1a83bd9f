package io.iamend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.remediation.Command;
import io.iamend.remediation.Outcome;
import io.iamend.report.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;

/** A command that asks the stack to change something. The stack decides whether it may. */
abstract class ChangeCommand extends StackCommand {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** For a change that is complete once the stack has answered. */
  final int request(DeployedStack stack, Command command) {
    return report(stack.send(command), "");
  }

  /** Sends one command for each item. One that is refused does not stop the others. */
  final int requestEach(
      DeployedStack stack, List<StackItem> items, Function<String, Command> command) {
    int status = Main.DONE;
    for (StackItem item : items) {
      status =
          Math.max(
              status,
              report(
                  stack.send(command.apply(item.id())), items.size() > 1 ? item.id() + ": " : ""));
    }
    return status;
  }

  /** For a change that the writer makes: waits for it, and fails unless each item ends well. */
  final int requestAndWait(DeployedStack stack, Command command, Predicate<StackItem> endedWell) {
    Outcome outcome = stack.send(command);
    int status = report(outcome, "");
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    for (String id : outcome.accepted() ? outcome.findingIds() : List.<String>of()) {
      StackItem item = whenIdle(stack, item(stack, id), deadline);
      String summary = id + " is " + item.status();
      if (item.busy()) {
        status = refuse(summary + " The stack keeps trying; see `iamend show " + id + "`");
      } else if (endedWell.test(item)) {
        out().println(summary);
      } else {
        status = refuse(summary);
      }
    }
    return status;
  }

  /** The item once the writer has finished with it, or as it is at the deadline. */
  final StackItem whenIdle(DeployedStack stack, StackItem given, Instant deadline) {
    StackItem item = given;
    while (item.busy() && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      item = item(stack, item.id());
    }
    return item;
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

  private int report(Outcome outcome, String prefix) {
    if (!outcome.accepted()) {
      return refuse(prefix + "refused (" + outcome.code() + "): " + outcome.message());
    }
    out().println(Terminal.line(prefix + outcome.message()));
    return Main.DONE;
  }
}
