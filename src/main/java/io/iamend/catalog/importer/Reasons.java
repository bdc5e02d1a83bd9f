package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Glob;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Why each permission is needed: the first rule of reasons.yaml that matches it. */
final class Reasons {
  private static final Pattern FIRST_WORD = Pattern.compile(".*:([A-Z][a-z]*).*");

  private final JsonNode verbs;
  private final List<JsonNode> rules = new ArrayList<>();
  private final Set<String> unexplained = new TreeSet<>();

  Reasons(Path file) {
    JsonNode root = Documents.yaml(file);
    verbs = root.path("verbs");
    root.path("reasons").forEach(rules::add);
    for (JsonNode section : rules) {
      Documents.allowKeys(section, "profiles", "features", "resource", "gap", "actions");
    }
  }

  /** Puts an add-on's own reasons ahead of the shared ones. */
  void addOwn(String profile, JsonNode actions) {
    rules.add(0, Json.object().put("profiles", profile).set("actions", actions));
  }

  String why(String profile, Form form, List<String> features) {
    for (JsonNode section : rules) {
      if (!applies(section, profile, form, features)) {
        continue;
      }
      for (var rule : section.path("actions").properties()) {
        if (names(rule.getKey(), form.action())) {
          String text = rule.getValue().asText();
          return (text.startsWith("~") ? verb(form.action()) + text.substring(1) : text) + ".";
        }
      }
    }
    unexplained.add(form.action() + " in " + profile);
    return "";
  }

  /** Fails once, with every action that had no reason. */
  void requireAllExplained() {
    if (!unexplained.isEmpty()) {
      throw new InputException(
          "reasons.yaml gives no reason for %s. For an add-on, add it under \"reasons\" in its own file"
              .formatted(String.join(", ", unexplained)));
    }
  }

  private static boolean applies(
      JsonNode section, String profile, Form form, List<String> features) {
    String resource = section.path("resource").asText("*");
    return (!section.has("profiles") || Json.strings(section.path("profiles")).contains(profile))
        && (!section.has("features")
            || (!features.isEmpty()
                && Json.strings(section.path("features")).containsAll(features)))
        && (!section.has("gap") || form.gap())
        && form.resources().stream().allMatch(text -> Glob.covers(resource, text));
  }

  /** A key is a service and patterns, as in {@code ec2:*Vpc|*Vpcs}. */
  private static boolean names(String key, String action) {
    String service = key.substring(0, key.indexOf(':') + 1);
    return List.of(key.substring(service.length()).split("\\|", -1)).stream()
        .anyMatch(pattern -> Glob.coversAction(service + pattern, action));
  }

  private String verb(String action) {
    String word = FIRST_WORD.matcher(action).replaceFirst("$1");
    return verbs.path(word).asText(verbs.path("otherwise").asText());
  }
}
