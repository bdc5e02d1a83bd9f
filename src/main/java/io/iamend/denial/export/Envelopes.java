package io.iamend.denial.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.List;
import java.util.stream.Stream;

/** Takes a record out of whatever a service wrapped it in. */
final class Envelopes {
  /** Where lookup-events, CloudWatch Logs, SQS and SNS put their payload. */
  private static final List<String> PAYLOAD_FIELDS =
      List.of("CloudTrailEvent", "message", "@message", "Body", "body", "Message");

  private static final int MOST_LAYERS = 4;

  private Envelopes() {}

  /**
   * Passes on the record, log entry or batch of them in the node.
   *
   * @throws InputException if it holds none
   */
  static void open(JsonNode node, Harvest harvest) {
    // Only the outermost layer is unpacked, since each could be a thousand times the last.
    PackedBatch.in(node)
        .ifPresentOrElse(
            batch -> openBatch(batch, harvest), () -> open(node, harvest, MOST_LAYERS));
  }

  /** A tree can take 30 times the memory of its text, so threads build large ones in turn. */
  static synchronized void openLarge(String json, Harvest harvest) {
    open(Json.parse(json), harvest);
  }

  private static synchronized void openBatch(PackedBatch batch, Harvest harvest) {
    for (JsonNode event : batch.logEvents()) {
      try {
        open(event, harvest, MOST_LAYERS);
      } catch (InputException e) {
        harvest.problem("record " + harvest.nextRecordNumber() + ": " + e.getMessage());
      }
    }
  }

  /** A payload is a record as JSON text, or else a line of some program's log. */
  static void openPayload(String text, Harvest harvest) {
    openPayload(text, harvest, MOST_LAYERS);
  }

  private static void open(JsonNode node, Harvest harvest, int layers) {
    if (node.isTextual() && layers > 0) {
      openPayload(node.asText(), harvest, layers - 1);
      return;
    }
    if (node.has("eventName") || node.has("detail") || node.has("insightDetails")) {
      harvest.record(node);
      return;
    }
    for (String field : PAYLOAD_FIELDS) {
      JsonNode payload = node.path(field);
      if ((payload.isTextual() || payload.isObject()) && layers > 0 && !isLogEntry(node)) {
        open(payload, harvest, layers - 1);
        return;
      }
    }
    if (node.has("field") && node.has("value")) {
      // One cell of a Logs Insights result.
      if (node.path("field").asText().equals("@message")) {
        openPayload(node.path("value").asText(), harvest, layers - 1);
      }
    } else if (node.has("eventname")) {
      harvest.record(Columns.toRecord(node));
    } else if (isLogEntry(node)) {
      harvest.embeddedLog(Json.compact(node));
      harvest.countRecord();
    } else if (!node.has("digestStartTime")) {
      harvest.record(node);
    }
  }

  private static void openPayload(String text, Harvest harvest, int layers) {
    if (text.stripLeading().startsWith("{") && Format.mentionsRecord(text)) {
      open(Json.parse(text), harvest, layers);
    } else {
      harvest.embeddedLog(text);
      harvest.countRecord();
    }
  }

  private static boolean isLogEntry(JsonNode node) {
    return Stream.of("msg", "log", "level", "error", "err", "DecodedMessage", "explicitDeny")
        .anyMatch(node::has);
  }
}
