package io.iamend.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesResponse;
import software.amazon.awssdk.services.sqs.model.ListMessageMoveTasksRequest;
import software.amazon.awssdk.services.sqs.model.ListMessageMoveTasksResponse;
import software.amazon.awssdk.services.sqs.model.ListMessageMoveTasksResultEntry;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.StartMessageMoveTaskRequest;
import software.amazon.awssdk.services.sqs.model.StartMessageMoveTaskResponse;

/** Slow, failed and stale move tasks, which the sandbox's never are. */
class DeadLettersTest {
  private static final ListMessageMoveTasksResultEntry EARLIER = task("COMPLETED", 1);

  private final Deque<ListMessageMoveTasksResultEntry> listings = new ArrayDeque<>();
  private final List<StartMessageMoveTaskRequest> started = new ArrayList<>();
  private final DeadLetters letters = new DeadLetters(new FakeSqs(), "dead");

  @Test
  void anEarlierSuccessIsNotTakenForThisMovesEnd() {
    listings.addAll(List.of(EARLIER, EARLIER, task("RUNNING", 2), task("FAILED", 2)));

    letters.startMove("events", 50);

    assertThat(letters.awaitMove(() -> {}).status()).isEqualTo("FAILED");
    assertThat(started)
        .extracting(StartMessageMoveTaskRequest::destinationArn)
        .containsExactly("arn:events");
  }

  @Test
  void aMoveThatIsNeverListedIsAnErrorAndNotAnEndlessWait() {
    listings.add(EARLIER);
    letters.startMove("events", 50);

    assertThatThrownBy(() -> letters.awaitMove(() -> {})).hasMessageContaining("does not list it");
  }

  private static ListMessageMoveTasksResultEntry task(String status, long start) {
    return ListMessageMoveTasksResultEntry.builder().status(status).startedTimestamp(start).build();
  }

  private final class FakeSqs implements SqsClient {
    @Override
    public GetQueueAttributesResponse getQueueAttributes(GetQueueAttributesRequest request) {
      var arn = Map.of(QueueAttributeName.QUEUE_ARN, "arn:" + request.queueUrl());
      return GetQueueAttributesResponse.builder().attributes(arn).build();
    }

    @Override
    public StartMessageMoveTaskResponse startMessageMoveTask(StartMessageMoveTaskRequest request) {
      started.add(request);
      return StartMessageMoveTaskResponse.builder().build();
    }

    @Override
    public ListMessageMoveTasksResponse listMessageMoveTasks(ListMessageMoveTasksRequest request) {
      var next = listings.size() > 1 ? listings.removeFirst() : listings.getFirst();
      return ListMessageMoveTasksResponse.builder().results(next).build();
    }

    @Override
    public String serviceName() {
      return SERVICE_NAME;
    }

    @Override
    public void close() {}
  }
}
