package io.iamend.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import io.iamend.text.YamlDocuments;
import java.util.List;
import java.util.Map;

/**
 * Checks parameters against a template before anything is uploaded. The SAM CLI drops a name that
 * the template lacks without a word, so a typing mistake would otherwise look like a success.
 */
final class TemplateParameters {
  private TemplateParameters() {}

  static void check(String template, Map<String, String> values) {
    JsonNode declared = YamlDocuments.tree(template).path("Parameters");
    values.forEach(
        (name, value) -> {
          if (!declared.has(name)) {
            List<String> names = declared.propertyStream().map(Map.Entry::getKey).toList();
            throw new InputException(Spelling.unknown("parameter", name, names));
          }
          check(name, value, declared.path(name));
        });
  }

  private static void check(String name, String value, JsonNode declaration) {
    List<String> allowed = Json.strings(declaration.path("AllowedValues"));
    if (!allowed.isEmpty() && !allowed.contains(value)) {
      throw new InputException(
          "%s is \"%s\", but it must be %s".formatted(name, value, String.join(" or ", allowed)));
    }
    String pattern = declaration.path("AllowedPattern").asText(".*");
    boolean isList = declaration.path("Type").asText().equals("CommaDelimitedList");
    for (String item : isList ? List.of(value.split(",", -1)) : List.of(value)) {
      if (!item.matches(pattern)) {
        String rule = declaration.path("ConstraintDescription").asText("must match " + pattern);
        throw new InputException("%s holds \"%s\", but it %s".formatted(name, item, rule));
      }
    }
  }
}
