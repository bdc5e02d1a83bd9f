package io.iamend.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.iamend.text.InputException;
import io.iamend.text.YamlDocuments;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place in a YAML or JSON document, which may be empty. A value of the wrong kind is an error,
 * since reading it as absent would silently change a policy.
 */
record SpecNode(JsonNode value, String path) {
  static final SpecNode ABSENT = new SpecNode(MissingNode.getInstance(), "");

  /** The file's documents, and the items of those that are lists. */
  static List<SpecNode> documents(String text) {
    return YamlDocuments.trees(text).stream()
        .flatMap(document -> document.isArray() ? document.valueStream() : Stream.of(document))
        .filter(JsonNode::isObject)
        .map(document -> new SpecNode(document, ""))
        .toList();
  }

  /** The first of the dotted paths that is present. */
  SpecNode at(String... paths) {
    SpecNode node = this;
    for (String dotted : paths) {
      node = this;
      for (String key : dotted.split("\\.", -1)) {
        node = node.child(key);
      }
      if (node.isPresent()) {
        break;
      }
    }
    return node;
  }

  boolean isPresent() {
    return !value.isMissingNode() && !value.isNull();
  }

  /** Whether it holds anything but false, an empty text or an empty list. */
  boolean isSet() {
    return isPresent()
        && (value.isContainerNode() ? !value.isEmpty() : !value.asText().matches("false|\\s*"));
  }

  Optional<Boolean> flag() {
    if (isPresent() && !value.isBoolean()) {
      throw expected("true or false");
    }
    return isPresent() ? Optional.of(value.booleanValue()) : Optional.empty();
  }

  boolean isTrue() {
    return flag().orElse(false);
  }

  Optional<String> text() {
    if (value.isContainerNode()) {
      throw expected("text");
    }
    return isPresent() ? Optional.of(value.asText()) : Optional.empty();
  }

  boolean is(String expected) {
    return text().filter(expected::equalsIgnoreCase).isPresent();
  }

  List<SpecNode> items() {
    if (isPresent() && !value.isArray()) {
      throw expected("a list");
    }
    return IntStream.range(0, value.size())
        .mapToObj(i -> new SpecNode(value.get(i), path + "[" + i + "]"))
        .toList();
  }

  List<String> texts() {
    return items().stream().flatMap(item -> item.text().stream()).toList();
  }

  private SpecNode child(String key) {
    if (isPresent() && !value.isObject()) {
      throw expected("a mapping");
    }
    return new SpecNode(value.path(key), path.isEmpty() ? key : path + "." + key);
  }

  private InputException expected(String kind) {
    return new InputException(path + " must be " + kind);
  }
}
