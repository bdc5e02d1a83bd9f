package io.iamend.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Request;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A template after the SAM transform, with its conditions applied and every value filled in. */
public record ResolvedTemplate(JsonNode json) {

  /**
   * Resolves a file with no emulator. Each parameter is {@code NAME=VALUE}; {@code AWS::AccountId}
   * and {@code AWS::Region} can be among them.
   */
  public static ResolvedTemplate of(String file, String... parameters) {
    Cli result = inspect("resolve", file, parameters);
    assertThat(result.status()).as(result.err()).isZero();
    return new ResolvedTemplate(result.json());
  }

  /** Runs {@code lint} or {@code resolve} of the sandbox's template tool. */
  public static Cli inspect(String subcommand, String file, String... more) {
    var command =
        new ArrayList<>(
            List.of("scripts/tools/python", "iamend_sandbox.inspect_templates", subcommand, file));
    command.addAll(List.of(more));
    return Processes.run(command, Map.of(), "");
  }

  public String output(String name) {
    return json.required("Outputs").required(name).asText();
  }

  public JsonNode properties(String logicalId) {
    return json.required("Resources").required(logicalId).required("Properties");
  }

  /** The properties of each such resource, by logical id. */
  public Map<String, JsonNode> ofType(String type) {
    Map<String, JsonNode> found = new LinkedHashMap<>();
    for (var resource : json.path("Resources").properties()) {
      if (resource.getValue().path("Type").asText().equals(type)) {
        found.put(resource.getKey(), resource.getValue().path("Properties"));
      }
    }
    return found;
  }

  public List<String> functions() {
    return List.copyOf(ofType("AWS::Lambda::Function").keySet());
  }

  public String roleOf(String function) {
    return properties(function).required("Role").asText();
  }

  public boolean hasRole(String arn) {
    return ofType("AWS::IAM::Role").values().stream().anyMatch(role -> arnOf(role).equals(arn));
  }

  /** All that the template grants and denies a role. */
  public List<Statement> statementsOf(String roleArn) {
    JsonNode role =
        ofType("AWS::IAM::Role").values().stream()
            .filter(candidate -> arnOf(candidate).equals(roleArn))
            .findFirst()
            .orElseThrow(() -> new AssertionError("the template has no role " + roleArn));
    List<JsonNode> policies = new ArrayList<>();
    role.path("Policies").forEach(policies::add);
    for (String arn : Json.strings(role.path("ManagedPolicyArns"))) {
      policies.add(managedPolicy(arn));
    }
    for (String type : List.of("AWS::IAM::Policy", "AWS::IAM::ManagedPolicy")) {
      ofType(type).values().stream()
          .filter(p -> Json.strings(p.path("Roles")).contains(role.path("RoleName").asText()))
          .forEach(policies::add);
    }
    return policies.stream()
        .flatMap(policy -> PolicyJson.read(policy.path("PolicyDocument")).statements().stream())
        .toList();
  }

  public Truth allows(String function, Request request) {
    return Evaluator.allows(statementsOf(roleOf(function)), request);
  }

  String partitionKey(String tableName) {
    for (JsonNode table : ofType("AWS::DynamoDB::Table").values()) {
      if (table.path("TableName").asText().equals(tableName)) {
        return table.path("KeySchema").path(0).path("AttributeName").asText();
      }
    }
    throw new AssertionError("the template has no table " + tableName);
  }

  /** AWS's own policies are an error: what they allow cannot be read from the template. */
  private JsonNode managedPolicy(String arn) {
    return ofType("AWS::IAM::ManagedPolicy").values().stream()
        .filter(policy -> arn.endsWith("/" + policy.path("ManagedPolicyName").asText()))
        .findFirst()
        .orElseThrow(() -> new AssertionError("the template does not define the policy " + arn));
  }

  private String arnOf(JsonNode role) {
    String name = role.path("Path").asText("/") + role.path("RoleName").asText();
    return "arn:aws:iam::" + json.path("Account").asText() + ":role" + name;
  }
}
