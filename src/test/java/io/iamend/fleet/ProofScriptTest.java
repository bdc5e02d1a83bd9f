package io.iamend.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.iamend.policy.PrincipalArn;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Processes;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The safeguards of scripts/prove-on-aws, with stand-ins for every tool that could reach AWS. */
class ProofScriptTest {
  private static final String AWS =
      """
      echo "$1 $2" >>"$TOOLS/calls"
      case $2 in
        get-caller-identity) echo arn:aws:iam::123456789012:user/maintainer ;;
        describe-stacks) [ -e "$TOOLS/stack" ] || { echo "it does not exist" >&2; exit 254; } ;;
        list-stack-resources) echo '{"StackResourceSummaries": [
          {"ResourceType": "AWS::DynamoDB::Table", "PhysicalResourceId": "kept"},
          {"ResourceType": "AWS::DynamoDB::Table"}]}' ;;
        delete-table) [ ! -e "$TOOLS/stuck" ] ;;
      esac
      """;

  @TempDir private Path tools;

  @BeforeEach
  void standInForTheTools() throws IOException {
    var jq = Processes.run(List.of("sh", "-c", "command -v jq"), Map.of(), "");
    assumeTrue(jq.status() == 0, "jq is not installed");
    var scripts =
        Map.of(
            "aws",
            AWS,
            "mvn",
            "cp config/iamend.yaml \"$TOOLS\"",
            "sam",
            "touch \"$TOOLS/stack\"; exit 1");
    for (var script : scripts.entrySet()) {
      Path file =
          Files.writeString(tools.resolve(script.getKey()), "#!/bin/sh\n" + script.getValue());
      assertThat(file.toFile().setExecutable(true)).isTrue();
    }
  }

  @Test
  void nothingIsCreatedWithoutTheAccountsId() throws IOException {
    for (String answer : List.of("", "y\n", "111122223333\n")) {
      assertThat(prove(answer).err()).contains("nothing was created");
    }
    assertThat(calls()).containsOnly("sts get-caller-identity", "cloudformation describe-stacks");
  }

  @Test
  void aStackThatAlreadyExistsIsLeftAlone() throws IOException {
    Files.createFile(tools.resolve("stack"));

    assertThat(prove("123456789012\n").status()).isEqualTo(2);
    assertThat(calls()).containsOnly("sts get-caller-identity", "cloudformation describe-stacks");
  }

  @Test
  void aFailedDeploymentIsRemovedWithItsRetainedTables() throws IOException {
    Cli result = prove("123456789012\n");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out() + result.err()).doesNotContain("PROVEN", "LEFT BEHIND");
    assertThat(calls())
        .containsOnlyOnce("dynamodb delete-table")
        .containsSubsequence(
            "cloudformation delete-stack", "s3 rb", "iam delete-role", "iam delete-policy");
  }

  @Test
  void whatCannotBeRemovedIsReportedAndTheRestStillGoes() throws IOException {
    Files.createFile(tools.resolve("stuck"));

    assertThat(prove("123456789012\n").err()).contains("LEFT BEHIND");
    assertThat(calls()).contains("iam delete-role", "iam delete-policy");
  }

  @Test
  void itsConfigurationMakesItsCallsPatchAutomatic() throws IOException {
    prove("123456789012\n");
    var role = new Principal(PrincipalArn.of("arn:aws:iam::123456789012:role/proof"), "AROA1");
    String rule = "arn:aws:events:us-east-1:123456789012:rule/proof";
    String denial = Denials.of(role, "events:DescribeRule", rule).toString();
    String event = Files.writeString(tools.resolve("event.json"), denial).toString();
    String config = tools.resolve("iamend.yaml").toString();

    Cli result = Cli.run("explain", "--format", "json", "--config", config, event);

    assertThat(result.json().at("/findings/0/verdict").asText()).isEqualTo("auto");
  }

  private Cli prove(String answer) {
    var environment =
        Map.of(
            "PATH",
            tools + ":" + System.getenv("PATH"),
            "TOOLS",
            tools.toString(),
            "AWS_REGION",
            "us-east-1");
    return Processes.run(List.of("scripts/prove-on-aws", "--name", "proof"), environment, answer);
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(tools.resolve("calls"));
  }
}
