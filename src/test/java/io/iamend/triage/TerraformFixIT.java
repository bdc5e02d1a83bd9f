package io.iamend.triage;

import static io.iamend.triage.Scenario.IAM;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.iamend.policy.Condition;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.policy.Terraform;
import io.iamend.sandbox.Processes;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenTofu's own reading of the Terraform that a lasting fix prints. */
class TerraformFixIT {
  private static final PolicyDocument PATCH =
      new PolicyDocument(
          List.of(
              Statement.allow(
                  List.of("ec2:DeleteVolume", "ec2:DetachVolume"),
                  List.of("*"),
                  List.of(
                      Condition.of(
                          "StringEquals", "aws:ResourceTag/a", "\"${aws:userid}\" %{x} \\")))));

  private static Path tofu;

  @TempDir private Path directory;

  @BeforeAll
  static void findOpenTofu() {
    String tools = Processes.run(List.of("scripts/tools/install"), Map.of(), "").out().strip();
    tofu = Path.of(tools, "bin", "tofu");
    if (!Files.exists(tofu)) {
      System.err.println("Skipping a test: only micromamba installs OpenTofu, at " + tofu);
    }
    assumeTrue(Files.exists(tofu), "OpenTofu is absent");
  }

  @ParameterizedTest
  @CsvSource({"role/nodes.a.example.com, false", "role/a@b=c, true", "user/ops, true"})
  void everyFormParsesAndIsAlreadyFormatted(String principal, boolean managed) throws IOException {
    var snippets =
        new PolicySnippets("kops/node", PrincipalArn.of(IAM + principal), PATCH, managed);
    Files.writeString(directory.resolve("main.tf"), snippets.terraform());

    Cli result = tofu("", "fmt", "-check");

    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }

  @Test
  void thePolicyEvaluatesToThePatch() throws IOException {
    Files.writeString(
        directory.resolve("main.tf"),
        "locals {\n  policy = " + Terraform.jsonencode(PATCH) + "\n}\n");

    String printed = tofu("base64encode(local.policy)\n", "console", "-no-color").out();

    String encoded = Json.parse(printed.lines().reduce("", (earlier, last) -> last)).asText();
    assertThat(PolicyJson.parse(new String(Base64.getDecoder().decode(encoded), UTF_8)))
        .isEqualTo(PATCH);
  }

  private Cli tofu(String input, String command, String flag) throws IOException {
    Path settings = Files.writeString(directory.resolve("tofurc"), "");
    return Processes.run(
        List.of(tofu.toString(), "-chdir=" + directory, command, flag),
        Map.of("TF_CLI_CONFIG_FILE", settings.toString()),
        input);
  }
}
