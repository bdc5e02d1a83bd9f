package io.iamend.aws;

import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.QUEUE_ARN;

import io.iamend.text.InputException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * The dead-letter queue. Its letters go back by SQS's own move task, because the event queue's
 * policy lets no person send to it.
 */
public final class DeadLetters {
  private static final int LONGEST_ABSENCE = 15;

  private final SqsClient sqs;
  private final String url;
  private @Nullable Long supersededStart;

  /** One move task; {@code status} is SQS's word. */
  public record Move(String status, long moved, @Nullable String failure, long startedAt) {
    public boolean isRunning() {
      return status.equals("RUNNING") || status.equals("CANCELLING");
    }

    public boolean isComplete() {
      return status.equals("COMPLETED");
    }

    public String outcome() {
      return failure == null ? status : status + ": " + failure;
    }
  }

  public DeadLetters(SqsClient sqs, String url) {
    this.sqs = sqs;
    this.url = url;
  }

  /** Those that someone is reading are counted too. */
  public long count() {
    return sqs
        .getQueueAttributes(
            r ->
                r.queueUrl(url)
                    .attributeNames(
                        APPROXIMATE_NUMBER_OF_MESSAGES, APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
        .attributes()
        .values()
        .stream()
        .mapToLong(Long::parseLong)
        .sum();
  }

  public Optional<Move> lastMove() {
    return sqs.listMessageMoveTasks(r -> r.sourceArn(arnOf(url)).maxResults(1)).results().stream()
        .findFirst()
        .map(
            task ->
                new Move(
                    task.status(),
                    Objects.requireNonNullElse(task.approximateNumberOfMessagesMoved(), 0L),
                    task.failureReason(),
                    Objects.requireNonNullElse(task.startedTimestamp(), 0L)));
  }

  /** The queue is named, because letters from EventBridge or triage have none to return to. */
  public void startMove(String destinationUrl, int perSecond) {
    supersededStart = lastMove().map(Move::startedAt).orElse(null);
    sqs.startMessageMoveTask(
        r ->
            r.sourceArn(arnOf(url))
                .destinationArn(arnOf(destinationUrl))
                .maxNumberOfMessagesPerSecond(perSecond));
  }

  /** The move's end. An earlier move, which a stale listing can still show, is not taken for it. */
  public Move awaitMove(Runnable pause) {
    int absences = 0;
    while (absences < LONGEST_ABSENCE) {
      Optional<Move> move =
          lastMove().filter(one -> !Objects.equals(one.startedAt(), supersededStart));
      if (move.isEmpty()) {
        absences++;
      } else if (!move.get().isRunning()) {
        return move.get();
      }
      pause.run();
    }
    throw new InputException(
        "SQS took the redrive, but does not list it; `iamend redrive --dry-run` counts what is left");
  }

  private String arnOf(String queueUrl) {
    return Objects.requireNonNull(
        sqs.getQueueAttributes(r -> r.queueUrl(queueUrl).attributeNames(QUEUE_ARN))
            .attributes()
            .get(QUEUE_ARN));
  }
}
