package io.iamend.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Telemetry;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** An SQS event, and the answer that has only its failed messages delivered again. */
record SqsBatch(List<Message> messages) {
  record Message(String id, String body) {}

  static SqsBatch read(JsonNode event) {
    List<SQSEvent.SQSMessage> records = LambdaEvents.read(event, SQSEvent.class).getRecords();
    if (records == null) {
      throw new InputException("not an SQS event: it has no Records");
    }
    return new SqsBatch(
        records.stream()
            .map(
                r ->
                    new Message(
                        Objects.toString(r.getMessageId(), ""), Objects.toString(r.getBody(), "")))
            .toList());
  }

  /** Does the work once for each distinct body. It returns false, or throws, to be retried. */
  ObjectNode forEachSubject(Telemetry telemetry, Predicate<String> work) {
    Map<String, Boolean> done = new HashMap<>();
    List<String> failed = new ArrayList<>();
    for (Message message : messages) {
      if (!done.computeIfAbsent(message.body(), subject -> attempt(subject, work, telemetry))) {
        failed.add(message.id());
      }
    }
    return answer(failed, telemetry);
  }

  static ObjectNode answer(Collection<String> failedIds, Telemetry telemetry) {
    if (!failedIds.isEmpty()) {
      telemetry.count(Telemetry.Metric.RETRIES, failedIds.size());
    }
    return LambdaEvents.write(
        new SQSBatchResponse(
            failedIds.stream().map(SQSBatchResponse.BatchItemFailure::new).toList()));
  }

  private static boolean attempt(String subject, Predicate<String> work, Telemetry telemetry) {
    try {
      return work.test(subject);
    } catch (RuntimeException e) {
      telemetry.failure("attempt-failed", subject, e);
      return false;
    }
  }
}
