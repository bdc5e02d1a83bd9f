package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PodIdentityAssociation;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.ServiceAccount;
import io.iamend.policy.TrustPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentificationTest {
  private static final String PROD = "prod.example.org";
  private static final String BALANCER = "kops/aws-load-balancer-controller";
  private static final String BALANCER_ROLE = KopsRole.LOAD_BALANCER_CONTROLLER.nameIn(PROD);
  private static final Map<String, String> BALANCER_TAGS =
      Map.of(
          "KubernetesCluster", PROD,
          "service-account.kops.k8s.io/name", "aws-load-balancer-controller",
          "service-account.kops.k8s.io/namespace", "kube-system");

  private static IamRecord role(
      String name, Map<String, String> tags, @Nullable TrustPolicy trust, String... attached) {
    return new IamRecord(
        PrincipalArn.of("arn:aws:iam::111122223333:role/" + name),
        "ID",
        tags,
        new PrincipalPolicies(List.of(), null),
        trust,
        List.of(),
        Stream.of(attached).map(policy -> "arn:aws:iam::aws:policy/" + policy).toList());
  }

  private static TrustPolicy trusting(String... accounts) {
    return TrustPolicy.parse(
        """
        {"Statement": {"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
          "Principal": {"Federated": "issuer"},
          "Condition": {"StringLike": {"issuer:sub": ["system:serviceaccount:%s"]}}}}
        """
            .formatted(String.join("\", \"system:serviceaccount:", accounts)));
  }

  private static Identification identify(IamRecord record) {
    return Recognizer.identify(BundledCatalog.load(), record.arn().name(), record);
  }

  private static Optional<String> profileOf(IamRecord record) {
    return identify(record).chosen().map(Recognition::profile);
  }

  @ParameterizedTest
  @CsvSource({
    "kube-system:aws-load-balancer-controller, addon/aws-load-balancer-controller",
    "karpenter:karpenter, addon/karpenter",
    "dns:shop-external-dns, addon/external-dns",
    "kube-system:prod-aws-cluster-autoscaler, addon/cluster-autoscaler",
    "kube-system:efs-csi-*, addon/aws-efs-csi-driver",
    "*:ebs-csi-controller-sa, addon/aws-ebs-csi-driver",
    "kube-system:aws-node, addon/amazon-vpc-cni-k8s",
    "team-a:karpenter,",
    "kube-system:efs-csi-node-sa,",
    "kube-system:*,",
    "shop:checkout,"
  })
  void recognisesARoleOfAnyNameByItsServiceAccount(String account, @Nullable String profile) {
    assertThat(profileOf(role("any", Map.of(), trusting(account))))
        .isEqualTo(Optional.ofNullable(profile));
  }

  @Test
  void takesTheClusterFromPodIdentityUnlessSeveralShareTheRole() {
    IamRecord role = role("any", Map.of(), null);
    var account = new ServiceAccount("kube-system", "karpenter");
    var prod = new PodIdentityAssociation("prod", account, role.arn());
    var dev = new PodIdentityAssociation("dev", account, role.arn());

    assertThat(identify(role.withPodIdentities(List.of(prod))).chosen())
        .contains(
            new Recognition(
                "addon/karpenter",
                Bindings.NONE.with(Variable.CLUSTER, "prod"),
                Basis.POD_IDENTITY));
    assertThat(identify(role.withPodIdentities(List.of(prod, dev))).chosen())
        .map(Recognition::bindings)
        .contains(Bindings.NONE);
  }

  @Test
  void recognisesARoleByItsAttachedPoliciesAndANodeBeforeItsAddOns() {
    String driver = "service-role/AmazonEBSCSIDriverPolicy";
    IamRecord node =
        role("any", Map.of(), null, driver, "AmazonEKS_CNI_Policy", "AmazonEKSWorkerNodePolicy");

    assertThat(profileOf(role("any", Map.of(), null, driver))).contains("addon/aws-ebs-csi-driver");
    assertThat(profileOf(node)).contains("eks/node");
    assertThat(identify(node).disagreements("eks/node", null)).isEmpty();
    assertThat(identify(node).disagreements("addon/karpenter", null)).isNotEmpty();
  }

  @Test
  void readsKarpentersClusterFromItsPolicysName() {
    IamRecord role =
        role("any", Map.of(), trusting("kube-system:karpenter"), "KarpenterControllerPolicy-prod");

    assertThat(identify(role).chosen().orElseThrow().bindings().get(Variable.CLUSTER))
        .contains("prod");
    assertThat(identify(role).disagreements("addon/karpenter", "dev"))
        .containsExactly("Its policies' names point to the cluster prod, not dev.");
  }

  @Test
  void aToolsOwnRoleKeepsItsProfileWhateverIsAttached() {
    IamRecord kops =
        role(BALANCER_ROLE, BALANCER_TAGS, trusting("kube-system:aws-load-balancer-controller"));
    IamRecord capa =
        role("nodes" + CapaRole.DEFAULT_SUFFIX, Map.of(), null, "AmazonEKSWorkerNodePolicy");

    assertThat(profileOf(kops)).contains(BALANCER);
    assertThat(identify(kops).disagreements(BALANCER, PROD)).isEmpty();
    assertThat(profileOf(capa)).contains("capa/node");
    assertThat(identify(capa).disagreements("capa/node", null)).isEmpty();
  }

  @Test
  void anAddOnThatAUserInstalledOnKopsGetsTheAddOnsProfile() {
    Map<String, String> tags =
        Map.of(
            "KubernetesCluster", PROD,
            "service-account.kops.k8s.io/name", "external-dns",
            "service-account.kops.k8s.io/namespace", "dns");

    assertThat(profileOf(role("external-dns.dns.sa." + PROD, tags, trusting("dns:external-dns"))))
        .contains("addon/external-dns");
  }

  @ParameterizedTest
  @CsvSource({
    "nodes.dev.example.org, kops/node",
    "nodes.cluster-api-provider-aws.sigs.k8s.io, capa/node"
  })
  void aTagNeverOverrulesTheName(String name, String profile) {
    Identification found = identify(role(name, BALANCER_TAGS, null));

    assertThat(found.chosen().orElseThrow().profile()).isEqualTo(profile);
    assertThat(found.chosen().orElseThrow().bindings().get(Variable.CLUSTER))
        .isNotEqualTo(Optional.of(PROD));
    assertThat(found.disagreements(profile, null))
        .containsExactly("Its tags point to " + BALANCER + ", not " + profile + ".");
  }

  @ParameterizedTest
  @CsvSource({"kube-system, aws-load-balancer-controller", "shop, checkout"})
  void reportsServiceAccountTagsThatNameNoCluster(String namespace, String name) {
    Map<String, String> tags =
        Map.of(
            "service-account.kops.k8s.io/name", name,
            "service-account.kops.k8s.io/namespace", namespace);

    assertThat(
            identify(role("masters." + PROD, tags, null)).disagreements("kops/control-plane", PROD))
        .singleElement()
        .asString()
        .contains(namespace + "/" + name);
  }

  @Test
  void reportsTagsOnARoleThatKopsDidNotName() {
    assertThat(identify(role("any", BALANCER_TAGS, null)).disagreements(BALANCER, PROD))
        .singleElement()
        .asString()
        .contains("kops did not give it its name");
  }

  @Test
  void reportsAnotherClusterInTheTagsTheNameOrAHashedName() {
    String longName = "a-rather-long-name.platform-engineering.eu-central-1." + PROD;
    IamRecord hashed = role(KopsRole.NODE.nameIn(longName), Map.of(), null);
    IamRecord tagged = role("nodes.dev." + PROD, Map.of("KubernetesCluster", PROD), null);

    assertThat(identify(tagged).disagreements("kops/node", "dev." + PROD))
        .containsExactly("Its tags point to the cluster " + PROD + ", not dev." + PROD + ".");
    assertThat(identify(tagged).disagreements("kops/node", PROD))
        .containsExactly("Its name points to the cluster dev." + PROD + ", not " + PROD + ".");
    assertThat(identify(hashed).disagreements("kops/node", longName)).isEmpty();
    assertThat(identify(hashed).disagreements("kops/node", PROD)).hasSize(1);
  }

  @Test
  void reportsATrustPolicyThatServesSomethingElse() {
    IamRecord workload = role(BALANCER_ROLE, BALANCER_TAGS, trusting("shop:checkout"));
    IamRecord shared =
        role("any", Map.of(), trusting("dns:external-dns", "cert-manager:cert-manager"));

    assertThat(identify(workload).disagreements(BALANCER, PROD))
        .singleElement()
        .asString()
        .contains("shop/checkout");
    assertThat(identify(shared).disagreements("addon/external-dns", null))
        .containsExactly("Its trust policy points to addon/cert-manager, not addon/external-dns.");
  }
}
