package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.PrincipalArn;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for releases and features, and the facts behind lasting fixes. */
class ToolFactsTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final Profile CONTROL_PLANE = CATALOG.profile("kops/control-plane");
  private static final Profile EBS = CATALOG.profile("addon/aws-ebs-csi-driver");
  private static final List<String> NONE = List.of();

  @ParameterizedTest
  @CsvSource({
    "1.35.2, 1.35.2, 1.35.2",
    "1.36.0, 1.36.0, 1.36.0",
    "1.35.99, 1.35.2, 1.36.0",
    "1.36.0-beta.1, 1.36.0, 1.36.0"
  })
  void anUnknownReleaseGetsItsNarrowerNeighboursForm(String asked, String nearest, String form) {
    DeclaredRelease declared = DeclaredRelease.of(CONTROL_PLANE, Release.of(asked));

    assertThat(declared.nearest()).hasToString(nearest);
    assertThat(declared.forAction("kms:Decrypt")).hasToString(form);
    assertThat(declared.forAction("ec2:DescribeInstances")).hasToString(nearest);
    assertThat(declared.notice().isPresent()).isEqualTo(!asked.equals(nearest));
  }

  @Test
  void aPatchReleaseOfCertManagerIsItsMinorVersion() {
    DeclaredRelease declared =
        DeclaredRelease.of(CATALOG.profile("addon/cert-manager"), Release.of("1.16.3"));

    assertThat(declared.forAction("route53:ChangeResourceRecordSets")).hasToString("1.16.0");
    assertThat(declared.notice()).isEmpty();
  }

  @Test
  void irsaAndGossipTurnOtherFeaturesOff() {
    assertThat(CONTROL_PLANE.featuresOn(null, List.of("irsa", "waf"), NONE))
        .containsExactly("route53");
    assertThat(CONTROL_PLANE.featuresOn(null, List.of("gossip"), NONE))
        .contains("ebs-csi-driver")
        .doesNotContain("route53");
  }

  @Test
  void anAlternativeReplacesTheMainPolicyInTheReleasesThatHaveIt() {
    List<String> second = List.of("controller-v2");

    assertThat(EBS.featuresOn(Release.of("1.59.0"), second, NONE)).isEqualTo(second);
    assertThat(EBS.featuresOn(Release.of("1.40.0"), second, NONE)).contains("controller");
    assertThat(EBS.featuresOn(null, List.of("kms"), NONE)).containsExactly("controller", "kms");
    assertThat(EBS.featuresOn(null, List.of("controller", "controller-v2"), NONE)).hasSize(2);
  }

  @Test
  void checkAcceptsANodeWithoutWhatOnlySomeClustersGet(@TempDir Path folder) throws IOException {
    Path policy =
        Files.writeString(
            folder.resolve("policy.json"),
            """
            {"Statement": {"Effect": "Allow", "Resource": "*", "Action": [
              "autoscaling:Describe*", "ec2:Describe*", "iam:*ServerCertificate*", "kms:GenerateRandom"]}}
            """);
    List<String> flags = List.of("kops/node", "--release=1.30.4", "--state-store=s3://state");

    assertThat(Cli.run("policy", flags.get(0), flags.get(1), flags.get(2)).out())
        .contains("s3:ListBucket");
    assertThat(Cli.run("check", flags.get(0), flags.get(1), "--policy=" + policy).status())
        .isZero();
  }

  @Test
  void namesThePolicyToCopyAndTheOneToAttach() {
    ToolFacts facts = Tool.ADDON.facts();
    String balancer = "addon/aws-load-balancer-controller";

    assertThat(facts.policySources(balancer, Release.of("1.1.9"), NONE))
        .map(PolicySource::url)
        .containsExactly(
            "https://raw.githubusercontent.com/kubernetes-sigs/aws-load-balancer-controller/v1.1.9/docs/examples/iam-policy.json");
    assertThat(facts.policySources("addon/cert-manager", Release.of("1.17"), NONE))
        .singleElement()
        .matches(source -> source.url().contains("/v1.17-docs/") && !source.downloadable());
    assertThat(facts.managedPolicies(EBS.name(), List.of("controller-v2")))
        .map(policy -> policy.arn("aws-cn"))
        .containsExactly("arn:aws-cn:iam::aws:policy/AmazonEBSCSIDriverPolicyV2");
  }

  @Test
  void anEksNodeNeedsTheCnisPolicyUnlessThatIsTurnedOff() {
    Profile node = CATALOG.profile("eks/node");
    List<String> lean = node.featuresOn(null, List.of("ecr-pull-only"), List.of("vpc-cni"));

    assertThat(Tool.EKS.facts().managedPolicies(node.name(), node.defaultFeatures()))
        .map(ManagedPolicy::name)
        .containsExactly(
            "AmazonEKSWorkerNodePolicy",
            "AmazonEC2ContainerRegistryReadOnly",
            "AmazonEKS_CNI_Policy");
    assertThat(Tool.EKS.facts().managedPolicies(node.name(), lean))
        .map(ManagedPolicy::name)
        .containsExactly("AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly");
  }

  @Test
  void findsAManagedPolicyByNameOnlyInAwssOwnAccount() {
    assertThat(ManagedPolicy.ofArn("arn:aws:iam::aws:policy/service-role/AmazonEKS_CNI_Policy"))
        .isPresent();
    assertThat(ManagedPolicy.ofArn("arn:aws:iam::111122223333:policy/AmazonEKS_CNI_Policy"))
        .isEmpty();
    assertThat(ManagedPolicy.find("../index")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "kops/control-plane, role/masters.prod.example.org, master",
    "kops/control-plane, role/my-own-profile,",
    "kops/karpenter, role/karpenter.kube-system.sa.prod.example.org,",
    "capa/controllers, user/bootstrapper.cluster-api-provider-aws.sigs.k8s.io, bootstrapUser",
    "capa/node, role/control-plane.cluster-api-provider-aws.sigs.k8s.io, controlPlane",
    "addon/karpenter, role/controllers,",
    "eks/node, role/nodes,"
  })
  void givesASpecKeyOnlyWhereTheToolHasOne(String profile, String who, @Nullable String key) {
    var principal = PrincipalArn.of("arn:aws:iam::111122223333:" + who);

    assertThat(CATALOG.profile(profile).tool().facts().specKey(profile, principal).orElse(null))
        .isEqualTo(key);
  }

  @Test
  void writesAFeaturesSwitchAsSpecLines() {
    assertThat(CONTROL_PLANE.feature("wafv2").map(Feature::specSwitch).map(SpecSwitch::yaml))
        .contains("spec:\n  awsLoadBalancerController:\n    enableWAFv2: true\n");
  }

  @ParameterizedTest
  @CsvSource({
    "aws-sdk-go/1.55.5 elbv2.k8s.aws/v2.8.1, addon/aws-load-balancer-controller 2.8.1",
    "aws-sdk-go-v2/1.36.3 karpenter.sh-1.5.0, addon/karpenter 1.5.0",
    "exec-env/aws-ebs-csi-driver-v1.30.0-helm, addon/aws-ebs-csi-driver 1.30.0",
    "aws-sdk-go/1.29.0 amazon-vpc-cni-k8s, addon/amazon-vpc-cni-k8s null",
    "cert-manager/cert-manager-challenges-v1.15.1--linux-amd64, addon/cert-manager 1.15.1",
    "aws-cli/2.15.0,"
  })
  void aUserAgentSuggestsTheAddOnAndItsRelease(String agent, @Nullable String expected) {
    assertThat(
            AddOn.byUserAgent(agent)
                .map(hint -> hint.addOn().profile() + " " + Objects.toString(hint.release()))
                .orElse(null))
        .isEqualTo(expected);
  }
}
