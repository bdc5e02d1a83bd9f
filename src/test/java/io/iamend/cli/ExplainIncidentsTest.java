package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A control plane that was upgraded to kops 1.34 and still holds the policy of 1.26. */
class ExplainIncidentsTest {
  private static final String ROLE = "arn:aws:iam::111122223333:role/masters.prod.example.com";
  private static final List<String> DENIED =
      List.of(
          "ec2:DescribeImages", "ec2:GetSecurityGroupsForVpc", "kms:CreateGrant", "kms:Decrypt");

  @TempDir private static Path directory;

  @BeforeAll
  static void writeInputs() throws IOException {
    String policy =
        "policy kops/control-plane --release 1.26.6 --feature aws-load-balancer-controller"
            + " --cluster prod.example.com --state-store s3://example-state --dns-zone Z1";
    Files.writeString(directory.resolve("policy.json"), Cli.run(policy.split(" ")).out());
    Files.write(
        directory.resolve("denials.log"),
        DENIED.stream()
            .map(action -> "User: %s is not authorized to perform: %s".formatted(ROLE, action))
            .toList());
    configure("config.yaml", "");
    configure("terraform.yaml", ", managedBy: terraform");
  }

  private static void configure(String name, String more) throws IOException {
    Files.writeString(
        directory.resolve(name),
        "version: 1\nprincipals: [{match: '%s', release: 1.34.3%s}]".formatted(ROLE, more));
  }

  private static Cli run(String config, String... command) {
    Stream<String> inputs =
        Stream.of("--config", config, "--policy", "policy.json", "denials.log")
            .map(word -> word.startsWith("--") ? word : directory.resolve(word).toString());
    return Cli.run(Stream.concat(Stream.of(command), inputs).toArray(String[]::new));
  }

  @Test
  void theTextLeadsWithOneDiagnosisAndShowsThePolicyOnce() {
    String text = run("config.yaml", "explain").out();

    assertThat(text)
        .containsSubsequence(
            "outdated-policy: masters.prod.example.com",
            "4 denied so far",
            "kms:CreateGrant (sensitive, denied)",
            "ec2:DescribeImages (denied)",
            "kops update cluster --name prod.example.com --yes",
            "1 incident: 4 findings")
        .containsOnlyOnce("\"Version\"")
        .doesNotContain("additionalPolicies");
  }

  @ParameterizedTest
  @ValueSource(strings = {"config.yaml", "terraform.yaml"})
  void oneRoleTakesAtMostSeventyLines(String config) {
    assertThat(run(config, "explain").out().lines()).hasSizeBetween(15, 70);
  }

  @Test
  void theFullReportAndThePageHaveEveryFinding() {
    JsonNode report = run("config.yaml", "explain", "--format", "json").json();
    List<String> ids =
        report.path("findings").valueStream().map(one -> one.path("id").asText()).toList();

    assertThat(report.path("incidents")).hasSize(1);
    assertThat(report.at("/incidents/0/findings").valueStream().map(JsonNode::asText))
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(report.at("/incidents/0/lastingFix/kind").asText()).isEqualTo("rerun-tool");
    assertThat(run("config.yaml", "explain", "--full").out())
        .contains(ids)
        .contains("put-role-policy");
    assertThat(run("config.yaml", "explain", "--full", "--format", "markdown").out()).contains(ids);
    assertThat(run("config.yaml", "explain", "--format", "html").out()).contains(ids);
    assertThat(run("config.yaml", "explain", "--format", "markdown").out())
        .contains("outdated-policy")
        .doesNotContain(ids);
  }

  @Test
  void fixCopiesNoneOfTheReleasesOwnPermissionsIntoTheSpec() throws IOException {
    String spec =
        "{apiVersion: kops.k8s.io/v1alpha2, kind: Cluster, metadata: {name: prod.example.com},"
            + " spec: {cloudProvider: aws}}";
    Path file = Files.writeString(directory.resolve("cluster.yaml"), spec);

    Cli result = run("config.yaml", "fix", "--write", file.toString());

    assertThat(file).hasContent(spec);
    assertThat(result.err()).containsOnlyOnce("kops update cluster --name prod.example.com --yes");
  }
}
