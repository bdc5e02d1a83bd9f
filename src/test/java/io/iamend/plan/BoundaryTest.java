package io.iamend.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.boundary.Boundaries;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.KopsNames;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.policy.Evaluator;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundaryTest {
  private static final Map<List<String>, Cli> RUNS = new HashMap<>();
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
    LONG_NAME + ", kops/node, --feature=route53"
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
  void certManagerKeepsEveryZoneOfItsOwnWhateverTheClustersIs(@TempDir Path folder)
      throws IOException {
    Path spec =
        Files.writeString(
            folder.resolve("cluster.yaml"),
            """
            kind: Cluster
            metadata: {name: prod.example.com}
            spec:
              configBase: s3://state/prod.example.com
              iam: {useServiceAccountExternalPermissions: true}
              certManager: {enabled: true, hostedZoneIDs: [ZCERT1, ZCERT2]}
            """);
    List<Statement> boundary =
        boundary(
            "kops/node",
            List.of(
                "--from=" + spec, "--dns-zone=ZCLUSTER", "--region=us-east-1", "--release=1.36.2"));
    String change = "route53:ChangeResourceRecordSets";
    String zone = "arn:aws:route53:::hostedzone/";
    String certManager = "cert-manager.kube-system.sa.prod.example.com";

    assertThat(allows(boundary, certManager, change, zone + "ZCERT1")).isTrue();
    assertThat(allows(boundary, certManager, change, zone + "ZCERT2")).isTrue();
    assertThat(allows(boundary, certManager, change, zone + "ZOTHER")).isFalse();
    assertThat(allows(boundary, "nodes.prod.example.com", change, zone + "ZCERT1")).isFalse();
  }

  @Test
  void fitsWithEveryFeatureAndGivesTheNodeNothingThatNoReleaseDoes() {
    List<String> features =
        Stream.of("kops/control-plane", "kops/node", "kops/karpenter")
            .flatMap(name -> BundledCatalog.load().profile(name).featureNames().stream())
            .filter(name -> !name.equals("gossip"))
            .toList();
    List<String> flags =
        kopsFlags(
            "prod.example.com", "--feature=" + String.join(",", features), "--release=1.22.0");
    List<Statement> capped = seenBy(ROLE + "nodes.prod.example.com", boundary("kops/node", flags));
    assertThat(Upstream.beyond(capped, Upstream.printed("kops/node", flags, "--with-gaps")))
        .isEmpty();
    Profile node = BundledCatalog.load().profile("kops/node");
    assertThat(Boundaries.writesIn(capped)).allMatch(action -> !node.forms(action).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"prod.example.com", LONG_NAME})
  void withNoReleaseNamedItCoversEveryReleaseThatTakesABoundary(String cluster) {
    List<String> flags = kopsFlags(cluster, "--feature=route53");
    Cli run = run("kops/node", flags);
    List<Statement> boundary = statementsOf(run);
    Release newest = BundledCatalog.load().profile("kops/node").newest().orElseThrow();

    assertThat(run.err()).containsPattern("It covers kops 1\\.2[12]\\.0 to " + newest);
    assertThat(run.err().contains("It has no room for 1.21.0"))
        .isEqualTo(run.err().contains("It covers kops 1.22.0"));
    assertThat(allows(boundary, KopsNames.role("nodes", cluster), "kms:GenerateRandom", "*"))
        .isTrue();
    // Old releases let a node read the kubelet's key, but none of them can be under a boundary.
    String key = "arn:aws:s3:::state/" + cluster + "/pki/private/kubelet/keyset.yaml";
    assertThat(allows(boundary, KopsNames.role("nodes", cluster), "s3:GetObject", key)).isFalse();
  }

  @Test
  void aNamedReleaseBringsEveryLaterOneAndNoEarlierOne() {
    Cli run = run("kops/node", kopsFlags("prod.example.com", "--release=1.30.4"));
    List<Statement> boundary = statementsOf(run);
    String node = "nodes.prod.example.com";

    assertThat(run.err()).contains("It covers kops 1.30.4 to ");
    assertThat(allows(boundary, node, "kms:GenerateRandom", "*")).isTrue();
    assertThat(
            allows(boundary, node, "s3:GetObject", "arn:aws:s3:::state/prod.example.com/addons/x"))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prod.example.com", LONG_NAME})
  void noOtherPrincipalCanDoAnything(String cluster) {
    List<Statement> boundary = boundary("kops/node", kopsFlags(cluster, "--feature=route53"));
    for (String other :
        List.of(
            KopsNames.serviceAccountRole("karpenter", "team-a", cluster),
            KopsNames.serviceAccountRole("masters", "default", cluster),
            KopsNames.serviceAccountRole("backup", "kube-system", cluster),
            KopsNames.role("masters", "dev." + cluster),
            KopsNames.role("nodes", "other.example.com"),
            "x-" + KopsNames.role("nodes", "prod.example.com"))) {
      for (String action : List.of("iam:PassRole", "ec2:DescribeRegions", "ec2:CreateTags")) {
        assertThat(allows(boundary, other, action, "*")).as("%s %s", other, action).isFalse();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "capa/controllers",
        "capa/node --feature=assume-role,csi,eks-role-creation,event-bridge,s3-bucket,ssm-parameter-store",
        "kops/node --cluster=prod.example.com --state-store=s3://state --region=us-east-1 --dns-zone=Z1 --release=1.22.0"
      })
  void admitsNoWriteBeyondTheCatalog(String line) {
    List<String> words = List.of(line.split(" "));
    Cli run = run(words.get(0), words.subList(1, words.size()));
    Catalog catalog = BundledCatalog.load();
    String tool = line.substring(0, line.indexOf('/'));

    assertThat(run.err()).contains("It admits no write beyond the catalog.");
    assertThat(Boundaries.writesIn(statementsOf(run)))
        .hasSizeGreaterThan(50)
        .filteredOn(
            action -> catalog.holders(action).stream().noneMatch(one -> one.startsWith(tool)))
        // The AWS managed policies that clusterawsadm attaches to nodes hold these.
        .isSubsetOf("ec2:DeleteNetworkInterface", "eks-auth:AssumeRoleForPodIdentity");
  }

  @Test
  void printsEveryWriteThatItDoesAdmitBeyondTheCatalog() {
    Cli run =
        run(
            "kops/node",
            kopsFlags(LONG_NAME, "--feature=amazon-vpc,shield,waf,wafv2", "--release=1.22.0"));
    Catalog catalog = BundledCatalog.load();
    List<String> beyond =
        Boundaries.writesIn(statementsOf(run)).stream()
            .filter(
                action ->
                    catalog.holders(action).stream()
                        .noneMatch(one -> one.matches("kops/(?!operator).*")))
            .toList();

    assertThat(beyond).hasSizeBetween(2, 29);
    assertThat(run.err())
        .contains(beyond.size() + " writes beyond the catalog: " + String.join(", ", beyond));
  }

  @Test
  void hasRoomForTheSpecsOwnStatementsButNeverForEditingABoundary(@TempDir Path folder)
      throws IOException {
    Path spec =
        Files.writeString(
            folder.resolve("cluster.yaml"),
            """
            kind: Cluster
            metadata: {name: prod.k8s.local}
            spec:
              configBase: s3://state/prod.k8s.local
              subnets: [{zone: us-east-1a}]
              additionalPolicies:
                master: '[{"Effect": "Allow", "Action": "iam:*", "Resource": "*"}]'
              externalPolicies:
                node: [arn:aws:iam::111122223333:policy/extra]
              iam:
                serviceAccountExternalPermissions:
                - name: karpenter
                  namespace: team-a
                  aws:
                    inlinePolicy: '[{"Effect": "Allow", "Action": "sns:Publish", "Resource": "*"}]'
            """);
    Cli run = run("kops/node", List.of("--from=" + spec));
    List<Statement> boundary = statementsOf(run);
    String masters = "masters.prod.k8s.local";
    String workload = "karpenter.team-a.sa.prod.k8s.local";
    String policy = "arn:aws:iam::111122223333:policy/";

    assertThat(allows(boundary, workload, "sns:Publish", "*")).isTrue();
    assertThat(allows(boundary, workload, "ec2:DescribeInstances", "*")).isFalse();
    assertThat(allows(boundary, masters, "iam:CreatePolicyVersion", policy + "own")).isTrue();
    assertThat(allows(boundary, masters, "iam:CreatePolicy", policy + "iamend-boundaries/x"))
        .isFalse();
    assertThat(allows(boundary, masters, "iam:DeleteRolePermissionsBoundary", ROLE + masters))
        .isFalse();
    assertThat(run.err()).contains("managed policies in spec.externalPolicies.node", "sns:Publish");
  }

  @Test
  void aClustersRealRolesLoseNothingUnderTheirOwnBoundaryAndMuchUnderAnothers() {
    Catalog catalog = BundledCatalog.load();
    List<Statement> held =
        new ArrayList<>(
            Upstream.printed(
                "kops/control-plane", kopsFlags("dev.example.com", "--release=1.30.4")));
    held.add(Statement.allow(List.of("sns:Publish"), List.of("*"), List.of()));
    var arn = PrincipalArn.of(ROLE + "masters.dev.example.com");
    var inline = new NamedPolicy("own", NamedPolicy.Origin.INLINE, new PolicyDocument(held));
    var member =
        new ClusterBoundary.Member(
            new IamRecord(arn, "AROA1", Map.of(), new PrincipalPolicies(List.of(inline), null)),
            catalog.profile("kops/control-plane"),
            Release.of("1.30.4"),
            List.of(),
            Bindings.NONE
                .with(Variable.CLUSTER, "dev.example.com")
                .withStateStore("s3://state")
                .with(Variable.REGION, "eu-central-1")
                .with(Variable.DNS_ZONE, "Z0123456789ABCDEF"));

    Plan own = ClusterBoundary.of(catalog, List.of(member));
    var anothers =
        new PolicyDocument(
            boundary("kops/node", kopsFlags("prod.example.com", "--release=1.30.4")));

    assertThat(Boundaries.cutOff(arn, held, own.policies().get(0))).isEmpty();
    assertThat(Boundaries.cutOff(arn, held, anothers)).hasSizeGreaterThan(70);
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
  void namesEveryWildcardThatItIntroducesAndGoesUnderTheReservedPath() {
    Cli run = run("capa/controllers", List.of("--account=111122223333"));
    assertThat(new PolicyDocument(statementsOf(run)).actions())
        .filteredOn(action -> action.contains("*"))
        .isNotEmpty()
        .allSatisfy(one -> assertThat(run.err()).contains(one));
    assertThat(run.err())
        .contains("Boundary: arn:aws:iam::111122223333:policy/iamend-boundaries/capa-boundary");
    assertThat(run("capa/node", List.of("--format=terraform")).out())
        .contains("path = \"/iamend-boundaries/\"");
    assertThat(run("capa/node", List.of("--format=cloudformation")).out())
        .contains("Path: \"/iamend-boundaries/\"");
  }

  private static List<String> kopsFlags(String cluster, String... more) {
    List<String> values =
        List.of(
            "--cluster=" + cluster,
            "--state-store=s3://state",
            "--region=eu-central-1",
            "--dns-zone=Z0123456789ABCDEF",
            "--kms-key=arn:aws:kms:eu-central-1:111122223333:key/1");
    return Stream.concat(values.stream(), Stream.of(more)).toList();
  }

  private static List<Statement> boundary(String profile, List<String> flags) {
    return statementsOf(run(profile, flags));
  }

  private static Cli run(String profile, List<String> flags) {
    List<String> args = new ArrayList<>(List.of("policy", profile, "--boundary"));
    args.addAll(flags);
    Cli run = RUNS.computeIfAbsent(args, key -> Cli.run(key.toArray(String[]::new)));
    assertThat(run.status()).as("%s: %s", flags, run.err()).isZero();
    return run;
  }

  private static List<Statement> statementsOf(Cli run) {
    assertThat(run.json().path("policies")).hasSize(1);
    PolicyDocument document = PolicyJson.read(run.json().at("/policies/0"));
    assertThat(document.size()).isLessThanOrEqualTo(PolicyDocument.MANAGED_LIMIT);
    return document.statements();
  }

  private static List<Statement> seenBy(String principal, List<Statement> boundary) {
    return Boundaries.statementsFor(PrincipalArn.of(principal), boundary);
  }

  // Every other key is unknown, so a refusal holds whatever the request carries.
  private static boolean allows(
      List<Statement> boundary, String role, String action, String resource) {
    RequestContext context = RequestContext.UNKNOWN.with("aws:PrincipalArn", ROLE + role);
    return Evaluator.allows(boundary, new Request(action, resource, context)) != Truth.NO;
  }
}
