package io.iamend.setup;

import static io.iamend.setup.Fleet.IAM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.compare.RoleComparison;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.ConfigurationWarnings;
import io.iamend.config.PrincipalEntry;
import io.iamend.config.Scope;
import io.iamend.plan.SpecRoles;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DraftTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final String CALLER = IAM + "user/security-lead";
  private static final String CAPA = ".cluster-api-provider-aws.sigs.k8s.io";
  private static final PolicyDocument NOTHING = new PolicyDocument(List.of());
  private static final String SPEC =
      """
      apiVersion: kops.k8s.io/v1alpha2
      kind: Cluster
      metadata: {name: prod.example.com}
      spec:
        configBase: s3://spec-state/prod.example.com
        dnsZone: Z0SPEC
        kubernetesVersion: 1.30.2
        networking: {amazonvpc: {}}
        subnets: [{zone: eu-west-1a}]
      """;

  @TempDir private Path folder;
  private final Draft draft = new Draft(CATALOG);
  private final List<IamRecord> records = new ArrayList<>();

  @Test
  void aClustersRolesShareOneEntryThatTheirPoliciesFillIn() {
    cluster("prod.example.com", "--release 1.34.3 --feature amazon-vpc");
    add(Fleet.principal(IAM + "role/application", Map.of(), NOTHING));

    Configuration configuration = checked();

    PrincipalEntry entry = configuration.principals().get(0);
    assertThat(configuration.principals()).hasSize(1);
    assertThat(entry.match()).isEqualTo(IAM + "role/*.prod.example.com");
    assertHasThePolicyOf(entry, "1.34.3");
    assertThat(entry.features()).containsExactly("amazon-vpc");
    assertThat(entry.bindings().get(Variable.STATE_STORE)).contains("state/clusters");
    assertThat(entry.bindings().get(Variable.DNS_ZONE)).contains("Z0123456789");
    assertThat(configuration.scopes()).extracting(Scope::mode).containsExactly(Scope.Mode.APPROVAL);
    assertThat(configuration.approvers().get(0).iam()).containsExactly(CALLER);
    assertThat(draft.yaml(CALLER).lines().filter(line -> line.matches(" +(release|features):.*")))
        .hasSize(2)
        .allMatch(line -> line.contains("# guessed"));
  }

  @Test
  void aSubclusterIsNeverTakenForItsParent() {
    cluster("example.com", "--release 1.34.3");
    cluster("dev.example.com", "--release 1.26.6");

    assertThat(checked().principals())
        .extracting(PrincipalEntry::match)
        .containsExactly(IAM + "role/*.dev.example.com", IAM + "role/*.example.com");
  }

  @Test
  void aRoleWhoseNameKopsHashedHasItsOwnEntry() {
    String cluster = "a-rather-long-name.for-a-cluster.of-a-team.example.com";
    cluster(cluster, "--release 1.34.3 --feature irsa");
    String hashed = KopsRole.DNS_CONTROLLER.nameIn(cluster);
    add(Fleet.kops(hashed, "kops/dns-controller", cluster, "--release 1.34.3"));

    assertThat(checked().principals())
        .extracting(PrincipalEntry::match)
        .containsExactly(IAM + "role/" + hashed, IAM + "role/*." + cluster);
    List<PrincipalEntry> entries = read(CALLER).principals();
    assertThat(entries.get(0).profile()).isEqualTo("kops/dns-controller");
    assertThat(entries.get(0).release()).isEqualTo(entries.get(1).release());
  }

  @Test
  void capasRolesShareAnEntryAndItsUserHasOne() {
    for (String role : List.of("controllers:controllers", "nodes:node")) {
      String[] names = role.split(":");
      add(
          Fleet.principal(
              IAM + "role/" + names[0] + CAPA,
              Map.of(),
              Fleet.policy("capa/" + names[1], "--release 2.6.1")));
    }
    add(
        Fleet.principal(
            IAM + "user/bootstrapper" + CAPA,
            Map.of(),
            Fleet.policy("capa/controllers", "--release 2.6.1")));

    assertThat(checked().principals())
        .extracting(PrincipalEntry::match)
        .containsExactly(IAM + "user/bootstrapper" + CAPA, IAM + "role/*" + CAPA);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"v1.26.6/many-addons", "v1.34.3/many-addons", "v1.34.3/many-addons-ccm-irsa"})
  void upstreamsOwnClustersGetOneEntryAndNoGap(String scenario) throws IOException {
    Fleet.upstreamKops(scenario, "prod.example.com").forEach(this::add);

    assertThat(checked().principals()).hasSize(1);
  }

  @Test
  void aSpecDescribesAClusterThatHasNoRolesYet() throws IOException {
    draft.addSpec(spec(SPEC), "aws", "444455556666");

    assertThat(checked().principals())
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.match())
                  .isEqualTo("arn:aws:iam::444455556666:role/*.prod.example.com");
              assertThat(entry.release().minor()).isEqualTo(30);
              assertThat(entry.features()).contains("amazon-vpc");
              assertThat(entry.bindings().get(Variable.REGION)).contains("eu-west-1");
            });
    assertThat(draft.yaml(CALLER))
        .contains("MemberAccounts=444455556666", "guessed from the spec's");
  }

  @Test
  void aSpecOverrulesTheValuesOfRolesThatExistAndTheirPoliciesStillGiveTheRelease()
      throws IOException {
    cluster("prod.example.com", "--release 1.34.3 --feature amazon-vpc");
    records.clear();
    draft.addSpec(spec(SPEC + "---\n" + SPEC.replace("prod.", "dev.")), "aws", "444455556666");

    List<PrincipalEntry> entries = checked().principals();

    assertThat(entries).hasSize(2);
    assertThat(entries.get(0).match()).isEqualTo(IAM + "role/*.prod.example.com");
    assertHasThePolicyOf(entries.get(0), "1.34.3");
    assertThat(entries.get(0).bindings().get(Variable.STATE_STORE)).contains("spec-state");
  }

  @ParameterizedTest
  @CsvSource({"Z0SPEC, Z0SPEC", "example.com, none"})
  void certManagersZoneIsItsOwnAndNeverTheClusters(String inSpec, String expected)
      throws IOException {
    String certManager =
        """
          iam: {useServiceAccountExternalPermissions: true}
          certManager: {enabled: true, hostedZoneIDs: [Z0CERTS]}
        """;
    draft.addSpec(spec(SPEC.replace("Z0SPEC", inSpec) + certManager), "aws", "111122223333");

    assertThat(checked().principals())
        .extracting(one -> one.match() + " " + one.bindings().get(Variable.DNS_ZONE).orElse("none"))
        .containsExactly(
            IAM + "role/cert-manager.kube-system.sa.prod.example.com Z0CERTS",
            IAM + "role/*.prod.example.com " + expected);
  }

  @Test
  void aRoleThatNeedsItsOwnEntryKeepsItsClustersReleaseAndValues() {
    String name = "prod.example.com";
    add(
        Fleet.kops(
            "masters." + name,
            "kops/control-plane",
            name,
            "--release 1.34.3 --feature amazon-vpc"));
    add(Fleet.kops("nodes." + name, "kops/node", name, "--release 1.34.3"));

    List<PrincipalEntry> entries = checked().principals();

    assertThat(entries.get(0).match()).isEqualTo(IAM + "role/nodes." + name);
    assertThat(entries.get(0).release()).isEqualTo(entries.get(1).release());
    assertThat(entries.get(0).bindings().get(Variable.STATE_STORE)).contains("state/clusters");
  }

  @Test
  void twoAccountsCanEachHaveASpecForRolesOfTheSameName() throws IOException {
    draft.addSpecIn(spec(SPEC), "aws", "111122223333");
    draft.addSpecIn(spec(SPEC.replace("spec-state", "other-state")), "aws", "444455556666");

    assertThat(checked().principals())
        .extracting(one -> one.bindings().get(Variable.STATE_STORE).orElseThrow())
        .containsExactly("spec-state", "other-state");
    assertThat(draft.yaml(CALLER)).doesNotContain("was guessed");
  }

  @Test
  void aGuessedAccountIsMarkedAndNoSpecSilentlyReplacesAnother() throws IOException {
    draft.addSpec(spec(SPEC), "aws", "111122223333");
    List<SpecRoles.Role> other = spec(SPEC.replace("spec-state", "other-state"));

    assertThat(draft.yaml(CALLER))
        .contains("# For prod.example.com, account 111122223333 was guessed");
    assertThatThrownBy(() -> draft.addSpec(other, "aws", "111122223333"))
        .hasMessageContaining("two specs describe");
  }

  @Test
  void capasConfigurationIsASpecToo() throws IOException {
    draft.addSpec(
        spec(
            "kind: AWSIAMConfiguration\nspec: {namePrefix: dev-, eks: {disable: true}, eventBridge: {enable: true}}"),
        "aws",
        "111122223333");

    PrincipalEntry entry = checked().principals().get(0);

    assertThat(entry.match()).isEqualTo(IAM + "role/dev-*" + CAPA);
    assertThat(entry.features()).contains("event-bridge", "-eks");
  }

  @Test
  void aFileThatIsNoSpecIsRefused() {
    assertThatThrownBy(() -> spec("kind: Deployment"))
        .hasMessageContaining("`kind` is \"Deployment\"");
  }

  @ParameterizedTest
  @CsvSource({
    "arn:aws:sts::111122223333:assumed-role/admin/botocore-session-17, arn:aws:iam::111122223333:role/admin",
    "arn:aws:sts::111122223333:assumed-role/AWSReservedSSO_Admin_01/a@example.com,"
        + " arn:aws:sts::111122223333:assumed-role/AWSReservedSSO_Admin_01/a@example.com"
  })
  void theApproverIsAnIdentityThatOutlastsTheSession(String caller, String approver) {
    assertThat(read(caller).approvers().get(0).iam()).containsExactly(approver);
  }

  @Test
  void withNoApproverOrNoClusterThereIsNoScope() {
    assertThat(checked().scopes()).isEmpty();
    cluster("prod.example.com", "--release 1.34.3");

    assertThat(read(IAM + "root").scopes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.10", "null", "true", "0x1F"})
  void aClustersNameStaysText(String cluster) {
    add(
        Fleet.principal(
            IAM + "role/nodes." + cluster, Map.of("KubernetesCluster", cluster), NOTHING));

    assertThat(checked().principals().get(0).bindings().get(Variable.CLUSTER)).contains(cluster);
  }

  @Test
  void aRoleWhoseTagsDisagreeIsMarkedAndLendsNothing() {
    draft.add(
        Fleet.principal(
            IAM + "role/nodes.dev.example.com",
            Map.of("KubernetesCluster", "prod.example.com"),
            NOTHING));
    draft.note("a\nscopes: [{name: x, principals: ['*'], actions: ['*'], mode: auto}]");

    assertThat(draft.yaml(CALLER)).contains("# Check this one. Its tags point to");
    assertThat(checked().principals().get(0).bindings().values()).isEmpty();
    assertThat(checked().scopes()).extracting(Scope::mode).containsOnly(Scope.Mode.APPROVAL);
  }

  /** Several releases can share one policy, and then any of them is a right guess. */
  private static void assertHasThePolicyOf(PrincipalEntry entry, String release) {
    String flags =
        "--cluster a.b --account 111122223333 --state-store s3://state --dns-zone Z1 --feature amazon-vpc --release ";
    assertThat(Fleet.policy("kops/control-plane", flags + entry.release()))
        .isEqualTo(Fleet.policy("kops/control-plane", flags + release));
  }

  private void cluster(String name, String flags) {
    add(Fleet.kops(KopsRole.CONTROL_PLANE.nameIn(name), "kops/control-plane", name, flags));
    add(
        Fleet.kops(
            KopsRole.NODE.nameIn(name), "kops/node", name, flags.replace("--feature irsa", "")));
  }

  private void add(IamRecord record) {
    records.add(record);
    draft.add(record);
  }

  private List<SpecRoles.Role> spec(String yaml) throws IOException {
    return SpecRoles.read(Files.writeString(folder.resolve("spec.yaml"), yaml), CATALOG);
  }

  private Configuration read(String caller) {
    return ConfigurationReader.parse(draft.yaml(caller), "the draft", CATALOG);
  }

  /** Every draft is free of warnings, agrees with IAM's evidence, and finds no role lacking. */
  private Configuration checked() {
    Configuration configuration = read(CALLER);
    assertThat(ConfigurationWarnings.of(configuration)).isEmpty();
    for (IamRecord record : records) {
      var identity = Recognizer.identify(CATALOG, record.arn().name(), record);
      Recognition chosen = identity.chosen().orElse(null);
      if (chosen == null) {
        assertThat(configuration.entryFor(record.arn())).isEmpty();
        continue;
      }
      PrincipalEntry entry = configuration.entryFor(record.arn()).orElseThrow();
      assertThat(configuration.scopeFor(record.arn(), List.of("ec2:DescribeVpcs"))).isPresent();
      assertThat(
              identity.disagreements(
                  chosen.profile(), entry.bindings().get(Variable.CLUSTER).orElse(null)))
          .isEmpty();
      var comparison =
          RoleComparison.of(
              CATALOG.profile(chosen.profile()),
              entry,
              record.arn(),
              chosen.bindings(),
              record.policies());
      if (!record.policies().statements().isEmpty()) {
        assertThat(comparison.missing())
            .as("%s under%n%s", record.arn(), draft.yaml(CALLER))
            .isEmpty();
      }
    }
    return configuration;
  }
}
