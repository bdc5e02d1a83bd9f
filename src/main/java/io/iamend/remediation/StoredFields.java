package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the field types that stored items share. */
final class StoredFields {
  private StoredFields() {}

  static @Nullable Instant instant(JsonNode node, String field) {
    String text = Json.text(node, field);
    try {
      return text == null ? null : Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new InputException("\"" + field + "\" must be a time such as 2030-01-31T12:00:00Z", e);
    }
  }

  static Instant requiredInstant(JsonNode node, String field) {
    return Instant.parse(node.path(field).asText());
  }

  static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
    List<T> values = new ArrayList<>();
    array.forEach(element -> values.add(reader.apply(element)));
    return List.copyOf(values);
  }

  static ObjectNode write(Status status) {
    return Json.object()
        .put("state", status.state().code())
        .put("code", status.code())
        .put("detail", status.detail());
  }

  static Status status(JsonNode node) {
    return new Status(
        Coded.parse(State.class, "state", node.path("state").asText()),
        node.path("code").asText(),
        node.path("detail").asText());
  }
}
