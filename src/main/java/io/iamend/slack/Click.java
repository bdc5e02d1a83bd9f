package io.iamend.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.remediation.Command;
import io.iamend.remediation.Identity;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who pressed which button. Read one only from a request whose signature has been checked. */
record Click(Identity.Slack member, Command command, @Nullable String responseUrl) {
  private static final String FIELD = "payload=";

  /** Empty for Slack's other requests, such as its certificate check. */
  static Optional<Click> read(SignedRequest verified) {
    return Arrays.stream(verified.body().split("&", -1))
        .filter(field -> field.startsWith(FIELD))
        .findFirst()
        .map(field -> Json.parse(decode(field.substring(FIELD.length()))))
        .filter(payload -> payload.path("type").asText().equals("block_actions"))
        .map(payload -> of(payload, verified));
  }

  private static Click of(JsonNode payload, SignedRequest request) {
    String member = Json.text(payload.path("user"), "id");
    if (member == null || payload.path("actions").size() != 1) {
      throw new InputException("expected one member and one action");
    }
    JsonNode action = payload.path("actions").path(0);
    Button button = Coded.parse(Button.class, "button", action.path("action_id").asText());
    return new Click(
        new Identity.Slack(member),
        button.command(action.path("value").asText(), request.sentAt()),
        Json.text(payload, "response_url"));
  }

  private static String decode(String encoded) {
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new InputException("the payload is not form-encoded", e);
    }
  }
}
