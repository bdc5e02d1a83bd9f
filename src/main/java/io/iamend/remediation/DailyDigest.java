package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Queues the summary of unknown principals' denials, once a UTC day, at the first sweep that has
 * something to say. It remembers each finding's count, so that it reports only what was added.
 */
final class DailyDigest {
  private static final int MOST_LINES = 25;
  private static final int MOST_REMEMBERED = 10_000;

  private final Ports ports;

  DailyDigest(Ports ports) {
    this.ports = ports;
  }

  void queueIfDue() {
    Instant now = ports.now();
    Store.Item item = ports.store().get(StoredItems.DIGEST).orElse(null);
    ObjectNode last = StoredItems.body(item).deepCopy();
    int today = Math.toIntExact(LocalDate.ofInstant(now, ZoneOffset.UTC).toEpochDay());
    if (last.path("day").asInt() >= today) {
      return;
    }
    int since = Math.max(last.path("day").asInt(), last.path("quietUntil").asInt());
    List<String> ids =
        ObservationIndex.unknownSince(ports.store(), Instant.EPOCH.plus(Duration.ofDays(since)))
            .limit(MOST_REMEMBERED)
            .toList();
    ObjectNode counts = Json.object();
    List<Digest.Line> lines = new ArrayList<>();
    for (Case one : Cases.load(ports.store(), ids, ports::reportDamage)) {
      TrackedFinding finding = one.view();
      counts.put(finding.id(), finding.finding().count());
      lineOf(finding, last.path("counts").path(finding.id()).asLong(), now).ifPresent(lines::add);
    }
    // Losing either race below means that another sweep has written the same thing.
    if (!lines.isEmpty()) {
      for (var earlier : last.path("counts").properties()) {
        if (counts.size() < MOST_REMEMBERED) {
          counts.putIfAbsent(earlier.getKey(), earlier.getValue());
        }
      }
      ObjectNode next = Json.object().put("day", today).set("counts", counts);
      Store.Write notice = new Notice(Notice.DIGEST, today, digestOf(lines, now).toJson()).write();
      ports
          .store()
          .commit(
              List.of(
                  StoredItems.put(StoredItems.DIGEST, StoredItems.revision(item), next), notice));
    } else if (!ids.isEmpty() && since < today) {
      // The earlier days hold nothing new, so later sweeps need not read them again.
      last.put("quietUntil", today);
      ports
          .store()
          .commit(List.of(StoredItems.put(StoredItems.DIGEST, StoredItems.revision(item), last)));
    }
  }

  private static Optional<Digest.Line> lineOf(TrackedFinding finding, long reported, Instant now) {
    long count = finding.finding().count();
    // A lower count means that the finding expired and was opened again.
    long added = count < reported ? count : count - reported;
    Instant mutedUntil = finding.mutedUntil();
    Decision decision = finding.decision();
    return added > 0
            && Observation.isUnknown(decision)
            && (mutedUntil == null || !now.isBefore(mutedUntil))
        ? Optional.of(new Digest.Line(finding.id(), decision.principal(), decision.action(), added))
        : Optional.empty();
  }

  private static Digest digestOf(List<Digest.Line> lines, Instant now) {
    List<Digest.Line> shown =
        lines.stream()
            .sorted(Comparator.comparingLong(Digest.Line::count).reversed())
            .limit(MOST_LINES)
            .toList();
    return new Digest(now, shown, lines.size() - shown.size());
  }
}
