package io.iamend.trail;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialMessage;
import io.iamend.policy.PrincipalArn;
import io.iamend.testing.TrailRecords;
import io.iamend.trail.LoopbackAws.Call;
import io.iamend.trail.LoopbackAws.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveAccountTest {
  private static final String ROLE = TrailRecords.ROLE.replace("role/", "role/k8s/");
  private static final String DECODED =
      "{\"allowed\":false,\"context\":{\"principal\":{\"arn\":\"%s\"},\"action\":\"ec2:CreateTags\"}}"
          .formatted(TrailRecords.SESSION);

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
    String action = call.parameters().get("Action");
    String result =
        switch (action) {
          case "GetCallerIdentity" -> "<Account>111122223333</Account>";
          case "DecodeAuthorizationMessage" -> "<DecodedMessage>" + DECODED + "</DecodedMessage>";
          case "GetRole" ->
              "<Role><RoleName>r</RoleName><RoleId>AROA</RoleId><Arn>" + ROLE + "</Arn></Role>";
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
