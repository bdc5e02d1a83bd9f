package io.iamend.triage;

import static io.iamend.triage.Scenario.CAPA_SUFFIX;
import static io.iamend.triage.Scenario.CATALOG;
import static io.iamend.triage.Scenario.IAM;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.config.ManagedBy;
import io.iamend.policy.Condition;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.text.YamlDocuments;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastingFixesTest {
  private static final PolicyDocument PATCH =
      new PolicyDocument(
          List.of(
              Statement.allow(List.of("s3:GetObject"), List.of("*"), List.of()),
              Statement.allow(
                  List.of("ec2:DeleteVolume"),
                  List.of("*"),
                  List.of(
                      Condition.of("StringEquals", "aws:ResourceTag/a", "it's: #${aws:userid}")))));

  private static LastingFix fix(String profile, String principal) {
    return LastingFixes.of(CATALOG.profile(profile), PrincipalArn.of(IAM + principal), PATCH);
  }

  /** The request for one of the profile's actions, in the form that the newest release has. */
  private static FixRequest request(
      String profileName,
      String principal,
      String action,
      String release,
      ManagedBy manager,
      Evidence evidence) {
    Profile profile = CATALOG.profile(profileName);
    List<Permission> forms =
        profile.forms(action).stream().filter(one -> one.provenance().droppedIn() == null).toList();
    return new FixRequest(
        profile,
        PrincipalArn.of(IAM + principal),
        profileName.startsWith("kops/") ? "a.example.com" : null,
        release == null ? null : Release.of(release),
        profile.defaultFeatures(),
        manager,
        evidence,
        forms,
        new PolicyDocument(List.of(Statement.allow(List.of(action), List.of("*"), List.of()))));
  }

  private static FixRequest controllers(String action, String release, ManagedBy manager) {
    return request(
        "capa/controllers",
        "role/controllers" + CAPA_SUFFIX,
        action,
        release,
        manager,
        Evidence.NONE);
  }

  private static Evidence iam(String principal, Map<String, String> tags, NamedPolicy... policies) {
    return Evidence.of(
        new IamRecord(
            PrincipalArn.of(IAM + principal),
            "AROA1",
            tags,
            new PrincipalPolicies(List.of(policies), null)));
  }

  @ParameterizedTest
  @CsvSource({
    "elasticloadbalancing:SetSecurityGroups, 2.7.0, , rerun-tool, rerun-tool, clusterawsadm",
    "elasticloadbalancing:SetSecurityGroups, 2.6.1, , upgrade, capa-extra-statements, v2.7.0",
    "elasticloadbalancing:SetSecurityGroups, , , rerun-tool, capa-extra-statements, v2.7.0 or later",
    "s3:CreateBucket, 2.7.0, , enable-feature, capa-extra-statements, s3Buckets.enable: true",
    "ec2:DescribeVpcs, 2.7.0, TERRAFORM, terraform, terraform, policy capa/controllers --release 2.7.0",
    "ec2:DescribeVpcs, 2.7.0, CLOUDFORMATION, cloudformation, cloudformation, AWS::IAM::Policy"
  })
  void theFixFitsTheCauseAndTheManager(
      String action,
      String release,
      ManagedBy manager,
      String ofIncident,
      String ofFinding,
      String says) {
    FixRequest request = controllers(action, release, manager);
    LastingFix fix = LastingFixes.forIncident(request);

    assertThat(fix.kind().code()).isEqualTo(ofIncident);
    assertThat(LastingFixes.forFinding(request).kind().code()).isEqualTo(ofFinding);
    assertThat(fix.instructions() + fix.text()).contains(says);
  }

  @ParameterizedTest
  @CsvSource({
    "Name=x, rerun-tool, --name a.example.com --yes",
    "KubernetesCluster=a.example.com;ManagedBy=Terraform, rerun-tool, --target=terraform",
    "terraform=true, terraform, aws_iam_role_policy",
    "aws:cloudformation:stack-name=roles, cloudformation, Roles: [\"masters.a.example.com\"]"
  })
  void theManagerIsReadFromTheRolesTags(String tags, String kind, String text) {
    String role = "role/masters.a.example.com";
    Map<String, String> parsed =
        Stream.of(tags.split(";")).map(tag -> tag.split("=")).collect(toMap(t -> t[0], t -> t[1]));

    LastingFix fix =
        LastingFixes.forIncident(
            request(
                "kops/control-plane", role, "ec2:DescribeVpcs", "1.34.3", null, iam(role, parsed)));

    assertThat(fix.kind().code()).isEqualTo(kind);
    assertThat(fix.text()).contains(text);
  }

  @ParameterizedTest
  @CsvSource({
    "addon/aws-load-balancer-controller, 2.8.0, elasticloadbalancing:DescribeListenerAttributes, /v2.9.0/",
    "addon/aws-ebs-csi-driver, , ec2:DescribeVolumes, policy/service-role/AmazonEBSCSIDriverPolicy",
    "eks/node, , ec2:DescribeInstances, policy/AmazonEKSWorkerNodePolicy"
  })
  void anAddOnGetsItsOwnPolicy(String profile, String release, String action, String text) {
    LastingFix fix =
        LastingFixes.forIncident(
            request(profile, "role/any", action, release, null, Evidence.NONE));

    assertThat(fix.kind()).isEqualTo(LastingFix.Kind.COPY_POLICY);
    assertThat(fix.text()).contains(text);
    assertThat(fix.alternatives()).extracting(LastingFix::kind).contains(LastingFix.Kind.TERRAFORM);
  }

  @Test
  void aFullInlineQuotaTurnsEveryFormIntoAManagedPolicy() {
    String role = "role/nodes.a.example.com";
    var large = Statement.allow(List.of("sqs:SendMessage"), List.of("x".repeat(10_100)), List.of());
    Evidence full =
        iam(
            role,
            Map.of(),
            new NamedPolicy("own", Origin.INLINE, new PolicyDocument(List.of(large))));
    FixRequest ofKops = request("kops/node", role, "ec2:DescribeRegions", null, null, full);
    FixRequest ofTerraform =
        request("kops/node", role, "ec2:DescribeRegions", null, ManagedBy.TERRAFORM, full);

    assertThat(LastingFixes.forFinding(ofKops).kind()).isEqualTo(LastingFix.Kind.MANAGED_POLICY);
    assertThat(LastingFixes.forFinding(ofKops).instructions())
        .contains("spec.externalPolicies.node");
    assertThat(LastingFixes.forFinding(ofTerraform).text())
        .contains("aws_iam_role_policy_attachment");
    assertThat(LastingFixes.unblockCommand(ofKops)).startsWith("aws iam attach-role-policy");
  }

  @Test
  void theCloudFormationReadsBackAsThePatch() {
    FixRequest request = controllers("ec2:DescribeVpcs", "2.7.0", ManagedBy.CLOUDFORMATION);

    JsonNode template = YamlDocuments.tree(LastingFixes.forIncident(request).text());

    assertThat(PolicyJson.read(template.findValue("PolicyDocument"))).isEqualTo(request.patch());
  }

  @ParameterizedTest
  @CsvSource({
    "kops/control-plane, role/masters.a.example.com, kops-additional-policies, master",
    "kops/node, role/own-instance-profile, terraform,",
    "kops/cluster-autoscaler, role/cluster-autoscaler.kube-system.sa.a.example.com, terraform,",
    "capa/controllers, role/x-controllers-y, capa-extra-statements, clusterAPIControllers",
    "capa/controllers, role/control-plane" + CAPA_SUFFIX + ", capa-extra-statements, controlPlane",
    "capa/controllers, user/bootstrapper" + CAPA_SUFFIX + ", capa-extra-statements, bootstrapUser",
    "capa/controllers, user/controllers, terraform,"
  })
  void theFormIsOneThatReachesThePrincipal(String profile, String who, String kind, String target) {
    assertThat(fix(profile, who).kind().code()).isEqualTo(kind);
    assertThat(fix(profile, who).target()).isEqualTo(target);
  }

  @Test
  void theYamlFormsReadBackAsThePatch() throws IOException {
    JsonNode kops = new YAMLMapper().readTree(fix("kops/node", "role/nodes.a.example.com").text());
    JsonNode capa = new YAMLMapper().readTree(fix("capa/node", "role/nodes" + CAPA_SUFFIX).text());

    assertThat(PolicyJson.parse(kops.at("/spec/additionalPolicies/node").asText()))
        .isEqualTo(PATCH);
    assertThat(PolicyJson.read(capa.at("/spec/nodes/extraStatements"))).isEqualTo(PATCH);
  }

  @Test
  void terraformAndTheShellKeepTextAsText() {
    LastingFix fix = fix("capa/controllers", "user/ops");

    assertThat(fix.text()).contains("#$${aws:userid}", "user       = \"ops\"");
    assertThat(fix.alternatives().get(0).text()).contains("it'\\''s", "--user-name=ops");
  }
}
