package io.iamend.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Telemetry;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;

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

  List<String> bodies() {
    return messages.stream().map(Message::body).toList();
  }

  /** Has every message with one of these bodies delivered again. */
  ObjectNode answerFailed(Set<String> failedBodies, Telemetry telemetry) {
    return answer(
        messages.stream().filter(m -> failedBodies.contains(m.body())).map(Message::id).toList(),
        telemetry);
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
}
