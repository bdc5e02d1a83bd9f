package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a log to a verdict, through the real command and catalog. */
class ExplainLogsTest {
  private static final String LOGS = "src/test/resources/io/iamend/denial/log/";

  private static final String EVERYTHING_AUTOMATIC =
      """
      version: 1
      scopes:
        - {name: all, principals: ["arn:aws:iam::*:*"], actions: ["*"], mode: auto}
      """;

  @Test
  void nodeupsRefusedKeyGivesAPatchForThatPrefixAlone() {
    JsonNode finding = only("nodeup-syslog.log", "kops/node", "s3:GetObject");

    assertThat(finding.path("verdict").asText()).isEqualTo("suggest");
    assertThat(finding.path("inferred").asBoolean()).isTrue();
    assertThat(finding.path("patch").findValues("Resource"))
        .flatMap(Json::strings)
        .containsExactly(
            "arn:aws:s3:::shop-state/clusters/shop.example.com/pki/private/kube-router/*");
  }

  @Test
  void aMachineThatCannotFetchItsUserDataGetsCapasSecretsAlone() {
    JsonNode finding = only("capa-user-data.log", "capa/node", "secretsmanager:GetSecretValue");

    assertThat(finding.path("verdict").asText()).isEqualTo("suggest");
    assertThat(finding.path("patch").findValues("Resource"))
        .flatMap(Json::strings)
        .singleElement()
        .asString()
        .endsWith(":secret:aws.cluster.x-k8s.io/*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"aws", "aws-cn", "aws-us-gov"})
  void aRedactedCallerStillGivesThePatchItsPartition(String partition, @TempDir Path folder)
      throws IOException {
    String error =
        "AccessDeniedException: User: arn:%s:sts::XXXX:assumed-role/masters.shop.example.com/i-1 is not authorized to perform: ec2:CreateTags";
    Path log = Files.writeString(folder.resolve("node.log"), error.formatted(partition));

    JsonNode patch =
        Cli.run("explain", "--format", "json", log.toString()).json().at("/findings/0/patch");

    assertThat(patch.findValues("Resource"))
        .flatMap(Json::strings)
        .filteredOn(resource -> resource.toString().startsWith("arn:"))
        .isNotEmpty()
        .allMatch(resource -> resource.toString().startsWith("arn:" + partition + ":ec2:"));
  }

  @Test
  void capasReconcilerErrorGivesASuggestionForAUserOfAnyName() {
    JsonNode finding =
        only(
            "klog-multi-line-from-capa.log",
            "capa/controllers",
            "elasticloadbalancing:SetSecurityGroups");

    assertThat(finding.path("principal").asText()).endsWith(":user/platform-ci");
    assertThat(finding.path("verdict").asText()).isEqualTo("suggest");
    assertThat(finding.path("inferred").asBoolean()).isTrue();
    assertThat(finding.at("/upstream/since").asText()).isEqualTo("2.7.0");
  }

  @Test
  void everyKindOfLogReachesTheLogReader() throws IOException {
    try (Stream<Path> files = Files.list(Path.of(LOGS))) {
      for (Path expected : files.filter(file -> file.toString().endsWith(".expected")).toList()) {
        Cli run =
            Cli.run(
                "explain", "--format", "json", expected.toString().replace(".expected", ".log"));
        long denials =
            Files.readAllLines(expected).stream().filter(line -> line.startsWith("cause:")).count();

        assertThat(run.status()).as("%s: %s", expected, run.err()).isZero();
        assertThat(run.json().at("/summary/denials").asLong())
            .as("%s", expected)
            .isEqualTo(denials);
      }
    }
  }

  @TestFactory
  List<DynamicTest> publicBugReportsMatchTheirLabels(@TempDir Path folder) throws IOException {
    Path config = Files.writeString(folder.resolve("iamend.yaml"), EVERYTHING_AUTOMATIC);
    return Files.readAllLines(Shared.path("reports/denials.jsonl")).stream()
        .map(Json::parse)
        .map(report -> dynamicTest(report.path("id").asText(), () -> check(report, config)))
        .toList();
  }

  /** Some texts cannot show their cause, so this asks for most of them and no harmful patch. */
  @Test
  void mostPublicBugReportsGetTheirTrueCause(@TempDir Path folder) throws IOException {
    List<String> lines = Files.readAllLines(Shared.path("reports/diagnoses.jsonl"));
    List<String> missed = new ArrayList<>();
    for (JsonNode report : lines.stream().map(Json::parse).toList()) {
      Path log = Files.writeString(folder.resolve("report.log"), report.path("text").asText());
      JsonNode findings =
          Cli.run("explain", "--format", "json", log.toString()).json().path("findings");
      JsonNode label = report.path("expect");
      if (!label.path("patch").asBoolean(true)) {
        assertThat(findings).as("%s", label).noneMatch(finding -> finding.hasNonNull("patch"));
      }
      if (label.path("notKops").asBoolean()) {
        assertThat(findings.findValuesAsText("profile"))
            .noneMatch(name -> name.startsWith("kops/"));
      }
      if (findings.valueStream().noneMatch(finding -> agrees(finding, label))) {
        missed.add(report.path("id").asText());
      }
    }

    assertThat(missed).hasSizeLessThanOrEqualTo(3);
  }

  private static void check(JsonNode report, Path config) throws IOException {
    Path log = Files.writeString(config.resolveSibling("report.log"), report.path("text").asText());
    List<String> args =
        new ArrayList<>(
            List.of("explain", "--format", "json", "--config", config.toString(), log.toString()));
    if (report.has("as")) {
      args.addAll(List.of("--as", report.path("as").asText()));
    }
    Cli run = Cli.run(args.toArray(String[]::new));
    assertThat(run.status()).as(run.err()).isZero();
    JsonNode findings = run.json().path("findings");
    JsonNode label = report.path("expect");

    if (label.path("finding").asBoolean(true)) {
      assertThat(findings).anyMatch(finding -> agrees(finding, label), "agrees with " + label);
    } else {
      assertThat(findings).isEmpty();
    }
    if (!label.path("patch").asBoolean(true)) {
      assertThat(findings).noneMatch(finding -> finding.hasNonNull("patch"));
    }
    if (label.path("neverAuto").asBoolean()) {
      assertThat(findings.findValuesAsText("verdict")).doesNotContain("auto");
    }
  }

  private static boolean agrees(JsonNode finding, JsonNode label) {
    return Stream.of("action", "principal", "cause")
            .allMatch(key -> !label.has(key) || label.get(key).equals(finding.get(key)))
        && (!label.has("diagnosis")
            || Json.strings(label.path("diagnosis")).contains(finding.at("/diagnoses/0").asText()))
        && (!label.path("patch").asBoolean() || finding.hasNonNull("patch"));
  }

  private static JsonNode only(String log, String profile, String action) {
    List<JsonNode> matches = new ArrayList<>();
    Cli.run("explain", "--format", "json", LOGS + log)
        .json()
        .path("findings")
        .forEach(matches::add);
    matches.removeIf(
        finding ->
            !finding.path("profile").asText().equals(profile)
                || !finding.path("action").asText().equals(action));
    assertThat(matches).hasSize(1);
    return matches.get(0);
  }
}
