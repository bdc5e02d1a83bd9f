package io.iamend.slack;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.http.Secret;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the Slack secret holds: the means to post, and never the means to sign a click. */
sealed interface SlackCredentials {
  record App(Secret botToken, @Nullable String channel) implements SlackCredentials {}

  record Webhooks(Secret url, @Nullable Secret securityUrl) implements SlackCredentials {}

  static SlackCredentials parse(String text) {
    String value = text.strip();
    if (!value.startsWith("{")) {
      var secret = new Secret("the Slack secret", value);
      return value.startsWith("http") ? new Webhooks(secret, null) : new App(secret, null);
    }
    JsonNode fields = Secret.fields("the Slack secret", value);
    if (fields.has("signingSecret")) {
      throw new InputException(
          "the Slack secret holds signingSecret, with which its readers could forge approvals;"
              + " move that to the secret named by SlackSigningSecretArn");
    }
    List<String> keys = List.of("botToken", "channel", "webhookUrl", "securityWebhookUrl");
    // The key is not quoted: a token pasted into the console's key box would reach the log.
    if (!fields.properties().stream().allMatch(field -> keys.contains(field.getKey()))) {
      throw new InputException("the Slack secret may hold only " + String.join(", ", keys));
    }
    Secret token = secret(fields, "botToken");
    if (token != null) {
      return new App(token, Json.text(fields, "channel"));
    }
    Secret url = secret(fields, "webhookUrl");
    if (url == null) {
      throw new InputException("the Slack secret needs botToken or webhookUrl");
    }
    return new Webhooks(url, secret(fields, "securityWebhookUrl"));
  }

  private static @Nullable Secret secret(JsonNode fields, String key) {
    String value = Json.text(fields, key);
    return value == null ? null : new Secret("the Slack secret's " + key, value);
  }
}
