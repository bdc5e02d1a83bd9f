package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Denials by unknown principals since the previous digest.
 *
 * @param lines the most frequent, most frequent first
 * @param omitted how many findings did not fit
 */
public record Digest(Instant at, List<Line> lines, int omitted) {
  /** One principal and action, with the number of new denials. */
  public record Line(
      String findingId, @Nullable String principal, @Nullable String action, long count) {}

  public Digest {
    lines = List.copyOf(lines);
  }

  ObjectNode toJson() {
    ObjectNode node = Json.object().put("at", at.toString()).put("omitted", omitted);
    ArrayNode array = node.putArray("lines");
    for (Line line : lines) {
      array
          .addObject()
          .put("findingId", line.findingId())
          .put("principal", line.principal())
          .put("action", line.action())
          .put("count", line.count());
    }
    return node;
  }

  static Digest read(JsonNode node) {
    List<Line> lines = new ArrayList<>();
    for (JsonNode line : node.path("lines")) {
      lines.add(
          new Line(
              line.path("findingId").asText(),
              Json.text(line, "principal"),
              Json.text(line, "action"),
              line.path("count").asLong()));
    }
    return new Digest(Instant.parse(node.path("at").asText()), lines, node.path("omitted").asInt());
  }
}
