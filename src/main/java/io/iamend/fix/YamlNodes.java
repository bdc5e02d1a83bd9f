package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.Json;
import io.iamend.text.YamlDocuments;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Questions about YAML nodes, which know where they stand in the text. */
final class YamlNodes {
  private static final int SURROGATE_TO_PRIVATE_USE = 0x800;

  private YamlNodes() {}

  static List<Node> documents(String text) {
    try {
      return YamlDocuments.nodes(oneCharPerPosition(Templates.masked(text)));
    } catch (YamlDocuments.Invalid e) {
      throw Templates.appearIn(text) ? Templates.refusal("the file") : e;
    }
  }

  /** The entries with this key: one, unless the file repeats it. */
  static List<NodeTuple> entries(@Nullable Node parent, String key) {
    return parent instanceof MappingNode mapping
        ? mapping.getValue().stream().filter(e -> key.equals(text(e.getKeyNode()))).toList()
        : List.of();
  }

  static @Nullable Node at(Node root, String... path) {
    Node node = root;
    for (String key : path) {
      List<NodeTuple> found = entries(node, key);
      if (found.isEmpty()) {
        return null;
      }
      node = found.get(0).getValueNode();
    }
    return node;
  }

  static @Nullable String text(@Nullable Node node) {
    return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
        ? scalar.getValue()
        : null;
  }

  static boolean isBlank(Node node) {
    return node instanceof ScalarNode scalar
        && (scalar.getTag().equals(Tag.NULL) || scalar.getValue().isBlank());
  }

  static boolean isFlow(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.FLOW;
  }

  static boolean isBlockScalar(Node node) {
    return node instanceof ScalarNode scalar
        && (scalar.getScalarStyle() == ScalarStyle.LITERAL
            || scalar.getScalarStyle() == ScalarStyle.FOLDED);
  }

  /** A sequence's items, or a mapping's values. */
  static List<Node> children(Node node) {
    if (node instanceof MappingNode mapping) {
      return mapping.getValue().stream().map(NodeTuple::getValueNode).toList();
    }
    return node instanceof SequenceNode sequence ? sequence.getValue() : List.of();
  }

  static int start(Node node) {
    return node.getStartMark().getIndex();
  }

  static int end(Node node) {
    return node.getEndMark().getIndex();
  }

  /** Where the node's last value ends. A block collection's own end lies past later comments. */
  static int lastEnd(Node node) {
    List<Node> children = children(node);
    return children.isEmpty() || isFlow(node)
        ? end(node)
        : lastEnd(children.get(children.size() - 1));
  }

  static int column(Node node) {
    return node.getStartMark().getColumn();
  }

  static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }

  /** The node's data, with scalars as text. Aliases are not expanded, so it stays small. */
  static JsonNode tree(Node node) {
    return tree(node, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static JsonNode tree(Node node, Set<Node> seen) {
    if (node instanceof ScalarNode) {
      String text = text(node);
      return text == null ? NullNode.getInstance() : TextNode.valueOf(text);
    }
    if (!seen.add(node)) {
      return Json.object().put("*", node.getAnchor());
    }
    if (node instanceof MappingNode mapping) {
      ObjectNode object = Json.object();
      for (NodeTuple entry : mapping.getValue()) {
        // An expression over several lines is not masked, and reads as a mapping used as a key.
        if (!(entry.getKeyNode() instanceof ScalarNode key)) {
          throw Templates.refusal("line " + line(mapping));
        }
        object.set(key.getValue(), tree(entry.getValueNode(), seen));
      }
      return object;
    }
    ArrayNode array = Json.array();
    children(node).forEach(item -> array.add(tree(item, seen)));
    return array;
  }

  // The parser counts code points and a String counts chars. With each half of a surrogate pair
  // swapped for a private-use character they agree; parsed text is never written back.
  private static String oneCharPerPosition(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (Character.isSurrogate(chars[i])) {
        chars[i] = (char) (chars[i] + SURROGATE_TO_PRIVATE_USE);
      }
    }
    return new String(chars);
  }
}
