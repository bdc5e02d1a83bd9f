package io.iamend.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Command;
import io.iamend.remediation.Outcome;
import io.iamend.text.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpRequest;

/** HandlersIT covers what needs a service that really checks signatures. */
class CommandVerifierTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final String CALLER = "arn:aws:iam::111122223333:user/lead";

  private String stsAnswer = ScriptedAws.result("GetCallerIdentity", "<Arn>" + CALLER + "</Arn>");
  private final ScriptedAws sts = new ScriptedAws(call -> stsAnswer);
  private final Set<String> used = new HashSet<>();
  private final CommandVerifier verifier =
      new CommandVerifier(
          sts.clients(),
          "stack",
          (token, expires) -> used.add(token),
          () -> NOW,
          (caller, command) -> new Outcome(true, "done", caller.label(), List.of()));

  @Test
  void theCallerIsWhoeverStsSaysAndThePayloadChoosesNothingElse() {
    ObjectNode payload = signed(NOW).put("caller", "arn:aws:iam::111122223333:root");
    payload
        .withObjectProperty("proof")
        .put("host", "elsewhere.invalid")
        .put("x-iamend-command", "0");

    assertThat(verifier.answer(payload.toString()).message()).isEqualTo(CALLER);
    assertThat(verifier.answer(payload.toString()).code()).isEqualTo("replayed");
    SdkHttpRequest sent = sts.calls.get(0).http();
    assertThat(sent.host()).isEqualTo("127.0.0.1");
    assertThat(sent.headers().toString()).doesNotContain("elsewhere");
    assertThat(sent.firstMatchingHeader("x-iamend-command"))
        .contains(StsRequest.digest("stack", payload.path("nonce").asText(), Command.pause()));
    assertThat(payload.toString()).doesNotContain("s3cr3t");
  }

  @Test
  void aProofThatDoesNotSignTheCommandIsNeverSent() {
    String payload = signed(NOW).toString().replace(";x-iamend-command", "");

    assertThat(verifier.answer(payload).message()).contains("must cover");
    assertThat(sts.calls).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {-301, 301})
  void aProofFromAnotherTimeIsNeverSent(int seconds) {
    assertThat(verifier.answer(signed(NOW.plusSeconds(seconds)).toString()).code())
        .isEqualTo("stale-request");
    assertThat(sts.calls).isEmpty();
  }

  @Test
  void anArnQuotedInAnErrorIsNobody() {
    stsAnswer =
        ScriptedAws.error("SignatureDoesNotMatch").replace(">No<", "><Arn>" + CALLER + "</Arn><");

    assertThat(verifier.answer(signed(NOW).toString()).code()).isEqualTo("bad-signature");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "[]", "null", "{\"requestContext\": {\"identity\": \"lead\"}}"})
  void anythingElseIsABadRequest(String payload) {
    assertThat(verifier.answer(payload).code()).isEqualTo("bad-request");
  }

  private ObjectNode signed(Instant at) {
    var signer = new CommandSigner(sts.clients(), "stack");
    return (ObjectNode) Json.parse(signer.sign(Command.pause(), Clock.fixed(at, ZoneOffset.UTC)));
  }
}
