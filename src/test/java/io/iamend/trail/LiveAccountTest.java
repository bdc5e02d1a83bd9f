package io.iamend.trail;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialMessage;
import io.iamend.policy.PrincipalArn;
import io.iamend.testing.TrailRecords;
import io.iamend.trail.LoopbackAws.Call;
import io.iamend.trail.LoopbackAws.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveAccountTest {
  private static final String ROLE = TrailRecords.ROLE.replace("role/", "role/k8s/");
  private static final String DECODED =
      "{\"allowed\":false,\"context\":{\"principal\":{\"arn\":\"%s\"},\"action\":\"ec2:CreateTags\"}}"
          .formatted(TrailRecords.SESSION);

  private static final String NO_TAG_SESSION =
      """
      {"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole",
        "Principal": {"Service": "pods.eks.amazonaws.com"}}}""";
  private static final Map<String, String> BY_PATH =
      Map.of(
          "/clusters",
          "{'clusters':['shop']}",
          "/clusters/shop/pod-identity-associations",
          "{'associations':[{'associationId':'a-1','namespace':'dns','serviceAccount':'writer'}]}",
          "/clusters/shop/pod-identity-associations/a-1",
          "{'association':{'roleArn':'" + ROLE + "'}}",
          "/authorization-details/a1",
          """
          {'requestContext': {'aws:PrincipalArn': '%s', 'aws:SourceVpc': 'vpc-1'},
           'evaluations': [{'action': 'ec2:DescribeVpcs', 'evaluatedEffect': 'EXPLICIT_DENY', 'matchedPolicies':
             [{'uri': 'arn:aws:organizations::1:policy/p-1', 'matchedStatements': [{'evaluatedEffect': 'DENY'}]}]}],
           'policies': [{'uri': 'arn:aws:organizations::1:policy/p-1', 'type': 'SERVICE_CONTROL_POLICY'}]}"""
              .formatted(ROLE));

  private final List<String> warnings = new ArrayList<>();
  private final LoopbackAws aws = new LoopbackAws(LiveAccountTest::answer);
  private final LiveAccount account = new LiveAccount(aws.clients(), warnings::add);

  LiveAccountTest() throws IOException {}

  @AfterEach
  void stop() {
    aws.close();
  }

  private static Reply answer(Call call) {
    if (call.body().contains("forbidden")) {
      return new Reply(
          403,
          "<ErrorResponse><Error><Code>AccessDenied</Code><Message>no</Message></Error></ErrorResponse>");
    }
    if (!call.path().equals("/")) {
      String body = BY_PATH.get(call.path());
      return body == null ? new Reply(404, "{}") : new Reply(200, body.replace('\'', '"'));
    }
    String action = call.parameters().get("Action");
    String result =
        switch (action) {
          case "GetCallerIdentity" -> "<Account>111122223333</Account>";
          case "DecodeAuthorizationMessage" -> "<DecodedMessage>" + DECODED + "</DecodedMessage>";
          case "GetRole" ->
              "<Role><RoleName>r</RoleName><RoleId>AROA</RoleId><Arn>"
                  + ROLE
                  + "</Arn><AssumeRolePolicyDocument>"
                  + NO_TAG_SESSION
                  + "</AssumeRolePolicyDocument></Role>";
          default -> "";
        };
    return new Reply(
        200,
        "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, result));
  }

  private static Denial encoded(String blob) {
    return DenialMessage.parse("Encoded authorization failure message: " + blob).toDenial();
  }

  private long calls(String action) {
    return aws.calls.stream()
        .filter(call -> action.equals(call.parameters().get("Action")))
        .count();
  }

  @Test
  void aBlobAloneYieldsTheActionAndTheRoleWhichIsReadOnce() {
    Denial denial = account.enrich(encoded("abcdefghij"));

    assertThat(denial.action()).isEqualTo("ec2:CreateTags");
    assertThat(((Caller.Iam) denial.caller()).arn()).hasToString(ROLE);
    assertThat(account.record(PrincipalArn.of(ROLE))).isPresent();
    assertThat(calls("GetRole")).isEqualTo(1);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aRefusedPodIdentityCallIsTracedToTheRoleAtFault() {
    ObjectNode record =
        TrailRecords.denied("1")
            .put("eventSource", "eks-auth.amazonaws.com")
            .put("eventName", "AssumeRoleForPodIdentity")
            .put("errorMessage", "EKS does not have permissions to assume the associated role.");
    record.putObject("requestParameters").put("clusterName", "shop");

    Denial denial = account.enrich(CloudTrailRecords.read(record).orElseThrow());

    assertThat(denial.cause()).isEqualTo(Cause.TRUST_POLICY);
    assertThat(denial.details().podIdentityFaults())
        .singleElement()
        .asString()
        .contains("service account dns/writer", "sts:TagSession");
    assertThat(account.record(PrincipalArn.of(ROLE)).orElseThrow().serviceAccounts())
        .map(Object::toString)
        .containsExactly("dns/writer");
    assertThat(aws.calls).filteredOn(call -> call.path().endsWith("/a-1")).hasSize(1);
  }

  @Test
  void anAuthorizationIdGivesThePolicyThatDeniedOrElseOneWarning() {
    Denial known = account.enrich(withId("a1"));
    Denial expired = account.enrich(withId("b2"));
    account.enrich(withId("c3"));

    assertThat(known.cause()).isEqualTo(Cause.SCP);
    assertThat(known.blockingPolicy()).endsWith("policy/p-1");
    assertThat(known.context().lookup("aws:SourceVpc")).contains(List.of("vpc-1"));
    assertThat(expired).isEqualTo(withId("b2"));
    assertThat(warnings).singleElement().asString().endsWith("AWS no longer has them");
  }

  private static Denial withId(String id) {
    return CloudTrailRecords.read(
            TrailRecords.denied("1").put("errorMessage", "No. authorization id: " + id))
        .orElseThrow();
  }

  @Test
  void aRefusedDecodeWarnsAndIsNotTriedAgain() {
    assertThat(account.enrich(encoded("forbidden1"))).isEqualTo(encoded("forbidden1"));
    account.enrich(encoded("forbidden2"));

    assertThat(calls("DecodeAuthorizationMessage")).isEqualTo(1);
    assertThat(warnings)
        .containsExactly(
            "an encoded message was not decoded: Sts denied the call (AccessDenied): no");
  }

  @Test
  void aPrincipalThatCannotBeReadGetsAWarningAndNoRecord() {
    assertThat(account.record(PrincipalArn.of("arn:aws:iam::444455556666:role/r"))).isEmpty();
    assertThat(account.record(PrincipalArn.of("arn:aws:iam::111122223333:role/forbidden")))
        .isEmpty();

    assertThat(calls("GetRole")).isEqualTo(1);
    assertThat(warnings).hasSize(2);
    assertThat(warnings.get(0)).endsWith("the credentials are for account 111122223333");
    assertThat(warnings.get(1)).endsWith("(AccessDenied): no");
  }
}
