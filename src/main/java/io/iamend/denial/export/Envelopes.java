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
  static void open(JsonNode node, SourceResults results) {
    // Only the outermost layer is unpacked, since each could be a thousand times the last.
    PackedBatch.in(node)
        .ifPresentOrElse(
            batch -> openBatch(batch, results), () -> open(node, results, MOST_LAYERS));
  }

  /** A tree can take 30 times the memory of its text, so threads build large ones in turn. */
  static synchronized void openLarge(String json, SourceResults results) {
    open(Json.parse(json), results);
  }

  private static synchronized void openBatch(PackedBatch batch, SourceResults results) {
    for (JsonNode event : batch.logEvents()) {
      try {
        open(event, results, MOST_LAYERS);
      } catch (InputException e) {
        results.problem("record " + results.nextRecordNumber() + ": " + e.getMessage());
      }
    }
  }

  /** A payload is a record as JSON text, or else a line of some program's log. */
  static void openPayload(String text, SourceResults results) {
    openPayload(text, results, MOST_LAYERS);
  }

  private static void open(JsonNode node, SourceResults results, int layers) {
    if (node.isTextual() && layers > 0) {
      openPayload(node.asText(), results, layers - 1);
      return;
    }
    if (node.has("eventName") || node.has("detail") || node.has("insightDetails")) {
      results.record(node);
      return;
    }
    for (String field : PAYLOAD_FIELDS) {
      JsonNode payload = node.path(field);
      if ((payload.isTextual() || payload.isObject()) && layers > 0 && !isLogEntry(node)) {
        open(payload, results, layers - 1);
        return;
      }
    }
    if (node.has("field") && node.has("value")) {
      // One cell of a Logs Insights result.
      if (node.path("field").asText().equals("@message")) {
        openPayload(node.path("value").asText(), results, layers - 1);
      }
    } else if (node.has("eventname")) {
      results.record(Columns.toRecord(node));
    } else if (isLogEntry(node)) {
      results.embeddedLog(Json.compact(node));
      results.countRecord();
    } else if (!node.has("digestStartTime")) {
      results.record(node);
    }
  }

  private static void openPayload(String text, SourceResults results, int layers) {
    if (text.stripLeading().startsWith("{") && InputFormat.mentionsRecord(text)) {
      open(Json.parse(text), results, layers);
    } else {
      results.embeddedLog(text);
      results.countRecord();
    }
  }

  private static boolean isLogEntry(JsonNode node) {
    return Stream.of("msg", "log", "level", "error", "err", "DecodedMessage", "explicitDeny")
        .anyMatch(node::has);
  }
}
