package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The patches that depend on the catalog's data being exact, through {@code explain}. */
class CatalogPatchesTest {
  @TempDir Path folder;

  /** The one finding for a denial of a role that has these settings and an automatic scope. */
  private JsonNode finding(String settings, String action, String resource) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            """
            version: 1
            principals: [{match: "arn:aws:iam::111122223333:role/any", %s}]
            scopes: [{name: all, principals: ["*"], actions: ["*"], mode: auto}]
            """
                .formatted(settings));
    Path error =
        Files.writeString(
            folder.resolve("error.txt"),
            ("AccessDenied: User: arn:aws:sts::111122223333:assumed-role/any/s is not authorized to"
                    + " perform: %s on resource: %s because no identity-based policy allows the"
                    + " %1$s action")
                .formatted(action, resource));
    Cli run = Cli.run("explain", "--format=json", "--config=" + config, error.toString());
    assertThat(run.json().path("findings")).as(run.err()).hasSize(1);
    return run.json().at("/findings/0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.36.0", "1.36.0-beta.1", "1.35.99"})
  void decryptionKeepsTheConditionOfItsReleaseOrOfTheNarrowerNeighbour(String release)
      throws IOException {
    String settings =
        "profile: kops/control-plane, cluster: a.example.org, region: eu-west-1, release: "
            + release;

    assertThat(finding(settings, "kms:Decrypt", "*").at("/patch/Statement"))
        .isNotEmpty()
        .allMatch(statement -> statement.path("Condition").toString().contains("kms:ViaService"));
  }

  @Test
  void fargatesServiceLinkedRoleIsAnUpstreamGap() throws IOException {
    String role =
        "role/aws-service-role/eks-fargate.amazonaws.com/AWSServiceRoleForAmazonEKSForFargate";
    JsonNode finding =
        finding(
            "profile: capa/controllers, release: 2.7.0",
            "iam:CreateServiceLinkedRole",
            "arn:aws:iam::111122223333:" + role);

    assertThat(finding.at("/patch/Statement/0/Resource/0").asText()).endsWith(role);
    assertThat(finding.path("verdict").asText()).isEqualTo("approval");
  }

  @ParameterizedTest
  @CsvSource({"DescribeListeners, auto", "DescribeRules, approval"})
  void listenerRulesWaitForAPerson(String call, String verdict) throws IOException {
    String settings = "profile: addon/aws-load-balancer-controller, release: 2.13.0";

    assertThat(finding(settings, "elasticloadbalancing:" + call, "*").path("verdict").asText())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"1.16.3, false", "1.17.2, true"})
  void anAddOnGetsItsOwnReleasesForm(String release, boolean limitedToTxt) throws IOException {
    JsonNode finding =
        finding(
            "profile: addon/cert-manager, release: " + release,
            "route53:ChangeResourceRecordSets",
            "arn:aws:route53:::hostedzone/Z1");

    assertThat(finding.at("/patch/Statement")).hasSize(1);
    assertThat(finding.path("patch").toString().contains("TXT")).isEqualTo(limitedToTxt);
  }
}
