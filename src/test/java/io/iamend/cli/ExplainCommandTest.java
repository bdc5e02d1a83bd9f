package io.iamend.cli;

import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.missingAllow;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.testing.Cli;
import io.iamend.testing.TrailRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
  @TempDir Path directory;

  private String file(String name, Object content) throws IOException {
    return Files.writeString(directory.resolve(name), content.toString()).toString();
  }

  private static Cli explain(String... args) {
    return Cli.run(
        Stream.concat(Stream.of("explain", "--format", "json"), Stream.of(args))
            .toArray(String[]::new));
  }

  private static JsonNode onlyFinding(Cli result) {
    assertThat(result.json().path("findings")).hasSize(1);
    return result.json().at("/findings/0");
  }

  @ParameterizedTest
  @CsvSource({
    "kops-node-kube-router-key, kops/node, suggest, arn:aws:s3:::example-state-store/prod.example.com/pki/private/kube-router/*",
    "capa-node-bootstrap-secret, capa/node, suggest, arn:*:secretsmanager:*:*:secret:aws.cluster.x-k8s.io/*",
    "capa-user-nlb-security-groups, capa/controllers, suggest, *",
    "kops-control-plane-blocked-by-scp, kops/control-plane, blocked, ''",
    "kops-node-escalation-attempt, kops/node, unexpected, ''"
  })
  void eachExampleGetsItsAnswerWithNoFlags(
      String name, String profile, String verdict, String resource) {
    Cli result = explain("events/" + name + ".json");

    assertThat(result.status()).isZero();
    assertThat(onlyFinding(result).path("profile").asText()).isEqualTo(profile);
    assertThat(onlyFinding(result).path("verdict").asText()).isEqualTo(verdict);
    assertThat(onlyFinding(result).at("/patch/Statement/0/Resource/0").asText())
        .isEqualTo(resource);
  }

  @Test
  void anEventSeenTwiceCountsOnce() throws IOException {
    Cli result = explain(file("a", denied("1") + "\n" + denied("2")), file("b", denied("1")));

    assertThat(onlyFinding(result).path("count").asInt()).isEqualTo(2);
    assertThat(result.json().at("/summary/records").asInt()).isEqualTo(3);
    assertThat(result.json().at("/summary/denials").asInt()).isEqualTo(2);
    assertThat(result.json().path("duplicates").asInt()).isEqualTo(1);
  }

  @Test
  void aLogsSessionJoinsTheFindingOfItsRoleWithAPath() throws IOException {
    String role = TrailRecords.ROLE.replace("role/", "role/k8s/");
    ObjectNode record = denied("1");
    record.withObject("/userIdentity/sessionContext/sessionIssuer").put("arn", role);

    JsonNode finding =
        onlyFinding(explain(file("a", missingAllow("ec2:DescribeVpcs")), file("b", record)));

    assertThat(finding.path("principal").asText()).isEqualTo(role);
    assertThat(finding.path("count").asInt()).isEqualTo(2);
  }

  @Test
  void whatIsUnreadableIsNamedAndTheRestIsReported() throws IOException {
    Cli result = explain(file("a", denied("1") + "\n{oops\n"), "no-such-file");

    assertThat(result.status()).isEqualTo(2);
    assertThat(onlyFinding(result).path("action").asText()).isEqualTo("ec2:DescribeVpcs");
    assertThat(result.json().at("/summary/unreadable").asInt()).isEqualTo(2);
    assertThat(result.err()).contains("a: line 2, record 2", "no-such-file: no such file");
  }

  @Test
  void sinceAndUntilNarrowAnyInput() throws IOException {
    String input =
        file("a", denied("1") + "\n" + denied("2").put("eventTime", "2026-03-03T00:00:00Z"));

    assertThat(onlyFinding(explain("--since", "2026-03-03", input)).path("firstSeen").asText())
        .isEqualTo("2026-03-03T00:00:00Z");
    assertThat(onlyFinding(explain("--until", "2026-03-03", input)).path("lastSeen").asText())
        .isEqualTo("2026-03-02T09:14:07Z");
  }

  @Test
  void theGivenPoliciesAndScopesDecide() throws IOException {
    String input = file("a", denied("1"));
    String policy =
        file(
            "p",
            "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"ec2:*\",\"Resource\":\"*\"}]}");
    String config =
        file(
            "c",
            "version: 1\nscopes:\n- {name: s, principals: [\""
                + TrailRecords.ROLE
                + "\"], actions: [\"ec2:Describe*\"], mode: approval}\n");

    assertThat(onlyFinding(explain("--policy", policy, input)).path("verdict").asText())
        .isEqualTo("blocked");
    assertThat(onlyFinding(explain("--config", config, input)).path("verdict").asText())
        .isEqualTo("approval");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "markdown", "html"})
  void terminalEscapesStayText(String format) throws IOException {
    String resource = "arn:aws:s3:::b/\u001b[2J\u009b\u202e\udb40\udc41";
    ObjectNode record =
        denied("1")
            .put(
                "errorMessage",
                "is not authorized to perform: s3:GetObject on resource: \"" + resource + "\"");

    Cli result = Cli.run("explain", "--format", format, file("a", record));

    assertThat(result.out())
        .contains("s3:GetObject")
        .doesNotContain("\u001b", "\u009b", "\u202e", "\udb40");
    if (format.equals("json")) {
      assertThat(onlyFinding(result).at("/resources/0").asText()).isEqualTo(resource);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "explain, nothing to explain",
    "explain --as kops/nod events, did you mean \"kops/node\"",
    "explain --format jsno events, did you mean \"json\"",
    "explain --since yesterday events, --since: \"yesterday\" is not an age",
    "explain --since 1d --until 2d events, must lie before",
    "explain --live --policy p events, use one",
    "completion fish, unknown shell"
  })
  void badUsageNamesItsCause(String command, String cause) {
    Cli result = Cli.run(command.split(" ", -1));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(cause);
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "expl, explain",
    "explain --format m, markdown",
    "explain --as capa/n, capa/node",
    "policy capa/n, capa/node"
  })
  void bashCompletes(String typed, String offered) throws Exception {
    String script = file("completion", Cli.run("completion").out());
    String ask =
        "source \"$0\"; COMP_WORDS=(iamend $1); COMP_LINE=\"iamend $1\"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_iamend 2>/dev/null; echo \"${COMPREPLY[@]}\"";

    Process bash = new ProcessBuilder("bash", "-c", ask, script, typed).start();

    assertThat(bash.inputReader().readLine()).isEqualToIgnoringWhitespace(offered);
  }
}
