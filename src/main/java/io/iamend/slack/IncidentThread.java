package io.iamend.slack;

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
  private static final int MOST_REPLIES_A_DAY = 4;
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final String UNANSWERED = "unanswered";
  private static final String MESSAGE = "message";
  private static final String REPLIES = "replies";

  /** The key and the number of the alert that the message was posted for. */
  private static final String POSTED_KEY = "postedKey";

  private static final String POSTED_NUMBER = "postedNumber";

  /** Sentences that the message shows because no reply does. */
  private static final String DETAILS = "details";

  /** Marks that a post is known not to have arrived. */
  private static final String OWED = "owed";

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
      boolean nothingNew = alert == null || alert.key().equals(lost.path("alert").asText());
      if (nothingNew && isRecent(lost.path("at").asText())) {
        return new Receipt(null, CANNOT_LOOK);
      }
      notes.remove(UNANSWERED);
    }
    // If the lost message has just been found, its alert must not be announced a second time.
    boolean isNews = alert != null && !alert.key().equals(notes.path(POSTED_KEY).asText());
    if (alert != null && isNews) {
      announce(alert, channel);
    } else if (!edit() && notes.has(OWED)) {
      // Otherwise a message that somebody has deleted stays deleted until there is news.
      post(channel.get(), null);
    }
    return Receipt.NOTHING;
  }

  private void announce(Alert alert, Supplier<String> channel) {
    if (alert.urgency() == Urgency.NEW && alert.number() != notes.path(POSTED_NUMBER).asInt()) {
      notes.remove(List.of(MESSAGE, REPLIES));
    }
    boolean notifies = alert.urgency() != Urgency.PROGRESS;
    boolean threadIsFull = recentReplies().size() >= MOST_REPLIES_A_DAY;
    notes.set(DETAILS, Json.array(notifies && threadIsFull ? alert.details() : List.of()));
    if (!edit()) {
      post(channel.get(), alert);
    } else if (notifies && !threadIsFull) {
      reply(alert);
    }
  }

  private Optional<Posted> message() {
    return Posted.parse(Json.text(notes, MESSAGE));
  }

  /** False where there is no message to edit. */
  private boolean edit() {
    return message().filter(posted -> bot.update(posted, this::render)).isPresent();
  }

  private Message render(int limit) {
    return content.render(limit, Json.strings(notes.path(DETAILS)));
  }

  private void post(String channel, @Nullable Alert alert) {
    bot.checkThatSlackAnswers();
    String key = alert == null ? "again" : alert.key();
    String blockId = update.tracked().id() + "-" + key;
    notes.remove(MESSAGE);
    if (alert != null) {
      notes.put(POSTED_NUMBER, alert.number()).set(DETAILS, Json.array(alert.details()));
    }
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
    notes.put(MESSAGE, message.reference()).put(POSTED_KEY, notes.at("/unanswered/alert").asText());
    notes.remove(List.of(UNANSWERED, OWED));
  }

  /** Finds out whether the unanswered post arrived. False where Slack will not say. */
  private boolean settleLostAnswer() {
    JsonNode lost = notes.path(UNANSWERED);
    Instant since = Instant.parse(lost.path("at").asText()).minus(CLOCK_SKEW);
    try {
      bot.find(lost.path("channel").asText(), lost.path("blockId").asText(), since)
          .ifPresentOrElse(this::adopt, () -> notes.put(OWED, true).remove(UNANSWERED));
      return true;
    } catch (SlackApi.Refusal refusal) {
      if (refusal.kind() != ServiceException.Kind.PERMANENT) {
        throw refusal;
      }
      return false;
    }
  }

  // The edit has just worked, so a reply whose answer is lost has very likely arrived.
  private void reply(Alert alert) {
    Posted parent = message().orElseThrow();
    AtMostOnce.send(stored, alert.key(), () -> bot.reply(parent, content.reply(alert.details())));
    notes.set(REPLIES, Json.array(recentReplies()).add(now.toString()));
  }

  private List<String> recentReplies() {
    return Json.strings(notes.path(REPLIES)).stream().filter(this::isRecent).toList();
  }

  private boolean isRecent(String time) {
    return Instant.parse(time).plus(DAY).isAfter(now);
  }
}
