package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Holds the catalog against upstream's fixtures without the importer's code: the catalog is bound
 * to each fixture's own values, and the two are compared by what they allow.
 */
class UpstreamAgreementTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final String KEY = "arn:aws:kms:us-east-1:111122223333:key/1";
  private static final Map<String, String> ROLES =
      Map.of(
          "masters", "control-plane",
          "nodes", "node",
          "apiservers", "apiserver",
          "bastions", "bastion",
          "ebs-csi-controller-sa.kube-system.sa", "ebs-csi-controller");
  private static final Map<String, String> CAPA_ROLES =
      Map.of(
          "AWSIAMRoleControllers", "capa/controllers",
          "AWSIAMRoleControlPlane", "capa/control-plane",
          "AWSIAMRoleNodes", "capa/node");

  private record Sample(
      Profile profile, Release release, String scenario, List<Statement> policy, Bindings values) {
    List<Statement> catalog(Predicate<Permission> wanted) {
      return profile.permissions().stream()
          .filter(permission -> permission.provenance().includes(release))
          .filter(permission -> !permission.provenance().gap())
          .filter(wanted)
          .map(permission -> permission.partlyBound(values))
          .toList();
    }

    List<Statement> defaults() {
      List<String> on = profile.defaultFeatures(release);
      return catalog(p -> p.features().isEmpty() || p.features().stream().anyMatch(on::contains));
    }

    @Override
    public String toString() {
      return profile.name() + " " + release + " " + scenario;
    }
  }

  @Test
  void holdsEveryStatementOfEveryFixtureInItsRelease() throws IOException {
    List<Sample> samples = samples();
    assertThat(samples).hasSizeGreaterThan(400);
    for (Sample sample : samples) {
      assertThat(uncovered(sample.policy(), sample.catalog(all -> true)))
          .as("%s", sample)
          .isEmpty();
    }
  }

  @Test
  void givesExactlyUpstreamsDefaultPolicyWithTheDefaultFeatures() throws IOException {
    Set<String> plain = Set.of("minimal", "minimal-aws", "default");
    List<Sample> samples = samples().stream().filter(s -> plain.contains(s.scenario())).toList();
    assertThat(samples).hasSizeGreaterThan(60);
    for (Sample sample : samples) {
      assertThat(uncovered(sample.policy(), sample.defaults())).as("lacks, %s", sample).isEmpty();
      assertThat(uncovered(sample.defaults(), sample.policy())).as("adds, %s", sample).isEmpty();
    }
  }

  @Test
  void grantsUnconditionallyOnlyWhatSomeFixtureOfThatRoleAndReleaseGrants() throws IOException {
    Map<String, List<Sample>> groups = new HashMap<>();
    for (Sample sample : samples()) {
      groups
          .computeIfAbsent(sample.profile().name() + sample.release(), key -> new ArrayList<>())
          .add(sample);
    }
    for (List<Sample> group : groups.values()) {
      assertThat(group)
          .anyMatch(s -> uncovered(s.catalog(p -> p.features().isEmpty()), s.policy()).isEmpty());
    }
  }

  @Test
  void holdsTheFeatureGrantsThatFixturesMiss() {
    Bindings values = kopsValues("c.example.org", "arn:aws:");
    for (JsonNode feature : read("kops/feature-statements.json").path("features")) {
      String text =
          Json.compact(feature.path("statements"))
              .replace("${ClusterName}", "c.example.org")
              .replace("${ClusterPath}", "c.example.org")
              .replace("${StateBucket}", "state")
              .replace("${Partition}", "aws")
              .replace("${Region}", "us-test-1")
              .replace("${HostedZoneId}", "ZONE");
      Release release = Release.of(feature.path("version").asText().split(" ", -1)[0]);
      for (String role : Json.strings(feature.path("roles"))) {
        Profile profile = kopsProfile(role.split(" ", -1)[0]);
        var sample =
            new Sample(profile, release, role, PolicyJson.parse(text).statements(), values);
        assertThat(uncovered(sample.policy(), sample.catalog(all -> true)))
            .as("%s", sample)
            .isEmpty();
      }
    }
  }

  @Test
  void marksCapasGapsAndGrantsItsOptInCalls() {
    JsonNode calls = read("capa/sdk-calls.json");
    Profile controllers = CATALOG.profile("capa/controllers");
    List<String> gaps = new ArrayList<>(Json.strings(calls.path("gaps")));
    gaps.addAll(Json.strings(calls.path("resourceGaps")));
    gaps.add("iam:CreateServiceLinkedRole"); // Fargate's role, which that analysis missed.
    assertThat(controllers.permissions().stream().filter(p -> p.provenance().gap()))
        .allMatch(Permission::sensitive)
        .map(Permission::action)
        .containsExactlyInAnyOrderElementsOf(gaps);
    for (JsonNode optIn : calls.path("optInGrants")) {
      for (String action : Json.strings(optIn)) {
        assertThat(controllers.forms(action)).as(action).anyMatch(p -> !p.features().isEmpty());
      }
    }
  }

  @Test
  void givesTheOperatorEveryCallOfTheCliInItsPhasesAndNoOther() {
    JsonNode analysis = read("kops/operator-actions.json");
    Map<String, Set<String>> expected = new HashMap<>();
    for (String list : List.of("actions", "implied")) {
      for (JsonNode call : analysis.path(list)) {
        expected
            .computeIfAbsent(call.path("action").asText(), key -> new TreeSet<>())
            .addAll(Json.strings(call.path("phases")));
      }
    }
    expected.remove("sts:GetCallerIdentity"); // It needs no permission.
    // With their features on, even a command that only reads makes these calls.
    expected.put("kms:Decrypt", Set.of("read"));
    expected.put("sts:AssumeRole", Set.of("read"));
    Map<String, Set<String>> actual = new HashMap<>();
    for (Permission permission : CATALOG.profile(Profile.KOPS_OPERATOR).permissions()) {
      actual
          .computeIfAbsent(permission.action(), key -> new TreeSet<>())
          .addAll(permission.phases().stream().map(Phase::code).toList());
    }
    assertThat(actual).isEqualTo(expected);
  }

  private static List<String> uncovered(List<Statement> wanted, List<Statement> held) {
    List<String> uncovered = new ArrayList<>();
    for (Statement statement : wanted) {
      for (String action : statement.actions()) {
        var one = Statement.allow(List.of(action), statement.resources(), statement.conditions());
        if (!Coverage.covers(held.stream().filter(s -> s.appliesTo(action)).toList(), one)) {
          uncovered.add(action + " " + one.resources() + " " + one.conditions());
        }
      }
    }
    return uncovered;
  }

  private static List<Sample> samples() throws IOException {
    List<Sample> samples = new ArrayList<>();
    for (var version : read("kops/index.json").path("versions").properties()) {
      for (var scenario : version.getValue().path("scenarios").properties()) {
        if (!scenario.getValue().path("legacyIam").asBoolean()) {
          addKops(Release.of(version.getKey()), scenario.getKey(), scenario.getValue(), samples);
        }
      }
    }
    for (var version : read("capa/index.json").path("versions").properties()) {
      for (String file : Json.strings(version.getValue().path("fixtures"))) {
        // This one passes a role of the test's own choosing.
        if (!file.equals("with_different_instance_profiles.yaml")) {
          addCapa(version.getKey(), file, samples);
        }
      }
    }
    return samples;
  }

  private static void addKops(
      Release release, String name, JsonNode scenario, List<Sample> samples) {
    String cluster = scenario.path("clusterName").asText();
    for (var role : scenario.path("policies").properties()) {
      if (role.getKey().startsWith("additional.") || role.getKey().startsWith("my")) {
        continue;
      }
      // A real cluster has one state store, one zone and whole ARNs for its keys.
      String text =
          TextFiles.read(upstream("kops/" + role.getValue().path("file").asText()))
              .replaceAll("placeholder-\\w+-bucket/(clusters\\.example\\.com|tests)", "state")
              .replaceAll("placeholder-\\w+-bucket|kops-tests", "state")
              .replaceAll("Z\\dAFAKE\\w+", "ZONE")
              .replaceAll("key-id-\\d", KEY)
              .replace("iam-builder-test.nonexistant", cluster);
      List<Statement> policy = PolicyJson.parse(text).statements();
      samples.add(
          new Sample(kopsProfile(role.getKey()), release, name, policy, kopsValues(cluster, text)));
    }
  }

  private static Bindings kopsValues(String cluster, String policy) {
    return Bindings.NONE
        .with(Variable.CLUSTER, cluster)
        .with(Variable.PARTITION, policy.contains("arn:aws-test:") ? "aws-test" : "aws")
        .with(Variable.REGION, "us-test-1")
        .with(Variable.DNS_ZONE, "ZONE")
        .with(Variable.KMS_KEY, KEY)
        .withStateStore("s3://state");
  }

  private static Profile kopsProfile(String role) {
    return CATALOG.profile("kops/" + ROLES.getOrDefault(role, role.replace(".kube-system.sa", "")));
  }

  private static void addCapa(String version, String file, List<Sample> samples)
      throws IOException {
    JsonNode resources =
        new YAMLMapper()
            .readTree(upstream("capa/" + version + "/" + file).toFile())
            .path("Resources");
    Bindings values =
        Bindings.NONE
            .with(Variable.PARTITION, "aws")
            .with(Variable.NAME_SUFFIX, file.contains("customsuffix") ? ".custom-suffix.com" : null)
            .with(Variable.KMS_ALIAS_PREFIX, file.contains("kms_prefix") ? "custom-prefix-" : null);
    CAPA_ROLES.forEach(
        (role, name) -> {
          List<Statement> policy = new ArrayList<>();
          for (JsonNode resource : resources) {
            JsonNode properties = resource.path("Properties");
            if (resource.path("Type").asText().endsWith("ManagedPolicy")
                && properties.path("Roles").findValuesAsText("Ref").contains(role)) {
              policy.addAll(PolicyJson.read(properties.path("PolicyDocument")).statements());
            }
          }
          assertThat(policy).as("%s in %s %s", role, version, file).isNotEmpty();
          Profile profile = CATALOG.profile(name);
          String scenario = file.replace(".yaml", "");
          samples.add(
              new Sample(
                  profile,
                  Release.of(version),
                  scenario,
                  policy,
                  values.orElse(profile.defaults())));
        });
  }

  private static JsonNode read(String file) {
    return Json.parse(TextFiles.read(upstream(file)));
  }

  private static Path upstream(String file) {
    return Shared.path("upstream/" + file);
  }
}
