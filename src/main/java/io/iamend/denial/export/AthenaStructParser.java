package io.iamend.denial.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a nested column: JSON, or the {@code {type=IAMUser, arn=…}} that Athena prints. That form
 * quotes nothing, but IAM names hold neither braces nor spaces.
 */
final class AthenaStructParser {
  private static final Map<String, String> CLOUDTRAIL_SPELLING =
      Stream.of(
              "arn",
              "principalId",
              "accountId",
              "userName",
              "invokedBy",
              "identityProvider",
              "sessionContext",
              "sessionIssuer",
              "webIdFederationData",
              "federatedProvider",
              "ec2RoleDelivery",
              "resourceName")
          .collect(Collectors.toUnmodifiableMap(Columns::key, name -> name));

  private final String text;
  private int at;

  private AthenaStructParser(String text) {
    this.text = text;
  }

  /** The value, with its keys spelled as CloudTrail does; missing if the text is neither form. */
  static JsonNode parse(String text) {
    if (!text.startsWith("{") && !text.startsWith("[")) {
      return MissingNode.getInstance();
    }
    try {
      return respelled(Json.parse(text));
    } catch (InputException notJson) {
      return respelled(new AthenaStructParser(text).value(0));
    }
  }

  private static JsonNode respelled(JsonNode node) {
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(element -> array.add(respelled(element)));
      return array;
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode object = Json.object();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String key = field.getKey();
      object.set(
          CLOUDTRAIL_SPELLING.getOrDefault(Columns.key(key), key), respelled(field.getValue()));
    }
    return object;
  }

  private JsonNode value(int depth) {
    if (depth > ExportLimits.NESTING) {
      throw new InputException("nested more than " + ExportLimits.NESTING + " levels deep");
    }
    if (skip("{")) {
      ObjectNode object = Json.object();
      while (hasElement()) {
        String key = word(true);
        skip("=");
        object.set(key, value(depth + 1));
      }
      return object;
    }
    if (skip("[")) {
      ArrayNode array = Json.array();
      while (hasElement()) {
        array.add(value(depth + 1));
      }
      return array;
    }
    String word = word(false);
    return word.equals("null") ? NullNode.getInstance() : TextNode.valueOf(word);
  }

  private boolean hasElement() {
    skip(", ");
    return at < text.length() && !skip("}") && !skip("]");
  }

  private String word(boolean key) {
    int start = at;
    String stops = key ? "=}]" : "}]";
    while (at < text.length() && stops.indexOf(text.charAt(at)) < 0 && !text.startsWith(", ", at)) {
      at++;
    }
    return text.substring(start, at);
  }

  private boolean skip(String expected) {
    boolean found = text.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }
}
