package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * How far a document already goes along a target's path.
 *
 * @param key the last key of the path that the document has; null where it has none
 * @param value that key's value, or the document itself
 * @param inFlow whether the key stands between braces
 * @param missing the rest of the path
 */
record PathInDocument(@Nullable Node key, Node value, boolean inFlow, List<String> missing) {
  static PathInDocument find(Node document, List<String> path) {
    var slot = new PathInDocument(null, document, false, path);
    for (int depth = 0; depth < path.size(); depth++) {
      String where = depth == 0 ? "the document" : String.join(".", path.subList(0, depth));
      refuseSharing(slot.value, where);
      if (YamlNodes.isBlank(slot.value)) {
        return slot;
      }
      if (!(slot.value instanceof MappingNode)) {
        throw Templates.appearIn(YamlNodes.tree(slot.value).asText())
            ? Templates.refusal(where)
            : fault(slot.value, where + " must be a mapping");
      }
      if (YamlNodes.tree(slot.value).properties().stream()
          .anyMatch(entry -> Templates.appearIn(entry.getKey()))) {
        throw Templates.refusal("a key of " + where);
      }
      List<NodeTuple> entries = YamlNodes.entries(slot.value, path.get(depth));
      if (entries.isEmpty()) {
        return slot;
      }
      if (entries.size() > 1) {
        throw fault(entries.get(1).getKeyNode(), where + " has " + path.get(depth) + " twice");
      }
      slot =
          new PathInDocument(
              entries.get(0).getKeyNode(),
              entries.get(0).getValueNode(),
              YamlNodes.isFlow(slot.value),
              path.subList(depth + 1, path.size()));
    }
    refuseAnchorsWithin(slot.value, String.join(".", path));
    return slot;
  }

  /** Refuses a place that the file's template may leave out, repeat or fill with more. */
  void refuseTemplateBlocks(String text, StatementsKey target) {
    int start = key == null ? YamlNodes.end(value) : YamlNodes.start(key);
    String statements = missing.isEmpty() ? text.substring(start, YamlNodes.lastEnd(value)) : "";
    if (Templates.isConditional(text, start) || Templates.appearIn(statements)) {
      throw Templates.refusal("the part of the file that holds " + target.location());
    }
  }

  /** The statements that are there now, as they are written. */
  ArrayNode statements(StatementsKey target) {
    if (!missing.isEmpty() || YamlNodes.isBlank(value)) {
      return Json.array();
    }
    String text = YamlNodes.text(value);
    if (!target.asJsonText()) {
      if (!(value instanceof SequenceNode)) {
        throw fault(value, target.location() + " must be a list of statements");
      }
      return objects(YamlNodes.tree(value), target);
    }
    if (text == null) {
      throw fault(value, target.location() + " must be a string of JSON; begin it with |");
    }
    JsonNode parsed;
    try {
      parsed = Json.parse(text);
    } catch (InputException e) {
      throw e.in("line " + YamlNodes.line(value) + ": the text of " + target.location());
    }
    return objects(parsed, target);
  }

  private ArrayNode objects(JsonNode node, StatementsKey target) {
    if (node instanceof ArrayNode array && array.valueStream().allMatch(JsonNode::isObject)) {
      return array;
    }
    throw fault(value, target.location() + " must hold an array of statements");
  }

  private static void refuseAnchorsWithin(Node node, String where) {
    refuseSharing(node, where);
    YamlNodes.children(node).forEach(child -> refuseAnchorsWithin(child, where));
  }

  // A statement added to shared data would reach every role that refers to it.
  private static void refuseSharing(Node node, String where) {
    boolean merges =
        node instanceof MappingNode mapping
            && mapping.getValue().stream().anyMatch(e -> e.getKeyNode().getTag().equals(Tag.MERGE));
    if (node.getAnchor() != null || merges) {
      throw fault(
          node,
          where
              + " uses a YAML anchor, alias or merge key, so an edit could reach other roles;"
              + " paste the lasting fix by hand");
    }
  }

  private static InputException fault(Node node, String message) {
    return new InputException("line " + YamlNodes.line(node) + ": " + message);
  }
}
