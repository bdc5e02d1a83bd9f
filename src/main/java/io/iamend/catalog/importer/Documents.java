package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The importer's input files. */
final class Documents {
  private Documents() {}

  static JsonNode json(Path file) {
    return parse(file.toString(), TextFiles.read(file), Json::parse);
  }

  static JsonNode yaml(Path file) {
    return parse(file.toString(), TextFiles.read(file), YamlDocuments::tree);
  }

  /** Reads a file's text, and names the file in any error. */
  static <T> T parse(String file, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (InputException e) {
      throw e.in(file);
    }
  }

  /** An object's fields as text, in their order. */
  static Map<String, String> texts(JsonNode node) {
    Map<String, String> texts = new LinkedHashMap<>();
    node.properties().forEach(field -> texts.put(field.getKey(), field.getValue().asText()));
    return texts;
  }

  /** A folder's entries in order of name; none where there is no such folder. */
  static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new InputException(folder + ": " + TextFiles.describe(e), e);
    }
  }

  /** A mistyped key would silently widen a grant. */
  static void allowKeys(JsonNode node, String... keys) {
    for (var field : node.properties()) {
      if (!List.of(keys).contains(field.getKey())) {
        throw new InputException(Spelling.unknown("key", field.getKey(), List.of(keys)));
      }
    }
  }
}
