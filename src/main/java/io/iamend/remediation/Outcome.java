package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.util.List;

/**
 * The answer to a {@link Command}. Grants and removals follow a moment later, by the writer.
 *
 * @param code a stable code, such as {@code approved} or {@code not-an-approver}
 * @param findingIds the findings and incidents that the command changed
 */
public record Outcome(boolean accepted, String code, String message, List<String> findingIds) {
  public Outcome {
    findingIds = List.copyOf(findingIds);
  }

  public static Outcome refused(String code, String message) {
    return new Outcome(false, code, message, List.of());
  }

  static Outcome notFound(String id) {
    return refused("not-found", "There is no finding or incident " + id + ".");
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("accepted", accepted)
        .put("code", code)
        .put("message", message)
        .set("findingIds", Json.array(findingIds));
  }

  public static Outcome read(JsonNode node) {
    return new Outcome(
        node.path("accepted").asBoolean(),
        node.path("code").asText(),
        node.path("message").asText(),
        Json.strings(node.path("findingIds")));
  }
}
