package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The scheduled safety net. It points the writer and the notifier at whatever could be due, and
 * queues the daily digest. It decides nothing, so it needs no right to write the ledger.
 */
public final class Sweep {
  // Covers a retirement that rested on a stale read, and counts that grew since the last sweep.
  private static final Duration RECENT = Duration.ofMinutes(30);
  private static final int DIGEST_LINES = 25;
  private static final int DIGEST_MEMORY = 10_000;

  private final Ports ports;

  public Sweep(Ports ports) {
    this.ports = ports;
  }

  public void run() {
    Instant now = ports.now();
    List<Case> cases = Cases.all(ports.store(), ports::reportDamage);
    boolean alertOnUnknown = alertsOnUnknownPrincipals();
    ports
        .writerQueue()
        .send(
            cases.stream()
                .filter(one -> one.isNew() ? alertOnUnknown || !isUnknown(one) : isLive(one, now))
                .map(one -> one.id)
                .toList());
    queueDigest(cases, now);
    Set<String> subjects = new LinkedHashSet<>();
    Notice.pending(ports, "").forEach(notice -> subjects.add(notice.subject()));
    cases.stream()
        .filter(one -> !one.isNew() && one.seen != null && isRecent(one.seen.forwardedAt(), now))
        .forEach(one -> subjects.add(one.id));
    ports.notifierQueue().send(subjects);
  }

  private static boolean isLive(Case one, Instant now) {
    if (one.grant != null || one.status.equals(Case.NEW)) {
      return true;
    }
    return switch (one.state()) {
      case REJECTED, REVERTED -> false;
      case EXPIRED -> one.deniedAgain();
      case RETIRED ->
          isRecent(one.changedAt, now)
              || (one.seen != null && isRecent(one.seen.forwardedAt(), now));
      default -> one.basis.decision().patch() != null;
    };
  }

  private static boolean isRecent(Instant time, Instant now) {
    return now.isBefore(time.plus(RECENT));
  }

  private static boolean isUnknown(Case one) {
    return Observation.isUnknown(one.basis.decision());
  }

  private boolean alertsOnUnknownPrincipals() {
    try {
      return ports.configuration().get().alerts().unknownPrincipals();
    } catch (InputException e) {
      ports.telemetry().failure("bad-configuration", "sweep", e);
      return false;
    }
  }

  /** Once a UTC day, at the first sweep that has something to say. */
  private void queueDigest(List<Case> cases, Instant now) {
    Store.Item item = ports.store().get(Items.DIGEST).orElse(null);
    JsonNode last = Items.body(item);
    int day = Math.toIntExact(LocalDate.ofInstant(now, ZoneOffset.UTC).toEpochDay());
    if (last.path("day").asInt() >= day) {
      return;
    }
    ObjectNode counts = Json.object();
    List<Digest.Line> lines = new ArrayList<>();
    for (Case one : cases) {
      if (isUnknown(one) && one.seen != null && counts.size() < DIGEST_MEMORY) {
        long count = one.seen.finding().count();
        long added = count - last.path("counts").path(one.id).asLong();
        counts.put(one.id, count);
        if (added > 0 && (one.mutedUntil == null || !now.isBefore(one.mutedUntil))) {
          Decision decision = one.basis.decision();
          lines.add(new Digest.Line(one.id, decision.principal(), decision.action(), added));
        }
      }
    }
    if (lines.isEmpty()) {
      return;
    }
    lines.sort(Comparator.comparingLong(Digest.Line::count).reversed());
    int shown = Math.min(DIGEST_LINES, lines.size());
    var digest = new Digest(now, lines.subList(0, shown), lines.size() - shown);
    ObjectNode next = Json.object().put("day", day).set("counts", counts);
    // Losing this race means that another sweep has queued the same digest.
    ports
        .store()
        .commit(
            List.of(
                Items.put(Items.DIGEST, Items.revision(item), next),
                new Notice(Notice.DIGEST, day, digest.toJson()).write()));
  }
}
