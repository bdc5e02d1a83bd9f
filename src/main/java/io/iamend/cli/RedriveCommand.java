package io.iamend.cli;

import io.iamend.aws.DeadLetters;
import io.iamend.text.InputException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.sqs.SqsClient;

@Command(
    name = "redrive",
    description =
        "Sends a deployed stack's dead letters through triage again. An event that was already"
            + " counted is not counted twice.")
final class RedriveCommand extends StackCommand {
  private static final int FASTEST_RATE = 500;
  private static final Duration POLL = Duration.ofSeconds(2);

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Events a second, from 1 to 500 (default: ${DEFAULT-VALUE}).")
  private int rate = 50;

  @Option(names = "--dry-run", description = "Count them, and move nothing.")
  private boolean dryRun;

  @Option(names = "--no-wait", description = "Start the move, and leave it to SQS.")
  private boolean noWait;

  @Override
  void checkArguments() {
    super.checkArguments();
    if (rate < 1 || rate > FASTEST_RATE) {
      throw new InputException("--rate is " + rate + "; expected 1 to " + FASTEST_RATE);
    }
  }

  @Override
  int run(DeployedStack stack) {
    var letters =
        new DeadLetters(
            stack.clients().build(SqsClient.builder()), stack.output("DeadLetterQueueUrl"));
    long waiting = letters.count();
    if (dryRun) {
      out().println("The queue holds " + amount(waiting) + ".");
      return Main.DONE;
    }
    if (letters.lastMove().filter(DeadLetters.Move::isRunning).isPresent()) {
      err().println("A redrive is already running.");
    } else if (waiting == 0) {
      out().println("There are no dead letters.");
      return Main.DONE;
    } else {
      letters.startMove(stack.output("EventQueueUrl"), rate);
    }
    if (noWait) {
      out().println("SQS is moving " + amount(waiting) + ".");
      return Main.DONE;
    }
    err().println("Moving " + amount(waiting) + "; SQS carries on if you stop waiting.");
    err().flush();
    return report(letters.awaitMove(() -> LockSupport.parkNanos(POLL.toNanos())));
  }

  private int report(DeadLetters.Move move) {
    if (!move.isComplete()) {
      return refuse(
          "the redrive stopped (%s) after %s. The rest are still in the dead-letter queue"
              .formatted(move.outcome(), amount(move.moved())));
    }
    out().println("Moved " + amount(move.moved()) + " to the event queue.");
    out().println("Any that fail again come back; `iamend doctor` counts them.");
    return Main.DONE;
  }

  private static String amount(long count) {
    return count + (count == 1 ? " dead letter" : " dead letters");
  }
}
