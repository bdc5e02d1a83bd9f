package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Triage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Triage's work: it decides each denial, counts repeats into findings, and sends the writer their
 * ids. It handles what any pod can write, so it never touches the ledger.
 *
 * <p>A batch is split by source. Each principal is a source, and an account's other callers
 * together are one. One source's denials cost one read and one transaction, however many they are.
 * The transaction holds the new counts together with the ids of the events in them, so an event
 * that is delivered twice is counted once.
 */
public final class Intake {
  private static final int REMEMBERED_FORWARDS = 5_000;

  /**
   * What became of a batch.
   *
   * @param retry the messages that must be delivered again
   */
  public record Result(List<Finding> findings, Set<String> retry) {}

  private enum Counted {
    ALREADY,
    AS_REPEAT,
    AS_NEW_FINDING
  }

  private record Decided(Hearing hearing, Denial denial, Decision decision) {
    Decision overflow() {
      return FindingQuota.overflow(hearing, decision);
    }
  }

  private final Ports ports;
  private final EvidenceCache evidence;
  private final Map<String, Instant> forwarded = new HashMap<>();

  public Intake(Ports ports) {
    this.ports = ports;
    this.evidence = new EvidenceCache(ports);
  }

  /** Records a batch. One source's trouble fails its own messages only. */
  public Result record(List<Hearing> batch) {
    return record(batch, () -> true);
  }

  /** Once time is short, the remaining sources are handed back, and the finished ones are kept. */
  @Internal
  public Result record(List<Hearing> batch, BooleanSupplier hasTime) {
    Configuration configuration = ports.configuration().get();
    evidence.startBatch();
    Map<String, List<Hearing>> bySource = new LinkedHashMap<>();
    batch.stream()
        .filter(this::isFromServedPrincipal)
        .forEach(one -> bySource.computeIfAbsent(one.source(), key -> new ArrayList<>()).add(one));
    List<Finding> findings = new ArrayList<>();
    Set<String> retry = new LinkedHashSet<>();
    bySource.forEach(
        (source, hearings) -> {
          if (!hasTime.getAsBoolean()) {
            hearings.forEach(hearing -> retry.add(hearing.messageId()));
            return;
          }
          try {
            List<Observation> observed =
                WriteConflictException.retrying(() -> count(hearings, configuration));
            forward(observed, configuration);
            observed.forEach(observation -> findings.add(observation.finding()));
          } catch (RuntimeException e) {
            ports.telemetry().failure("triage-failed", source, e);
            hearings.forEach(hearing -> retry.add(hearing.messageId()));
          }
        });
    return new Result(findings, retry);
  }

  // Answering iamend's own denial with any call could be denied in turn, and loop.
  private boolean isFromServedPrincipal(Hearing hearing) {
    if (!ports.fence().serves(hearing.account())) {
      ports.telemetry().count(Metric.FOREIGN_EVENTS, 1);
      ports.telemetry().log("foreign-event", Map.of("account", hearing.account()));
      return false;
    }
    Denial denial = hearing.denial();
    if (denial.caller() instanceof Caller.Iam caller && Fence.isOwn(caller.arn())) {
      if (Canary.isItsRole(caller.arn(), ports.fence())) {
        if (Canary.isItsCall(denial)) {
          ports.telemetry().count(Metric.CANARIES, 1);
        }
        return false;
      }
      if (Canary.isASpokesRole(caller.arn())) {
        if (Canary.isItsCall(denial)) {
          recordHeartbeat(hearing);
        }
        return false;
      }
      ports.telemetry().count(Metric.OWN_DENIALS, 1);
      String action = String.valueOf(denial.action());
      ports
          .telemetry()
          .log("own-denial", Map.of("principal", caller.arn().toString(), "action", action));
      return false;
    }
    return true;
  }

  // The next canary comes in a quarter of an hour, so a failure here need not fail the batch.
  private void recordHeartbeat(Hearing hearing) {
    try {
      SpokeHeartbeats.record(ports, hearing.account(), hearing.denial().occurrence().region());
    } catch (RuntimeException e) {
      ports.telemetry().failure("heartbeat-failed", hearing.account(), e);
    }
  }

  /** Counts one source's denials in one transaction with the record of having seen them. */
  private List<Observation> count(List<Hearing> hearings, Configuration configuration) {
    List<Decided> decided = hearings.stream().map(one -> decide(one, configuration)).toList();
    Store.Key quotaKey = StoredItems.allowance(hearings.get(0).source());
    Set<Store.Key> keys = new LinkedHashSet<>(List.of(quotaKey));
    for (Decided one : decided) {
      keys.add(SeenEvents.keyOf(one.hearing()));
      keys.add(StoredItems.observation(one.decision().id()));
      keys.add(StoredItems.observation(one.overflow().id()));
    }
    long findings =
        keys.stream().filter(key -> key.partition().equals(StoredItems.OBSERVATIONS)).count();
    if (keys.size() + ObservationIndex.MOST_ROWS * findings > Store.LARGEST_COMMIT) {
      int half = hearings.size() / 2;
      return Stream.of(hearings.subList(0, half), hearings.subList(half, hearings.size()))
          .flatMap(
              part -> WriteConflictException.retrying(() -> count(part, configuration)).stream())
          .toList();
    }
    var tally = new Tally(ports.store().getAll(keys), quotaKey, ports.now());
    for (Decided one : decided) {
      if (tally.add(one) == Counted.AS_NEW_FINDING
          && evidence.dropIfTooOld(one.denial(), one.decision())) {
        return count(hearings, configuration);
      }
    }
    return tally.commit(configuration);
  }

  private Decided decide(Hearing hearing, Configuration configuration) {
    Denial denial = evidence.withPodIdentityFaults(evidence.decoded(hearing.denial()));
    return new Decided(
        hearing, denial, Triage.decide(denial, evidence.about(hearing, denial), configuration));
  }

  // An event may be redelivered after a crash between the commit and the send. So a finding is
  // skipped only if this process remembers having sent it.
  private void forward(List<Observation> observed, Configuration configuration) {
    Map<String, Instant> due = new LinkedHashMap<>();
    for (Observation one : observed) {
      String id = one.finding().id();
      if (one.deservesCase(configuration) && !one.forwardedAt().equals(forwarded.get(id))) {
        due.put(id, one.forwardedAt());
      }
    }
    ports.writerQueue().send(due.keySet());
    if (forwarded.size() > REMEMBERED_FORWARDS) {
      forwarded.clear();
    }
    forwarded.putAll(due);
  }

  /** One transaction in the making. */
  private final class Tally {
    private final Map<Store.Key, Store.Item> stored;
    private final FindingQuota quota;
    private final Instant now;
    private final Map<Store.Key, SeenEvents> seen = new LinkedHashMap<>();
    private final Map<Store.Key, Observation> touched = new LinkedHashMap<>();
    private final Set<Store.Key> changed = new LinkedHashSet<>();
    private final Map<Metric, Long> metrics = new EnumMap<>(Metric.class);

    Tally(Map<Store.Key, Store.Item> stored, Store.Key quotaKey, Instant now) {
      this.stored = stored;
      this.quota = new FindingQuota(quotaKey, stored.get(quotaKey), now);
      this.now = now;
    }

    Counted add(Decided one) {
      SeenEvents events =
          seen.computeIfAbsent(
              SeenEvents.keyOf(one.hearing()), key -> new SeenEvents(key, stored.get(key)));
      boolean known = load(one.decision()) != null;
      if (!events.add(one.hearing())) {
        load(known ? one.decision() : one.overflow());
        note(Metric.DUPLICATE_EVENTS);
        return Counted.ALREADY;
      }
      boolean opens = !known && quota.admit(one.decision());
      Decision decision = known || opens ? one.decision() : one.overflow();
      var repeat =
          new Observation(
              Finding.of(decision, one.denial()), one.denial(), one.hearing().account(), now);
      Observation before = load(decision);
      Store.Key key = StoredItems.observation(decision.id());
      touched.put(key, before == null ? repeat : before.plus(repeat));
      changed.add(key);
      note(Metric.DENIALS);
      if (!known) {
        note(opens ? Metric.NEW_FINDINGS : Metric.FOLDED_DENIALS);
      }
      return opens ? Counted.AS_NEW_FINDING : Counted.AS_REPEAT;
    }

    List<Observation> commit(Configuration configuration) {
      List<Store.Write> writes = new ArrayList<>();
      for (Store.Key key : changed) {
        Observation observation = requireNonNull(touched.get(key));
        boolean unknown = Observation.isUnknown(observation.finding().decision());
        Instant expires = unknown ? now.plus(ObservationIndex.UNKNOWN_KEPT) : null;
        Store.Item item = stored.get(key);
        writes.add(StoredItems.put(key, StoredItems.revision(item), observation.toJson(), expires));
        writes.addAll(
            ObservationIndex.rows(
                item == null ? null : Observation.read(item),
                observation,
                StoredItems.revision(item) + 1,
                observation.deservesCase(configuration)));
      }
      if (!writes.isEmpty()) {
        seen.values().forEach(events -> writes.add(events.write(now)));
        quota.write(now).ifPresent(writes::add);
        WriteConflictException.commit(ports.store(), writes);
      }
      metrics.forEach(ports.telemetry()::count);
      return List.copyOf(touched.values());
    }

    private @Nullable Observation load(Decision decision) {
      Store.Key key = StoredItems.observation(decision.id());
      Store.Item item = stored.get(key);
      if (item != null && !touched.containsKey(key)) {
        touched.put(key, Observation.read(item));
      }
      return touched.get(key);
    }

    private void note(Metric metric) {
      metrics.merge(metric, 1L, Long::sum);
    }
  }
}
