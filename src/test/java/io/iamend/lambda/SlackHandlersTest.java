package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AwsClients;
import io.iamend.text.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;

class SlackHandlersTest {
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final Wiring working = wiring(() -> AwsBasicCredentials.create("test", "test"));
  private final Wiring cutOffFromAws =
      wiring(
          () -> {
            throw new IllegalStateException("no credentials");
          });

  @Test
  void primingNeedsNoCredentials() {
    new SlackRequestHandler(cutOffFromAws).beforeCheckpoint(null);
    new SlackClickHandler(cutOffFromAws).beforeCheckpoint(null);

    assertThat(log.toString(UTF_8)).isEmpty();
  }

  @Test
  void aBodyIsVerifiedWhetherOrNotTheUrlEncodesIt() throws IOException {
    var handler = new SlackRequestHandler(working);
    ObjectNode plain = (ObjectNode) Json.parse(handler.rehearsals(working).get(0));
    String base64 = Base64.getEncoder().encodeToString(plain.get("body").asText().getBytes(UTF_8));
    ObjectNode encoded = plain.deepCopy().put("body", base64).put("isBase64Encoded", true);

    assertThat(status(handler, plain)).isEqualTo(200);
    assertThat(status(handler, encoded)).isEqualTo(200);
    assertThat(status(handler, encoded.put("isBase64Encoded", false))).isEqualTo(401);
  }

  @Test
  void aClickThatCannotBeQueuedIsNotAcknowledged() throws IOException {
    var handler = new SlackRequestHandler(cutOffFromAws);

    assertThat(status(handler, Json.parse(handler.rehearsals(working).get(0)))).isEqualTo(503);
  }

  @Test
  void aClickThatCannotBeVerifiedYetStaysOnItsQueueAndOutOfTheLog() throws IOException {
    String event = Priming.sqsEvent(SlackSigning.rehearsedClick(working).toJson());

    JsonNode answer = invoke(new SlackClickHandler(cutOffFromAws), event);

    assertThat(answer.path("batchItemFailures")).hasSize(1);
    assertThat(log.toString(UTF_8)).contains("slack-click-delayed").doesNotContain("v0=");
  }

  private static int status(JsonHandler handler, JsonNode event) throws IOException {
    return invoke(handler, Json.compact(event)).path("statusCode").asInt();
  }

  private static JsonNode invoke(JsonHandler handler, String event) throws IOException {
    var answer = new ByteArrayOutputStream();
    handler.handleRequest(new ByteArrayInputStream(event.getBytes(UTF_8)), answer, null);
    return Json.parse(answer.toString(UTF_8));
  }

  private Wiring wiring(AwsCredentialsProvider credentials) {
    Map<String, String> environment = new HashMap<>(Map.of("IAMEND_ACCOUNT", "123456789012"));
    Stream.of(
            "STACK FINDINGS_TABLE LEDGER_TABLE OUTBOX_TABLE WRITER_QUEUE NOTIFIER_QUEUE SLACK_SIGNING_ARN SLACK_CLICK_QUEUE"
                .split(" "))
        .forEach(name -> environment.put("IAMEND_" + name, name));
    return new Wiring(
        environment,
        new AwsClients(Region.US_EAST_1, credentials, new OfflineAws("unused").client(), null),
        new ShippedConfiguration("config/iamend.yaml"),
        new PrintStream(log, true, UTF_8),
        InstantSource.system());
  }
}
