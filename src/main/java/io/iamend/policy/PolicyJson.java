package io.iamend.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Statement.Effect;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;

/** IAM's JSON form of policies. What it writes is hashed into ids, so the form must not change. */
public final class PolicyJson {
  private static final List<String> STATEMENT_KEYS =
      List.of("Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition");

  private PolicyJson() {}

  /** Reads a document as it is written, or URL-encoded as IAM returns it. */
  public static PolicyDocument parse(String text) {
    String stripped = text.strip();
    if (!stripped.startsWith("%")) {
      return read(Json.parse(stripped));
    }
    try {
      // IAM encodes by RFC 3986, in which a plus is a plus.
      return read(Json.parse(URLDecoder.decode(stripped.replace("+", "%2B"), UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new InputException("the policy's URL encoding is broken: " + e.getMessage(), e);
    }
  }

  /** Reads a document, or a bare array of statements as kops writes them. */
  public static PolicyDocument read(JsonNode document) {
    JsonNode list = document.isArray() ? document : document.path("Statement");
    if (list.isObject()) {
      return new PolicyDocument(List.of(readStatement(list)));
    }
    if (!list.isArray()) {
      throw new InputException("not an IAM policy: expected a \"Statement\" list");
    }
    List<Statement> statements = new ArrayList<>();
    for (JsonNode statement : list) {
      try {
        statements.add(readStatement(statement));
      } catch (InputException e) {
        throw e.in("statement " + (statements.size() + 1));
      }
    }
    return new PolicyDocument(statements);
  }

  public static Statement readStatement(JsonNode node) {
    for (var field : node.properties()) {
      if (!STATEMENT_KEYS.contains(field.getKey())) {
        throw new InputException(
            Spelling.unknown("identity policy element", field.getKey(), STATEMENT_KEYS));
      }
    }
    Effect effect =
        switch (node.path("Effect").asText()) {
          case "Allow" -> Effect.ALLOW;
          case "Deny" -> Effect.DENY;
          default -> throw new InputException("\"Effect\" must be \"Allow\" or \"Deny\"");
        };
    return new Statement(
        Json.text(node, "Sid"),
        effect,
        listOrItsNegation(node, "Action"),
        node.has("NotAction"),
        listOrItsNegation(node, "Resource"),
        node.has("NotResource"),
        readConditions(node.path("Condition")));
  }

  /** Reads a Condition block, which may be absent. */
  public static List<Condition> readConditions(JsonNode block) {
    if (!block.isObject() && !block.isMissingNode() && !block.isNull()) {
      throw new InputException("\"Condition\" must map operators to keys and values");
    }
    List<Condition> conditions = new ArrayList<>();
    for (var operator : block.properties()) {
      if (!operator.getValue().isObject()) {
        throw new InputException("condition \"" + operator.getKey() + "\" must map keys to values");
      }
      for (var key : operator.getValue().properties()) {
        conditions.add(
            new Condition(operator.getKey(), key.getKey(), scalars(key.getValue(), key.getKey())));
      }
    }
    return conditions;
  }

  public static ObjectNode write(PolicyDocument document) {
    ObjectNode node = Json.object().put("Version", "2012-10-17");
    node.set("Statement", writeStatements(document.statements()));
    return node;
  }

  public static ArrayNode writeStatements(List<Statement> statements) {
    ArrayNode array = Json.array();
    statements.forEach(statement -> array.add(writeStatement(statement)));
    return array;
  }

  public static ObjectNode writeStatement(Statement statement) {
    ObjectNode node = Json.object();
    if (statement.sid() != null) {
      node.put("Sid", statement.sid());
    }
    node.put("Effect", statement.effect() == Effect.ALLOW ? "Allow" : "Deny");
    node.set(statement.notAction() ? "NotAction" : "Action", Json.array(statement.actions()));
    node.set(
        statement.notResource() ? "NotResource" : "Resource", Json.array(statement.resources()));
    if (!statement.conditions().isEmpty()) {
      node.set("Condition", writeConditions(statement.conditions()));
    }
    return node;
  }

  public static ObjectNode writeConditions(List<Condition> conditions) {
    ObjectNode block = Json.object();
    for (Condition condition : conditions) {
      ObjectNode keys = block.withObjectProperty(condition.operator());
      if (keys.has(condition.key())) {
        // JSON has room for one, and dropping either would widen the statement.
        throw new IllegalArgumentException("a statement tests one key twice: " + condition);
      }
      if (condition.values().size() == 1) {
        keys.put(condition.key(), condition.values().get(0));
      } else {
        keys.set(condition.key(), Json.array(condition.values()));
      }
    }
    return block;
  }

  private static List<String> listOrItsNegation(JsonNode statement, String name) {
    String negated = "Not" + name;
    if (statement.has(name) == statement.has(negated)) {
      throw new InputException("expected exactly one of \"" + name + "\" and \"" + negated + "\"");
    }
    List<String> values = scalars(statement.path(statement.has(name) ? name : negated), name);
    if (values.isEmpty()) {
      throw new InputException("\"" + name + "\" is empty");
    }
    return values;
  }

  private static List<String> scalars(JsonNode node, String name) {
    boolean nested = node.isObject();
    for (JsonNode element : node) {
      nested |= element.isContainerNode();
    }
    if (nested) {
      throw new InputException("\"" + name + "\" must be text or a list of text");
    }
    return Json.strings(node);
  }
}
