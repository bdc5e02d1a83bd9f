package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Telemetry;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** An SQS event, and the answer that has only its failed messages delivered again. */
record SqsBatch(List<Message> messages) {
  record Message(String id, String body) {}

  static SqsBatch read(JsonNode event) {
    if (!event.path("Records").isArray()) {
      throw new InputException("not an SQS event: it has no Records");
    }
    List<Message> messages = new ArrayList<>();
    for (JsonNode record : event.path("Records")) {
      messages.add(new Message(record.path("messageId").asText(), record.path("body").asText()));
    }
    return new SqsBatch(messages);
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
    ObjectNode answer = Json.object();
    ArrayNode failures = answer.putArray("batchItemFailures");
    failedIds.forEach(id -> failures.addObject().put("itemIdentifier", id));
    if (!failedIds.isEmpty()) {
      telemetry.count(Telemetry.Metric.RETRIES, failedIds.size());
    }
    return answer;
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
