package io.iamend.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.catalog.CapaTemplate;
import io.iamend.policy.Coverage;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Upstream's own policies, and comparisons with iamend's. */
final class Upstream {
  private static final Map<String, String> PROFILES =
      Map.of(
          "masters", "control-plane",
          "nodes", "node",
          "apiservers", "apiserver",
          "bastions", "bastion",
          "ebs-csi-controller-sa", "ebs-csi-controller");

  /** One role of one of kops's test clusters; {@code flags} give what its spec does not. */
  record Role(
      String scenario, String name, String profile, List<String> flags, List<Statement> policy) {
    @Override
    public String toString() {
      return scenario + " " + profile;
    }
  }

  private Upstream() {}

  static List<Role> kopsRolesWithASpec() {
    Path root = Shared.path("upstream/kops");
    List<Role> roles = new ArrayList<>();
    for (JsonNode version :
        Json.parse(TextFiles.read(root.resolve("index.json"))).path("versions")) {
      for (var scenario : version.path("scenarios").properties()) {
        if (scenario.getValue().has("spec")) {
          roles.addAll(
              roles(root, version.path("tag").asText(), scenario.getKey(), scenario.getValue()));
        }
      }
    }
    assertThat(roles).hasSizeGreaterThan(80);
    return roles;
  }

  private static List<Role> roles(Path root, String release, String name, JsonNode scenario) {
    Path spec = root.resolve(scenario.path("spec").asText());
    Matcher base = Pattern.compile("configBase: \"?memfs://(\\S+)/").matcher(TextFiles.read(spec));
    assertThat(base.find()).as("%s has a configBase", spec).isTrue();
    List<Role> roles = new ArrayList<>();
    String masters = TextFiles.read(root.resolve(scenario.at("/policies/masters/file").asText()));
    Matcher zone = Pattern.compile("hostedzone/(\\w+)").matcher(masters);
    List<String> flags =
        List.of(
            "--from=" + spec,
            "--release=" + release,
            "--partition=aws-test",
            "--state-store=s3://state/" + base.group(1),
            "--dns-zone=" + (zone.find() ? zone.group(1) : "Z1"));
    for (var policy : scenario.path("policies").properties()) {
      String role = policy.getKey().replace(".kube-system.sa", "");
      // The others are the test's own input.
      if (!role.startsWith("my") && !role.startsWith("additional")) {
        // Upstream's tests put two made-up buckets in place of the one real store.
        String text =
            TextFiles.read(root.resolve(policy.getValue().path("file").asText()))
                .replaceAll("placeholder-(read|write)-bucket", "state");
        roles.add(
            new Role(
                name,
                policy.getValue().path("policyName").asText(),
                "kops/" + PROFILES.getOrDefault(role, role),
                flags,
                PolicyJson.parse(text).statements()));
      }
    }
    return roles;
  }

  static List<Statement> capa(String template, String profile) throws IOException {
    JsonNode root = new YAMLMapper().readTree(Shared.path("upstream/capa/" + template).toFile());
    return statements(new CapaTemplate(root).policiesOf(profile));
  }

  /** The statements that {@code iamend policy} prints. */
  static List<Statement> printed(String profile, List<String> flags, String... more) {
    Cli run =
        Cli.run(
            Stream.of(List.of("policy", profile), flags, List.of(more))
                .flatMap(List::stream)
                .toArray(String[]::new));
    assertThat(run.status()).as(run.err()).isZero();
    return statements(PolicyFiles.parse(run.out(), "output"));
  }

  /** Each action and resource of {@code wanted} that {@code held} does not allow in full. */
  static List<String> beyond(List<Statement> held, List<Statement> wanted) {
    List<String> beyond = new ArrayList<>();
    for (Statement s : wanted) {
      for (String action : s.actions()) {
        for (String resource : s.resources()) {
          if (!Coverage.covers(
              held, Statement.allow(List.of(action), List.of(resource), s.conditions()))) {
            beyond.add(action + " on " + resource);
          }
        }
      }
    }
    return beyond;
  }

  private static List<Statement> statements(List<NamedPolicy> policies) {
    return policies.stream().flatMap(policy -> policy.document().statements().stream()).toList();
  }
}
