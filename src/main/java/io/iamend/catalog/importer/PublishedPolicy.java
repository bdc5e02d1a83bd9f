package io.iamend.catalog.importer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.iamend.catalog.importer.AddOnData.Policy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.YamlDocuments;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds an add-on's policy in a JSON file, a Markdown page or a CloudFormation template. */
final class PublishedPolicy {
  /** Pages are written by hand, and often hold JSON that is not quite valid. */
  private static final JsonMapper LENIENT =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .build();

  private static final Pattern HEADING_OR_CODE =
      Pattern.compile("(?m)^(#+ .*)$|^[ \\t]*(?:```.*\\R|<pre>)((?s:.*?))(?:^[ \\t]*```|</pre>)");

  private PublishedPolicy() {}

  static Optional<PolicyDocument> find(Policy policy, String path, String text) {
    List<JsonNode> parts;
    if (path.endsWith(".md")) {
      parts = inPage(policy, text);
    } else if (path.endsWith(".json")) {
      parts = List.of(parse(text));
    } else {
      parts = inTemplate(policy, text);
    }
    ArrayNode statements = Json.array();
    parts.forEach(part -> collect(part, statements));
    return statements.isEmpty()
        ? Optional.empty()
        : Optional.of(PolicyJson.read(Json.object().set("Statement", statements)));
  }

  /** The longest code block that holds permissions and that fits, together with its heading. */
  private static List<JsonNode> inPage(Policy policy, String text) {
    String heading = "";
    String longest = "";
    Matcher next = HEADING_OR_CODE.matcher(text);
    while (next.find()) {
      String code = next.group(2);
      if (code == null) {
        heading = next.group(1);
      } else if (code.contains("\"Action\"")
          && code.contains("\"Resource\"")
          && code.length() > longest.length()
          && fits(policy, heading + "\n" + code)) {
        longest = code;
      }
    }
    return longest.isEmpty() ? List.of() : List.of(parse(longest));
  }

  /** Every policy resource whose logical id fits, since a large policy is split into several. */
  private static List<JsonNode> inTemplate(Policy policy, String text) {
    List<JsonNode> documents = new ArrayList<>();
    for (var resource : YamlDocuments.tree(text).path("Resources").properties()) {
      JsonNode document = resource.getValue().at("/Properties/PolicyDocument");
      if (resource.getValue().path("Type").asText().matches("AWS::IAM::(Managed)?Policy")
          && fits(policy, resource.getKey())) {
        documents.add(document.isTextual() ? parse(document.asText()) : document);
      }
    }
    return documents;
  }

  private static boolean fits(Policy policy, String text) {
    return policy.with().stream().allMatch(text::contains)
        && policy.without().stream().noneMatch(text::contains);
  }

  // A block may hold a document, or one or more statements with no document around them.
  private static JsonNode parse(String code) {
    String objects = code.substring(Math.max(0, code.indexOf('{')), code.lastIndexOf('}') + 1);
    try {
      return LENIENT.readTree("[" + objects + "]");
    } catch (JsonProcessingException e) {
      throw new InputException("the policy is not valid JSON: " + e.getOriginalMessage(), e);
    }
  }

  private static void collect(JsonNode node, ArrayNode statements) {
    if (node.isArray()) {
      node.forEach(item -> collect(item, statements));
    } else if (node.has("Statement")) {
      collect(node.path("Statement"), statements);
    } else {
      statements.add(node);
    }
  }
}
