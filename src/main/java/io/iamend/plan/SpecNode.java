package io.iamend.plan;

import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * A place in a YAML or JSON document, which may be empty. A value of the wrong kind is an error,
 * since reading it as absent would silently change a policy.
 */
record SpecNode(@Nullable Object value, String path) {
  /** The file's documents, and the items of those that are lists, with anchors resolved. */
  static List<SpecNode> documents(String text) {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(10_000);
    // JSON may be indented with tabs, which YAML forbids.
    boolean json = text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[");
    List<SpecNode> documents = new ArrayList<>();
    try {
      Yaml yaml = new Yaml(new SafeConstructor(options));
      for (Object document : yaml.loadAll(json ? text.replace('\t', ' ') : text)) {
        List<?> items = document instanceof List<?> list ? list : singleton(document);
        items.stream()
            .filter(Map.class::isInstance)
            .forEach(item -> documents.add(new SpecNode(item, "")));
      }
    } catch (YAMLException e) {
      String hint = text.contains("{{") ? "; if it is a template, render it first" : "";
      throw new InputException("not valid YAML" + describe(e) + hint, e);
    }
    return documents;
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
    return value != null;
  }

  Optional<Boolean> flag() {
    if (value == null || value instanceof Boolean) {
      return Optional.ofNullable((Boolean) value);
    }
    throw expected("true or false");
  }

  boolean isTrue() {
    return flag().orElse(false);
  }

  Optional<String> text() {
    if (value instanceof Map || value instanceof List) {
      throw expected("text");
    }
    return Optional.ofNullable(value).map(String::valueOf);
  }

  boolean is(String expected) {
    return text().filter(expected::equalsIgnoreCase).isPresent();
  }

  List<SpecNode> items() {
    if (value == null) {
      return List.of();
    }
    if (!(value instanceof List<?> list)) {
      throw expected("a list");
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> new SpecNode(list.get(i), path + "[" + i + "]"))
        .toList();
  }

  List<String> texts() {
    return items().stream().flatMap(item -> item.text().stream()).toList();
  }

  private SpecNode child(String key) {
    if (value != null && !(value instanceof Map)) {
      throw expected("a mapping");
    }
    return new SpecNode(
        value instanceof Map<?, ?> map ? map.get(key) : null,
        path.isEmpty() ? key : path + "." + key);
  }

  private InputException expected(String kind) {
    return new InputException(path + " must be " + kind);
  }

  private static List<?> singleton(@Nullable Object document) {
    return document == null ? List.of() : List.of(document);
  }

  private static String describe(YAMLException e) {
    return e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
        ? " at line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem()
        : ": " + e.getMessage();
  }
}
