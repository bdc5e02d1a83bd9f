package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.ActionReference.Action;
import io.iamend.catalog.ActionReference.ResourceType;
import io.iamend.policy.Glob;
import io.iamend.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Picks the catalog's actions out of a JSON copy of AWS's Service Authorization Reference. */
final class IamReference {
  private IamReference() {}

  static List<Action> read(Path file, Set<String> patterns) {
    List<Action> actions = new ArrayList<>();
    for (var service : Documents.json(file).path("services").properties()) {
      String prefix = service.getKey() + ":";
      List<String> wanted = patterns.stream().filter(name -> name.startsWith(prefix)).toList();
      for (var action : service.getValue().path("actions").properties()) {
        String name = prefix + action.getKey();
        if (wanted.stream().anyMatch(pattern -> Glob.coversAction(pattern, name))) {
          actions.add(action(name, action.getValue(), service.getValue().path("resourceTypes")));
        }
      }
    }
    actions.sort(Comparator.comparing(Action::name));
    return actions;
  }

  private static Action action(String name, JsonNode action, JsonNode serviceTypes) {
    List<ResourceType> types = new ArrayList<>();
    for (JsonNode use : action.path("resourceTypes")) {
      String type = use.path("name").asText();
      Set<String> keys = new TreeSet<>(Json.strings(use.path("conditionKeys")));
      types.add(
          new ResourceType(
              type,
              serviceTypes.path(type).path("arn").asText("*"),
              use.path("required").asBoolean(),
              List.copyOf(keys)));
    }
    return new Action(
        name,
        action.path("accessLevel").asText(),
        types,
        Json.strings(action.path("conditionKeys")),
        Json.strings(action.path("risk")));
  }
}
