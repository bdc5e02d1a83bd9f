package io.iamend.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration.Alerts;
import io.iamend.http.Secret;
import io.iamend.remediation.Channel;
import io.iamend.remediation.Digest;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.remediation.Transition.Kind;
import io.iamend.slack.SlackCredentials.App;
import io.iamend.slack.SlackCredentials.Webhooks;
import io.iamend.text.InputException;
import io.iamend.text.Sha256;
import io.iamend.triage.Verdict;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Announces findings in Slack: through an app as one message each, or through a webhook. */
public final class SlackChannel implements Channel {
  /** An edit notifies nobody, so these are also said aloud. */
  private static final Set<Kind> URGENT =
      Set.of(Kind.FAILED, Kind.INEFFECTIVE, Kind.ALTERED, Kind.EXPIRING, Kind.REMOVAL_FAILED);

  private static final Set<String> TOO_LONG =
      Set.of("msg_blocks_too_long", "msg_too_long", "invalid_blocks");
  private static final Set<String> MESSAGE_GONE =
      Set.of(
          "message_not_found",
          "channel_not_found",
          "is_archived",
          "is_inactive",
          "cant_update_message",
          "edit_window_closed");

  private final SlackApi api;
  private final Supplier<String> secret;
  private final Supplier<Alerts> alerts;
  private final Settings settings;
  private final InstantSource clock;

  /**
   * What the stack's parameters say.
   *
   * @param channel used where the configuration names none
   * @param buttons whether the stack can take clicks
   */
  public record Settings(@Nullable String channel, boolean buttons, @Nullable String stack) {}

  public SlackChannel(
      SlackApi api,
      Supplier<String> secret,
      Supplier<Alerts> alerts,
      Settings settings,
      InstantSource clock) {
    this.api = api;
    this.secret = secret;
    this.alerts = alerts;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public String name() {
    return "slack";
  }

  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    SlackCredentials credentials = SlackCredentials.parse(secret.get());
    return credentials instanceof App app
        ? keepCurrent(app, finding, change, reference)
        : alert(credentials, finding, change, reference);
  }

  @Override
  public void refresh(TrackedFinding finding, String reference) {
    Optional<Posted> posted = Posted.parse(reference);
    // A deleted message stays deleted until there is news.
    if (posted.isPresent() && SlackCredentials.parse(secret.get()) instanceof App app) {
      update(app, posted.get(), messageFor(finding, settings.buttons()));
    }
  }

  @Override
  public void stackChanged(Transition change) {
    String what = change.kind() == Kind.PAUSED ? " paused all new grants" : " resumed grants";
    String where = settings.stack() == null ? "." : " in " + settings.stack() + ".";
    post(SlackCredentials.parse(secret.get()), false, Message.of(change.actor() + what + where));
  }

  @Override
  public void digest(Digest digest) {
    if (!digest.lines().isEmpty()) {
      post(SlackCredentials.parse(secret.get()), false, DigestMessage.of(digest));
    }
  }

  private String keepCurrent(
      App app, TrackedFinding finding, Transition change, @Nullable String reference) {
    var content = messageFor(finding, settings.buttons());
    Optional<Posted> posted = Posted.parse(reference);
    if (posted.isEmpty() || !update(app, posted.get(), content)) {
      return fitting(content, message -> post(app, isForSecurity(finding), message));
    }
    if (URGENT.contains(change.kind())) {
      ObjectNode reply =
          Message.of("Finding " + finding.id() + ": " + change.detail())
              .toJson()
              .put("channel", posted.get().channel())
              .put("thread_ts", posted.get().ts())
              .put("reply_broadcast", true);
      api.call("chat.postMessage", app.botToken(), reply);
    }
    return posted.get().reference();
  }

  /** False where the message is gone, or can no longer be edited. */
  private boolean update(App app, Posted posted, FindingMessage content) {
    try {
      fitting(
          content,
          message -> {
            ObjectNode edit =
                message.toJson().put("channel", posted.channel()).put("ts", posted.ts());
            return api.call("chat.update", app.botToken(), edit).path("ts").asText();
          });
      return true;
    } catch (SlackApi.Refusal refusal) {
      if (refusal.isOneOf(MESSAGE_GONE)) {
        return false;
      }
      throw refusal;
    }
  }

  // A webhook cannot edit, so it speaks only when the finding stands somewhere new.
  private @Nullable String alert(
      SlackCredentials webhooks,
      TrackedFinding finding,
      Transition change,
      @Nullable String reference) {
    String standing =
        Sha256.hex(
            "%s %s %s %s %s"
                .formatted(
                    finding.state(),
                    finding.status().code(),
                    finding.round(),
                    finding.approvedBy(),
                    finding.mutedUntil()));
    boolean aboutToChange = finding.busy() && reference != null;
    if (!URGENT.contains(change.kind()) && (aboutToChange || standing.equals(reference))) {
      return reference;
    }
    var content = messageFor(finding, false);
    fitting(content, message -> post(webhooks, isForSecurity(finding), message));
    return standing;
  }

  /** Slack's limit on a whole message is undocumented; past it, the short form still gets out. */
  private static String fitting(FindingMessage content, Function<Message, String> send) {
    try {
      return send.apply(content.render(Blocks.MESSAGE_LIMIT));
    } catch (SlackApi.Refusal refusal) {
      if (refusal.isOneOf(TOO_LONG)) {
        return send.apply(content.render(0));
      }
      throw refusal;
    }
  }

  /** Returns the new message's reference, which is empty for a webhook. */
  private String post(SlackCredentials credentials, boolean forSecurity, Message message) {
    if (credentials instanceof App app) {
      ObjectNode body = message.toJson().put("channel", channel(app, forSecurity));
      JsonNode answer = api.call("chat.postMessage", app.botToken(), body);
      // An update needs the channel's id, which only the answer has if a name was configured.
      String channel = answer.path("channel").asText(body.path("channel").asText());
      return new Posted(channel, answer.path("ts").asText()).reference();
    }
    Webhooks webhooks = (Webhooks) credentials;
    Secret security = forSecurity ? webhooks.securityUrl() : null;
    api.postToWebhook(security == null ? webhooks.url() : security, message.toJson());
    return "";
  }

  private String channel(App app, boolean forSecurity) {
    Alerts configured = alerts.get();
    return Stream.of(
            forSecurity ? configured.slackSecurityChannel() : null,
            configured.slackChannel(),
            settings.channel(),
            app.channel())
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "no Slack channel is named; set the SlackChannel parameter, or name one in the"
                        + " configuration's alerts"));
  }

  private FindingMessage messageFor(TrackedFinding finding, boolean buttons) {
    return new FindingMessage(finding, buttons, settings.stack(), clock.instant());
  }

  private static boolean isForSecurity(TrackedFinding finding) {
    return finding.decision().verdict() == Verdict.UNEXPECTED;
  }

  private record Posted(String channel, String ts) {
    static Optional<Posted> parse(@Nullable String reference) {
      String[] parts = Objects.toString(reference, "").split(" ", 2);
      return parts.length == 2 ? Optional.of(new Posted(parts[0], parts[1])) : Optional.empty();
    }

    String reference() {
      return channel + " " + ts;
    }
  }
}
