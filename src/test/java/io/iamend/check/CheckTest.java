package io.iamend.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest {
  private static final String VALUES =
      " --cluster prod.example.org --state-store s3://state/team --account 111122223333"
          + " --region eu-west-1 --dns-zone Z123";
  private static final String NODES = "arn:aws:iam::111122223333:role/nodes.prod.example.org";
  private static final String DESCRIBE = statement("Allow", "ec2:DescribeInstanceTypes", "*");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kops/control-plane",
        "kops/operator",
        "kops/karpenter",
        "kops/dns-controller",
        "capa/controllers",
        "capa/control-plane",
        "capa/node",
        "kops/node --feature gossip",
        "kops/karpenter --tight",
        "kops/control-plane --tight",
        "kops/operator --tight",
        "capa/controllers --tight",
        "capa/control-plane --tight",
        "capa/node --tight"
      })
  void passesWhatPolicyPrintsAndTakesItsValuesFromIt(String profile) throws IOException {
    for (String format : List.of("json", "cloudformation")) {
      Cli result = check(profile, run("policy " + profile + VALUES + " --format " + format).out());

      assertThat(result.status()).as(result.err() + result.out()).isZero();
      assertThat(result.json().path("excess")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"capa/controllers", "capa/control-plane", "capa/node"})
  void findsNoClusterInATightPolicyThatServesAllOfThem(String profile) throws IOException {
    Cli result = check(profile + " --tight", run("policy " + profile + " --tight").out());

    assertThat(result.status()).as(result.out()).isZero();
    assertThat(result.json().path("values").has("cluster")).isFalse();
  }

  @Test
  void passesUpstreamsDefaultPoliciesOfEveryReleaseWithNoFlags() throws IOException {
    int checked = 0;
    for (var version : index("kops").properties()) {
      for (String scenario : List.of("minimal-aws", "minimal")) {
        JsonNode found = version.getValue().path("scenarios").path(scenario);
        if (found.isObject() && !found.path("legacyIam").asBoolean()) {
          for (String role : List.of("masters", "nodes")) {
            String file = "kops/" + found.path("policies").path(role).path("file").asText();
            assertExact(
                role.equals("nodes") ? "kops/node" : "kops/control-plane", version.getKey(), file);
            checked++;
          }
        }
      }
    }
    for (var version : index("capa").properties()) {
      for (String profile : List.of("capa/controllers", "capa/control-plane", "capa/node")) {
        assertExact(profile, version.getKey(), "capa/" + version.getKey() + "/default.yaml");
        checked++;
      }
    }
    assertThat(checked).isGreaterThan(60);
  }

  @Test
  void gatesAnUpgradeOnWhatTheNewReleaseAdds() {
    Cli result =
        run(
            "check capa/controllers --release 2.7.0 --format json --policy "
                + upstream("capa/v2.5.2/default.yaml"));

    assertThat(result.status()).isOne();
    assertThat(actions(result, "missing"))
        .containsExactly("elasticloadbalancing:SetSecurityGroups");
    assertThat(result.json().at("/lastingFix/text").asText())
        .contains("clusterAPIControllers", "SetSecurityGroups");
  }

  @Test
  void findsTheNodeStatementsThatPrintPolicyLeftOutAndItsPatchMendsThem() throws IOException {
    String printed = policy(statement("Allow", "ec2:*", "*"), statement("Allow", "ecr:*", "*"));
    Cli result = check("capa/node", printed);

    assertThat(actions(result, "missing"))
        .contains("secretsmanager:GetSecretValue", "ssmmessages:OpenDataChannel");
    assertThat(result.json().path("patch").toString()).contains("secret:aws.cluster.x-k8s.io/*");
    assertThat(check("capa/node", printed, result.json().path("patch").toString()).status())
        .isZero();
  }

  @Test
  void warnsOfUpstreamsGapsWithoutFailing() throws IOException {
    Cli result = check("capa/controllers", run("policy capa/controllers").out());

    assertThat(result.status()).isZero();
    assertThat(actions(result, "warnings"))
        .contains("ec2:AssociateAddress")
        .doesNotContain("iam:UntagRole");
  }

  @Test
  void tellsTooNarrowFromAbsentAndTooWideFromUnneeded() throws IOException {
    String held =
        policy(
            statement(
                "Allow",
                "secretsmanager:GetSecretValue",
                "arn:aws:secretsmanager:*:*:secret:aws.cluster.x-k8s.io/one"),
            statement("Allow", "secretsmanager:DeleteSecret", "*"),
            statement("Allow", "iam:CreateUser", "*"));
    JsonNode result = check("capa/node", held).json();

    assertThat(kinds(result.path("missing")))
        .contains("secretsmanager:GetSecretValue too-narrow", "ec2:DescribeTags absent");
    assertThat(kinds(result.path("excess")))
        .containsExactly("iam:CreateUser unneeded", "secretsmanager:DeleteSecret too-wide");
  }

  @Test
  void acceptsThePrincipalsOwnPartitionRegionAndAccountForUpstreamsStars() throws IOException {
    String own =
        run("policy capa/node")
            .out()
            .replace("arn:*:secretsmanager:*:*:", "arn:aws:secretsmanager:eu-west-1:111122223333:");

    assertThat(check("capa/node --region eu-west-1 --account 111122223333", own).status()).isZero();
    assertThat(check("capa/node --region us-east-1 --account 111122223333", own).status()).isOne();
  }

  @Test
  void believesTheFlagOverThePolicyAboutTheCluster() throws IOException {
    String other = run("policy kops/cluster-autoscaler --cluster other.example.org").out();

    assertThat(
            kinds(
                check("kops/cluster-autoscaler --cluster prod.example.org", other)
                    .json()
                    .path("missing")))
        .contains("autoscaling:SetDesiredCapacity too-narrow");
  }

  @Test
  void reportsPassRoleOnEveryRoleRatherThanReadingItAsAnEmptySuffix() throws IOException {
    Cli result =
        check(
            "capa/controllers", policy(statement("Allow", "iam:PassRole", "arn:*:iam::*:role/*")));

    assertThat(kinds(result.json().path("excess"))).containsExactly("iam:PassRole too-wide");
  }

  @Test
  void asksForAValueThatThePatchNeedsAndNeverGuessesIt() throws IOException {
    Cli result = check("kops/dns-controller", policy(DESCRIBE));

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("give --dns-zone");
    assertThat(actions(result, "missing")).contains("route53:ChangeResourceRecordSets");
    assertThat(result.json().path("patch").toString())
        .doesNotContain("ChangeResourceRecordSets", "{{");
  }

  @Test
  void offersNoPatchAgainstADeny() throws IOException {
    JsonNode result = check("kops/node", policy(DESCRIBE, statement("Deny", "ec2:*", "*"))).json();

    assertThat(kinds(result.path("missing"))).containsExactly("ec2:DescribeInstanceTypes denied");
    assertThat(result.path("patch").isNull()).isTrue();
  }

  @Test
  void namesTheFeatureThatWouldAccountForAnExcess() throws IOException {
    JsonNode result =
        check("kops/node", policy(DESCRIBE, statement("Allow", "ecr:ListImages", "*"))).json();

    assertThat(Json.strings(result.at("/excess/0/features"))).containsExactly("container-registry");
  }

  @Test
  void leavesRoute53OutForAGossipCluster() throws IOException {
    String gossip =
        run("policy kops/control-plane --without route53 --cluster a.k8s.local --state-store s3://state --region eu-west-1")
            .out();

    assertThat(check("kops/control-plane", gossip).status()).isZero();
    assertThat(check("kops/control-plane", gossip.replace("a.k8s.local", "a.example.org")).status())
        .isOne();
  }

  @Test
  void readsWhatTheAwsCliPrints() throws IOException {
    String encoded =
        URLEncoder.encode(policy(DESCRIBE), StandardCharsets.UTF_8).replace("+", "%20");
    String template = run("policy kops/node --format cloudformation").out();
    for (String text :
        List.of(
            encoded,
            "{\"PolicyName\":\"p\",\"PolicyDocument\":\"" + encoded + "\"}",
            "PolicyVersion:\n  Document: " + policy(DESCRIBE),
            Json.compact(Json.object().put("TemplateBody", template)))) {
      assertThat(check("kops/node", text).status()).as(text).isZero();
    }
  }

  @Test
  void picksTheProfilesPrincipalOutOfAnAccount() throws IOException {
    String account =
        account(
            role(NODES, DESCRIBE),
            role(NODES.replace("prod", "test"), statement("Allow", "s3:*", "*")));

    assertThat(check("kops/node", account).err()).contains("several principals", NODES);
    assertThat(
            check("kops/node --cluster prod.example.org", account)
                .json()
                .path("principal")
                .asText())
        .isEqualTo(NODES);
    assertThat(check("kops/node --principal " + NODES.replace("prod", "test"), account).status())
        .isOne();
    assertThat(
            check("kops/node --principal " + NODES.replace("nodes", "Nodes"), account)
                .json()
                .path("principal")
                .asText())
        .isEqualTo(NODES);
    assertThat(check("kops/node --principal " + NODES + "x", account).err())
        .contains("did you mean " + NODES + "?");
    assertThat(check("kops/bastion", account).err()).contains("no role or user", "--principal");
  }

  @Test
  void followsAUsersGroupToTheDefaultVersionOfItsPolicyAndHeedsItsBoundary() throws IOException {
    String account =
        """
        {"UserDetailList": [{"Arn": "arn:aws:iam::111122223333:user/capi", "GroupList": ["g"],
           "PermissionsBoundary": {"PermissionsBoundaryArn": "limit"}}],
         "GroupDetailList": [{"GroupName": "g", "AttachedManagedPolicies":
           [{"PolicyName": "controllers.cluster-api-provider-aws.sigs.k8s.io", "PolicyArn": "own"}]}],
         "Policies": [
           {"Arn": "own", "PolicyVersionList":
             [{"IsDefaultVersion": true, "Document": %s}, {"IsDefaultVersion": false, "Document": %s}]},
           {"Arn": "limit", "PolicyVersionList": [{"IsDefaultVersion": true, "Document": {"Statement":
             {"Effect": "Allow", "NotAction": "tag:*", "Resource": "*"}}}]}]}
        """
            .formatted(policy(statement("Allow", "*", "*")), policy(DESCRIBE));

    assertThat(kinds(check("capa/controllers", account).json().path("missing")))
        .containsExactly("tag:GetResources outside-boundary");
  }

  @Test
  void readsASharedBoundaryAsItAppliesToOneRole() throws IOException {
    String boundary = run("policy kops/node --boundary" + VALUES).out();
    String masters = NODES.replace("nodes", "masters");

    assertThat(
            check("kops/control-plane --boundary --principal " + masters + VALUES, boundary)
                .status())
        .isZero();
    assertThat(
            check("kops/control-plane --boundary --principal " + NODES + VALUES, boundary).status())
        .isOne();
    assertThat(check("kops/control-plane --boundary", boundary).err()).contains("--principal");
  }

  @Test
  void keepsAPolicysTextFromDrivingTheTerminal() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("p.json"),
            policy(DESCRIBE, statement("Allow", "s3:GetObject", "\\u001b[2J")));

    assertThat(run("check kops/node --policy " + file).out())
        .contains("\\u001b[2J", "OK: 0 missing or too narrow, 1 in excess.")
        .doesNotContain("\u001b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''| empty",
        "{\"Statement\": [| not valid JSON",
        "```json| cannot start any token",
        "just words| expected an IAM policy",
        "apiVersion: kops.k8s.io/v1alpha2| --from",
        "{\"Resources\": {}}| no role for kops/node",
        "{\"RoleDetailList\": [], \"IsTruncated\": true}| one page"
      })
  void namesTheFileAndTheFault(String text, String fault) throws IOException {
    Cli result = check("kops/node", text);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("0.json", fault);
  }

  @Test
  void refusesToPassWithNothingToCheck() {
    assertThat(run("check kops/node").status()).isEqualTo(2);
  }

  private static void assertExact(String profile, String release, String file) {
    Cli result =
        run(
            "check %s --release %s --format json --policy %s"
                .formatted(profile, release, upstream(file)));
    assertThat(result.json().path("missing")).as("%s in %s", profile, file).isEmpty();
    assertThat(result.json().path("excess")).as("%s in %s", profile, file).isEmpty();
  }

  private Cli check(String arguments, String... policies) throws IOException {
    var command = new StringBuilder("check " + arguments + " --format json");
    for (int i = 0; i < policies.length; i++) {
      command
          .append(" --policy ")
          .append(Files.writeString(folder.resolve(i + ".json"), policies[i]));
    }
    return run(command.toString());
  }

  private static Cli run(String command) {
    return Cli.run(command.split(" ", -1));
  }

  private static List<String> actions(Cli result, String list) {
    return result.json().path(list).findValuesAsText("action");
  }

  private static List<String> kinds(JsonNode entries) {
    List<String> kinds = new ArrayList<>();
    entries.forEach(
        entry -> kinds.add(entry.path("action").asText() + " " + entry.path("kind").asText()));
    return kinds;
  }

  private static String statement(String effect, String action, String resource) {
    return "{\"Effect\":\"%s\",\"Action\":\"%s\",\"Resource\":\"%s\"}"
        .formatted(effect, action, resource);
  }

  private static String policy(String... statements) {
    return "{\"Statement\":[" + String.join(",", statements) + "]}";
  }

  private static String role(String arn, String statement) {
    ObjectNode role = Json.object().put("Arn", arn);
    role.putArray("RolePolicyList")
        .addObject()
        .put("PolicyName", "own")
        .set("PolicyDocument", Json.parse(policy(statement)));
    return Json.compact(role);
  }

  private static String account(String... roles) {
    return "{\"RoleDetailList\":[" + String.join(",", roles) + "]}";
  }

  private static JsonNode index(String tool) throws IOException {
    return Json.parse(Files.readString(upstream(tool + "/index.json"))).path("versions");
  }

  private static Path upstream(String file) {
    return Shared.path("upstream/" + file);
  }
}
