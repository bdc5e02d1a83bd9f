package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.Json;
import java.util.List;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * Adds statements under their key, and any keys that the path still lacks. It only inserts text,
 * except that it takes out an empty value such as {@code null} or {@code []}.
 *
 * @param inline whether new keys go on one line, in JSON, which is YAML too
 */
record Insertion(
    SourceText source, Layout layout, PathInDocument slot, boolean asJsonText, boolean inline) {
  SourceText of(ArrayNode statements) {
    Node key = slot.key();
    Node value = slot.value();
    if (key != null && isEmpty(value)) {
      return fill(key, value, nested(slot.missing(), statements));
    }
    if (value instanceof ScalarNode scalar) {
      return JsonText.append(source, scalar, statements);
    }
    JsonNode added = slot.missing().isEmpty() ? statements : nested(slot.missing(), statements);
    if (YamlNodes.isFlow(value)) {
      return appendInFlow(value, added);
    }
    if (key == null || slot.missing().isEmpty()) {
      return source.insertLinesAfter(
          lastPosition(value), YamlNodes.column(value), layout.lines(added));
    }
    // A new key goes straight under its parent, so that no comment is parted from its own key.
    String name = slot.missing().get(0);
    List<String> lines =
        inline ? List.of(name + ": " + Json.compact(added.path(name))) : layout.lines(added);
    return source.insertLinesAfter(YamlNodes.end(key), YamlNodes.column(value), lines);
  }

  private JsonNode nested(List<String> path, ArrayNode statements) {
    if (!path.isEmpty()) {
      return Json.object().set(path.get(0), nested(path.subList(1, path.size()), statements));
    }
    if (!asJsonText) {
      return statements;
    }
    boolean oneLine =
        inline || slot.inFlow() || (YamlNodes.isFlow(slot.value()) && !isEmpty(slot.value()));
    return TextNode.valueOf(oneLine ? Json.compact(statements) : Json.pretty(statements) + "\n");
  }

  private boolean isEmpty(Node value) {
    return YamlNodes.isBlank(value)
        || (YamlNodes.isFlow(value)
            && source
                .text()
                .substring(YamlNodes.start(value) + 1, YamlNodes.end(value) - 1)
                .matches(" *"));
  }

  private SourceText fill(Node key, Node empty, JsonNode value) {
    String text = source.text();
    int afterColon = text.indexOf(':', YamlNodes.end(key)) + 1;
    int start = Math.max(afterColon, YamlNodes.start(empty));
    int end = Math.max(start, YamlNodes.end(empty));
    if (YamlNodes.isBlockScalar(empty)) {
      end = start + text.substring(start, source.lineEnd(start)).split("\\s", 2)[0].length();
    }
    while (start > afterColon && text.charAt(start - 1) == ' ') {
      start--;
    }
    SourceText cleared = source.replace(start, end, "");
    if (inline || slot.inFlow()) {
      return cleared.insert(afterColon, " " + Json.compact(value));
    }
    return cleared
        .insertLinesAfter(afterColon, YamlNodes.column(key), layout.below(value))
        .insert(afterColon, Layout.header(value));
  }

  private SourceText appendInFlow(Node collection, JsonNode added) {
    String json = Json.compact(added);
    String items = json.substring(1, json.length() - 1);
    List<Node> children = YamlNodes.children(collection);
    if (children.isEmpty()) {
      return source.insert(YamlNodes.start(collection) + 1, items);
    }
    Node last = children.get(children.size() - 1);
    int end = YamlNodes.end(last);
    boolean spread = source.lineStart(end) > YamlNodes.start(collection);
    String separated =
        spread
            ? source.newLines(end, source.indentAt(YamlNodes.start(last)), List.of(items))
            : " " + items;
    return source.insert(end, "," + separated);
  }

  private int lastPosition(Node node) {
    return source.text().substring(0, YamlNodes.lastEnd(node)).stripTrailing().length();
  }
}
