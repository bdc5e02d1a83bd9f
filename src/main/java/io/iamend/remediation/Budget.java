package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The automatic grants of the last sixty minutes. */
final class Budget {
  private Budget() {}

  /** The write that charges one grant; empty if the hour's budget is spent. */
  static Optional<Store.Write> charge(Store store, int perHour, Instant now) {
    Store.Item item = store.get(Items.BUDGET).orElse(null);
    Instant hourAgo = now.minus(Duration.ofHours(1));
    List<String> recent = new ArrayList<>(Json.strings(Items.body(item).path("grants")));
    recent.removeIf(at -> !Instant.parse(at).isAfter(hourAgo));
    if (recent.size() >= perHour) {
      return Optional.empty();
    }
    recent.add(now.toString());
    ObjectNode body = Json.object().set("grants", Json.array(recent));
    return Optional.of(Items.put(Items.BUDGET, Items.revision(item), body));
  }
}
