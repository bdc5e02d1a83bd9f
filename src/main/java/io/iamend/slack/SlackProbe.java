package io.iamend.slack;

import io.iamend.http.ServiceException;
import io.iamend.http.WebClient;
import io.iamend.slack.SlackCredentials.App;
import io.iamend.slack.SlackCredentials.Webhooks;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Set;

/** Tries the Slack secret without posting anything. */
public record SlackProbe(Outcome outcome, String detail) {
  private static final Set<String> BAD_TOKEN =
      Set.of(
          "invalid_auth",
          "not_authed",
          "account_inactive",
          "token_revoked",
          "token_expired",
          "not_allowed_token_type");

  /** What the trial showed. */
  public enum Outcome implements Coded {
    ACCEPTED,
    WEBHOOK,
    NO_CHANNEL,
    BAD_SECRET,
    UNREADABLE_SECRET,
    NO_ANSWER
  }

  /** {@code hasChannel} says whether the stack or its configuration names a channel. */
  public static SlackProbe of(SlackApi api, String secret, boolean hasChannel) {
    try {
      SlackCredentials credentials = SlackCredentials.parse(secret);
      if (credentials instanceof App app) {
        api.call("auth.test", app.botToken(), Json.object());
        return hasChannel || app.channel() != null
            ? new SlackProbe(Outcome.ACCEPTED, "Slack accepts the bot token")
            : new SlackProbe(Outcome.NO_CHANNEL, "no channel is named");
      }
      WebClient.address("the webhook", ((Webhooks) credentials).url().reveal());
      return new SlackProbe(Outcome.WEBHOOK, "a webhook cannot be tried without posting to it");
    } catch (InputException e) {
      return new SlackProbe(Outcome.BAD_SECRET, String.valueOf(e.getMessage()));
    } catch (ServiceException e) {
      boolean refused = e instanceof SlackApi.Refusal refusal && refusal.isOneOf(BAD_TOKEN);
      return new SlackProbe(
          refused ? Outcome.BAD_SECRET : Outcome.NO_ANSWER, String.valueOf(e.getMessage()));
    }
  }
}
