package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundledCatalogTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final List<String> ANY = List.of("*");

  private static Stream<Profile> profiles() {
    return CATALOG.profileNames().stream().map(CATALOG::profile);
  }

  private static Stream<Permission> permissions() {
    return profiles().flatMap(profile -> profile.permissions().stream());
  }

  @Test
  void offersTheKubeRouterKeyFromItsFixUntilItsRemoval() {
    List<Permission> keys =
        CATALOG.profile("kops/node").permissions().stream()
            .filter(permission -> permission.resources().get(0).contains("kube-router"))
            .toList();

    assertThat(keys).hasSize(1);
    Permission key = keys.get(0);
    assertThat(key.features()).containsExactly("kube-router");
    assertThat(key.provenance().since()).hasToString("1.8.0-beta.2");
    assertThat(key.provenance().droppedIn()).hasToString("1.28.0");
    assertThat(key.sensitive()).isTrue();
  }

  @Test
  void letsCapasControllersSetSecurityGroupsAutomaticallySince270() {
    assertThat(CATALOG.profile("capa/controllers").forms("elasticloadbalancing:SetSecurityGroups"))
        .singleElement()
        .matches(form -> !form.sensitive() && form.features().isEmpty())
        .matches(form -> Release.of("2.7.0").equals(form.provenance().since()));
  }

  @Test
  void namesTheCallsThatFailNextOnACapaNode() {
    Profile node = CATALOG.profile("capa/node");

    assertThat(node.forms("secretsmanager:GetSecretValue").get(0).siblings())
        .containsExactly("secretsmanager:DeleteSecret");
    assertThat(node.forms("ssm:UpdateInstanceInformation").get(0).siblings()).hasSize(4);
  }

  @Test
  void looksBackPastAChangeOfFeaturesForTheFirstRelease() {
    Profile node = CATALOG.profile("kops/node");

    assertThat(node.forms("ec2:DescribeInstances"))
        .hasSizeGreaterThan(1)
        .allMatch(form -> Release.of("1.8.0-beta.1").equals(node.firstRelease(form)));
  }

  @Test
  void leaksNoValueOfAFixture() {
    assertThat(permissions().map(p -> p.resources() + " " + p.conditions() + " " + p.why()))
        .noneMatch(
            text ->
                text.matches(
                    ".*(example|placeholder|-test|FAKE|k8s\\.local|key-id|custom-|\\d{12}|\\$\\{(?!aws:)).*"));
    assertThat(permissions())
        .filteredOn(p -> p.action().endsWith(":*") || p.action().startsWith("test:"))
        .allMatch(p -> p.action().equals("servicediscovery:*") && p.sensitive());
  }

  @Test
  void usesOnlyKnownVariablesAndDeclaredFeatures() {
    profiles()
        .forEach(
            profile -> {
              for (Permission permission : profile.permissions()) {
                String limits = permission.resources() + " " + permission.conditions();
                for (Variable variable : Variable.values()) {
                  limits = limits.replace(variable.placeholder(), "");
                }
                assertThat(limits).doesNotContain("{{");
                assertThat(profile.featureNames()).containsAll(permission.features());
                assertThat(permission.why()).as(permission.action()).matches("[A-Z].+\\.");
              }
            });
  }

  @Test
  void answersHoldersFromItsIndexAsTheProfilesWould() {
    for (String action : List.of("s3:getobject", "ec2:RunInstances", "iam:CreateUser", "s3:Get*")) {
      assertThat(CATALOG.holders(action))
          .isEqualTo(
              profiles().filter(p -> !p.forms(action).isEmpty()).map(Profile::name).toList());
    }
    assertThat(CATALOG.holders("ec2:RunInstances"))
        .contains("kops/karpenter")
        .doesNotContain("kops/node");
  }

  @Test
  void marksAsAutomaticJustWhatTheAllowListPermits() {
    profiles()
        .forEach(
            profile ->
                assertThat(profile.permissions())
                    .allMatch(
                        p ->
                            p.sensitive()
                                == (profile.name().equals(Profile.KOPS_OPERATOR)
                                    || p.provenance().gap()
                                    || Sensitivity.isSensitive(
                                        p.action(), p.resources(), p.conditions()))));
  }

  @Test
  void neverMakesAutomaticWhatTheReferenceCallsRisky() {
    assertThat(permissions().filter(permission -> !permission.sensitive()).map(Permission::action))
        .isNotEmpty()
        .filteredOn(action -> !action.equals("ssm:GetParameter"))
        .allSatisfy(
            action ->
                assertThat(ActionReference.find(action).orElseThrow().risks())
                    .as(action)
                    .isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ec2:Describe*",
        "ec2:DescribeSomethingNew",
        "ec2:DescribeLaunchTemplateVersions",
        "ec2:DescribeInstanceAttribute",
        "autoscaling:DescribeLaunchConfigurations",
        "elasticloadbalancing:DescribeRules",
        "iam:GetRole",
        "autoscaling:DescribeLifecycleHooks",
        "ec2:CreateTags",
        "ec2:ModifyInstanceAttribute",
        "ec2:AttachVolume",
        "ec2:AuthorizeSecurityGroupIngress",
        "iam:PassRole",
        "sts:AssumeRole",
        "kms:Decrypt",
        "s3:GetObject",
        "s3:ListBucket",
        "secretsmanager:GetSecretValue",
        "ssm:GetParameter",
        "ecr:GetAuthorizationToken",
        "cognito-idp:DescribeUserPoolClient",
        "route53:ChangeResourceRecordSets",
        "eks:CreateAccessEntry",
        "elasticloadbalancing:ModifyTargetGroup"
      })
  void treatsAsSensitive(String action) {
    assertThat(Sensitivity.isSensitive(action, ANY, List.of())).isTrue();
  }

  @Test
  void trustsAnOwnershipConditionOnlyIfItNamesTheCluster() {
    String action = "elasticloadbalancing:ModifyTargetGroup";
    String key = "aws:ResourceTag/KubernetesCluster";

    assertThat(
            Sensitivity.isSensitive(
                action, ANY, List.of(Condition.of("StringEquals", key, "{{cluster}}"))))
        .isFalse();
    assertThat(Sensitivity.isSensitive(action, ANY, List.of(Condition.of("StringLike", key, "*"))))
        .isTrue();
    assertThat(
            Sensitivity.isSensitive(
                action, ANY, List.of(Condition.of("StringNotEquals", key, "{{cluster}}"))))
        .isTrue();
  }

  @Test
  void limitsTheOperatorsChangesInIamS3SqsAndEventBridgeToTheClustersNames() {
    Set<String> services = Set.of("iam", "s3", "sqs", "events");
    assertThat(CATALOG.profile(Profile.KOPS_OPERATOR).permissions())
        .filteredOn(p -> services.contains(ActionReference.serviceOf(p.action())))
        .filteredOn(p -> ActionReference.takesResource(p.action()))
        .filteredOn(
            p ->
                !Set.of(
                        "iam:CreateServiceLinkedRole",
                        "iam:GetOpenIDConnectProvider",
                        "iam:GetRole",
                        "iam:GetInstanceProfile")
                    .contains(p.action()))
        .isNotEmpty()
        .allSatisfy(
            p ->
                assertThat(p.resources())
                    .as(p.action())
                    .allMatch(
                        text ->
                            text.matches(
                                ".*\\{\\{(cluster|[a-z-]+-(role|bucket)|queue-name|rule-prefix)}}.*")));
  }

  @Test
  void describesEveryActionThatIamKnows() {
    assertThat(
            permissions()
                .map(Permission::action)
                .distinct()
                .filter(a -> ActionReference.matching(a).isEmpty()))
        .containsExactly("autoscaling:GetAsgForInstance");
    assertThat(ActionReference.matching("kms:ReEncrypt*"))
        .hasSize(2)
        .noneMatch(a -> Glob.hasWildcard(a.name()));
    assertThat(ActionReference.takesResource("EC2:describeinstances")).isFalse();
    assertThat(ActionReference.takesResource("s3:GetObject")).isTrue();
    assertThat(ActionReference.find("../index:x")).isEmpty();
  }
}
