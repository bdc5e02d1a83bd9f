package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.testing.Shared;
import io.iamend.text.TextFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecognizerTest {
  private static final String CAPA = ".cluster-api-provider-aws.sigs.k8s.io";
  private static final String LONG =
      "a-rather-long-name.platform-engineering.eu-central-1.prod.example.org";

  private static Optional<Recognition> byName(String name) {
    return Recognizer.recognize(BundledCatalog.load(), name, null);
  }

  private static Optional<Recognition> recognize(IamRecord record) {
    return Recognizer.recognize(BundledCatalog.load(), record.arn().name(), record);
  }

  private static IamRecord record(
      String who, Map<String, String> tags, Origin origin, String... policies) {
    List<NamedPolicy> held =
        Stream.of(policies)
            .map(name -> new NamedPolicy(name, origin, new PolicyDocument(List.of())))
            .toList();
    return new IamRecord(
        PrincipalArn.of("arn:aws:iam::111122223333:" + who),
        "ID",
        tags,
        new PrincipalPolicies(held, null));
  }

  @ParameterizedTest
  @CsvSource({
    "masters.prod.example.org, kops/control-plane, prod.example.org",
    "team/a/nodes.prod.k8s.local, kops/node, prod.k8s.local",
    "nodes.sa.example.org, kops/node, sa.example.org",
    "apiservers.prod.example.org, kops/apiserver, prod.example.org",
    "ebs-csi-controller-sa.kube-system.sa.a.example.org, kops/ebs-csi-controller, a.example.org",
    "nodes" + CAPA + ", capa/node,",
    "acme-control-plane" + CAPA + ", capa/control-plane,",
    "nodes.dev" + CAPA + ", capa/node,",
    "control-plane-team-nodes" + CAPA + ", capa/node,",
    "eks-controlplane" + CAPA + ", eks/cluster,",
    "eks-nodegroup" + CAPA + ", eks/node,",
    "prod-iam-service-role, eks/cluster,",
    "prod-pool_nodegroup-iam-service-role, eks/node,",
    "prod-web_fargate, eks/fargate,",
    "controllers.acme.example.org, capa/controllers,",
    "bootstrapper" + CAPA + ", capa/controllers,"
  })
  void recognisesByName(String name, String profile, String cluster) {
    Recognition found = byName(name).orElseThrow();

    assertThat(found.profile()).isEqualTo(profile);
    assertThat(found.bindings().get(Variable.CLUSTER)).isEqualTo(Optional.ofNullable(cluster));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ci-deployer",
        "nodes",
        "nodes.",
        "nodes.*",
        "my-nodes.example.org",
        "controllers",
        "app.default.sa.prod.example.org",
        "karpenter.default.sa.prod.example.org",
        "nodes.default.sa.prod.example.org"
      })
  void leavesAStrangerUnrecognised(String name) {
    assertThat(byName(name)).isEmpty();
  }

  @Test
  void hashesLongNamesAsKopsDoes() {
    String roles =
        TextFiles.read(
            Shared.path("upstream/kops/v1.36.2/minimal-longclustername/terraform-iam.json"));
    String cluster = roles.replaceFirst("(?s).*?\"KubernetesCluster\": *\"([^\"]+)\".*", "$1");

    for (String base : List.of("masters", "nodes")) {
      assertThat(KopsNames.role(base, cluster)).hasSize(64);
      assertThat(roles).contains('"' + KopsNames.role(base, cluster) + '"');
    }
  }

  @Test
  void takesNoClusterFromAHashedNameUnlessATagConfirmsIt() {
    for (String base : List.of("nodes", "aws-load-balancer-controller.kube-system.sa")) {
      String name = KopsNames.role(base, LONG);
      assertThat(byName(name).orElseThrow().bindings()).isEqualTo(Bindings.NONE);
      for (var tags :
          List.of(
              Map.of("KubernetesCluster", LONG),
              Map.of("kubernetes.io/cluster/" + LONG, "owned"))) {
        assertThat(
                recognize(record("role/" + name, tags, Origin.INLINE))
                    .orElseThrow()
                    .bindings()
                    .get(Variable.CLUSTER))
            .contains(LONG);
      }
      var wrongTag = record("role/" + name, Map.of("KubernetesCluster", LONG + "x"), Origin.INLINE);
      assertThat(recognize(wrongTag).orElseThrow().bindings()).isEqualTo(Bindings.NONE);
    }
  }

  @Test
  void believesServiceAccountTagsOverTheName() {
    Map<String, String> addOn =
        Map.of(
            "KubernetesCluster", "prod.example.org",
            "service-account.kops.k8s.io/name", "karpenter",
            "service-account.kops.k8s.io/namespace", "kube-system");
    Map<String, String> workload =
        Map.of(
            "service-account.kops.k8s.io/name",
            "masters",
            "service-account.kops.k8s.io/namespace",
            "shop");

    assertThat(recognize(record("role/anything", addOn, Origin.INLINE)).orElseThrow())
        .matches(found -> found.profile().equals("kops/karpenter") && found.basis() == Basis.TAGS);
    assertThat(recognize(record("role/masters.shop.sa.k8s.local", workload, Origin.INLINE)))
        .isEmpty();
  }

  @Test
  void recognisesAnyUserByTheControllersPolicyOfItsGroup() {
    Recognition found =
        recognize(record("user/capi", Map.of(), Origin.GROUP, "acme-controllers" + CAPA))
            .orElseThrow();

    assertThat(found.profile()).isEqualTo("capa/controllers");
    assertThat(found.basis()).isEqualTo(Basis.POLICY_NAMES);
    assertThat(found.bindings().get(Variable.NAME_PREFIX)).contains("acme-");
  }

  @Test
  void tellsCapasCustomSuffixFromAKopsClusterByHowThePolicyIsHeld() {
    String name = "nodes.acme.example.org";

    assertThat(recognize(record("role/" + name, Map.of(), Origin.ATTACHED, name)).orElseThrow())
        .matches(found -> found.profile().equals("capa/node"))
        .matches(
            found ->
                found
                    .bindings()
                    .get(Variable.NAME_SUFFIX)
                    .equals(Optional.of(".acme.example.org")));
    assertThat(
            recognize(record("role/" + name, Map.of(), Origin.INLINE, name))
                .orElseThrow()
                .profile())
        .isEqualTo("kops/node");
  }

  @Test
  void doesNotPromoteANodeRoleThatHoldsAWiderPolicy() {
    for (String name : List.of("nodes" + CAPA, "nodes.prod.example.org")) {
      IamRecord node = record("role/" + name, Map.of(), Origin.ATTACHED, "controllers" + CAPA);
      assertThat(recognize(node).orElseThrow().profile()).endsWith("/node");
    }
  }

  @Test
  void doesNotTakeAUserOrALookAlikePolicyForAClustersOwn() {
    assertThat(recognize(record("user/masters.prod.example.org", Map.of(), Origin.INLINE)))
        .isEmpty();
    assertThat(recognize(record("role/ci", Map.of(), Origin.ATTACHED, "game-controllers.v2")))
        .isEmpty();
  }

  @Test
  void knowsTheEksRolesThatCapaCreates() {
    Map<String, String> owned = Map.of("kubernetes.io/cluster/prod", "owned");

    assertThat(
            List.of(
                "prod-iam-service-role",
                "prod-pool_nodegroup-iam-service-role",
                "prod-web_fargate"))
        .allMatch(name -> Recognizer.isCapaEksRole(name, null));
    assertThat(
            Recognizer.isCapaEksRole(
                "chosen-name", record("role/chosen-name", owned, Origin.INLINE)))
        .isTrue();
    assertThat(Recognizer.isCapaEksRole("nodes" + CAPA, null)).isFalse();
    assertThat(
            Recognizer.isCapaEksRole(
                "nodes.prod", record("role/nodes.prod", owned, Origin.INLINE, "nodes.prod")))
        .isFalse();
  }
}
