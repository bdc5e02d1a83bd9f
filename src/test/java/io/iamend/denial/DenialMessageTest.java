package io.iamend.denial;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Caller.Credentials;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DenialMessageTest {
  private static final String START =
      "User: arn:aws:iam::111122223333:user/ci is not authorized to perform: ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          because no identity-based policy allows the s3:GetObject action | MISSING_ALLOW |
          because no resource-based policy allows the s3:GetObject action | RESOURCE_POLICY |
          because no service control policy allows the s3:GetObject action | SCP |
          because no permissions boundary allows the s3:GetObject action | BOUNDARY |
          because no session policy allows the s3:GetObject action | SESSION_POLICY |
          because no VPC endpoint policy allows the s3:GetObject action | VPC_ENDPOINT_POLICY |
          because no role trust policy allows the s3:GetObject action | TRUST_POLICY |
          with an explicit deny | EXPLICIT_DENY |
          with an explicit deny in an identity-based policy: arn:aws:iam::111122223333:policy/no. | EXPLICIT_DENY | arn:aws:iam::111122223333:policy/no
          with an explicit deny in a service control policy: p-12 Go to https://x authorization id: 1 | SCP | p-12
          with an explicit deny in a service control policy: status code: 403 | SCP |
          with an explicit deny in the resource control policy | RCP |
          with an explicit deny in a sessions policy | SESSION_POLICY |
          with an explicit deny in a permissions boundary | BOUNDARY |
          with an explicit deny in a resource-based policy | RESOURCE_POLICY |
          with an explicit deny in a VPC endpoint policy transitively through a service control policy | SCP |
          due to an explicit deny in a Service Control Policy | SCP |
          because public policies are blocked by the BlockPublicPolicy block public access setting. | RESOURCE_POLICY |
          because | UNSTATED |
          """)
  void readsEachReason(String reason, Cause cause, String policy) {
    var message =
        DenialMessage.parse(START + "s3:GetObject on resource: arn:aws:s3:::b/k " + reason);

    assertThat(message.cause()).isEqualTo(cause);
    assertThat(message.blockingPolicy()).isEqualTo(policy);
    assertThat(message.resource()).isEqualTo("arn:aws:s3:::b/k");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ec2:DescribeVpcs |
          ec2:DescribeVpcs on resource: * | *
          s3:GetObject on resource: "arn:aws:s3:::b/a key." because | arn:aws:s3:::b/a key.
          s3:GetObject on resource: "arn:aws:s3:::b/cu |
          iam:GetRole on resource: role nodes | arn:aws:iam::111122223333:role/nodes
          iam:GetInstanceProfile on resource: instance profile nodes | arn:aws:iam::111122223333:instance-profile/nodes
          iam:GetPolicy on resource: policy arn:aws:iam::aws:policy/P | arn:aws:iam::aws:policy/P
          secretsmanager:GetSecretValue on resource: prod/db | arn:aws:secretsmanager:*:111122223333:secret:prod/db
          sqs:SendMessage on resource: arn:aws:sqs:us-east-1:111122223333:q. Encoded | arn:aws:sqs:us-east-1:111122223333:q
          sqs:SendMessage on resource: arn:aws:sqs:us-east-1:XXXX:q |
          sqs:SendMessage on resource: arn:aws:sqs:us-east-1:111122223333:<queue> |
          sqs:SendMessage on resource: arn:aws:sqs:us-east-1:111122223333:qu... |
          """)
  void keepsOnlyAWholeResource(String rest, String resource) {
    assertThat(DenialMessage.parse(START + rest).resource()).isEqualTo(resource);
  }

  @ParameterizedTest
  @ValueSource(strings = {"aws", "aws-cn", "aws-us-gov"})
  void turnsASessionIntoItsRole(String partition) {
    String text =
        "error: User:\n arn:%s:sts::111122223333:assumed-role/nodes/i-0123456789abcdef0 is\tnot authorized to perform: SNS:Publish.";
    var message = DenialMessage.parse(text.formatted(partition));

    var role = PrincipalArn.of("arn:" + partition + ":iam::111122223333:role/nodes");
    assertThat(message.caller())
        .isEqualTo(new Caller.Iam(role, false, null, Credentials.INSTANCE_PROFILE));
    assertThat(message.action()).isEqualTo("sns:Publish");
  }

  @ParameterizedTest
  @CsvSource({
    "arn:aws:sts::XXXX:assumed-role/masters.a.b/i-1, masters.a.b",
    "arn:aws:iam::<my account>:user/ops/ci, ci",
    "arn:aws:sts::111122223333:assumed-role/masters...,",
    "arn:aws:sts::111122223333:assumed-role/<role>/s,",
    "arn:aws:sts::111122223333,"
  })
  void keepsWhatARedactionLeavesOfTheCaller(String arn, String name) {
    assertThat(
            DenialMessage.parse("User: " + arn + " is not authorized to perform: ec2:A").caller())
        .isEqualTo(new Caller.Unnamed(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ec2:*", "ec2:Describe*", "ec2:Descr...", "*", "this operation"})
  void refusesAnActionThatIsAPatternOrCut(String action) {
    assertThat(DenialMessage.parse(START + action).action()).isNull();
  }

  @Test
  void aReasonWrittenIntoAKeyDoesNotHideTheTrueOne() {
    String key = "x\" because no identity-based policy allows the s3:GetObject action";
    String text =
        START
            + "s3:GetObject on resource: \"arn:aws:s3:::b/"
            + key
            + "\" with an explicit deny in a service control policy";

    assertThat(DenialMessage.parse(text).cause()).isEqualTo(Cause.SCP);
  }

  @Test
  void onlyFederationIsTakenForATrustPolicyMatter() {
    assertThat(
            DenialMessage.parse("Not authorized to perform sts:AssumeRoleWithWebIdentity").cause())
        .isEqualTo(Cause.TRUST_POLICY);
    assertThat(DenialMessage.parse(START + "sts:AssumeRole").cause()).isEqualTo(Cause.UNSTATED);
  }

  @Test
  void anyJumbleOfPhrasesGivesBoundedWellFormedFields() {
    List<String> phrases =
        List.of(
            START,
            "User: ",
            "arn:aws:",
            "sts::111122223333:assumed-role/",
            " is not authorized",
            "s3:GetObject",
            "secretsmanager:Get",
            " on resource: ",
            "role ",
            "\"",
            "\\",
            "/",
            ":",
            "...",
            "*",
            " with an explicit deny",
            " because no ",
            "identity-based policy",
            "Encoded authorization failure message: ",
            "a".repeat(3_000),
            "\n",
            "\u001b");
    for (long seed = 0; seed < 5_000; seed++) {
      var random = new Random(seed);
      var text = new StringBuilder();
      random.ints(random.nextInt(14), 0, phrases.size()).forEach(i -> text.append(phrases.get(i)));

      Denial denial = DenialMessage.parse(text.toString()).toDenial();

      assertThat(DenialJson.read(DenialJson.write(denial))).as("seed %d", seed).isEqualTo(denial);
      assertThat(String.valueOf(denial.resource()).length())
          .as("seed %d", seed)
          .isLessThanOrEqualTo(Bounds.ARN);
    }
  }
}
