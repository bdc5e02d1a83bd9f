package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The automatic grants of the last sixty minutes, and how many the configuration allows. */
record Budget(List<String> recent, int perHour, long revision) {
  static Budget of(Store.@Nullable Item item, int perHour, Instant now) {
    Instant hourAgo = now.minus(Duration.ofHours(1));
    List<String> recent =
        Json.strings(StoredItems.body(item).path("grants")).stream()
            .filter(at -> Instant.parse(at).isAfter(hourAgo))
            .toList();
    return new Budget(recent, perHour, StoredItems.revision(item));
  }

  /** The status of a case that finds the hour's budget spent, if it is. */
  Optional<Status> spent() {
    String detail = "The budget of " + perHour + " automatic grants an hour is spent.";
    return recent.size() < perHour
        ? Optional.empty()
        : Optional.of(StatusCode.BUDGET_SPENT.in(State.AWAITING_APPROVAL, detail));
  }

  /** Whether a case waits because of a smaller budget than this. Its status holds that number. */
  boolean wasRaisedSince(Status waiting) {
    return StatusCode.BUDGET_SPENT.is(waiting)
        && Integer.parseInt(waiting.detail().replaceAll("\\D", "")) < perHour;
  }

  /** The write that charges one grant. */
  Store.Write charge(Instant now) {
    ObjectNode body = Json.object().set("grants", Json.array(recent).add(now.toString()));
    return StoredItems.put(StoredItems.BUDGET, revision, body);
  }
}
