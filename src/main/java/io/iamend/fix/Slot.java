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
record Slot(@Nullable Node key, Node value, boolean inFlow, List<String> missing) {
  static Slot find(Node document, List<String> path) {
    var slot = new Slot(null, document, false, path);
    for (int depth = 0; depth < path.size(); depth++) {
      String where = depth == 0 ? "the document" : String.join(".", path.subList(0, depth));
      refuseSharing(slot.value, where);
      if (Yaml.isBlank(slot.value)) {
        return slot;
      }
      if (!(slot.value instanceof MappingNode)) {
        throw fault(slot.value, where + " must be a mapping");
      }
      List<NodeTuple> entries = Yaml.entries(slot.value, path.get(depth));
      if (entries.isEmpty()) {
        return slot;
      }
      if (entries.size() > 1) {
        throw fault(entries.get(1).getKeyNode(), where + " has " + path.get(depth) + " twice");
      }
      slot =
          new Slot(
              entries.get(0).getKeyNode(),
              entries.get(0).getValueNode(),
              Yaml.isFlow(slot.value),
              path.subList(depth + 1, path.size()));
    }
    refuseAnchorsWithin(slot.value, String.join(".", path));
    return slot;
  }

  /** The statements that are there now, as they are written. */
  ArrayNode statements(Target target) {
    if (!missing.isEmpty() || Yaml.isBlank(value)) {
      return Json.array();
    }
    String text = Yaml.text(value);
    if (text != null && Yaml.looksTemplated(text)) {
      throw Yaml.template(target.location());
    }
    if (!target.asJsonText()) {
      if (!(value instanceof SequenceNode)) {
        throw fault(value, target.location() + " must be a list of statements");
      }
      return objects(Yaml.tree(value), target);
    }
    if (text == null) {
      throw fault(value, target.location() + " must be a string of JSON; begin it with |");
    }
    JsonNode parsed;
    try {
      parsed = Json.parse(text);
    } catch (InputException e) {
      throw e.in("line " + Yaml.line(value) + ": the text of " + target.location());
    }
    return objects(parsed, target);
  }

  private ArrayNode objects(JsonNode node, Target target) {
    if (node instanceof ArrayNode array && array.valueStream().allMatch(JsonNode::isObject)) {
      return array;
    }
    throw fault(value, target.location() + " must hold an array of statements");
  }

  private static void refuseAnchorsWithin(Node node, String where) {
    refuseSharing(node, where);
    Yaml.children(node).forEach(child -> refuseAnchorsWithin(child, where));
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
    return new InputException("line " + Yaml.line(node) + ": " + message);
  }
}
