package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When each spoke's canary was last heard. A spoke is one region of one account, and the hub learns
 * of it from its first canary. Triage records the times, and the sweep reports the silent ones.
 */
final class SpokeHeartbeats {
  private static final String PARTITION = "spoke";

  // Four canaries in a row must be missed, because EventBridge's delivery is best effort.
  private static final Duration SILENT_AFTER = Duration.ofHours(1);

  // A spoke that was removed on purpose must not hold the alarm for ever.
  private static final Duration FORGOTTEN_AFTER = Duration.ofDays(3);

  private SpokeHeartbeats() {}

  /** Losing a race here means that another worker has just recorded the same spoke. */
  static void record(Ports ports, String account, @Nullable String region) {
    var key = new Store.Key(Store.Table.FINDINGS, PARTITION, account + "#" + region);
    Store.Item before = ports.store().getAll(List.of(key)).get(key);
    Instant now = ports.now();
    ObjectNode body =
        Json.object().put("account", account).put("region", region).put("at", now.toString());
    ports
        .store()
        .commit(
            List.of(
                StoredItems.put(
                    key, StoredItems.revision(before), body, now.plus(FORGOTTEN_AFTER))));
  }

  static void reportSilent(Ports ports) {
    List<Store.Item> spokes = ports.store().list(Store.Table.FINDINGS, PARTITION, "");
    for (Beat beat : StoredItems.readEach(spokes, Beat::read, ports::reportDamage)) {
      Duration silence = Duration.between(beat.at(), ports.now());
      if (silence.compareTo(SILENT_AFTER) > 0 && silence.compareTo(FORGOTTEN_AFTER) < 0) {
        ports.telemetry().count(Telemetry.Metric.SILENT_SPOKES, 1);
        ports
            .telemetry()
            .log(
                "silent-spoke",
                Map.of(
                    "level", "ERROR",
                    "account", beat.account(),
                    "region", beat.region(),
                    "lastHeard", beat.at().toString()));
      }
    }
  }

  private record Beat(String account, String region, Instant at) {
    static Beat read(Store.Item item) {
      return StoredItems.read(
          item,
          node ->
              new Beat(
                  node.path("account").asText(),
                  node.path("region").asText(),
                  Instant.parse(node.path("at").asText())));
    }
  }
}
