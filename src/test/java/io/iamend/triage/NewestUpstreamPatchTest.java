package io.iamend.triage;

import static io.iamend.triage.Scenario.CAPA_SUFFIX;
import static io.iamend.triage.Scenario.IAM;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.catalog.ActionReference;
import io.iamend.catalog.KopsNames;
import io.iamend.policy.Coverage;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Denies each action of upstream's newest policies on a cluster of another name. */
class NewestUpstreamPatchTest {
  private static final String CLUSTER = "blue.example.org";

  @Test
  void everyKopsActionIsPatchedWithItsConditionsKept() throws IOException {
    Path kops = Shared.path("upstream/kops");
    JsonNode index = Json.parse(Files.readString(kops.resolve("index.json")));
    JsonNode scenarios = index.at("/versions/v1.36.2/scenarios");
    Map<String, String> clusterOfFile = new HashMap<>();
    for (var scenario : scenarios.properties()) {
      clusterOfFile.put(scenario.getKey(), scenario.getValue().path("clusterName").asText());
    }
    Map<String, List<Statement>> byRole = new HashMap<>();
    for (JsonNode scenario : scenarios) {
      for (var policy : scenario.path("policies").properties()) {
        String file = policy.getValue().path("file").asText();
        String cluster = clusterOfFile.get(file.split("/", -1)[1]);
        if (!policy.getKey().matches("(additional\\.|my).*") && !cluster.contains("really")) {
          byRole
              .computeIfAbsent(policy.getKey(), role -> new ArrayList<>())
              .addAll(renamed(Files.readString(kops.resolve(file)), cluster));
        }
      }
    }
    var faults = new TreeSet<String>();
    byRole.forEach(
        (role, upstream) ->
            check(KopsNames.role(role, CLUSTER), "cluster: " + CLUSTER, upstream, faults));

    assertThat(byRole).hasSizeGreaterThan(10);
    assertThat(faults).isEmpty();
  }

  @Test
  void everyCapaActionIsPatchedWithItsConditionsKept() throws IOException {
    Path file = Shared.path("upstream/capa/v2.11.1/default.yaml");
    Map<String, List<Statement>> byRole = new HashMap<>();
    Map<String, String> roleNames =
        Map.of(
            "AWSIAMRoleControllers", "controllers",
            "AWSIAMRoleControlPlane", "control-plane",
            "AWSIAMRoleNodes", "nodes");
    for (JsonNode resource : new YAMLMapper().readTree(file.toFile()).path("Resources")) {
      if (resource.path("Type").asText().equals("AWS::IAM::ManagedPolicy")) {
        for (JsonNode role : resource.at("/Properties/Roles")) {
          byRole
              .computeIfAbsent(roleNames.get(role.path("Ref").asText()), name -> new ArrayList<>())
              .addAll(PolicyJson.read(resource.at("/Properties/PolicyDocument")).statements());
        }
      }
    }
    var faults = new TreeSet<String>();
    byRole.forEach((role, upstream) -> check(role + CAPA_SUFFIX, "", upstream, faults));

    assertThat(byRole).hasSize(3);
    assertThat(faults).isEmpty();
  }

  private static List<Statement> renamed(String policy, String cluster) {
    return PolicyJson.parse(
            policy
                .replace(cluster, CLUSTER)
                .replace(cluster.replace('.', '-'), CLUSTER.replace('.', '-'))
                .replaceAll("placeholder-(read|write)-bucket/[^/\"]+/|kops-tests/", "store/")
                .replaceAll("placeholder-(read|write)-bucket|kops-tests", "store")
                .replace("aws-test", "aws")
                .replace("us-test-1", "eu-west-1")
                .replace("123456789012", "111122223333")
                .replaceAll("hostedzone/\\w+", "hostedzone/Z0BLUE"))
        .statements();
  }

  private static void check(
      String role, String setting, List<Statement> upstream, TreeSet<String> faults) {
    for (Statement statement : upstream.stream().distinct().toList()) {
      for (String pattern : statement.actions()) {
        String action =
            pattern.contains("*") ? ActionReference.matching(pattern).get(0).name() : pattern;
        for (String resource : statement.resources()) {
          String denied = resource.equals("*") ? null : concrete(resource);
          Decision decision =
              Scenario.denied(IAM + "role/" + role, action).on(denied).listed(setting).decide();
          String fault =
              faultOf(decision, new Request(action, denied, RequestContext.UNKNOWN), upstream);
          if (fault != null) {
            faults.add(role + " " + action + " " + resource + ": " + fault);
          }
        }
      }
    }
  }

  private static String faultOf(Decision decision, Request request, List<Statement> upstream) {
    if (decision.patch() == null) {
      return decision.reason();
    }
    if (Evaluator.allows(decision.patch().document().statements(), request) == Truth.NO) {
      return "the patch does not allow the call";
    }
    return Coverage.covers(upstream, decision.patch().document())
        ? null
        : "wider than upstream: " + decision.patch().document().json();
  }

  private static String concrete(String pattern) {
    return pattern
        .replaceFirst("^arn:\\*", "arn:aws")
        .replaceFirst("^(arn:[^:]+:[^:]+):\\*", "$1:eu-west-1")
        .replaceFirst("^(arn:[^:]+:[^:]+:[^:]*):\\*", "$1:111122223333")
        .replace("*", "x");
  }
}
