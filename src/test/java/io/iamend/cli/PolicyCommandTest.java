package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.KopsNames;
import io.iamend.catalog.Variable;
import io.iamend.plan.PolicyFiles;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyCommandTest {
  private static final String CLUSTER =
      "payments-blue.production.eu-central-1.clusters.platform.example.com";
  private static final String VALUES =
      " --cluster="
          + CLUSTER
          + " --state-store=s3://state --region=eu-central-1 --dns-zone=Z1"
          + " --account=111122223333 --discovery-bucket=discovery"
          + " --vpc-id=vpc-1 --auto-scaling-group=workers"
          + " --kms-key=arn:aws:kms:eu-central-1:111122223333:key/1"
          + " --operator-role=arn:aws:iam::111122223333:role/kops";

  static Stream<String> profiles() {
    return BundledCatalog.load().profileNames().stream();
  }

  @ParameterizedTest
  @MethodSource("profiles")
  void everyProfileFitsWithEveryFeatureAndLeavesNoPlaceholder(String profile) {
    String features = String.join(",", BundledCatalog.load().profile(profile).featureNames());
    for (String shape : List.of("", " --tight")) {
      Cli run =
          policy(profile + VALUES + shape + (features.isEmpty() ? "" : " --feature=" + features));
      assertThat(run.out()).doesNotContain("{{");
      assertThat(documents(run))
          .hasSizeBetween(1, 10)
          .allMatch(one -> one.size() <= PolicyDocument.MANAGED_LIMIT);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--partition=aws-gov | unknown partition",
        "--partition=aws-cn --region=us-east-1 | us-east-1 is in the partition aws, not in aws-cn",
        "--partition=aws --region=us-gov-west-1 | is in the partition aws-us-gov, not in aws"
      })
  void refusesAPartitionWhoseArnsWouldMatchNothing(String flags, String cause) {
    Cli run = Cli.run(("policy capa/node " + flags).split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void everyValueThatCanBeAskedForHasItsFlag() {
    assertThat(Cli.run("policy", "--help").out())
        .contains(Stream.of(Variable.values()).map(one -> one.flag() + "=").toList());
  }

  @Test
  void aFeatureAddsToTheDefaultsAndWithoutTakesOneAway() {
    assertThat(actions("capa/controllers --feature=s3-bucket"))
        .contains("s3:CreateBucket", "eks:CreateCluster");
    assertThat(actions("capa/controllers --without=eks")).doesNotContain("eks:CreateCluster");
    assertThat(actions("kops/control-plane --feature=irsa,gossip" + VALUES))
        .noneMatch(action -> action.matches("(elasticloadbalancing|route53):.*"));
  }

  @Test
  void theReleaseDecidesWhatIsGranted() {
    assertThat(actions("capa/controllers --release=v2.6.1"))
        .doesNotContain("elasticloadbalancing:SetSecurityGroups");
    assertThat(actions("capa/controllers --release=2.7.0"))
        .contains("elasticloadbalancing:SetSecurityGroups");
    assertThat(policy("kops/node --release=1.8.0 --feature=kube-router" + VALUES).out())
        .contains("/pki/private/kube-router/*");
    assertThat(policy("kops/node --feature=kube-router" + VALUES).out())
        .doesNotContain("pki/private");
  }

  @ParameterizedTest
  @CsvSource({"1.30.99, 1.30.", "1.8.0-beta.2, 1.8.0", "1.2.0, 1.8.0-beta.1", "9.0.0, 1.36."})
  void anUnknownReleaseUsesTheNearestAndSaysSo(String asked, String used) {
    Cli run = policy("kops/node --release=" + asked + VALUES);
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("using the nearest, " + used);
  }

  @Test
  void gapsAreNamedAndGrantedOnlyOnRequest() {
    assertThat(policy("capa/controllers").err()).contains("ec2:AssociateAddress");
    assertThat(actions("capa/controllers")).doesNotContain("ec2:AssociateAddress");
    assertThat(actions("capa/controllers --with-gaps")).contains("ec2:AssociateAddress");
  }

  @Test
  void thePartitionFollowsTheRegion() {
    assertThat(policy("kops/dns-controller --dns-zone=Z1 --region=cn-north-1").out())
        .contains("arn:aws-cn:route53:::hostedzone/Z1");
  }

  @Test
  void theOperatorIsHeldToTheClustersOwnNamesAndWarned() {
    Cli run = policy("kops/operator" + VALUES);
    List<Statement> statements =
        documents(run).stream().flatMap(one -> one.statements().stream()).toList();
    assertThat(new PolicyDocument(statements).actions()).noneMatch(action -> action.contains("*"));
    assertThat(statements)
        .filteredOn(s -> s.resources().contains("*"))
        .flatMap(Statement::actions)
        .noneMatch(action -> action.matches("(iam|s3|sqs|events):(?!List).*"));
    assertThat(run.out()).contains("role/" + KopsNames.role("masters", CLUSTER) + "\"");
    assertThat(run.err()).contains("static analysis", "administrator of the account");
  }

  @ParameterizedTest
  @CsvSource({
    "--phase=delete, iam:GetRole, arn:aws:iam::111122223333:role/team/unrelated, YES",
    "--phase=delete, iam:GetInstanceProfile, arn:aws:iam::111122223333:instance-profile/other, YES",
    "--phase=delete, route53:ListResourceRecordSets, arn:aws:route53:::hostedzone/PARENT, YES",
    "--phase=delete, iam:DeleteRole, arn:aws:iam::111122223333:role/unrelated, NO",
    "--phase=delete, route53:ChangeResourceRecordSets, arn:aws:route53:::hostedzone/PARENT, NO",
    "--phase=read, sts:AssumeRole, arn:aws:iam::111122223333:role/kops, YES",
    "--phase=read, kms:Decrypt, arn:aws:kms:us-east-1:111122223333:key/1, UNKNOWN",
    "--phase=read, kms:GenerateDataKey, arn:aws:kms:us-east-1:111122223333:key/1, NO"
  })
  void theOperatorCanMakeEveryReadThatACommandStartsWith(
      String phase, String action, String resource, Truth allowed) {
    String features = " --feature=assume-role,state-store-key ";
    List<Statement> statements =
        documents(policy("kops/operator" + features + phase + VALUES)).stream()
            .flatMap(one -> one.statements().stream())
            .toList();
    assertThat(Evaluator.allows(statements, new Request(action, resource, RequestContext.UNKNOWN)))
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"addon/karpenter", "addon/aws-ebs-csi-driver --tight", "eks/node"})
  void anAddOnGetsItsOwnPolicyAndNoAdviceOfKopsOrCapa(String line) {
    for (String more : List.of(" --format=markdown", " --boundary --format=markdown")) {
      Cli run = policy(line + more + VALUES);
      assertThat(run.status()).as(run.err()).isZero();
      assertThat(run.out())
          .contains("ec2:Describe")
          .doesNotContain("kops edit", "clusterawsadm bootstrap", "PrincipalArn");
    }
    assertThat(Cli.run(("policy " + line + " --feature=clone-volumes,kindnet").split(" ")).err())
        .contains("unknown feature");
  }

  @Test
  void aPhaseHoldsItsOwnWritesAndEveryRead() {
    assertThat(actions("kops/operator --phase=read" + VALUES))
        .allMatch(action -> action.matches(".*:(Describe|Get|List).*"));
    assertThat(actions("kops/operator --phase=delete" + VALUES))
        .contains("ec2:DeleteVpc", "ec2:DescribeVpcs")
        .doesNotContain("ec2:CreateVpc");
  }

  @Test
  void cloudFormationAndTerraformHoldTheSameDocuments() throws IOException {
    String line = "capa/control-plane --tight --format=";
    JsonNode expected = policy(line + "json").json().path("policies");
    assertThat(expected).hasSizeGreaterThan(1);
    JsonNode template = new YAMLMapper().readTree(policy(line + "cloudformation").out());
    assertThat(template.findValues("PolicyDocument")).containsExactlyElementsOf(expected);
    assertThat(template.findValuesAsText("ManagedPolicyName")).doesNotHaveDuplicates();
    assertThat(
            Pattern.compile("jsonencode\\((.*?)\\)\n}", Pattern.DOTALL)
                .matcher(policy(line + "terraform").out())
                .results()
                .map(call -> Json.parse(call.group(1))))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void theReportHasAFullRowForEveryAction() {
    String report = policy("kops/operator --format=markdown" + VALUES).out();
    List<String> rows = report.lines().filter(line -> line.startsWith("| `")).toList();
    assertThat(rows.stream().map(row -> row.split("`", 3)[1]))
        .containsExactlyInAnyOrderElementsOf(actions("kops/operator" + VALUES));
    assertThat(rows)
        .allMatch(row -> row.matches("(\\| [^|]+ ){7}\\|"))
        .noneMatch(row -> row.contains("Not stated"));
    assertThat(report)
        .contains("static analysis")
        .containsPattern("`ec2:DescribeVpcs`.*\\| Low \\|");
    assertThat(rows)
        .filteredOn(row -> row.startsWith("| `iam:PutRolePolicy`"))
        .singleElement()
        .asString()
        .contains(
            "Permissions management",
            "**Sensitive**",
            "can escalate privileges",
            "kubernetes/kops");
  }

  @Test
  void anOperatorsOwnTextStaysTextInAReport(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("iamend.yaml"),
            """
            version: 1
            profiles:
              - name: team/app
                description: <script>alert(1)</script>
                permissions:
                  - actions: [s3:GetObject]
                    resources: ["arn:aws:s3:::app/<b>|x"]
            """);
    String line = "team/app --config=" + config + " --format=";
    assertThat(policy(line + "html").out())
        .contains("&lt;script&gt;")
        .doesNotContain("<script>", "<b>");
    assertThat(policy(line + "markdown").out()).contains("\\<script\\>", "app/<b>\\|x`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kops/nod                                    | did you mean "kops/node"
          kops/node --feature=kuberouter              | did you mean "kube-router"
          kops/node --release=latest                  | 1.36.2
          kops/node --format=yaml                     | cloudformation
          kops/control-plane                          | needs --region, --cluster, --state-store and --dns-zone
          kops/node --boundary                        | --cluster
          kops/node --cluster=*                       | --cluster: "*" is not a valid cluster
          kops/node --state-store=bucket              | expected s3://BUCKET
          kops/node --phase=read                      | only with kops/operator
          kops/operator --phase=destroy               | read, create, update, delete
          kops/node --feature=calico --without=calico | both --feature and --without
          kops/node --from=absent.yaml                | absent.yaml: no such file
          capa/node --pass-role-path=/a/              | only with --tight
          capa/node --tight --pass-role-path=/        | not a path for roles
          capa/node --region=cn-north-1 --partition=aws | partition aws-cn
          """)
  void badInputNamesItsCauseAndPrintsNoPolicy(String line, String message) {
    Cli run = Cli.run(("policy " + line).split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  private static Cli policy(String line) {
    Cli run = Cli.run(("policy " + line).split(" "));
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private static List<PolicyDocument> documents(Cli run) {
    return PolicyFiles.parse(run.out(), "output").stream().map(one -> one.document()).toList();
  }

  private static List<String> actions(String line) {
    return documents(policy(line)).stream()
        .flatMap(one -> one.actions().stream())
        .distinct()
        .toList();
  }
}
