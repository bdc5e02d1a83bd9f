package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.SqsWorkQueue;
import io.iamend.remediation.Telemetry;
import io.iamend.slack.ClickReceiver;
import io.iamend.slack.ClickReceiver.Result;
import io.iamend.slack.SignedRequest;
import io.iamend.text.Json;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Takes Slack's requests at a public function URL. It can queue a click, and decide nothing. */
public final class SlackRequestHandler extends JsonHandler {
  private static final String TIMESTAMP = "x-slack-request-timestamp";
  private static final String SIGNATURE = "x-slack-signature";

  public SlackRequestHandler() {
    this(Wiring.fromEnvironment());
  }

  SlackRequestHandler(Wiring wiring) {
    super(wiring, SlackRequestHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var queue = new SqsWorkQueue(wiring.sqs(), wiring.required("IAMEND_SLACK_CLICK_QUEUE"));
    var receiver =
        new ClickReceiver(
            SlackSigning.secret(wiring),
            wiring.replayGuard(),
            click -> queue.send(List.of(click)),
            wiring.clock());
    return payload -> answer(Json.parse(payload), receiver, wiring.telemetry());
  }

  private static JsonNode answer(JsonNode event, ClickReceiver receiver, Telemetry telemetry) {
    if (!event.at("/requestContext/http/method").asText().equals("POST")) {
      ObjectNode response = response(405, "");
      response.withObjectProperty("headers").put("Allow", "POST");
      return response;
    }
    Result result;
    try {
      result =
          receiver.receive(
              new SignedRequest(header(event, TIMESTAMP), header(event, SIGNATURE), body(event)));
    } catch (RuntimeException e) {
      // Slack shows the person who clicked that it did not go through.
      telemetry.failure("slack-request-failed", "request", e);
      return response(503, "");
    }
    if (result.httpStatus() == 200) {
      return response(200, "");
    }
    telemetry.log("slack-request-refused", Map.of("level", "WARN", "reason", result.code()));
    return response(result.httpStatus(), result.code());
  }

  private static String header(JsonNode event, String name) {
    return event.path("headers").properties().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .map(header -> header.getValue().asText())
        .findFirst()
        .orElse("");
  }

  private static String body(JsonNode event) {
    String body = event.path("body").asText();
    return event.path("isBase64Encoded").asBoolean()
        ? new String(Base64.getDecoder().decode(body), UTF_8)
        : body;
  }

  private static ObjectNode response(int status, String body) {
    ObjectNode response = Json.object().put("statusCode", status).put("body", body);
    response.putObject("headers").put("Content-Type", "text/plain");
    return response;
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    SignedRequest click = SlackSigning.rehearsedClick(offline);
    ObjectNode event = Json.object().put("body", click.body());
    event.putObject("headers").put(TIMESTAMP, click.timestamp()).put(SIGNATURE, click.signature());
    event.withObject("/requestContext/http").put("method", "POST");
    return List.of(Json.compact(event));
  }
}
