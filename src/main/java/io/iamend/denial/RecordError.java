package io.iamend.denial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The error in a CloudTrail record, which some services put inside responseElements. */
record RecordError(String code, String message) {
  private static final List<String> CODE_FIELDS = List.of("errorCode", "ErrorCode", "code", "Code");
  private static final List<String> MESSAGE_FIELDS =
      List.of("errorMessage", "ErrorMessage", "message", "Message");
  private static final int DEEPEST_NESTED_ERROR = 6;

  /** The record's own error, or else a denial among its results; null if it has neither. */
  static @Nullable RecordError of(JsonNode record, JsonNode response) {
    String code = Json.text(record, "errorCode");
    if (code == null) {
      return nestedDenial(response, DEEPEST_NESTED_ERROR);
    }
    String message = Json.text(record, "errorMessage");
    if (message == null) {
      message = first(response, MESSAGE_FIELDS);
    }
    return new RecordError(code, message);
  }

  boolean isDenial() {
    return ErrorCodes.isDenial(code) || ErrorCodes.isBadCredentials(code);
  }

  /** CloudTrail keeps 1,024 bytes of a message, and sometimes marks the cut with dots. */
  boolean isCut() {
    int size = message.getBytes(UTF_8).length;
    return size >= 1_000 && size <= 1_030;
  }

  private static @Nullable RecordError nestedDenial(JsonNode node, int depth) {
    String code = first(node, CODE_FIELDS);
    if (ErrorCodes.isDenial(code)) {
      return new RecordError(code, first(node, MESSAGE_FIELDS));
    }
    if (depth > 0) {
      for (JsonNode child : node) {
        RecordError error = child.isContainerNode() ? nestedDenial(child, depth - 1) : null;
        if (error != null) {
          return error;
        }
      }
    }
    return null;
  }

  private static String first(JsonNode node, List<String> fields) {
    for (String field : fields) {
      String text = Json.text(node, field);
      if (text != null) {
        return text;
      }
    }
    return "";
  }
}
