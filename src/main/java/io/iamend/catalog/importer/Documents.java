package io.iamend.catalog.importer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The importer's input files. */
final class Documents {
  private static final YAMLMapper YAML = new YAMLMapper();

  private Documents() {}

  static JsonNode json(Path file) {
    String text = TextFiles.read(file);
    try {
      return Json.parse(text);
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }

  static JsonNode yaml(Path file) {
    try {
      return YAML.readTree(TextFiles.read(file));
    } catch (JsonProcessingException e) {
      throw new InputException(file + ": not valid YAML: " + e.getOriginalMessage(), e);
    }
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

  /** A mistyped key in the overlay would silently widen a grant. */
  static void allowKeys(JsonNode node, String... keys) {
    for (var field : node.properties()) {
      if (!List.of(keys).contains(field.getKey())) {
        throw new InputException(Spelling.unknown("overlay key", field.getKey(), List.of(keys)));
      }
    }
  }
}
