package io.iamend.browse;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandTest {
  private static Cli catalog(String arguments) {
    return Cli.run(("catalog " + arguments).strip().split(" ", -1));
  }

  private static List<String> values(String arguments, String list, String field) {
    return catalog(arguments + " --format json").json().path(list).findValuesAsText(field);
  }

  @Test
  void listsTheProfiles() {
    assertThat(catalog("").out()).contains("kops/node ", "kops/operator ", "capa/controllers ");
  }

  @Test
  void showsAProfileAsItIsInOneRelease() {
    assertThat(catalog("kops/node --release 1.26.6").out())
        .contains("pki/private/kube-router/*", "dropped in 1.28.0");
    assertThat(catalog("kops/node").out())
        .contains("Features", "warm-pool")
        .doesNotContain("pki/private");
  }

  @Test
  void findsAnActionByNamePatternOrPart() {
    assertThat(values("EC2:runinstances", "permissions", "profile").stream().distinct())
        .containsExactly(
            "kops/karpenter",
            "kops/operator",
            "capa/controllers",
            "capa/control-plane",
            "addon/karpenter");
    assertThat(values("kops/node s3:GetObject", "permissions", "action")).containsOnly("s3:Get*");
    assertThat(values("capa/node secretsmanager:*", "permissions", "action")).hasSize(2);
    assertThat(values("capa/node ssmmessages:Open", "permissions", "action")).hasSize(2);
    assertThat(values("capa/node DataChannel", "permissions", "action")).hasSize(2);
  }

  @Test
  void doesNotCallAGrantDroppedWhenOnlyItsFeaturesChanged() {
    assertThat(catalog("kops/node ec2:DescribeInstances").out())
        .containsOnlyOnce("ec2:DescribeInstances  (since 1.8.0-beta.1")
        .doesNotContain("dropped");
  }

  @Test
  void showsAnAddOnsPoliciesAsFeaturesAndWhereAnEksRolesPermissionsComeFrom() {
    assertThat(catalog("addon/amazon-vpc-cni-k8s").out())
        .contains("ipv4 (default)", "ipv6 (instead of ipv4)", "from 1.0.0 to ");
    assertThat(catalog("eks/node").out())
        .contains("eks:DescribeCluster  (from AWS managed policy AmazonEKSWorkerNodePolicy;");
  }

  @Test
  void suggestsTheNearestNameForAMistypedOne() {
    assertThat(catalog("ec2:RunInstnaces").out()).contains("Did you mean ec2:RunInstances?");
    assertThat(catalog("kops/nod").err()).contains("did you mean \"kops/node\"?");
    assertThat(catalog("diff kops/node 1.30.4 latest").err())
        .contains("unknown release", "such as 1.");
  }

  @Test
  void showsWhatAnUpgradeAddsAndDrops() {
    assertThat(values("diff capa/controllers 2.5.2 v2.7.0", "added", "action"))
        .containsExactly("elasticloadbalancing:SetSecurityGroups");
    assertThat(
            catalog("diff kops/node 1.26.6 1.28.7 --format json").json().path("dropped").toString())
        .contains("kube-router");
    assertThat(values("diff capa/controllers 2.10.3 2.11.1", "added", "gap")).containsOnly("false");
  }

  @Test
  void saysWhichReleaseStandsInForAnUnknownOne() {
    Cli result = catalog("diff kops/node 1.30.99 1.99.0");

    assertThat(result.err()).contains("using the nearest, 1.30.4", "no release 1.99.0");
    assertThat(result.out()).startsWith("kops/node from 1.30.4 to 1.");
  }

  @Test
  void showsAnOperatorsOwnProfileUnderTheSameSensitivityRules(@TempDir Path folder)
      throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            """
            version: 1
            profiles:
              - name: acme/backup
                permissions:
                  - actions: [ec2:DescribeVolumes, ec2:CreateSnapshot]
                    resources: ["*"]
            """);

    assertThat(catalog("acme/backup --config " + config).out())
        .contains("ec2:DescribeVolumes  (from the configuration; may be automatic)")
        .contains("ec2:CreateSnapshot  (from the configuration; sensitive)");
    assertThat(catalog("diff acme/backup 1.0 2.0 --config " + config).err())
        .contains("no releases");
  }
}
