package io.iamend.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The unit of every catalog file: a heading, then indented {@code key value} lines. The format is
 * this plain so that a diff reads well and loading costs a short-lived process next to nothing.
 */
final class Block {
  private static final String INDENT = "  ";

  private final String heading;
  private final List<String> lines = new ArrayList<>();

  Block(String heading) {
    this.heading = heading;
  }

  static List<Block> parse(String text) {
    List<Block> blocks = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      if (line.startsWith(INDENT)) {
        blocks.get(blocks.size() - 1).lines.add(line.strip());
      } else {
        blocks.add(new Block(line.strip()));
      }
    }
    return blocks;
  }

  /** The text of a file that is bundled beside this class. */
  static Optional<String> resource(String name) {
    try (InputStream in = Block.class.getResourceAsStream(name)) {
      return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String requiredResource(String name) {
    return resource(name).orElseThrow(() -> new IllegalStateException("the jar lacks " + name));
  }

  static String write(String comment, List<Block> blocks) {
    var text = new StringBuilder("# ").append(comment).append('\n');
    for (Block block : blocks) {
      text.append('\n').append(block.heading).append('\n');
      block.lines.forEach(line -> text.append(INDENT).append(line).append('\n'));
    }
    return text.toString();
  }

  static List<String> split(String words) {
    return words.isEmpty() ? List.of() : List.of(words.split(" ", -1));
  }

  String heading() {
    return heading;
  }

  List<String> all(String key) {
    List<String> values = new ArrayList<>();
    for (String line : lines) {
      if (line.equals(key)) {
        values.add("");
      } else if (line.startsWith(key) && line.charAt(key.length()) == ' ') {
        values.add(line.substring(key.length() + 1));
      }
    }
    return values;
  }

  boolean has(String key) {
    return !all(key).isEmpty();
  }

  /** The key's first value, or empty text. */
  String text(String key) {
    List<String> values = all(key);
    return values.isEmpty() ? "" : values.get(0);
  }

  List<String> words(String key) {
    return split(text(key));
  }

  /** Adds a line, unless the value is empty. */
  void put(String key, String value) {
    if (value.contains("\n")) {
      throw new IllegalArgumentException("a catalog value must be one line: " + value);
    }
    if (!value.isEmpty()) {
      lines.add(key + " " + value);
    }
  }

  void put(String key, Collection<String> words) {
    if (words.stream().anyMatch(word -> word.isEmpty() || word.contains(" "))) {
      throw new IllegalArgumentException("a catalog list holds single words: " + words);
    }
    put(key, String.join(" ", words));
  }

  void flag(String key, boolean set) {
    if (set) {
      lines.add(key);
    }
  }
}
