package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.Json;
import java.util.List;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * Adds statements at a slot. It only inserts text, except that it takes out an empty value such as
 * {@code null} or {@code []}.
 *
 * @param inline whether new keys go on one line, in JSON, which is YAML too
 */
record Insertion(Source source, Layout layout, Slot slot, boolean asJsonText, boolean inline) {
  Source of(ArrayNode statements) {
    Node key = slot.key();
    Node value = slot.value();
    if (key != null && isEmpty(value)) {
      return fill(key, value, nested(slot.missing(), statements));
    }
    if (value instanceof ScalarNode scalar) {
      return JsonText.append(source, scalar, statements);
    }
    JsonNode added = slot.missing().isEmpty() ? statements : nested(slot.missing(), statements);
    if (Yaml.isFlow(value)) {
      return appendInFlow(value, added);
    }
    if (key == null || slot.missing().isEmpty()) {
      return source.insertLinesAfter(lastPosition(value), Yaml.column(value), layout.lines(added));
    }
    // Straight under its parent, a new key parts no comment from the key that it describes.
    String name = slot.missing().get(0);
    List<String> lines =
        inline ? List.of(name + ": " + Json.compact(added.path(name))) : layout.lines(added);
    return source.insertLinesAfter(Yaml.end(key), Yaml.column(value), lines);
  }

  private JsonNode nested(List<String> path, ArrayNode statements) {
    if (!path.isEmpty()) {
      return Json.object().set(path.get(0), nested(path.subList(1, path.size()), statements));
    }
    if (!asJsonText) {
      return statements;
    }
    boolean oneLine =
        inline || slot.inFlow() || (Yaml.isFlow(slot.value()) && !isEmpty(slot.value()));
    return TextNode.valueOf(oneLine ? Json.compact(statements) : Json.pretty(statements) + "\n");
  }

  private boolean isEmpty(Node value) {
    return Yaml.isBlank(value)
        || (Yaml.isFlow(value)
            && source.text().substring(Yaml.start(value) + 1, Yaml.end(value) - 1).matches(" *"));
  }

  private Source fill(Node key, Node empty, JsonNode value) {
    String text = source.text();
    int afterColon = text.indexOf(':', Yaml.end(key)) + 1;
    int start = Math.max(afterColon, Yaml.start(empty));
    int end = Math.max(start, Yaml.end(empty));
    if (Yaml.isBlockScalar(empty)) {
      end = start + text.substring(start, source.lineEnd(start)).split("\\s", 2)[0].length();
    }
    while (start > afterColon && text.charAt(start - 1) == ' ') {
      start--;
    }
    Source cleared = source.replace(start, end, "");
    if (inline || slot.inFlow()) {
      return cleared.insert(afterColon, " " + Json.compact(value));
    }
    return cleared
        .insertLinesAfter(afterColon, Yaml.column(key), layout.below(value))
        .insert(afterColon, Layout.header(value));
  }

  private Source appendInFlow(Node collection, JsonNode added) {
    String json = Json.compact(added);
    String items = json.substring(1, json.length() - 1);
    List<Node> children = Yaml.children(collection);
    if (children.isEmpty()) {
      return source.insert(Yaml.start(collection) + 1, items);
    }
    Node last = children.get(children.size() - 1);
    int end = Yaml.end(last);
    boolean spread = source.lineStart(end) > Yaml.start(collection);
    String separated =
        spread
            ? source.newLines(end, source.indentAt(Yaml.start(last)), List.of(items))
            : " " + items;
    return source.insert(end, "," + separated);
  }

  // A block collection's own end mark lies beyond the comments that follow it.
  private int lastPosition(Node node) {
    List<Node> children = Yaml.children(node);
    if (!children.isEmpty() && !Yaml.isFlow(node)) {
      return lastPosition(children.get(children.size() - 1));
    }
    return source.text().substring(0, Yaml.end(node)).stripTrailing().length();
  }
}
