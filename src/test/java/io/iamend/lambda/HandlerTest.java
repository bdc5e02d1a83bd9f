package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AwsClients;
import io.iamend.aws.ScriptedAws;
import io.iamend.text.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.utils.Md5Utils;

class HandlerTest {
  private final ScriptedAws aws = new ScriptedAws(HandlerTest::sqsReceipt);
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  static Stream<Function<Wiring, JsonHandler>> handlers() {
    return Stream.of(
        TriageHandler::new,
        WriterHandler::new,
        ApprovalHandler::new,
        NotifierHandler::new,
        SweepHandler::new);
  }

  @ParameterizedTest(name = "handler {index}")
  @MethodSource("handlers")
  void primingSucceedsWithNoCallNoCredentialsAndNoMetric(Function<Wiring, JsonHandler> create) {
    AwsCredentialsProvider none =
        () -> {
          throw new AssertionError("priming asked for credentials");
        };
    Wiring wiring = wiring(aws.clients().withCredentials(none), "config/iamend.yaml");

    create.apply(wiring).beforeCheckpoint(null);
    wiring.telemetry().flush();

    assertThat(aws.calls).isEmpty();
    assertThat(log.toString(UTF_8)).isEmpty();
  }

  @ParameterizedTest(name = "handler {index}")
  @MethodSource("handlers")
  void theDailyCallThatKeepsASnapshotDoesNothing(Function<Wiring, JsonHandler> create)
      throws IOException {
    var call = new ByteArrayInputStream("{\"keepSnapshot\": true}".getBytes(UTF_8));
    var answer = new ByteArrayOutputStream();

    create.apply(wiring(aws.clients(), "absent.yaml")).handleRequest(call, answer, null);

    assertThat(answer.toString(UTF_8)).isEqualTo("{}");
    assertThat(aws.calls).isEmpty();
    assertThat(log.toString(UTF_8)).isEmpty();
  }

  @Test
  void aMalformedMessageBecomesADeadLetterWithoutFailingItsBatch() throws IOException {
    JsonNode answer = triage("config/iamend.yaml", Priming.sqsEvent("{not json"));

    assertThat(answer.path("batchItemFailures")).isEmpty();
    JsonNode sent = Json.parse(aws.calls.get(0).body());
    assertThat(sent.path("QueueUrl").asText()).isEqualTo("DEAD_LETTER_QUEUE");
    assertThat(sent.path("MessageBody").asText()).isEqualTo("{not json");
    assertThat(sent.at("/MessageAttributes/reason/StringValue").asText())
        .contains("not valid JSON");
  }

  @Test
  void aBareEventFromAnotherAccountIsDecidedAndNotRecorded() throws IOException {
    ObjectNode event = Priming.denial(wiring(aws.clients(), ""));

    JsonNode answer =
        triage("config/iamend.yaml", event.toString().replace("123456789012", "111122223333"));

    assertThat(answer.path("recorded").asBoolean()).isFalse();
    assertThat(answer.at("/findings/0/verdict").asText()).isEqualTo("suggest");
    assertThat(aws.calls).isEmpty();
  }

  @Test
  void aBadConfigurationKeepsTheEventOnItsQueue() {
    String event = Priming.sqsEvent(Priming.denial(wiring(aws.clients(), "")).toString());

    assertThatThrownBy(() -> triage("absent.yaml", event)).hasMessageContaining("absent.yaml");
    assertThat(aws.calls).isEmpty();
  }

  /** The SDK checks the digests with which SQS acknowledges a message. */
  private static String sqsReceipt(ScriptedAws.Call call) {
    JsonNode request = Json.parse(call.body());
    String reason = request.at("/MessageAttributes/reason/StringValue").asText();
    String attribute =
        "\0\0\0\6reason\0\0\0\6String\1\0\0"
            + (char) (reason.length() >> 8)
            + (char) (reason.length() & 0xFF)
            + reason;
    return Json.object()
        .put("MD5OfMessageBody", md5(request.path("MessageBody").asText()))
        .put("MD5OfMessageAttributes", md5(attribute))
        .toString();
  }

  private static String md5(String text) {
    return HexFormat.of().formatHex(Md5Utils.computeMD5Hash(text.getBytes(ISO_8859_1)));
  }

  private JsonNode triage(String configuration, String payload) throws IOException {
    var answer = new ByteArrayOutputStream();
    new TriageHandler(wiring(aws.clients(), configuration))
        .handleRequest(new ByteArrayInputStream(payload.getBytes(UTF_8)), answer, null);
    return Json.parse(answer.toString(UTF_8));
  }

  private Wiring wiring(AwsClients clients, String configuration) {
    Map<String, String> environment = new HashMap<>(Map.of("IAMEND_ACCOUNT", "123456789012"));
    Stream.of(
            "STACK",
            "STACK_ID",
            "TOPIC",
            "INCIDENT_TOPIC",
            "FINDINGS_TABLE",
            "LEDGER_TABLE",
            "OUTBOX_TABLE",
            "WRITER_QUEUE",
            "NOTIFIER_QUEUE",
            "DEAD_LETTER_QUEUE")
        .forEach(name -> environment.put("IAMEND_" + name, name));
    return new Wiring(
        environment,
        clients,
        new ShippedConfiguration(configuration),
        new PrintStream(log, true, UTF_8),
        InstantSource.system());
  }
}
