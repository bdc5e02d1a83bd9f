package io.iamend.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.KopsNames;
import io.iamend.policy.Condition;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundaryTest {
  private static final String ROLE = "arn:aws:iam::111122223333:role/";
  private static final String CAPA = ".cluster-api-provider-aws.sigs.k8s.io";
  private static final String LONG_NAME =
      "payments-blue.production.eu-central-1.clusters.platform.corp.example.com";

  @Test
  void allowsEveryKopsRoleAllThatUpstreamAllowsIt() {
    SoftAssertions each = new SoftAssertions();
    Map<String, List<Statement>> boundaries = new HashMap<>();
    for (Upstream.Role role : Upstream.kopsRolesWithASpec()) {
      List<Statement> boundary =
          boundaries.computeIfAbsent(role.scenario(), key -> boundary("kops/node", role.flags()));
      String arn = "arn:aws-test:iam::111122223333:role/" + role.name();
      each.assertThat(Upstream.beyond(seenBy(arn, boundary), role.policy()))
          .as("%s", role)
          .isEmpty();
    }
    each.assertAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"capa/controllers", "capa/control-plane", "capa/node"})
  void allowsEveryCapaRoleAllThatUpstreamAllowsIt(String asked) throws IOException {
    List<Statement> boundary = boundary(asked, List.of());
    for (String role : List.of("controllers", "control-plane", "nodes")) {
      List<Statement> theirs =
          Upstream.capa("v2.11.1/default.yaml", "capa/" + role.replace("nodes", "node"));
      assertThat(Upstream.beyond(seenBy(ROLE + "path/" + role + CAPA, boundary), theirs)).isEmpty();
    }
    assertThat(allows(boundary, "nodes" + CAPA, "ec2:RunInstances", "*")).isFalse();
    assertThat(new PolicyDocument(boundary).actions()).noneMatch(action -> action.endsWith(":*"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AmazonEKSWorkerNodePolicy",
        "AmazonEKS_CNI_Policy",
        "AmazonEC2ContainerRegistryReadOnly"
      })
  void allowsCapaNodesTheManagedPoliciesThatClusterawsadmAttaches(String name) {
    String all = TextFiles.read(Shared.path("upstream/iam/aws-managed-policies.json"));
    PolicyDocument attached =
        PolicyJson.read(Json.parse(all).at("/policies/" + name + "/document"));
    List<Statement> boundary = seenBy(ROLE + "nodes" + CAPA, boundary("capa/node", List.of()));
    assertThat(Upstream.beyond(boundary, attached.statements())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "prod.example.com, kops/node, --feature=route53",
    "prod.example.com, kops/control-plane, --tight",
    "prod.example.com, kops/node, --release=1.26",
    "prod.k8s.local, kops/node, --feature=gossip",
    LONG_NAME + ", kops/control-plane, --feature=amazon-vpc"
  })
  void onlyTheControlPlaneCanBeGivenTheState(String cluster, String asked, String flag) {
    List<Statement> boundary = boundary(asked, kopsFlags(cluster, flag));
    String state = "arn:aws:s3:::state/" + cluster;
    String key = state + "/pki/private/kubernetes-ca/keyset.yaml";
    String backup = state + "/backups/etcd/main/x";
    assertThat(allows(boundary, KopsNames.role("masters", cluster), "s3:GetObject", key)).isTrue();
    assertThat(allows(boundary, KopsNames.role("masters", cluster), "s3:PutObject", backup))
        .isTrue();
    for (String role :
        List.of(
            KopsNames.role("nodes", cluster),
            KopsNames.role("bastions", cluster),
            KopsNames.serviceAccountRole("dns-controller", "kube-system", cluster),
            KopsNames.serviceAccountRole("masters", "default", cluster),
            "masters.other.example.com")) {
      assertThat(allows(boundary, role, "s3:GetObject", key)).as(role).isFalse();
      assertThat(allows(boundary, role, "s3:PutObject", backup)).as(role).isFalse();
      assertThat(allows(boundary, role, "iam:PassRole", ROLE + "admin")).as(role).isFalse();
    }
  }

  @Test
  void fitsWithEveryFeatureAndLeavesTheNodeExactlyItsOwnPolicy() {
    List<String> features =
        Stream.of("kops/control-plane", "kops/node", "kops/karpenter")
            .flatMap(name -> BundledCatalog.load().profile(name).featureNames().stream())
            .filter(name -> !name.equals("gossip"))
            .toList();
    List<String> flags = kopsFlags("prod.example.com", "--feature=" + String.join(",", features));
    List<Statement> own = Upstream.printed("kops/node", flags, "--with-gaps");
    List<Statement> capped = seenBy(ROLE + "nodes.prod.example.com", boundary("kops/node", flags));
    assertThat(Upstream.beyond(own, capped)).isEmpty();
    assertThat(Upstream.beyond(capped, own)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--tight", "--tight --pass-role-path=/machines/", "--tight --cluster=prod"})
  void theTightPolicyWorksUnderTheTightBoundary(String line) {
    List<String> flags = List.of(line.split(" "));
    List<Statement> boundary =
        seenBy(ROLE + "controllers" + CAPA, boundary("capa/controllers", flags));
    assertThat(Upstream.beyond(boundary, Upstream.printed("capa/controllers", flags))).isEmpty();
  }

  @Test
  void namesEveryWildcardThatItIntroducesAndTheSettingThatAttachesIt() {
    Cli run = Cli.run("policy", "capa/controllers", "--boundary", "--account=111122223333");
    List<String> wildcards =
        PolicyJson.read(run.json().at("/policies/0")).actions().stream()
            .filter(action -> action.endsWith("*"))
            .toList();
    assertThat(wildcards)
        .isNotEmpty()
        .allSatisfy(one -> assertThat(run.err()).contains(one + " on "));
    assertThat(run.err())
        .contains("permissionsBoundary: arn:aws:iam::111122223333:policy/capa-boundary");
  }

  private static List<String> kopsFlags(String cluster, String more) {
    return List.of(
        "--cluster=" + cluster,
        "--state-store=s3://state",
        "--region=eu-central-1",
        "--dns-zone=Z0123456789ABCDEF",
        "--kms-key=arn:aws:kms:eu-central-1:111122223333:key/1",
        more);
  }

  private static List<Statement> boundary(String profile, List<String> flags) {
    List<String> args = new ArrayList<>(List.of("policy", profile, "--boundary"));
    args.addAll(flags);
    Cli run = Cli.run(args.toArray(String[]::new));
    assertThat(run.status()).as("%s: %s", flags, run.err()).isZero();
    assertThat(run.json().path("policies")).hasSize(1);
    PolicyDocument document = PolicyJson.read(run.json().at("/policies/0"));
    assertThat(document.size()).isLessThanOrEqualTo(PolicyDocument.MANAGED_LIMIT);
    return document.statements();
  }

  /** The statements that apply to one principal, without their test of who it is. */
  private static List<Statement> seenBy(String principal, List<Statement> boundary) {
    RequestContext context = RequestContext.EMPTY.with("aws:PrincipalArn", principal);
    List<Statement> seen = new ArrayList<>();
    for (Statement s : boundary) {
      List<Condition> left = new ArrayList<>(s.conditions());
      left.removeIf(
          test ->
              test.key().equals("aws:PrincipalArn") && Evaluator.holds(test, context) == Truth.YES);
      if (left.stream().noneMatch(test -> test.key().equals("aws:PrincipalArn"))) {
        seen.add(Statement.allow(s.actions(), s.resources(), left));
      }
    }
    return seen;
  }

  // Every other key is unknown, so a refusal holds whatever the request carries.
  private static boolean allows(
      List<Statement> boundary, String role, String action, String resource) {
    RequestContext context = RequestContext.UNKNOWN.with("aws:PrincipalArn", ROLE + role);
    return Evaluator.allows(boundary, new Request(action, resource, context)) != Truth.NO;
  }
}
