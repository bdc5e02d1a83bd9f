package io.iamend.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialJson;
import io.iamend.denial.log.LogReader;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.TrustPolicy;
import io.iamend.testing.TrailRecords;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrueCauseTest {
  private static final Configuration CONFIG = Configuration.empty(BundledCatalog.load());
  private static final LogReader LOGS = new LogReader(CONFIG.catalog().actions());
  private static final String ROLES = "arn:aws:iam::111122223333:role/";
  private static final String SESSIONS = "arn:aws:sts::111122223333:assumed-role/";
  private static final String NODE = "nodes.shop.example.com/i-0123456789abcdef0";
  private static final String CAPA_NODE =
      "nodes.cluster-api-provider-aws.sigs.k8s.io/i-0123456789abcdef0";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CredentialsEndpointError: invalid endpoint host, only loopback hosts are allowed | identity-setup | too old",
        "WebIdentityErr: unable to read file at /var/run/token | identity-setup | cannot read",
        "EACCES: permission denied, open '/var/run/secrets/eks.amazonaws.com/a/token' | identity-setup | cannot read",
        "InvalidIdentityToken: No OpenIDConnect provider found in your account | identity-setup | no IAM OIDC provider",
        "InvalidIdentityToken: Incorrect token audience | identity-setup | client ids",
        "NoCredentialProviders: no valid providers in chain | identity-setup | no credentials at all",
        "EKS does not have permissions to assume the associated role. | identity-setup | not at fault",
        "User: arn:aws:sts::XX:assumed-role/a/1 DENIED sts:AssumeRole on resource: arn:aws:iam::XX:role/a | identity-setup | assume itself",
        "User: @a/1 DENIED sts:TagSession | identity-setup | session has tags",
        "User: @workers/i-0123456789abcdef0 DENIED s3:ListBucket | wrong-identity | instance's role",
        "User: @workers/i-0123456789abcdef0 DENIED ecr:BatchGetImage | missing-permission | held by",
        "Failed build model due to UnauthorizedOperation: You are not authorized to perform this operation. | wrong-identity | its own role",
        "User: @controllers.cluster-api-provider-aws.sigs.k8s.io/1 DENIED cloudformation:ListStacks | wrong-identity | never calls this service",
        "AuthFailure.ServiceLinkedRoleCreationNotPermitted: no | account-setup | spot.amazonaws.com",
        "User: <a> DENIED iam:CreateServiceLinkedRole on resource: arn:aws:iam::<id>:role/aws-service-role/eks.amazonaws.com/X | account-setup | eks.amazonaws.com",
        "Failed deploy model: User: @a/1 DENIED elasticloadbalancing:DeleteLoadBalancer | failed-condition | elbv2.k8s.aws/cluster",
        "User: @my-autoscaler/1 DENIED autoscaling:SetDesiredCapacity | failed-condition | tag",
        "User: @a/1 DENIED sqs:SendMessage on resource: arn:aws:sqs:us-east-1:444455556666:q | resource-policy | another account's",
        "Launching a new EC2 instance. Status Reason: Client.InternalError: Client error on launch | resource-policy | KMS key",
        "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state | resource-policy | KMS key",
        "mount -t efs: mount.nfs4: access denied by server while mounting 127.0.0.1:/ | resource-policy | refused the mount",
        "unable to create session: an IAM role must be associated with service account shop | identity-setup | no credentials at all",
        "Controller isn't authorized to call ec2:CreateFleet | guardrail | SCP",
        "169.254.170.23 is not a valid container metadata service hostname | identity-setup | too old",
        "To use web identity tokens, the 'sts' service module must be on the class path. | identity-setup | STS module",
        "empty credentials; perhaps you meant to enable ambient credentials? | identity-setup | namespaced Issuer",
        "unable to fetch credentials from EKS Auth: timed out | identity-setup | Pod Identity agent",
        "the certificate doesn't match configured thumbprint | identity-setup | thumbprint",
        "Error attaching EBS volume: UnauthorizedOperation: no | failed-condition | tag",
        "reading '/var/run/secrets/eks.amazonaws.com/serviceaccount/token': Permission denied | identity-setup | cannot read",
        "CredentialsError: Missing credentials in config | identity-setup | no credentials at all",
        "InvalidParameterException: Trust policy of the role provided is invalid | identity-setup | name the service",
        "cannot autodiscover ASGs: User: @workers/0a1b2c3d-workers DENIED autoscaling:DescribeTags | wrong-identity | instance's role",
        "could not create volume in EC2: UnauthorizedOperation: no | wrong-identity | its own role",
        "nodeclaim: User: @a/1 DENIED ec2:CreateTags on resource: arn:aws:ec2:us-east-1:111122223333:instance/i-1 | failed-condition | tag",
        "nodeclaim: User: @a/1 DENIED ec2:CreateTags on resource: arn:aws:ec2:us-east-1:111122223333:instance/* | missing-permission | ec2:CreateTags",
        "Failed deploy model: User: @a/1 DENIED elasticloadbalancing:ModifyRule | outdated-policy | ModifyRule",
        "it says no resource-based policy allows the kms:Decrypt action | resource-policy | own policy",
        "it says no service control policy allows the ec2:RunInstances action | guardrail | service control policy",
        "Failed to create service linked role: AWSServiceRoleForAmazonEKSNodegroup due to missing permissions for 'iam:CreateServiceLinkedRole' | account-setup | eks-nodegroup"
      })
  void aPastedLineGivesItsLikeliestCause(String line, String diagnosis, String words)
      throws IOException {
    Decision decision = explain(line);

    assertThat(decision.diagnoses().get(0).code()).isEqualTo(diagnosis);
    assertThat(decision.advice().why()).contains(words);
    assertThat(SecurityRelevance.isUnexplained(decision)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Failed to generate AWS EC2 Instance Types: UnauthorizedOperation: no | addon/cluster-autoscaler | ec2:DescribeInstanceTypes",
        "backend-sg-provider: Failed to auto-create backend SG: UnauthorizedOperation: no | addon/aws-load-balancer-controller | ec2:CreateSecurityGroup",
        "pod/karpenter: operation error IAM: ListInstanceProfiles ... StatusCode: 403 | addon/karpenter | iam:ListInstanceProfiles",
        "User: @my-autoscaler/1 DENIED`eks:DescribeNodegroup` | addon/cluster-autoscaler | eks:DescribeNodegroup",
        "pulling 111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop:1 gave 403 Forbidden | | ecr:BatchGetImage",
        "prod-external-dns-5d9c7b6f4d-x2k8q dns User: @a/1 DENIED route53:ListHostedZones | addon/external-dns | route53:ListHostedZones",
        "failed to call ec2:DescribeSubnets due to missing permissions | addon/amazon-vpc-cni-k8s | ec2:DescribeSubnets",
        "access denied, so falling back. You may want to add ssm:GetParametersByPath permissions | | ssm:GetParametersByPath",
        "failed to describe bastion host: UnauthorizedOperation: no | capa/controllers | ec2:DescribeInstances",
        "nodeclaim: describing subnets [{ Name: a, Values: [b] }], UnauthorizedOperation: no | addon/karpenter | ec2:DescribeSubnets",
        "User: @a/1 DENIED elasticloadbalancing:SetRulePriorities | addon/aws-load-balancer-controller | elasticloadbalancing:SetRulePriorities",
        "ValidationError: You are not authorized to use launch template: lt-1 | | ec2:RunInstances"
      })
  void aProgramsOwnWordsNameItsCall(String line, String profile, String action) throws IOException {
    Decision decision = explain(line);

    assertThat(decision.profile()).isEqualTo(profile);
    assertThat(decision.action()).isEqualTo(action);
  }

  @ParameterizedTest
  @CsvSource({
    "IAMRole/masters.shop.example.com, iam:CreateRole, role/nodes.shop.example.com",
    "EventBridgeRule/shop.example.com-ASGLifecycle, events:PutRule, rule/shop.example.com-ASGLifecycle"
  })
  void aKopsTaskNamesItsCluster(String task, String action, String patched) throws IOException {
    Decision decision =
        explain(
            "error running task \"%s\" at events.eu-west-1.amazonaws.com: User: @admin/me DENIED %s"
                .formatted(task, action));

    assertThat(decision.verdict()).isEqualTo(Verdict.SUGGEST);
    assertThat(decision.patch().document().toString()).contains(patched);
  }

  @Test
  void aProgramsHeadlineIsNotASecondDenial() throws IOException {
    Decision decision =
        explain(
            "Not authorized to perform: ec2:DescribeVpcs, since User: @a/1 DENIED ec2:DescribeVpcs");

    assertThat(decision.principal()).isEqualTo(ROLES + "a");
  }

  @Test
  void noUserAgentGivesAnEksNodeAnAddOnsPatch() {
    ObjectNode record =
        record(
                "eksctl-shop-nodegroup-a-NodeInstanceRole-AAAA/i-0123456789abcdef0",
                "iam:CreateInstanceProfile")
            .put("userAgent", "karpenter.sh-1.5.0");

    assertThat(SecurityRelevance.isUnexplained(decide(record))).isTrue();
  }

  @Test
  void eachOfSeveralCausesHasItsCommandAndASecondGuessKeepsItsPatch() throws IOException {
    Decision decision =
        explain(
            "Failed deploy model: User: @a/1 DENIED ec2:DeleteSecurityGroup on resource: arn:aws:ec2:us-east-1:111122223333:security-group/sg-1");

    assertThat(decision.diagnoses()).hasSize(3);
    assertThat(decision.patch()).isNotNull();
    assertThat(decision.advice().nextStep())
        .contains("create-tags --resources=sg-1", "describe-tags");
    assertThat(decision.advice().notes())
        .filteredOn(note -> note.startsWith("Less likely"))
        .hasSize(2)
        .allMatch(note -> note.contains("To confirm: `"));
  }

  @Test
  void anAddOnGetsItsOwnStatementAndNoneOnTheRoleThatItFellBackTo() throws IOException {
    String line =
        "Failed deploy model: User: @%s DENIED elasticloadbalancing:DescribeLoadBalancers";

    assertThat(explain(line.formatted("ingress/1")).profile())
        .isEqualTo("addon/aws-load-balancer-controller");
    assertThat(explain(line.formatted("workers/i-0123456789abcdef0")).patch()).isNull();
  }

  @Test
  void aPublicObjectIsNotPatched() throws IOException {
    Decision decision =
        explain(
            "error running task: error writing s3://b/k (with ACL=\"public-read\"): AccessDenied: Access Denied");

    assertThat(decision.diagnoses()).containsExactly(DiagnosisCode.GUARDRAIL);
    assertThat(decision.patch()).isNull();
  }

  @Test
  void theAdvisedProfileFitsTheCaller() {
    List<String> holders =
        List.of("kops/control-plane", "kops/operator", "kops/external-dns", "addon/external-dns");

    assertThat(LikelyProfiles.ranked(holders, read(record("dns/1", "route53:ListHostedZones"))))
        .startsWith("addon/external-dns");
    assertThat(
            LikelyProfiles.ranked(
                holders, read(record("dns.dev.k8s.local/1", "route53:ListHostedZones"))))
        .startsWith("kops/external-dns");
  }

  @Test
  void aWorkloadOnANodeIsToldHowToGetItsNeed() {
    Decision decision = decide(record(NODE, "dynamodb:ListTables"));

    assertThat(decision.verdict()).isEqualTo(Verdict.UNEXPECTED);
    assertThat(SecurityRelevance.isUnexplained(decision)).isFalse();
    assertThat(decision.advice().notes())
        .anyMatch(note -> note.contains("spec.additionalPolicies"));
  }

  @ParameterizedTest
  @CsvSource({
    "iam:CreateUser, karpenter.sh-1.5.0",
    "iam:CreateInstanceProfile, karpenter.sh-1.5.0",
    "ec2:AuthorizeSecurityGroupIngress, elbv2.k8s.aws/v2.8.1",
    "ec2:TerminateInstances, amazon-vpc-cni-k8s/v1.21.2",
    "sts:AssumeRole, aws.cluster.x-k8s.io/v2.5.2"
  })
  void noUserAgentOrWordingMakesAnEscalationOrdinary(String action, String agent) {
    ObjectNode record = record(NODE, action).put("userAgent", agent);
    record.put(
        "errorMessage",
        record.path("errorMessage").asText()
            + " on resource: BlockPublicAcls-ServiceLinkedRoleCreationNotPermitted does not have permissions to assume the associated role");

    assertThat(SecurityRelevance.isUnexplained(decide(record))).isTrue();
  }

  @Test
  void ordinaryFaultsOfKnownRolesAreNotUnexpected() {
    String controllers = "controllers.cluster-api-provider-aws.sigs.k8s.io/1";
    ObjectNode spot =
        record(NODE, "ec2:CreateFleet")
            .put("errorCode", "Client.AuthFailure.ServiceLinkedRoleCreationNotPermitted")
            .put("errorMessage", "No.");

    assertThat(
            List.of(
                record(controllers, "sts:AssumeRole"),
                spot,
                record(CAPA_NODE, "ec2:AttachNetworkInterface")))
        .map(TrueCauseTest::decide)
        .allMatch(decision -> decision.verdict() != Verdict.UNEXPECTED)
        .map(decision -> decision.diagnoses().get(0))
        .containsExactly(
            DiagnosisCode.IDENTITY_SETUP,
            DiagnosisCode.ACCOUNT_SETUP,
            DiagnosisCode.MISSING_PERMISSION);
  }

  @Test
  void aRefusedTokenBelongsToAKnownRoleAndNamesTheDifference() {
    String role = ROLES + "karpenter.kube-system.sa.shop.example.com";
    Denial denial = DenialJson.read(DenialJson.write(read(TrailRecords.refusedToken(role))));
    var trust = TrustPolicy.parse(TrailRecords.trustOf("kube-system:karpenter"));
    var iam =
        new IamRecord(
            PrincipalArn.of(role),
            "AROA",
            Map.of(),
            new PrincipalPolicies(List.of(), null),
            trust,
            List.of(),
            List.of());

    Decision read = Triage.decide(denial, Evidence.of(iam), CONFIG);
    Decision unread = Triage.decide(denial, Evidence.NONE, CONFIG);

    assertThat(denial.resource()).isEqualTo(role);
    assertThat(read.principal()).isEqualTo(role);
    assertThat(read.profile()).isEqualTo("kops/karpenter");
    assertThat(read.verdict()).isEqualTo(Verdict.BLOCKED);
    assertThat(read.advice().why())
        .contains("namespace is apps, and the trust policy names kube-system");
    assertThat(unread.principal()).isEqualTo("system:serviceaccount:apps:karpenter");
    assertThat(unread.profile()).isNull();
    assertThat(unread.advice().why()).contains("its audience is api://sts");
  }

  @Test
  void anAuthorizationIdIsKeptWithItsCommand() {
    ObjectNode record = record(NODE, "iam:CreateRole").put("awsRegion", "eu-west-1");
    record.put(
        "errorMessage",
        record.path("errorMessage").asText()
            + " with an explicit deny. Use authorization id: a1b2");

    assertThat(decide(record).advice().notes())
        .anyMatch(
            note ->
                note.endsWith(
                    "get-request-authorization-details --authorization-id a1b2 --region us-east-1`"));
  }

  private static ObjectNode record(String session, String action) {
    String[] serviceAndName = action.split(":", 2);
    ObjectNode record =
        TrailRecords.denied("1")
            .put("eventSource", serviceAndName[0])
            .put("eventName", serviceAndName[1]);
    record.putObject("userIdentity").put("type", "AssumedRole").put("arn", SESSIONS + session);
    return record.put(
        "errorMessage", "User: " + SESSIONS + session + " is not authorized to perform: " + action);
  }

  private static Denial read(ObjectNode record) {
    return CloudTrailRecords.read(record).orElseThrow();
  }

  private static Decision decide(ObjectNode record) {
    return Triage.decide(read(record), Evidence.NONE, CONFIG);
  }

  private static Decision explain(String line) throws IOException {
    String text = line.replace("@", SESSIONS).replace("DENIED", "is not authorized to perform:");
    List<Denial> denials = new ArrayList<>();
    LOGS.read(new StringReader(text), denials::add, problem -> {});
    assertThat(denials).hasSize(1);
    return Triage.decide(denials.get(0), Evidence.NONE, CONFIG);
  }
}
