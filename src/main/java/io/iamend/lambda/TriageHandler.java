package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Hearing;
import io.iamend.remediation.Intake;
import io.iamend.remediation.Telemetry;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import io.iamend.triage.Triage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** Takes denials from the event queue, or one bare EventBridge event. */
public final class TriageHandler extends JsonHandler {
  private static final int LONGEST_REASON = 500;

  public TriageHandler() {
    this(ParallelStart.beside(ShippedConfiguration.fromEnvironment(), Wiring::fromEnvironment));
  }

  TriageHandler(Wiring wiring) {
    super(wiring, TriageHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var intake = new Intake(wiring.ports());
    return payload -> {
      JsonNode event = Json.parse(payload);
      return event.path("Records").isArray()
          ? batch(event.path("Records"), intake, wiring)
          : single(event, intake, wiring);
    };
  }

  // The other handlers bind SQSEvent. Setting up the binding would add a tenth to triage's cold
  // start.
  private static JsonNode batch(JsonNode records, Intake intake, Wiring wiring) {
    List<Hearing> hearings = new ArrayList<>();
    List<String> retry = new ArrayList<>();
    for (JsonNode record : records) {
      var message =
          new SqsBatch.Message(record.path("messageId").asText(), record.path("body").asText());
      try {
        Hearing.read(message.id(), Json.parse(message.body())).ifPresent(hearings::add);
      } catch (RuntimeException e) {
        if (!deadLetter(message, e, wiring)) {
          retry.add(message.id());
        }
      }
    }
    retry.addAll(intake.record(hearings, wiring::hasTime).retry());
    return SqsBatch.answer(retry, wiring.telemetry());
  }

  /** No retry can mend a malformed message, so it goes to the dead letters at once. */
  private static boolean deadLetter(SqsBatch.Message message, RuntimeException why, Wiring wiring) {
    wiring.telemetry().count(Telemetry.Metric.MALFORMED_EVENTS, 1);
    wiring.telemetry().failure("malformed-event", message.id(), why);
    String reason = String.valueOf(why.getMessage()).replaceAll("[^ -~]", " ");
    var attribute =
        MessageAttributeValue.builder()
            .dataType("String")
            .stringValue(reason.substring(0, Math.min(reason.length(), LONGEST_REASON)))
            .build();
    try {
      wiring
          .sqs()
          .sendMessage(
              r ->
                  r.queueUrl(wiring.required("IAMEND_DEAD_LETTER_QUEUE"))
                      .messageBody(message.body())
                      .messageAttributes(Map.of("reason", attribute)));
      return true;
    } catch (RuntimeException e) {
      wiring.telemetry().failure("dead-letter-failed", message.id(), e);
      return false;
    }
  }

  /**
   * An event that the stack would not record, such as an example from another account under {@code
   * sam local invoke}, is still decided, with no call to AWS.
   */
  private static JsonNode single(JsonNode event, Intake intake, Wiring wiring) {
    String id = Objects.requireNonNullElse(Json.text(event, "id"), Sha256.hex(event.toString()));
    List<Hearing> hearings = Hearing.read(id, event).stream().toList();
    Intake.Result result = intake.record(hearings);
    if (!result.retry().isEmpty()) {
      throw new IllegalStateException("the denial could not be recorded; the log has the cause");
    }
    ObjectNode answer = Json.object().put("recorded", !result.findings().isEmpty());
    ArrayNode findings = answer.putArray("findings");
    result.findings().forEach(finding -> findings.add(FindingJson.write(finding)));
    if (findings.isEmpty()) {
      for (Hearing hearing : hearings) {
        Decision decision = Triage.decide(hearing.denial(), Evidence.NONE, wiring.configuration());
        findings.add(FindingJson.write(Finding.of(decision, hearing.denial())));
      }
    }
    return answer;
  }

  @Override
  int primingRounds() {
    return 60;
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    return List.of(Priming.sqsEvent(Json.compact(Priming.denial(offline))));
  }
}
