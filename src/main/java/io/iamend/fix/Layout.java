package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Writes block YAML in a document's own indentation.
 *
 * @param step how far a mapping's keys stand in from its parent's
 * @param dashStep how far a list's dashes stand in from its key
 */
record Layout(int step, int dashStep) {
  // Words that YAML 1.1 would read as a boolean or as null are quoted.
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][\\w:/.*-]*(?<!:)");

  static Layout of(Node document) {
    int step = firstStep(document, MappingNode.class);
    return new Layout(step > 0 ? step : 2, Math.max(0, firstStep(document, SequenceNode.class)));
  }

  /** What follows the colon on a key's own line. */
  static String header(JsonNode value) {
    return value.isTextual() ? " |" : "";
  }

  /** The lines that follow a key's own, indented from it. A string becomes a literal block. */
  List<String> below(JsonNode value) {
    int indent = value.isArray() ? dashStep : step;
    List<String> lines = value.isTextual() ? value.asText().lines().toList() : lines(value);
    return lines.stream().map(line -> " ".repeat(indent) + line).toList();
  }

  List<String> lines(JsonNode value) {
    List<String> lines = new ArrayList<>();
    if (value.isArray()) {
      for (JsonNode item : value) {
        String lead = "- ";
        for (String line : lines(item)) {
          lines.add(lead + line);
          lead = "  ";
        }
      }
    } else if (value.isObject()) {
      for (var field : value.properties()) {
        JsonNode child = field.getValue();
        if (child.isTextual() && !child.asText().endsWith("\n")) {
          lines.add(scalar(field.getKey()) + ": " + scalar(child.asText()));
        } else {
          lines.add(scalar(field.getKey()) + ":" + header(child));
          lines.addAll(below(child));
        }
      }
    } else {
      lines.add(scalar(value.asText()));
    }
    return lines;
  }

  private static String scalar(String text) {
    return PLAIN.matcher(text).matches() ? text : Json.compact(TextNode.valueOf(text));
  }

  private static int firstStep(Node node, Class<? extends Node> kind) {
    if (!(node instanceof MappingNode mapping) || YamlNodes.isFlow(node)) {
      return -1;
    }
    for (NodeTuple entry : mapping.getValue()) {
      Node value = entry.getValueNode();
      if (YamlNodes.line(value) <= YamlNodes.line(entry.getKeyNode()) || YamlNodes.isFlow(value)) {
        continue;
      }
      int step =
          kind.isInstance(value)
              ? YamlNodes.column(value) - YamlNodes.column(entry.getKeyNode())
              : firstStep(value, kind);
      if (step >= 0) {
        return step;
      }
    }
    return -1;
  }
}
