package io.iamend.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AwsClients;
import io.iamend.sandbox.ResolvedTemplate;
import io.iamend.sandbox.Sandbox;
import io.iamend.text.Json;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.Capability;

/** config/spoke.yaml, for the sandbox's hub. */
final class Spokes {
  static final String HUB_REGION = "us-east-1";
  static final String MEMBER = "111122223333";

  private Spokes() {}

  static ResolvedTemplate resolve(String account, String region, String... parameters) {
    var fixed =
        Stream.of(
            "AWS::AccountId=" + account,
            "AWS::Region=" + region,
            "HubAccount=" + Sandbox.ACCOUNT,
            "HubRegion=" + HUB_REGION,
            "HubStack=iamend-sandbox");
    return ResolvedTemplate.of(
        "config/spoke.yaml", Stream.concat(fixed, Stream.of(parameters)).toArray(String[]::new));
  }

  static void deploy(Sandbox sandbox, String account, String region, String... parameters) {
    ObjectNode template = Json.object();
    ObjectNode resources =
        (ObjectNode) resolve(account, region, parameters).json().path("Resources");
    // The emulator cannot run the canary.
    resources.remove(List.of("CanaryRole", "CanaryFunction", "CanarySchedule", "CanaryPermission"));
    resources.forEach(resource -> ((ObjectNode) resource).remove("Condition"));
    // moto would store a role's documents in Python's notation.
    for (JsonNode role : resources.findParents("AssumeRolePolicyDocument")) {
      asText(role, "AssumeRolePolicyDocument");
      role.path("Policies").forEach(policy -> asText(policy, "PolicyDocument"));
    }
    // CloudFormation would make a new name each time; the resolver always makes the same one.
    String body =
        Json.compact(template.set("Resources", resources))
            .replace("-ForwardRole", "-ForwardRole-" + region);
    clients(sandbox, account, region)
        .build(CloudFormationClient.builder())
        .createStack(
            r ->
                r.stackName("iamend-spoke")
                    .templateBody(body)
                    .capabilities(Capability.CAPABILITY_NAMED_IAM));
    // moto drops these.
    var iam = sandbox.clientsIn(account).iam();
    for (JsonNode role : resources.findParents("ManagedPolicyArns")) {
      for (String arn : Json.strings(role.path("ManagedPolicyArns"))) {
        iam.attachRolePolicy(r -> r.roleName(role.path("RoleName").asText()).policyArn(arn));
      }
    }
  }

  private static void asText(JsonNode parent, String field) {
    ((ObjectNode) parent).put(field, Json.compact(parent.path(field)));
  }

  static AwsClients clients(Sandbox sandbox, String account, String region) {
    AwsClients home = sandbox.clientsIn(account);
    return new AwsClients(Region.of(region), home.credentials(), home.http(), home.endpoint());
  }
}
