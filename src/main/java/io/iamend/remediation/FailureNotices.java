package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Has the other channels told that one has failed: once a day for each cause. */
final class FailureNotices {
  private static final Store.Key TOLD = new Store.Key(Store.Table.OUTBOX, "notifier", "failures");
  private static final Duration REPEAT_AFTER = Duration.ofDays(1);

  private FailureNotices() {}

  static void queue(Ports ports, DeliveryFailure failure) {
    if (!failure.subject().equals(Notice.FAILURES)
        && WriteConflictException.retrying(() -> storeUnlessTold(ports, failure))) {
      ports.wake(ports.notifierQueue(), List.of(Notice.FAILURES));
    }
  }

  private static boolean storeUnlessTold(Ports ports, DeliveryFailure failure) {
    Store.Item item = ports.store().get(TOLD).orElse(null);
    JsonNode before = StoredItems.body(item).path("told");
    ObjectNode recent = Json.object();
    for (var told : before.properties()) {
      if (Instant.parse(told.getValue().asText()).plus(REPEAT_AFTER).isAfter(ports.now())) {
        recent.set(told.getKey(), told.getValue());
      }
    }
    // Times and request ids differ between failures that have one cause.
    String words = failure.reason().replaceAll("\\S*\\d\\S*", "");
    String cause = Sha256.hex(failure.channel() + words).substring(0, 12);
    if (recent.has(cause)) {
      return false;
    }
    recent.put(cause, ports.now().toString());
    int sequence = Math.toIntExact(StoredItems.revision(item) + 1);
    WriteConflictException.commit(
        ports.store(),
        List.of(
            StoredItems.put(TOLD, StoredItems.revision(item), Json.object().set("told", recent)),
            new Notice(Notice.FAILURES, sequence, failure.toJson()).write()));
    return true;
  }
}
