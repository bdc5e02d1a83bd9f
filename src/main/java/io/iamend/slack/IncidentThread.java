package io.iamend.slack;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.ServiceException;
import io.iamend.remediation.IncidentChannel.Notes;
import io.iamend.remediation.IncidentChannel.Receipt;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.IncidentUpdate.Urgency;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one incident's message and thread up to date, through the Slack app.
 *
 * <p>Slack has no way to make a post safe to repeat. So each post is noted before it is sent, and
 * the note is dropped once Slack has said yes or no. A note that is still there on the next
 * delivery means that the answer was lost. The app then looks for its message in the channel's
 * history, and posts again only if it is absent. An app without a history scope cannot look. It
 * assumes that the message arrived, warns that it may not have, and posts at the next alert.
 */
final class IncidentThread {
  static final int MOST_REPLIES_A_DAY = 4;
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final String UNANSWERED = "unanswered";
  private static final String MESSAGE = "message";
  private static final String CANNOT_LOOK =
      "Slack's answer to this incident's message was lost, so the message may be missing or out of"
          + " date; name the channel by its id and give the app the scopes channels:history and"
          + " groups:history, so that it can look";

  private final SlackBot bot;
  private final IncidentUpdate update;
  private final IncidentMessage content;
  private final Notes stored;
  private final ObjectNode notes;
  private final Instant now;

  IncidentThread(
      SlackBot bot, IncidentUpdate update, IncidentMessage content, Notes stored, Instant now) {
    this.bot = bot;
    this.update = update;
    this.content = content;
    this.stored = stored;
    this.notes = stored.json();
    this.now = now;
  }

  /** {@code channel} is asked only when a new message has to be posted. */
  Receipt bringUpToDate(Supplier<String> channel) {
    Alert alert = update.alert();
    if (notes.has(UNANSWERED) && !settleLostAnswer()) {
      JsonNode lost = notes.path(UNANSWERED);
      if (alert == null || alert.key().equals(lost.path("alert").asText())) {
        boolean old = Instant.parse(lost.path("at").asText()).plus(DAY).isBefore(now);
        if (old) {
          notes.remove(UNANSWERED);
        }
        return new Receipt(null, old ? null : CANNOT_LOOK);
      }
      notes.remove(UNANSWERED);
    }
    boolean posted = alert != null && alert.key().equals(notes.path("posted").asText());
    if (alert != null && alert.urgency() == Urgency.NEW && alert.number() != postedAs()) {
      notes.remove(List.of(MESSAGE, "replies", "details"));
    }
    boolean replies = alert != null && !posted && alert.urgency() != Urgency.PROGRESS;
    List<String> recentReplies = recentReplies();
    boolean full = recentReplies.size() >= MOST_REPLIES_A_DAY;
    if (alert != null && !posted) {
      notes.set("details", Json.array(replies && full ? alert.details() : List.of()));
    }
    Optional<Posted> message = Posted.parse(Json.text(notes, MESSAGE));
    if (message.isPresent() && bot.update(message.get(), this::render)) {
      if (replies && !full) {
        reply(message.get(), requireNonNull(alert), recentReplies);
      }
    } else if (alert != null || notes.path("owed").asBoolean()) {
      // Without an alert, a message that somebody has deleted stays deleted.
      post(channel.get(), alert);
    }
    return Receipt.NOTHING;
  }

  private int postedAs() {
    return notes.path("postedAs").asInt();
  }

  private Message render(int limit) {
    return content.render(limit, Json.strings(notes.path("details")));
  }

  private void post(String channel, @Nullable Alert alert) {
    bot.checkThatSlackAnswers();
    String key = alert == null ? "again" : alert.key();
    String blockId = update.tracked().id() + "-" + key;
    notes.remove(MESSAGE);
    notes.put("postedAs", alert == null ? postedAs() : alert.number());
    notes.set("details", Json.array(alert == null ? List.of() : alert.details()));
    notes
        .putObject(UNANSWERED)
        .put("alert", key)
        .put("channel", channel)
        .put("blockId", blockId)
        .put("at", now.toString());
    stored.save();
    try {
      adopt(Message.sendFitting(this::render, one -> bot.post(channel, one.markedAs(blockId))));
    } catch (ServiceException e) {
      if (e.kind() != ServiceException.Kind.ANSWER_LOST) {
        notes.remove(UNANSWERED);
      }
      throw e;
    }
  }

  private void adopt(Posted message) {
    notes.put(MESSAGE, message.reference()).put("posted", notes.at("/unanswered/alert").asText());
    notes.remove(List.of(UNANSWERED, "owed"));
  }

  /** Finds out whether the unanswered post arrived. False where Slack will not say. */
  private boolean settleLostAnswer() {
    JsonNode lost = notes.path(UNANSWERED);
    Instant since = Instant.parse(lost.path("at").asText()).minus(CLOCK_SKEW);
    try {
      bot.find(lost.path("channel").asText(), lost.path("blockId").asText(), since)
          .ifPresentOrElse(this::adopt, () -> notes.put("owed", true).remove(UNANSWERED));
      return true;
    } catch (SlackApi.Refusal refusal) {
      if (refusal.kind() != ServiceException.Kind.PERMANENT) {
        throw refusal;
      }
      return false;
    }
  }

  // The edit has just worked, so a reply whose answer is lost has very likely arrived.
  private void reply(Posted parent, Alert alert, List<String> recent) {
    AtMostOnce.send(stored, alert.key(), () -> bot.reply(parent, content.reply(alert.details())));
    List<String> times = new ArrayList<>(recent);
    times.add(now.toString());
    notes.set("replies", Json.array(times));
  }

  private List<String> recentReplies() {
    return Json.strings(notes.path("replies")).stream()
        .filter(time -> Instant.parse(time).plus(DAY).isAfter(now))
        .toList();
  }
}
