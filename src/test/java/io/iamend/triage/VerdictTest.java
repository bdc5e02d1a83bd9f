package io.iamend.triage;

import static io.iamend.triage.Scenario.CAPA_SUFFIX;
import static io.iamend.triage.Scenario.IAM;
import static io.iamend.triage.Scenario.MASTERS;
import static io.iamend.triage.Scenario.NODES;
import static io.iamend.triage.Scenario.denied;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.denial.Hints;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerdictTest {
  private static final String READ = "ec2:DescribeVpcs";

  private static Scenario certainRead() {
    return denied(MASTERS, READ).listed().underAutoScope();
  }

  @Test
  void aListedPrincipalsHarmlessReadIsAutomatic() {
    assertThat(certainRead().outcome()).isEqualTo("auto covered-by-scope");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"MISSING_ALLOW", "UNSTATED"})
  void onlyAMissingAllowIsPatched(Cause cause) {
    assertThat(certainRead().because(cause).decide().verdict()).isEqualTo(Verdict.BLOCKED);
  }

  @Test
  void anUnstatedCauseIsAutomaticOnlyOnceThePoliciesProveIt() {
    Scenario scenario = certainRead().because(Cause.UNSTATED);
    assertThat(scenario.outcome()).isEqualTo("approval cause-unproven");
    assertThat(scenario.iamRead().outcome()).isEqualTo("auto covered-by-scope");

    scenario.holding(
        "guard",
        "{'Effect':'Deny','Action':'*','Resource':'*',"
            + "'Condition':{'NotIpAddress':{'aws:SourceIp':'192.0.2.0/24'}}}");
    assertThat(scenario.outcome()).isEqualTo("approval cause-unproven");
  }

  @Test
  void anUnlistedPrincipalWaitsForApproval() {
    assertThat(denied(MASTERS, READ).underAutoScope().outcome())
        .isEqualTo("approval principal-not-listed");
  }

  @Test
  void aDenialFromAnEarlierRoleOfTheSameNameIsNotAutomatic() {
    var earlier =
        new Caller.Iam(PrincipalArn.of(MASTERS), true, "AROAOLD", Caller.Credentials.OTHER);

    assertThat(certainRead().by(earlier).iamRead().outcome())
        .isEqualTo("approval principal-recreated");
  }

  @Test
  void anUndeclaredFeatureWaitsForApproval() {
    String action = "acm:ListCertificates";

    assertThat(denied(MASTERS, action).listed().underAutoScope().outcome())
        .isEqualTo("approval feature-not-declared");
    assertThat(
            denied(MASTERS, action)
                .listed("features: [aws-load-balancer-controller]")
                .underAutoScope()
                .outcome())
        .isEqualTo("auto covered-by-scope");
  }

  @Test
  void aConditionIsAutomaticOnlyWhenThePoliciesWereRead() {
    Scenario scenario =
        denied(IAM + "role/backup", READ)
            .listed("profile: acme/backup")
            .underAutoScope()
            .configured(
                "profiles: [{name: acme/backup, permissions: [{actions: ['ec2:DescribeVpcs'],"
                    + " resources: ['*'], condition: {StringEquals: {'ec2:Region': eu-west-1}}}]}]");

    assertThat(scenario.outcome()).isEqualTo("approval policies-unread");
    assertThat(scenario.iamRead().outcome()).isEqualTo("auto covered-by-scope");
  }

  @Test
  void theOperatorAndUpstreamsGapsAreNeverAutomatic() {
    Scenario operator = denied(IAM + "user/ops", READ).listed("profile: kops/operator");
    Scenario gap = denied(IAM + "role/controllers" + CAPA_SUFFIX, "ec2:DescribeHosts").listed();

    assertThat(operator.underAutoScope().decide().verdict()).isEqualTo(Verdict.APPROVAL);
    assertThat(gap.underAutoScope().decide().verdict()).isEqualTo(Verdict.APPROVAL);
    assertThat(gap.decide().patch().since()).isNull();
  }

  @Test
  void aHintGivesASuggestionAndNothingMore() {
    Scenario scenario = denied(IAM + "user/ops", READ).hinting("capa/controllers", null);

    assertThat(scenario.listed().underAutoScope().iamRead().outcome())
        .isEqualTo("suggest inferred");
  }

  @Test
  void aHintNeitherOverridesANameNorRaisesAnAlert() {
    assertThat(denied(NODES, "ec2:DeleteVpc").hinting("capa/controllers", null).outcome())
        .isEqualTo("unexpected action-not-in-profile");
    assertThat(denied(IAM + "user/ops", "iam:CreateUser").hinting("kops/node", null).outcome())
        .isEqualTo("unknown-principal unrecognised-principal");
  }

  @Test
  void aNodeAskingForAControlPlanePermissionIsUnexpected() {
    Decision decision = denied(NODES, "ec2:AttachVolume").listed().underAutoScope().decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.UNEXPECTED);
    assertThat(decision.advice().holders()).contains("kops/control-plane");
    assertThat(decision.advice().nextStep()).contains("service-account role");
  }

  @Test
  void aBoundaryDoesNotHideAnEscalationAttempt() {
    String fence = "{'Effect':'Allow','Action':'s3:*','Resource':'*'}";

    assertThat(denied(NODES, "iam:CreateUser").bounded(fence).outcome())
        .isEqualTo("unexpected action-not-in-profile");
    assertThat(certainRead().bounded(fence).outcome()).isEqualTo("blocked denied-by-boundary");
  }

  @Test
  void aDenyInTheCurrentPoliciesBlocks() {
    assertThat(
            certainRead()
                .holding("no", "{'Effect':'Deny','NotAction':'s3:*','Resource':'*'}")
                .outcome())
        .isEqualTo("blocked explicit-deny");
  }

  @Test
  void anActionThatIsAlreadyAllowedBlocksUnlessIamendAllowedIt() {
    String allow = "{'Effect':'Allow','Action':'ec2:Describe*','Resource':'*'}";

    assertThat(certainRead().holding("own", allow).outcome()).isEqualTo("blocked already-allowed");
    assertThat(certainRead().holding("iamend-1", allow).decide().id())
        .isEqualTo(certainRead().decide().id());
  }

  @Test
  void aFailedConditionIsNamedAndNeverRemoved() {
    Decision decision =
        denied(MASTERS, "ec2:DeleteVolume")
            .on("arn:aws:ec2:eu-west-1:111122223333:volume/vol-1")
            .holding(
                "own",
                "{'Effect':'Allow','Action':'ec2:DeleteVolume','Resource':'arn:aws:ec2:*:*:volume/*',"
                    + "'Condition':{'StringEquals':{'aws:ResourceTag/team':'a'}}}")
            .decide();

    assertThat(decision.reason()).isEqualTo("condition-failed");
    assertThat(decision.advice().why()).contains("probably failed", "aws:ResourceTag/team");
  }

  @Test
  void aPatchThatWouldOutweighAConditionOnOtherResourcesWaitsForApproval() {
    Scenario scenario =
        denied(IAM + "role/controllers" + CAPA_SUFFIX, "elasticloadbalancing:SetSecurityGroups")
            .on("arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/a/1")
            .listed()
            .underAutoScope()
            .holding(
                "own",
                "{'Effect':'Allow','Action':'elasticloadbalancing:Set*',"
                    + "'Resource':'arn:aws:elasticloadbalancing:*:*:loadbalancer/app/*',"
                    + "'Condition':{'StringEquals':{'aws:ResourceTag/team':'a'}}}");

    assertThat(scenario.outcome()).isEqualTo("approval overrides-condition");
  }

  @Test
  void aGuessedActionComesWithTheCommandThatConfirmsIt() {
    var guess =
        new Denial(
            new Caller.Unnamed(null),
            "ec2:RunInstances",
            null,
            Cause.UNSTATED,
            RequestContext.UNKNOWN,
            null,
            "blob",
            new Hints("capa/controllers", null, "the wording", true),
            Denial.Occurrence.UNKNOWN);

    assertThat(
            Triage.decide(guess, Evidence.NONE, Configuration.empty(Scenario.CATALOG))
                .advice()
                .notes())
        .anyMatch(note -> note.contains("decode-authorization-message --encoded-message=blob"));
  }

  @Test
  void aScopeMustCoverEveryActionOfThePatch() {
    Scenario scenario =
        denied(IAM + "role/nodes" + CAPA_SUFFIX, "secretsmanager:GetSecretValue")
            .configured(
                "scopes: [{name: s, principals: ['*'], mode: approval,"
                    + " actions: ['secretsmanager:Get*']}]");

    assertThat(scenario.outcome()).isEqualTo("suggest no-scope");
  }

  @Test
  void theFirstScopeThatMatchesDecides() {
    Decision decision =
        denied(MASTERS, READ)
            .listed()
            .configured(
                """
                scopes:
                  - {name: other, principals: ['*:role/nodes.*'], actions: ['*'], mode: auto}
                  - {name: first, principals: ['*'], actions: ['EC2:describe*'], mode: approval}
                  - {name: second, principals: ['*'], actions: ['*'], mode: auto}
                """)
            .decide();

    assertThat(decision.scope()).isEqualTo("first");
    assertThat(decision.verdict()).isEqualTo(Verdict.APPROVAL);
  }

  @Test
  void rolesThatAwsOrCapaManageAreNeverWritten() {
    String sso = IAM + "role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Ops_0123456789abcdef";
    String eks = IAM + "role/prod-iam-service-role";
    var owned = Map.of("kubernetes.io/cluster/prod", "owned");

    assertThat(denied(sso, READ).listed("profile: capa/controllers").underAutoScope().outcome())
        .isEqualTo("blocked unmodifiable-principal");
    assertThat(
            denied(eks, READ)
                .listed("profile: capa/controllers")
                .underAutoScope()
                .tagged(owned)
                .outcome())
        .isEqualTo("suggest capa-owned-role");
  }

  @Test
  void callersThatAreNotRolesOrUsersAreNeverPatched() {
    assertThat(
            denied(null, READ)
                .by(new Caller.Other("Root", IAM + "root"))
                .as("kops/operator")
                .outcome())
        .isEqualTo("unknown-principal not-a-role-or-user");
  }

  @Test
  void textThatSaysTooLittleComesWithTheCommandThatTellsMore() {
    Decision decision = denied(null, READ).decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(decision.advice().nextStep())
        .contains("aws cloudtrail lookup-events", "AttributeValue=DescribeVpcs");
    assertThat(denied(null, READ).as("capa/controllers").underAutoScope().outcome())
        .isEqualTo("suggest principal-unnamed");
  }
}
