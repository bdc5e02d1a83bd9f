package io.iamend.triage;

import io.iamend.text.Shell;
import org.jspecify.annotations.Nullable;

/** The AWS CLI commands that show and set the tags of the resource that an action was denied on. */
record TagCommands(String action, @Nullable String resource) {
  String show() {
    return switch (service()) {
      case "ec2" ->
          "aws ec2 describe-tags --filters " + Shell.quote("Name=resource-id,Values=" + id());
      case "autoscaling" ->
          "aws autoscaling describe-tags --filters "
              + Shell.quote("Name=auto-scaling-group,Values=" + id());
      default -> "aws resourcegroupstaggingapi get-resources --resource-arn-list " + arn();
    };
  }

  String set(String key, String value) {
    String tag = "Key=" + key + ",Value=" + value;
    return switch (service()) {
      case "ec2" ->
          "aws ec2 create-tags --resources=%s --tags %s"
              .formatted(Shell.quote(id()), Shell.quote(tag));
      case "autoscaling" ->
          "aws autoscaling create-or-update-tags --tags "
              + Shell.quote(
                  "ResourceType=auto-scaling-group,ResourceId=%s,%s,PropagateAtLaunch=true"
                      .formatted(id(), tag));
      default ->
          "aws resourcegroupstaggingapi tag-resources --resource-arn-list %s --tags %s"
              .formatted(arn(), Shell.quote(key + "=" + value));
    };
  }

  private String service() {
    return action.substring(0, action.indexOf(':'));
  }

  private String arn() {
    return resource == null || !resource.startsWith("arn:") ? "ARN" : Shell.quote(resource);
  }

  /** The caller chose the name, and a comma in it would add fields to the CLI's shorthand. */
  private String id() {
    String id = resource == null ? "" : resource.substring(resource.lastIndexOf('/') + 1);
    return id.matches("[\\w.-]+") ? id : "ID";
  }
}
