package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Appends to the JSON array inside a YAML string, without rewriting what it already holds. */
final class JsonText {
  private JsonText() {}

  static SourceText append(SourceText source, ScalarNode scalar, ArrayNode statements) {
    String text = source.text();
    boolean block = YamlNodes.isBlockScalar(scalar);
    int body = block ? source.lineEnd(YamlNodes.start(scalar)) : YamlNodes.start(scalar);
    int open = text.indexOf('[', body);
    int lastEnd = text.lastIndexOf('}', YamlNodes.end(scalar) - 1) + 1;
    boolean empty = lastEnd <= open;
    int position = empty ? open + 1 : lastEnd;
    String comma = empty ? "" : ",";
    if (!block) {
      return source.insert(position, comma + escaped(items(statements), scalar));
    }
    String outer = source.indentAt(open);
    if (empty) {
      String added = source.newLines(position, outer + "  ", lines(statements, "  "));
      boolean closesHere = text.indexOf(']', open) < source.lineEnd(open);
      return source.insert(
          position, added + (closesHere ? source.newLines(position, outer, List.of("")) : ""));
    }
    int first = text.indexOf('{', open);
    boolean spread = text.indexOf('}', first) > source.lineEnd(first);
    String indent = source.beginsLine(first) ? source.indentAt(first) : outer + (spread ? "" : " ");
    String inner = source.indentAt(text.indexOf('"', first));
    String step =
        inner.length() > indent.length() && inner.startsWith(indent)
            ? inner.substring(indent.length())
            : "  ";
    return source.insert(
        position, comma + source.newLines(position, indent, lines(statements, spread ? step : "")));
  }

  /** The array's items on one line, without its brackets. */
  static String items(ArrayNode statements) {
    return statements.valueStream().map(Json::compact).collect(Collectors.joining(","));
  }

  /** With an empty step, each statement takes one line. */
  private static List<String> lines(ArrayNode statements, String step) {
    List<String> lines = new ArrayList<>();
    for (JsonNode statement : statements) {
      if (!lines.isEmpty()) {
        lines.set(lines.size() - 1, lines.get(lines.size() - 1) + ",");
      }
      (step.isEmpty() ? Json.compact(statement) : Json.pretty(statement))
          .lines()
          .map(line -> step.repeat((line.length() - line.strip().length()) / 2) + line.strip())
          .forEach(lines::add);
    }
    return lines;
  }

  private static String escaped(String json, ScalarNode scalar) {
    return scalar.getScalarStyle() == ScalarStyle.SINGLE_QUOTED
        ? json.replace("'", "''")
        : json.replace("\\", "\\\\").replace("\"", "\\\"");
  }
}
