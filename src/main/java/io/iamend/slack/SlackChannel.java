package io.iamend.slack;

import io.iamend.config.Configuration.Alerts;
import io.iamend.config.PrincipalEntry;
import io.iamend.http.Secret;
import io.iamend.remediation.Digest;
import io.iamend.remediation.IncidentChannel;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.remediation.Transition.Kind;
import io.iamend.slack.SlackCredentials.App;
import io.iamend.slack.SlackCredentials.Webhooks;
import io.iamend.text.InputException;
import io.iamend.text.Sha256;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells people in Slack. An app keeps one message for each incident up to date, and replies in its
 * thread when somebody should look. A webhook cannot edit, so it posts a message for each alert.
 */
public final class SlackChannel implements IncidentChannel {
  /** An edit notifies nobody, so for a finding's own message these also get a reply. */
  private static final Set<Kind> URGENT =
      Set.of(Kind.FAILED, Kind.INEFFECTIVE, Kind.ALTERED, Kind.EXPIRING, Kind.REMOVAL_FAILED);

  private static final String WEBHOOK_UNANSWERED =
      "the webhook's answer was lost, so this incident's latest message may be missing";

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
  public String settings() {
    return secret.get() + settings;
  }

  @Override
  public Receipt incidentChanged(IncidentUpdate update, Notes notes) {
    SlackCredentials credentials = credentials();
    boolean forSecurity = IncidentText.isForSecurity(update.tracked());
    Instant now = clock.instant();
    if (credentials instanceof App app) {
      var content = new IncidentMessage(update, settings.buttons(), settings.stack(), now);
      return new IncidentThread(bot(app), update, content, notes, now)
          .bringUpToDate(
              () ->
                  channel(
                      app,
                      forSecurity,
                      update.entry().map(PrincipalEntry::slackChannel).orElse(null)));
    }
    Alert alert = update.alert();
    if (alert == null) {
      return Receipt.NOTHING;
    }
    var content = new IncidentMessage(update, false, settings.stack(), now);
    IntFunction<Message> sized = limit -> content.render(limit, alert.details());
    boolean answered =
        AtMostOnce.send(notes, alert.key(), () -> post(credentials, forSecurity, sized));
    return new Receipt(null, answered ? null : WEBHOOK_UNANSWERED);
  }

  @Override
  public boolean maintains(String reference) {
    return Posted.parse(reference).isPresent();
  }

  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    SlackCredentials credentials = credentials();
    return credentials instanceof App app
        ? keepCurrent(app, finding, change, reference)
        : alertByWebhook(credentials, finding, change, reference);
  }

  @Override
  public void refresh(TrackedFinding finding, String reference) {
    Optional<Posted> posted = Posted.parse(reference);
    // A deleted message stays deleted until there is news.
    if (posted.isPresent() && credentials() instanceof App app) {
      bot(app).update(posted.get(), messageFor(finding, settings.buttons()));
    }
  }

  @Override
  public void stackChanged(Transition change) {
    String what = change.kind() == Kind.PAUSED ? " paused all new grants" : " resumed grants";
    String where = settings.stack() == null ? "." : " in " + settings.stack() + ".";
    postOnce(Message.of(change.actor() + what + where));
  }

  @Override
  public void digest(Digest digest) {
    if (!digest.lines().isEmpty()) {
      postOnce(DigestMessage.of(digest));
    }
  }

  private void postOnce(Message message) {
    SlackCredentials credentials = credentials();
    if (credentials instanceof App app) {
      bot(app).checkThatSlackAnswers();
    }
    AtMostOnce.send(() -> post(credentials, false, limit -> message));
  }

  private String keepCurrent(
      App app, TrackedFinding finding, Transition change, @Nullable String reference) {
    IntFunction<Message> content = messageFor(finding, settings.buttons());
    Optional<Posted> posted = Posted.parse(reference);
    if (posted.isEmpty() || !bot(app).update(posted.get(), content)) {
      return post(app, IncidentText.isForSecurity(finding), content);
    }
    if (URGENT.contains(change.kind()) || IncidentText.isNotableUpdate(change)) {
      Message reply = Message.of("Finding " + finding.id() + ": " + change.detail());
      AtMostOnce.send(() -> bot(app).reply(posted.get(), reply));
    }
    return posted.get().reference();
  }

  // A webhook cannot edit, so it posts only when the finding's state has changed.
  private @Nullable String alertByWebhook(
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
    AtMostOnce.send(
        () -> post(webhooks, IncidentText.isForSecurity(finding), messageFor(finding, false)));
    return standing;
  }

  /** Returns the new message's reference, which is empty for a webhook. */
  private String post(
      SlackCredentials credentials, boolean forSecurity, IntFunction<Message> content) {
    return Message.sendFitting(
        content,
        message -> {
          if (credentials instanceof App app) {
            return bot(app).post(channel(app, forSecurity, null), message).reference();
          }
          Webhooks webhooks = (Webhooks) credentials;
          Secret security = forSecurity ? webhooks.securityUrl() : null;
          api.postToWebhook(security == null ? webhooks.url() : security, message.toJson());
          return "";
        });
  }

  private String channel(App app, boolean forSecurity, @Nullable String principalsOwn) {
    Alerts configured = alerts.get();
    return Stream.of(
            forSecurity ? configured.slackSecurityChannel() : null,
            principalsOwn,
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

  private IntFunction<Message> messageFor(TrackedFinding finding, boolean buttons) {
    return new FindingMessage(finding, buttons, settings.stack(), clock.instant())::render;
  }

  private SlackCredentials credentials() {
    return SlackCredentials.parse(secret.get());
  }

  private SlackBot bot(App app) {
    return new SlackBot(api, app.botToken());
  }
}
