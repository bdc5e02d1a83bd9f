package io.iamend.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.Reply;
import io.iamend.http.Secret;
import io.iamend.http.ServiceException;
import io.iamend.http.ServiceException.Kind;
import io.iamend.http.WebClient;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Slack's Web API, its incoming webhooks and the addresses that take answers to clicks. */
public final class SlackApi {
  public static final String DEFAULT_URL = "https://slack.com/api";

  private static final Set<String> RESPONSE_HOSTS =
      Set.of("hooks.slack.com", "hooks.slack-gov.com");
  private static final Map<String, String> ADVICE =
      Map.of(
          "not_in_channel", "; invite the app to the channel",
          "channel_not_found", "; use the channel's id, and invite the app to a private one",
          "invalid_auth", "; check botToken in the Slack secret",
          "missing_scope", "; the app needs chat:write");

  private final String url;
  private final WebClient client;

  /** Slack said no, with one of its documented error codes. */
  static final class Refusal extends ServiceException {
    private static final long serialVersionUID = 1L;
    private final String code;

    Refusal(Kind kind, String what, String code) {
      super(kind, "Slack refused " + what + ": " + code + ADVICE.getOrDefault(code, ""));
      this.code = code;
    }

    boolean isOneOf(Set<String> codes) {
      return codes.contains(code);
    }
  }

  public SlackApi(String url, InstantSource clock) {
    this.url = url.replaceFirst("/+$", "");
    this.client = new WebClient("Slack", clock, SlackApi::rateLimit);
  }

  JsonNode call(String method, Secret token, ObjectNode arguments) {
    Map<String, String> headers = Map.of("Authorization", "Bearer " + token.reveal());
    Reply reply = client.send("POST", address(method), headers, arguments);
    JsonNode answer = reply.json();
    if (!reply.succeeded() || !answer.path("ok").asBoolean()) {
      throw refusal(method, reply, answer.path("error").asText());
    }
    return answer;
  }

  void postToWebhook(Secret webhook, ObjectNode message) {
    post("the webhook's message", WebClient.address("the webhook", webhook.reveal()), message);
  }

  /** Answers a click, so that only the person who clicked sees it. */
  void respond(String responseUrl, Message message) {
    URI target = WebClient.address("response_url", responseUrl);
    if (!RESPONSE_HOSTS.contains(target.getHost())
        && !target.getAuthority().equals(address("").getAuthority())) {
      throw new ServiceException("response_url is not an address of Slack's");
    }
    ObjectNode body =
        message.toJson().put("response_type", "ephemeral").put("replace_original", false);
    post("the answer to a click", target, body);
  }

  private void post(String what, URI target, ObjectNode body) {
    Reply reply = client.send("POST", target, Map.of(), body);
    // A webhook's own error is tried again, since nothing can show later whether it posted.
    if (reply.status() == 500) {
      throw new Refusal(Kind.TEMPORARY, what, "HTTP 500");
    }
    if (!reply.succeeded() || !reply.json().path("ok").asBoolean(true)) {
      throw refusal(what, reply, reply.json().path("error").asText(reply.body().strip()));
    }
  }

  private URI address(String method) {
    return WebClient.address("SlackApiUrl", url + "/" + method);
  }

  // Anything but an error code is dropped: a proxy's page can quote the request.
  private static Refusal refusal(String what, Reply reply, String error) {
    String code = error.matches("[a-z_]{1,60}") ? error : "HTTP " + reply.status();
    return new Refusal(kindOf(reply, code), what, code);
  }

  private static Kind kindOf(Reply reply, String code) {
    if (!reply.succeeded()) {
      return Kind.ofStatus(reply.status());
    }
    return switch (code) {
      case "ratelimited", "rate_limited", "service_unavailable", "request_timeout" ->
          Kind.TEMPORARY;
      // Slack's reference says that part of the call may have succeeded before these.
      case "internal_error", "fatal_error", "HTTP 200" -> Kind.ANSWER_LOST;
      default -> Kind.PERMANENT;
    };
  }

  private static Optional<Duration> rateLimit(Reply reply) {
    return reply.status() == 429
        ? Optional.of(Duration.ofSeconds(reply.number("retry-after").orElse(30L)))
        : Optional.empty();
  }
}
