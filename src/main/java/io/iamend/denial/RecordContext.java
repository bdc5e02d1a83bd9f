package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Arn;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The condition keys that a CloudTrail record shows. A key that would be a guess stays unknown, and
 * so do those that differ for every call (time, address, session), which no catalog grant tests.
 */
final class RecordContext {
  private static final Map<String, String> TAGGING_ACTIONS =
      Map.of(
          "ec2:CreateTags", "ec2:CreateAction",
          "elasticloadbalancing:AddTags", "elasticloadbalancing:CreateAction");

  private final ContextKeys keys = new ContextKeys();
  private final @Nullable String region;

  RecordContext(Caller caller, @Nullable String region) {
    this.region = region;
    keys.put("aws:RequestedRegion", region);
    if (caller instanceof Caller.Iam iam) {
      keys.put("aws:PrincipalAccount", iam.arn().account());
      keys.put("aws:PrincipalArn", iam.pathKnown() ? iam.arn().toString() : null);
      boolean user = iam.arn().kind() == PrincipalArn.Kind.USER;
      keys.put("aws:PrincipalType", user ? "User" : "AssumedRole");
      keys.put("aws:username", user ? List.of(iam.arn().name()) : List.of());
    }
  }

  /**
   * @param called the action of the operation itself, where {@code action} is the one denied
   */
  RecordContext withRequest(
      String action, String called, @Nullable String resource, JsonNode parameters) {
    String createAction = TAGGING_ACTIONS.get(action);
    if (createAction != null) {
      String operation = called.substring(called.indexOf(':') + 1);
      keys.put(createAction, action.equals(called) ? List.of() : List.of(operation));
    }
    if (action.equals("iam:CreateServiceLinkedRole")) {
      keys.put("iam:AWSServiceName", linkedService(resource, parameters));
    }
    if (action.equals(Launches.PASS_ROLE)) {
      keys.put(Launches.PASSED_TO_SERVICE, Launches.passedTo(called, region));
    }
    if (action.startsWith("s3:ListBucket")) {
      keys.put("s3:prefix", Json.text(parameters, "prefix"));
    }
    if (action.equals(called) || createAction != null) {
      addTags(resource, unwrapped(parameters));
    }
    return this;
  }

  RequestContext toContext() {
    return keys.toContext();
  }

  private static @Nullable String linkedService(@Nullable String resource, JsonNode parameters) {
    String[] parts = resource == null ? new String[0] : resource.split("/", 4);
    return parts.length == 4 && parts[1].equals("aws-service-role")
        ? parts[2]
        : Json.text(parameters, "aWSServiceName");
  }

  /** Newer EC2 operations wrap their parameters, as in CreateLaunchTemplateRequest. */
  private static JsonNode unwrapped(JsonNode parameters) {
    boolean wrapped =
        parameters.isObject()
            && parameters.size() == 1
            && parameters.fieldNames().next().endsWith("Request");
    return wrapped ? parameters.elements().next() : parameters;
  }

  private void addTags(@Nullable String resource, JsonNode parameters) {
    Map<String, String> tags = tagsOf(parameters);
    List<JsonNode> specifications =
        items(field(parameters, "tagSpecificationSet", "TagSpecification"));
    for (JsonNode specification : specifications) {
      // EC2 authorizes each resource of a call apart, with only the tags meant for it.
      String type = field(specification, "resourceType", "ResourceType").asText();
      boolean applies =
          resource == null
              ? specifications.size() == 1
              : Arn.parse(resource)
                  .filter(arn -> arn.resource().startsWith(type + "/"))
                  .isPresent();
      if (applies) {
        tags = tagsOf(specification);
      }
    }
    // A launch template adds tags that the request does not show.
    boolean allShown = field(parameters, "launchTemplate", "LaunchTemplateConfigs").isMissingNode();
    if (!tags.isEmpty() && allShown) {
      keys.put("aws:TagKeys", List.copyOf(tags.keySet()));
    }
    tags.forEach((key, value) -> keys.put("aws:RequestTag/" + key, value));
  }

  private static Map<String, String> tagsOf(JsonNode holder) {
    JsonNode list = field(holder, "tags", "tagSet", "Tags", "Tag");
    Map<String, String> tags = new LinkedHashMap<>();
    for (JsonNode tag : items(list)) {
      JsonNode key = field(tag, "key", "Key", "tagKey");
      if (key.isValueNode()) {
        tags.put(key.asText(), field(tag, "value", "Value", "tagValue").asText(""));
      } else if (list.isObject()) {
        tag.properties().forEach(pair -> tags.put(pair.getKey(), pair.getValue().asText("")));
      }
    }
    return tags;
  }

  /** EC2 logs a list as an array, as an object with {@code items}, or as its only element. */
  private static List<JsonNode> items(JsonNode node) {
    JsonNode list = node.has("items") ? node.path("items") : node;
    List<JsonNode> items = new ArrayList<>();
    if (list.isArray()) {
      list.forEach(items::add);
    } else if (list.isObject()) {
      items.add(list);
    }
    return items;
  }

  private static JsonNode field(JsonNode parent, String name, String... otherNames) {
    JsonNode value = parent.path(name);
    for (int i = 0; value.isMissingNode() && i < otherNames.length; i++) {
      value = parent.path(otherNames[i]);
    }
    return value;
  }
}
