package io.iamend.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclaredPrincipalTest {
  private static final String ROLE = "arn:aws:iam::111122223333:role/masters.shop.example.com";

  @TempDir Path folder;

  private JsonNode check(String... flags) throws IOException {
    String upstream =
        "policy kops/control-plane --release 1.28.7 --feature irsa,amazon-vpc --cluster shop.example.com"
            + " --state-store s3://shop-state --dns-zone Z0SHOP";
    Path policy =
        Files.writeString(folder.resolve("policy.json"), Cli.run(upstream.split(" ")).out());
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            "version: 1\nprincipals: [{match: '*.shop.example.com', release: 1.28.7, features: [irsa, amazon-vpc]}]");
    Stream<String> args =
        Stream.of(
            "check",
            "kops/control-plane",
            "--format=json",
            "--principal=" + ROLE,
            "--policy=" + policy,
            "--config=" + config);
    return Cli.run(Stream.concat(args, Stream.of(flags)).toArray(String[]::new)).json();
  }

  @Test
  void theDeclaredReleaseAndFeaturesAreUsed() throws IOException {
    JsonNode result = check();

    assertThat(result.path("release").asText()).isEqualTo("1.28.7");
    assertThat(result.get("missing")).isEmpty();
    assertThat(result.get("excess")).isEmpty();
    assertThat(Json.strings(result.path("madeFor"))).contains("1.28.7").doesNotContain("1.34.3");
  }

  @Test
  void aFlagBeatsTheConfiguration() throws IOException {
    JsonNode result = check("--release=1.34.3");

    assertThat(result.path("release").asText()).isEqualTo("1.34.3");
    assertThat(Json.strings(result.path("features")))
        .contains("amazon-vpc")
        .doesNotContain("ebs-csi-driver");
  }

  @ParameterizedTest
  @CsvSource({
    "eks/cluster, AmazonEKSClusterPolicy",
    "addon/aws-efs-csi-driver --release=2.1.0, service-role/AmazonEFSCSIDriverPolicy"
  })
  void anAwsManagedPolicyCountsThoughTheFileOnlyNamesIt(String profile, String policy)
      throws IOException {
    String details =
        """
        {"RoleDetailList": [{"Arn": "arn:aws:iam::111122223333:role/any", "RoleId": "AROA1",
          "AttachedManagedPolicies": [{"PolicyName": "%s", "PolicyArn": "arn:aws:iam::aws:policy/%s"}]}]}
        """
            .formatted(policy.replaceFirst(".*/", ""), policy);
    Path file = Files.writeString(folder.resolve("account.json"), details);

    Cli result = Cli.run(("check " + profile + " --policy=" + file).split(" "));

    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }
}
