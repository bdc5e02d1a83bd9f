package io.iamend.denial;

import static io.iamend.testing.TrailRecords.allowed;
import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.missingAllow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Caller.Credentials;
import io.iamend.policy.PrincipalArn;
import io.iamend.testing.Shared;
import io.iamend.testing.TrailRecords;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CloudTrailRecordsTest {
  private static Denial read(JsonNode record) {
    return CloudTrailRecords.read(record).orElseThrow();
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  private static ObjectNode bare(String service, String operation) {
    return allowed("1")
        .put("eventSource", service + ".amazonaws.com")
        .put("eventName", operation)
        .put("errorCode", "AccessDenied")
        .put("errorMessage", "Access Denied");
  }

  @Test
  void anEnvelopeABareRecordAndTheStoredFormAgree() {
    Denial denial = read(denied("1"));

    assertThat(denial.caller())
        .isEqualTo(
            new Caller.Iam(
                PrincipalArn.of(TrailRecords.ROLE),
                true,
                "AROAEXAMPLE",
                Credentials.INSTANCE_PROFILE));
    assertThat(denial.cause()).isEqualTo(Cause.MISSING_ALLOW);
    assertThat(read(Json.object().set("detail", denied("1")))).isEqualTo(denial);
    assertThat(DenialJson.read(Json.parse(Json.compact(DenialJson.write(denial)))))
        .isEqualTo(denial);
  }

  @ParameterizedTest
  @CsvSource({
    "AccessDenied,UNSTATED", "AccessDeniedException,UNSTATED",
        "Client.UnauthorizedOperation,UNSTATED", "AuthorizationErrorException,UNSTATED",
    "Forbidden,UNSTATED", "VpceAccessDenied,VPC_ENDPOINT_POLICY",
        "ExpiredTokenException,CREDENTIALS", "Client.AuthFailure,CREDENTIALS"
  })
  void readsEachCode(String code, Cause cause) {
    assertThat(read(allowed("1").put("errorCode", code)).cause()).isEqualTo(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Client.DryRunOperation", "ThrottlingException", "NoSuchKey", ""})
  void otherErrorsAreNoDenials(String code) {
    assertThat(CloudTrailRecords.read(allowed("1").put("errorCode", code))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "7", "{}", "{'detail':'x'}", "{'eventSource':'s3','eventName':{}}"})
  void refusesWhatIsNoRecord(String text) {
    assertThatThrownBy(() -> CloudTrailRecords.read(json(text)))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("not a CloudTrail record");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02 09:14:07.000 UTC, 2026-03-02T09:14:07Z",
    "2026/03/02T04:14:07-0500, 2026-03-02T09:14:07Z",
    "2026-03-02T14:44:07+05:30, 2026-03-02T09:14:07Z",
    "03/02/2026 09:14:07, null",
    "2026-02-30T09:14:07Z, null"
  })
  void readsATimeUnlessItWouldBeAGuess(String written, String meant) {
    assertThat(String.valueOf(read(denied("1").put("eventTime", written)).occurrence().time()))
        .isEqualTo(meant);
  }

  @Test
  void findsAnErrorAmongTheResponseElements() {
    JsonNode fleet =
        json(
            "{'R':{'errorSet':{'item':[{'errorCode':'UnauthorizedOperation','errorMessage':'"
                + missingAllow("iam:PassRole")
                + "'}]}}}");
    JsonNode message = Json.object().put("message", missingAllow("eks:TagResource"));

    assertThat(read(allowed("1").set("responseElements", fleet)).action())
        .isEqualTo("iam:PassRole");
    assertThat(
            read(allowed("1").put("errorCode", "AccessDenied").set("responseElements", message))
                .action())
        .isEqualTo("eks:TagResource");
  }

  @Test
  void theIssuerGivesTheRolesPathAndTheProviderItsCredentials() {
    ObjectNode record = denied("1");
    String role = "arn:aws-cn:iam::111122223333:role/k8s/masters.prod.example.com";
    record.withObject("/userIdentity/sessionContext/sessionIssuer").put("arn", role);
    record
        .withObject("/userIdentity/sessionContext/webIdFederationData")
        .put("federatedProvider", "x");

    assertThat(read(record).caller())
        .isEqualTo(
            new Caller.Iam(PrincipalArn.of(role), true, "AROAEXAMPLE", Credentials.WEB_IDENTITY));
  }

  @ParameterizedTest
  @CsvSource({
    "FederatedUser,UNSTATED",
    "Root,UNSTATED",
    "AWSService,UNSTATED",
    "AWSAccount,UNSTATED",
    "WebIdentityUser,TRUST_POLICY",
    "SAMLUser,TRUST_POLICY"
  })
  void otherIdentitiesAreNeverTakenForTheirIssuer(String type, Cause cause) {
    ObjectNode record = bare("s3", "GetObject");
    record.withObject("/userIdentity").put("type", type);

    assertThat(read(record).caller()).isEqualTo(new Caller.Other(type, TrailRecords.SESSION));
    assertThat(read(record).cause()).isEqualTo(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          s3 | HeadObject | {'bucketName':'b','key':'k/1'} | s3:GetObject | arn:aws:s3:::b/k/1
          s3 | GetObject | {'bucketName':'b','key':'k','versionId':'1'} | s3:GetObjectVersion | arn:aws:s3:::b/k
          s3 | DeleteObjects | {'bucketName':'b'} | s3:DeleteObject |
          s3 | ListObjects | {'bucketName':'b','prefix':'p/'} | s3:ListBucket | arn:aws:s3:::b
          secretsmanager | DeleteSecret | {'secretId':'a/b'} | secretsmanager:DeleteSecret | arn:aws:secretsmanager:us-east-1:111122223333:secret:a/b
          ssm | GetParameter | {'name':'/a/b'} | ssm:GetParameter | arn:aws:ssm:us-east-1:111122223333:parameter/a/b
          iam | GetRole | {'roleName':'r'} | iam:GetRole | arn:aws:iam::111122223333:role/r
          lambda | GetFunction20150331v2 | 'null' | lambda:GetFunction |
          monitoring | PutMetricData | null | cloudwatch:PutMetricData |
          ec2 | Describe* | null | |
          """)
  void theRequestTellsWhatTheMessageDoesNot(
      String service, String operation, String parameters, String action, String resource) {
    Denial denial = read(bare(service, operation).set("requestParameters", json(parameters)));

    assertThat(denial.action()).isEqualTo(action);
    assertThat(denial.resource()).isEqualTo(resource);
  }

  @Test
  void picksTheListedResourceThatTheActionTakes() {
    JsonNode listed = json("[{'ARN':'arn:aws:s3:::b'},{'ARN':'arn:aws:s3:::b/k'}]");

    assertThat(read(bare("s3", "GetObject").set("resources", listed)).resource())
        .isEqualTo("arn:aws:s3:::b/k");
    assertThat(read(bare("s3", "HeadBucket").set("resources", listed)).resource())
        .isEqualTo("arn:aws:s3:::b");
  }

  @Test
  void mapsOperationsAsTheReferenceDoes() {
    JsonNode reference = Json.parse(TextFiles.read(Shared.path("upstream/iam/api-to-action.json")));

    assertThat(reference.path("operations").properties())
        .isNotEmpty()
        .allSatisfy(
            operation -> {
              String[] parts = operation.getKey().split(":");
              assertThat(Actions.ofOperation(parts[0], parts[1]))
                  .isEqualTo(operation.getValue().path("action").asText());
            });
  }

  @Test
  void showsOnlyTheTagsMeantForTheDeniedResource() {
    Denial denial =
        read(
            bare("ec2", "RunInstances")
                .put(
                    "errorMessage",
                    "is not authorized to perform: ec2:CreateTags on resource: arn:aws:ec2:us-east-1:111122223333:volume/*")
                .set(
                    "requestParameters",
                    json(
                        "{'tagSpecificationSet':{'items':[{'resourceType':'volume','tags':[{'key':'a','value':'1'}]},{'resourceType':'instance','tags':[{'key':'b','value':'2'}]}]}}")));

    assertThat(denial.context().lookup("aws:TagKeys")).contains(List.of("a"));
    assertThat(denial.context().lookup("aws:RequestTag/a")).contains(List.of("1"));
    assertThat(denial.context().lookup("ec2:CreateAction")).contains(List.of("RunInstances"));
    assertThat(denial.context().lookup("aws:ResourceTag/a")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ec2, RunInstances, eu-west-1, ec2.amazonaws.com",
    "ec2, AssociateIamInstanceProfile, cn-north-1, ec2.amazonaws.com.cn",
    "ec2, CreateFlowLogs, eu-west-1,",
    "eks, CreateCluster, eu-west-1,"
  })
  void onlyACallThatGivesAnInstanceItsRolePassesItToEc2(
      String service, String operation, String region, String passedTo) {
    ObjectNode record =
        bare(service, operation)
            .put("awsRegion", region)
            .put("errorMessage", missingAllow("iam:PassRole"));

    assertThat(read(record).context().lookup("iam:PassedToService").map(values -> values.get(0)))
        .isEqualTo(Optional.ofNullable(passedTo));
  }

  @Test
  void aRefusedLaunchTemplateIsNotTheFaultOfTheAutoScalingAction() {
    ObjectNode record =
        bare("autoscaling", "CreateAutoScalingGroup")
            .put("errorMessage", "You are not authorized to use launch template: lt-1");

    assertThat(read(record).action()).isEqualTo("ec2:RunInstances");
    assertThat(read(record).cause()).isEqualTo(Cause.UNSTATED);
  }

  @Test
  void aCutDropsTheBlobAndKeepsThePrefix() {
    String text =
        missingAllow("ec2:DescribeVpcs")
            + ". Encoded authorization failure message: "
            + "A".repeat(900);

    assertThat(read(denied("1").put("errorMessage", text)).encodedMessage()).hasSize(900);
    Denial cut = read(denied("1").put("errorMessage", text.substring(0, 1_024)));
    assertThat(cut.encodedMessage()).isNull();
    assertThat(cut.cause()).isEqualTo(Cause.MISSING_ALLOW);
  }

  @Test
  void aReasonIsNotBelievedWhereItCouldBeForgedOrIsAboutAnotherCaller() {
    String padded = (missingAllow("s3:GetObject") + " " + "k".repeat(1_024)).substring(0, 1_024);
    String other = missingAllow("s3:GetObject").replace("masters", "nodes");

    assertThat(read(bare("s3", "GetObject").put("errorMessage", padded)).cause())
        .isEqualTo(Cause.UNSTATED);
    assertThat(read(bare("s3", "GetObject").put("errorMessage", other)).cause())
        .isEqualTo(Cause.UNSTATED);
  }

  @ParameterizedTest
  @CsvSource({
    "aws.cluster.x-k8s.io/v2.5.2, capa/controllers, capa/controllers",
    "karpenter.sh-1.5.0, addon/karpenter, kops/karpenter",
    "cluster-autoscaler/1.35.0, addon/cluster-autoscaler, kops/cluster-autoscaler",
    "elbv2.k8s.aws/v2.8.1, addon/aws-load-balancer-controller, kops/aws-load-balancer-controller",
    "exec-env/aws-ebs-csi-driver-v1.30.0, addon/aws-ebs-csi-driver, kops/ebs-csi-controller",
    "ExternalDNS/v0.14.0, addon/external-dns, kops/external-dns",
    "app/kops, kops/operator, kops/operator"
  })
  void aUserAgentHintsAtKopsOnlyWithASignOfKops(String agent, String elsewhere, String underKops) {
    assertThat(hintFor(agent, "platform")).isEqualTo(elsewhere);
    assertThat(hintFor(agent, "own.dev.k8s.local")).isEqualTo(underKops);
  }

  private static String hintFor(String agent, String role) {
    ObjectNode record = bare("ec2", "DescribeVpcs").put("userAgent", "aws-sdk-go-v2/1.30 " + agent);
    record
        .putObject("userIdentity")
        .put("type", "AssumedRole")
        .put("arn", "arn:aws:sts::111122223333:assumed-role/" + role + "/1");
    return String.valueOf(read(record).hints().profile());
  }

  @Test
  void aDecodedMessageFillsInOnlyItsOwnCallersDenial() {
    String decoded =
        ("{'allowed':false,'explicitDeny':true,'context':{'principal':{'arn':'"
                + TrailRecords.SESSION
                + "'},'action':'iam:PassRole','resource':'arn:aws:iam::111122223333:role/r',"
                + "'conditions':{'items':[{'key':'iam:PassedToService','values':{'items':[{'value':'ec2.amazonaws.com'}]}}]}}}")
            .replace('\'', '"');
    Denial vague = read(bare("ec2", "RunInstances"));

    Denial enriched = DecodedMessages.enrich(vague, decoded);

    assertThat(enriched.action()).isEqualTo("iam:PassRole");
    assertThat(enriched.cause()).isEqualTo(Cause.EXPLICIT_DENY);
    assertThat(enriched.caller()).isEqualTo(vague.caller());
    assertThat(enriched.context().lookup("iam:PassedToService"))
        .contains(List.of("ec2.amazonaws.com"));
    assertThat(DecodedMessages.enrich(vague, decoded.replace("masters", "nodes"))).isEqualTo(vague);
    assertThat(DecodedMessages.enrich(vague, "{")).isEqualTo(vague);
  }
}
