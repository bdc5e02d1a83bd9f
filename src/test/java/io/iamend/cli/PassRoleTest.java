package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CAPA may pass its own roles to anything, and any role to EKS alone. */
class PassRoleTest {
  private static final String SUFFIX = ".cluster-api-provider-aws.sigs.k8s.io";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"operation error EC2: RunInstances, api error", "failed to run instance:"})
  void launchingAnInstanceNeverSelectsTheGrantForEks(String call) throws IOException {
    assertThat(finding(call, "admin").path("verdict").asText()).isEqualTo("unexpected");
    assertThat(finding(call, "nodes" + SUFFIX).path("patch").toString())
        .contains("role/*" + SUFFIX)
        .doesNotContain("eks");
  }

  private JsonNode finding(String call, String passed) throws IOException {
    String error =
        ("%s UnauthorizedOperation: User: arn:aws:sts::111122223333:assumed-role/controllers%s/1 is"
                + " not authorized to perform: iam:PassRole on resource:"
                + " arn:aws:iam::111122223333:role/%s%n")
            .formatted(call, SUFFIX, passed);
    Path log = Files.writeString(folder.resolve("capa.log"), error);
    return Cli.run("explain", "--format", "json", log.toString()).json().at("/findings/0");
  }
}
