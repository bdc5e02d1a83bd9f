package io.iamend.config;

import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import io.iamend.text.YamlDocuments;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in the file that knows its line and key, so that every error can name them. Scalars stay
 * as they were typed: YAML would read release 1.30 as the number 1.3.
 */
record Setting(String file, String key, Node node) {
  static Setting root(String yaml, String file) {
    List<Node> documents;
    try {
      documents = YamlDocuments.nodes(yaml);
    } catch (YamlDocuments.Invalid e) {
      throw new InputException(
          "%s:%d: not valid YAML: %s".formatted(file, e.line(), e.problem()), e);
    }
    if (documents.isEmpty()) {
      throw new InputException(file + ":1: the file is empty; it must start with `version: 1`");
    }
    if (documents.size() > 1) {
      throw new Setting(file, "", documents.get(1))
          .error("a second YAML document starts here; remove the `---` before it");
    }
    return new Setting(file, "", documents.get(0));
  }

  /** The file and the line, as in {@code iamend.yaml:12}. */
  String place() {
    return file + ":" + (node.getStartMark().getLine() + 1);
  }

  InputException error(String problem) {
    return new InputException(place() + ": " + (key.isEmpty() ? "" : key + ": ") + problem);
  }

  /** Checks that this is a mapping with no key but these. */
  Setting withKeys(String... allowed) {
    List<String> valid = List.of(allowed);
    for (NodeTuple pair : pairs()) {
      Setting name = new Setting(file, key, pair.getKeyNode());
      if (!valid.contains(name.text())) {
        throw name.error(Spelling.unknown("key", name.text(), valid));
      }
    }
    return this;
  }

  Map<String, Setting> entries() {
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple pair : pairs()) {
      Setting name = new Setting(file, key, pair.getKeyNode());
      String path = key.isEmpty() ? name.text() : key + "." + name.text();
      if (entries.put(name.text(), new Setting(file, path, pair.getValueNode())) != null) {
        throw name.error("key \"" + name.text() + "\" appears twice");
      }
    }
    return entries;
  }

  Optional<Setting> optional(String name) {
    return Optional.ofNullable(entries().get(name));
  }

  Setting required(String name) {
    return optional(name).orElseThrow(() -> error("key \"" + name + "\" is missing"));
  }

  /** A list's items. One value counts as a list of one, and nothing as an empty list. */
  List<Setting> items() {
    if (!(node instanceof SequenceNode sequence)) {
      return isEmpty() ? List.of() : List.of(this);
    }
    List<Setting> items = new ArrayList<>();
    for (Node item : sequence.getValue()) {
      items.add(new Setting(file, key + "[" + items.size() + "]", item));
    }
    return items;
  }

  <T> List<T> list(String name, Function<Setting, T> reader) {
    return optional(name).map(Setting::items).orElse(List.of()).stream().map(reader).toList();
  }

  <T> List<T> nonEmptyList(String name, Function<Setting, T> reader) {
    if (required(name).items().isEmpty()) {
      throw required(name).error("expected at least one value");
    }
    return list(name, reader);
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error("expected one value, found " + (node instanceof MappingNode ? "keys" : "a list"));
    }
    if (isEmpty() || scalar.getValue().isBlank()) {
      throw error("the value is missing");
    }
    return scalar.getValue().strip();
  }

  String matching(String regex, String expected) {
    if (!text().matches(regex)) {
      throw error("found \"" + text() + "\"; expected " + expected);
    }
    return text();
  }

  /** Converts the text, and places the converter's error at this line. */
  <T> T as(Function<String, T> converter) {
    String text = text();
    return converting(() -> converter.apply(text));
  }

  <T> T converting(Supplier<T> conversion) {
    try {
      return conversion.get();
    } catch (InputException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  boolean flag() {
    return Boolean.parseBoolean(matching("(?i)true|false", "true or false"));
  }

  int number(int least, int most) {
    String expected = "a whole number from " + least + " to " + most;
    int number = Integer.parseInt(matching("\\d{1,9}", expected));
    if (number < least || number > most) {
      throw error("found " + number + "; expected " + expected);
    }
    return number;
  }

  private boolean isEmpty() {
    return node.getTag().equals(Tag.NULL);
  }

  private List<NodeTuple> pairs() {
    if (node instanceof MappingNode mapping) {
      return mapping.getValue();
    }
    if (isEmpty()) {
      return List.of();
    }
    throw error(
        "expected keys and values, found " + (node instanceof ScalarNode ? "text" : "a list"));
  }
}
