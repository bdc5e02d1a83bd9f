package io.iamend.tight;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.util.ArrayList;
import java.util.List;

/** AWS's Service Authorization Reference, read apart from the catalog's copy of it. */
final class AwsReference {
  /** A resource of one type, and the condition keys that a request for it carries. */
  record Target(String type, String arn, boolean required, List<String> keys) {
    boolean supports(String key) {
      return keys.contains(key.replaceFirst("/.*", "/\\${TagKey}"));
    }
  }

  private final JsonNode services =
      Json.parse(TextFiles.read(Shared.path("upstream/iam/actions.json"))).path("services");

  boolean writes(String action) {
    return !find(action).path("accessLevel").asText().matches("List|Read|");
  }

  List<Target> targets(String action) {
    String service = action.split(":", 2)[0];
    List<String> general = Json.strings(find(action).path("conditionKeys"));
    List<Target> targets = new ArrayList<>();
    for (JsonNode use : find(action).path("resourceTypes")) {
      String name = use.path("name").asText();
      JsonNode type = services.path(service).path("resourceTypes").path(name);
      List<String> keys = new ArrayList<>(general);
      keys.addAll(Json.strings(use.path("conditionKeys")));
      // EC2 lists keys for each action; the other services list a resource's own once.
      if (!service.equals("ec2")) {
        keys.addAll(Json.strings(type.path("conditionKeys")));
      }
      String arn =
          type.path("arn")
              .asText()
              .replace("${Partition}", "aws")
              .replace("${ClusterName}", "prod")
              .replaceAll("\\$\\{\\w+}", "x");
      targets.add(new Target(name, arn, use.path("required").asBoolean(), keys));
    }
    return targets.isEmpty() ? List.of(new Target("none", "*", true, general)) : targets;
  }

  private JsonNode find(String action) {
    String[] parts = action.split(":", 2);
    return services.path(parts[0]).path("actions").path(parts[1]);
  }
}
