package io.iamend.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.check.SavedAccount;
import io.iamend.config.Configuration;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  private static final String ROLE = "arn:aws:iam::111122223333:role/";
  private static final String MASTERS = "masters.prod.example.com";
  private static final String CONTROLLERS = "controllers.cluster-api-provider-aws.sigs.k8s.io";
  private static final String KOPS =
      " --cluster=prod.example.com --state-store=s3://state --region=us-east-1 --dns-zone=Z1";
  private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

  @TempDir Path folder;

  private final ObjectNode details = Json.object();
  private ObjectNode masters = Json.object();

  @BeforeEach
  void aKopsClusterCapaAndAStranger() {
    masters = role(MASTERS, "kops/control-plane --release=1.26.6" + KOPS);
    role(CONTROLLERS, "capa/controllers --release=2.6.1");
    inline(role("billing", ""), "odd", Json.object().put("Statement", "unreadable"));
  }

  @Test
  void rolesThatHoldTheirOwnReleasesPolicyPass() throws IOException {
    Cli run = audit("--format=json");

    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.json().path("principals").findValuesAsText("profile"))
        .containsExactly("capa/controllers", "kops/control-plane");
    JsonNode kops = run.json().at("/principals/1");
    assertThat(Json.strings(kops.path("policiesFit")))
        .contains("1.26.6", kops.path("release").asText());
    assertThat(kops.path("missing")).isEmpty();
    assertThat(kops.path("excess")).isEmpty();
    assertThat(kops.path("unused").isNull()).isTrue();
  }

  @Test
  void beforeAnUpgradeItSaysWhatCheckSaysAndLeavesOtherToolsAlone() throws IOException {
    Cli run = audit("--release=1.34.3", "--format=json");
    Cli check =
        Cli.run(
            "check",
            "kops/control-plane",
            "--release=1.34.3",
            "--format=json",
            "--policy=" + save());

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().at("/principals/1/release").asText()).isEqualTo("1.34.3");
    assertThat(run.json().at("/principals/1/missing"))
        .isNotEmpty()
        .isEqualTo(check.json().path("missing"));
    assertThat(run.json().at("/principals/1/excess"))
        .isNotEmpty()
        .isEqualTo(check.json().path("excess"));
    assertThat(run.json().at("/principals/0/missing")).isEmpty();
  }

  @Test
  void theDeclaredReleaseComesBeforeTheInferredOne() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            """
            version: 1
            principals:
              - {match: "%1$s%2$s", release: 2.7.0}
              - {match: "%1$sgone", profile: capa/node}
            """
                .formatted(ROLE, CONTROLLERS));
    Cli run = audit("--config=" + config);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .contains("release 2.7.0 (declared)", "Lacks (", "elasticloadbalancing:SetSecurityGroups")
        .contains("The configuration names " + ROLE + "gone");
  }

  @Test
  void aGrantFoundInIamIsListedAndCountsAsHeld() throws IOException {
    var capa = (ObjectNode) details.at("/RoleDetailList/1");
    inline(capa, "iamend-0123", allow("elasticloadbalancing:SetSecurityGroups"));
    JsonNode audit = audit("--release=2.7.0", "--format=json").json();

    assertThat(audit.at("/principals/0/missing").findValuesAsText("action"))
        .doesNotContain("elasticloadbalancing:SetSecurityGroups");
    assertThat(audit.at("/principals/0/grantedOnly").findValuesAsText("action"))
        .containsExactly("elasticloadbalancing:SetSecurityGroups");
    assertThat(audit.at("/grants/0/principal").asText()).isEqualTo(ROLE + CONTROLLERS);
    assertThat(audit.at("/grants/0/approvedBy").isNull()).isTrue();
  }

  @Test
  void theStacksRecordsAreSetAgainstIam() {
    inline(masters, "iamend-a", allow("ec2:DescribeVpcs"));
    inline(masters, "iamend-b", allow("iam:*"));
    inline(masters, "iamend-d", allow("sqs:*"));
    var auditor = new Auditor(Configuration.empty(BundledCatalog.load()), List.of());
    auditor.add(new SavedAccount(details));
    auditor.addRecorded(
        List.of(
            recorded(ROLE + MASTERS, "iamend-a"),
            recorded(ROLE + MASTERS, "iamend-b"),
            recorded(ROLE + MASTERS, "iamend-c"),
            recorded("arn:aws:iam::444455556666:role/unread", "iamend-e")));
    Audit audit = auditor.finish(null, NOW);

    assertThat(audit.grants())
        .extracting(AuditedGrant::warning)
        .containsExactly(
            null,
            "Its actions in IAM are not those that were granted.",
            "IAM no longer holds this policy.",
            "The stack's records hold no such live grant.",
            null);
    assertThat(AuditFormat.TEXT.render(audit))
        .contains("Approved by: =cmd() and <b>lead</b>. Expires: 2026-03-01T12:00:00Z.");
    assertThat(AuditFormat.CSV.render(audit))
        .contains("'=cmd()", "'+why")
        .doesNotContain(",=", "\"=");
    assertThat(AuditFormat.HTML.render(audit))
        .contains("&lt;b&gt;lead", "default-src 'none'")
        .doesNotContain("<b>", "<script", "://");
  }

  @Test
  void aPrincipalThatCannotBeReadIsNamedAndTheRestReported() throws IOException {
    inline(masters, "broken", Json.object().put("Statement", 1));
    Cli run = audit("--format=json");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().at("/unreadable/0/subject").asText()).isEqualTo(ROLE + MASTERS);
    assertThat(run.err()).contains("policy broken");
    assertThat(run.json().path("principals")).hasSize(1);
  }

  @Test
  void aFileWithMaskedAccountIdsIsRefusedInsteadOfPassing() throws IOException {
    Path masked =
        Files.writeString(
            folder.resolve("masked.json"), Json.pretty(details).replace("111122223333", "XXXX"));
    Cli run = Cli.run("audit", "--from=" + masked);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("masked.json", "no role or user with a valid ARN");
  }

  @Test
  void aRoleWithADamagedArnIsNamedAndFailsTheAudit() throws IOException {
    masters.put("Arn", "arn:aws:iam::XXXX:role/" + MASTERS);
    Cli run = audit("--format=json");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().at("/unreadable/0/subject").asText()).endsWith("XXXX:role/" + MASTERS);
  }

  @Test
  void everyAccountOfAFileIsAudited() throws IOException {
    String yaml = new YAMLMapper().writeValueAsString(details);
    String json = Json.compact(details);
    for (String both :
        List.of(
            yaml + yaml.replace("111122223333", "444455556666") + "---\n",
            "[" + json + "," + json.replace("111122223333", "444455556666") + "]")) {
      Path file = Files.writeString(folder.resolve("fleet"), both);

      assertThat(
              Json.strings(
                  Cli.run("audit", "--from=" + file, "--format=json").json().path("accounts")))
          .containsExactly("111122223333", "444455556666");
    }
  }

  @Test
  void checkRefusesAFileOfWhichItWouldReadOnlyTheFirstDocument() throws IOException {
    String yaml = new YAMLMapper().writeValueAsString(details);
    Path file = Files.writeString(folder.resolve("two.yaml"), yaml + yaml);
    Cli run = Cli.run("check", "capa/controllers", "--policy=" + file);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("two.yaml: holds 2 YAML documents");
  }

  @Test
  void twoCopiesOfOneAccountAreRefused() throws IOException {
    Path older = Files.copy(save(), folder.resolve("older.json"));
    Cli run = audit("--from=" + older);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("older.json", "is also in", "details.json");
  }

  @Test
  void aConfiguredAccountThatNoFileHoldsIsNamed() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            "version: 1\nprincipals: [{match: 'arn:aws:iam::444455556666:role/*.example.org'}]");

    assertThat(audit("--config=" + config).out()).contains("names account 444455556666");
  }

  @Test
  void aReleaseThatWouldBeADowngradeIsPointedOut() throws IOException {
    assertThat(audit("--release=1.3.4").out()).contains("That is older than");
    assertThat(audit("--release=1.26.6").out()).doesNotContain("That is older than");
  }

  @Test
  void aProfileThatHasNoReleasesIsShownWithoutOne() throws IOException {
    role("eks-controlplane.cluster-api-provider-aws.sigs.k8s.io", "eks/cluster");

    assertThat(audit().out()).contains("Matches eks/cluster\n");
  }

  @Test
  void readsTheAwsClisYamlToo() throws IOException {
    Path yaml =
        Files.writeString(folder.resolve("a.yaml"), new YAMLMapper().writeValueAsString(details));
    assertThat(Cli.run("audit", "--from=" + yaml, "--format=csv").out())
        .isEqualTo(audit("--format=csv").out());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --release=9.1.0        | fits none of the profiles
          --release=latest       | is not a release
          --format=xml           | unknown format
          --profile=kops/nodes   | kops/node
          --account=111122223333 | only one of them
          --from=pom.xml         | pom.xml:
          """)
  void refusesBadInputByName(String flag, String cause) throws IOException {
    Cli run = audit(flag);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "1.34.3, kops/node kops/karpenter capa/node addon/cluster-autoscaler, kops/node kops/karpenter",
    "1.99.0, kops/node capa/node, kops/node",
    "1.5.0, kops/node capa/node, capa/node",
    "2.7.0, kops/node capa/node addon/aws-load-balancer-controller, capa/node",
    "2.7.0, kops/node addon/aws-load-balancer-controller, addon/aws-load-balancer-controller"
  })
  void aReleaseAppliesToTheProjectWhoseNumberItIs(String release, String fleet, String expected) {
    var profiles = Stream.of(fleet.split(" ")).map(BundledCatalog.load()::profile).toList();
    assertThat(UpgradeTarget.among(profiles, Release.of(release)))
        .extracting(Profile::name)
        .containsExactly(expected.split(" "));
  }

  private static AuditedGrant recorded(String principal, String policy) {
    return new AuditedGrant(
        PrincipalArn.of(principal),
        policy,
        List.of("ec2:DescribeVpcs"),
        List.of("=cmd()", "<b>lead</b>"),
        "+why",
        NOW,
        NOW,
        null);
  }

  private Cli audit(String... flags) throws IOException {
    List<String> args = new ArrayList<>(List.of("audit", "--from=" + save()));
    args.addAll(List.of(flags));
    return Cli.run(args.toArray(String[]::new));
  }

  private Path save() throws IOException {
    return Files.writeString(folder.resolve("details.json"), Json.pretty(details));
  }

  /** Adds a role that holds what {@code iamend policy} prints for the line. */
  private ObjectNode role(String name, String line) {
    ObjectNode role =
        details.withArrayProperty("RoleDetailList").addObject().put("Arn", ROLE + name);
    if (!line.isEmpty()) {
      Cli.run(("policy " + line).split(" "))
          .json()
          .path("policies")
          .forEach(one -> inline(role, name, one));
    }
    return role;
  }

  private static void inline(ObjectNode role, String name, JsonNode document) {
    ArrayNode policies = role.withArrayProperty("RolePolicyList");
    policies.addObject().put("PolicyName", name).set("PolicyDocument", document);
  }

  private static JsonNode allow(String action) {
    return PolicyJson.write(
        new PolicyDocument(List.of(Statement.allow(List.of(action), List.of("*"), List.of()))));
  }
}
