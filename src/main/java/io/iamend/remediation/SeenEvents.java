package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The events already counted for one source in one minute of event time. Holding them together
 * keeps the number of items independent of the number of events.
 */
final class SeenEvents {
  private static final int DIGITS = 12;
  // An item holds 400 KB. Past this many, events are counted and a redelivery would count again.
  private static final int CAPACITY = 25_000;
  // This is a day longer than a dead letter can wait to be redriven.
  private static final Duration KEPT = Duration.ofDays(15);

  private final Store.Key key;
  private final long revision;
  private final StringBuilder digests;

  SeenEvents(Store.Key key, Store.@Nullable Item item) {
    this.key = key;
    this.revision = StoredItems.revision(item);
    this.digests = new StringBuilder(StoredItems.body(item).path("events").asText());
  }

  static Store.Key keyOf(Hearing hearing) {
    Instant time = Objects.requireNonNullElse(hearing.denial().occurrence().time(), Instant.EPOCH);
    return StoredItems.seenEvents(
        hearing.source(), time.truncatedTo(ChronoUnit.MINUTES).toString());
  }

  /** Notes the event, and says whether it is new. */
  boolean add(Hearing hearing) {
    String eventId =
        Objects.requireNonNullElse(hearing.denial().occurrence().eventId(), hearing.messageId());
    String digest = Sha256.hex(eventId).substring(0, DIGITS) + " ";
    boolean isNew = digests.indexOf(digest) < 0;
    if (isNew && digests.length() < CAPACITY * digest.length()) {
      digests.append(digest);
    }
    return isNew;
  }

  Store.Write write(Instant now) {
    ObjectNode body = Json.object().put("events", digests.toString());
    return StoredItems.put(key, revision, body, now.plus(KEPT));
  }
}
