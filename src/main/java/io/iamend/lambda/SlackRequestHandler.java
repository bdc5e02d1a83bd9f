package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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
    return payload -> {
      var request = LambdaEvents.read(Json.parse(payload), APIGatewayV2HTTPEvent.class);
      return LambdaEvents.write(answer(request, receiver, wiring.telemetry()));
    };
  }

  private static APIGatewayV2HTTPResponse answer(
      APIGatewayV2HTTPEvent event, ClickReceiver receiver, Telemetry telemetry) {
    boolean isPost =
        Optional.ofNullable(event.getRequestContext())
            .map(APIGatewayV2HTTPEvent.RequestContext::getHttp)
            .filter(http -> "POST".equals(http.getMethod()))
            .isPresent();
    if (!isPost) {
      return APIGatewayV2HTTPResponse.builder()
          .withStatusCode(405)
          .withHeaders(Map.of("Allow", "POST"))
          .withBody("")
          .build();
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

  private static String header(APIGatewayV2HTTPEvent event, String name) {
    return Stream.ofNullable(event.getHeaders())
        .flatMap(headers -> headers.entrySet().stream())
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .findFirst()
        .map(Map.Entry::getValue)
        .orElse("");
  }

  private static String body(APIGatewayV2HTTPEvent event) {
    String body = Objects.toString(event.getBody(), "");
    return event.getIsBase64Encoded() ? new String(Base64.getDecoder().decode(body), UTF_8) : body;
  }

  private static APIGatewayV2HTTPResponse response(int status, String body) {
    return APIGatewayV2HTTPResponse.builder()
        .withStatusCode(status)
        .withHeaders(Map.of("Content-Type", "text/plain"))
        .withBody(body)
        .build();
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
