package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Phase;
import io.iamend.catalog.Release;
import io.iamend.catalog.SpecSwitch;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What fixtures cannot say, curated from upstream's source. docs/catalog.md describes its keys.
 *
 * @param oldest the first tag to import; null where tags have nothing to import
 * @param profiles each profile's description
 * @param addOns the feature that stands for an add-on's role on the control plane
 * @param defaultScenarios the first that a release has shows upstream's defaults
 */
record Overlay(
    Tool tool,
    String repository,
    @Nullable Release oldest,
    Map<String, String> profiles,
    Bindings defaults,
    Map<String, Feature> features,
    Map<String, String> addOns,
    List<String> defaultScenarios,
    List<String> ignoredScenarios,
    List<Label> labels,
    List<Grant> grants,
    List<List<String>> siblings) {

  /** The profiles and the releases that a rule speaks of. */
  record Reach(List<String> profiles, @Nullable Release since, @Nullable Release droppedIn) {
    boolean includes(String profile, Release release) {
      return profiles.contains(profile)
          && (since == null || !release.isBefore(since))
          && (droppedIn == null || release.isBefore(droppedIn));
    }
  }

  /** Says that forms in the fixtures come with one feature alone. */
  record Label(
      Reach reach,
      String feature,
      List<String> actions,
      String resource,
      @Nullable String condition) {
    boolean matches(Form form) {
      return actions.stream().anyMatch(action -> Glob.coversAction(action, form.action()))
          && form.resources().stream().allMatch(text -> Glob.covers(resource, text))
          && (condition == null || Glob.matches(condition, conditionText(form)));
    }

    private static String conditionText(Form form) {
      return String.join("; ", form.conditions().stream().map(Condition::toString).toList());
    }
  }

  /** A form that the fixtures show in part or not at all. */
  record Grant(Reach reach, Form form, Fact fact) {}

  static Overlay read(Path file) {
    JsonNode root = Documents.yaml(file);
    try {
      return parse(root);
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }

  private static Overlay parse(JsonNode root) {
    Documents.allowKeys(
        root,
        "tool",
        "repository",
        "oldest",
        "profiles",
        "defaults",
        "features",
        "addOns",
        "defaultScenarios",
        "ignoredScenarios",
        "labels",
        "grants",
        "siblings");
    Map<String, String> profiles = Documents.texts(root.path("profiles"));
    String repository = root.path("repository").asText();
    Bindings defaults = Bindings.NONE;
    for (var value : Documents.texts(root.path("defaults")).entrySet()) {
      Variable variable = Coded.parse(Variable.class, "variable", value.getKey());
      defaults = defaults.with(variable, value.getValue());
    }
    Map<String, Feature> features = new LinkedHashMap<>();
    for (var entry : root.path("features").properties()) {
      features.put(entry.getKey(), feature(entry.getKey(), entry.getValue()));
    }
    List<Grant> grants = new ArrayList<>();
    root.path("grants").forEach(node -> grants.addAll(grants(node, profiles, repository)));
    return new Overlay(
        Coded.parse(Tool.class, "tool", root.path("tool").asText()),
        repository,
        release(root, "oldest"),
        profiles,
        defaults,
        features,
        Documents.texts(root.path("addOns")),
        Json.strings(root.path("defaultScenarios")),
        Json.strings(root.path("ignoredScenarios")),
        root.path("labels").valueStream().map(node -> label(node, profiles)).toList(),
        grants,
        root.path("siblings").valueStream().map(Json::strings).toList());
  }

  private static Feature feature(String name, JsonNode node) {
    if (node.isTextual()) {
      return new Feature(name, node.asText(), false);
    }
    Documents.allowKeys(node, "description", "default", "defaultSince", "switch");
    return new Feature(
        name,
        node.path("description").asText(),
        node.path("default").asBoolean() || node.has("defaultSince"),
        release(node, "defaultSince"),
        node.has("switch") ? SpecSwitch.parse(node.path("switch").asText()) : null);
  }

  private static Label label(JsonNode node, Map<String, String> profiles) {
    Documents.allowKeys(
        node, "feature", "profiles", "since", "droppedIn", "actions", "resource", "condition");
    return new Label(
        reach(node, profiles),
        node.path("feature").asText(),
        Json.strings(node.path("actions")),
        node.path("resource").asText("*"),
        node.has("condition") ? node.path("condition").asText() : null);
  }

  private static List<Grant> grants(
      JsonNode node, Map<String, String> profiles, String repository) {
    Documents.allowKeys(
        node,
        "feature",
        "profiles",
        "since",
        "droppedIn",
        "actions",
        "resources",
        "conditions",
        "gap",
        "source");
    if (!node.has("since") || !node.has("resources") || !node.has("source")) {
      throw new InputException("a grant needs \"since\", \"resources\" and \"source\": " + node);
    }
    // The operator's actions are a map, from each to its phases.
    JsonNode actions = node.path("actions");
    List<String> names =
        actions.isObject() ? List.copyOf(Documents.texts(actions).keySet()) : Json.strings(actions);
    List<Grant> grants = new ArrayList<>();
    for (Form form :
        Form.each(
            names,
            Json.strings(node.path("resources")),
            PolicyJson.readConditions(node.path("conditions")),
            node.path("gap").asBoolean())) {
      List<Phase> phases =
          Json.strings(actions.path(form.action())).stream()
              .map(phase -> Coded.parse(Phase.class, "phase", phase))
              .toList();
      String source = repository + ": " + node.path("source").asText();
      var fact = new Fact(Json.strings(node.path("feature")), phases, source, false);
      grants.add(new Grant(reach(node, profiles), form, fact));
    }
    return grants;
  }

  private static Reach reach(JsonNode node, Map<String, String> known) {
    List<String> profiles =
        node.has("profiles") ? Json.strings(node.path("profiles")) : List.copyOf(known.keySet());
    if (!known.keySet().containsAll(profiles)) {
      throw new InputException("not all of these are listed under \"profiles\": " + profiles);
    }
    return new Reach(profiles, release(node, "since"), release(node, "droppedIn"));
  }

  private static @Nullable Release release(JsonNode node, String key) {
    return node.has(key) ? Release.of(node.path(key).asText()) : null;
  }

  Feature featureNamed(String name) {
    Feature feature = features.get(name);
    if (feature == null) {
      throw new InputException("the overlay uses the feature \"" + name + "\" and never lists it");
    }
    return feature;
  }
}
