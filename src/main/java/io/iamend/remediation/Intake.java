package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Triage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Triage's work: decides each denial, folds repeats into findings, and tells the writer. */
public final class Intake {
  private static final Duration UNKNOWN_KEPT = Duration.ofDays(30);
  private static final int REMEMBERED_FORWARDS = 5_000;

  /**
   * What became of a batch.
   *
   * @param retry the messages that must be delivered again
   */
  public record Result(List<Finding> findings, Set<String> retry) {}

  private record Decided(Hearing hearing, Denial denial, Decision decision) {
    Decision overflow() {
      return Allowance.overflow(hearing, decision);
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
    Configuration configuration = ports.configuration().get();
    evidence.startBatch();
    Map<String, List<Hearing>> bySource = new LinkedHashMap<>();
    batch.stream()
        .filter(this::concernsUs)
        .forEach(one -> bySource.computeIfAbsent(one.source(), key -> new ArrayList<>()).add(one));
    List<Finding> findings = new ArrayList<>();
    Set<String> retry = new LinkedHashSet<>();
    bySource.forEach(
        (source, hearings) -> {
          try {
            List<Observation> observed = Conflict.retrying(() -> count(hearings, configuration));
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
  private boolean concernsUs(Hearing hearing) {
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
      ports.telemetry().count(Metric.OWN_DENIALS, 1);
      String action = String.valueOf(denial.action());
      ports
          .telemetry()
          .log("own-denial", Map.of("principal", caller.arn().toString(), "action", action));
      return false;
    }
    return true;
  }

  /** Counts one source's denials in one transaction with the record of having seen them. */
  private List<Observation> count(List<Hearing> hearings, Configuration configuration) {
    List<Decided> decided = hearings.stream().map(one -> decide(one, configuration)).toList();
    Store.Key allowanceKey = Items.allowance(hearings.get(0).source());
    Set<Store.Key> keys = new LinkedHashSet<>(List.of(allowanceKey));
    for (Decided one : decided) {
      keys.add(SeenEvents.keyOf(one.hearing()));
      keys.add(Items.observation(one.decision().id()));
      keys.add(Items.observation(one.overflow().id()));
    }
    if (keys.size() > Store.LARGEST_COMMIT) {
      int half = hearings.size() / 2;
      return Stream.of(hearings.subList(0, half), hearings.subList(half, hearings.size()))
          .flatMap(part -> Conflict.retrying(() -> count(part, configuration)).stream())
          .toList();
    }
    var tally = new Tally(ports.store().getAll(keys), allowanceKey, ports.now());
    for (Decided one : decided) {
      // Cached policies are good enough to count a repeat, and not to open a finding.
      if (tally.add(one) && evidence.dropIfOld(one.denial())) {
        return count(hearings, configuration);
      }
    }
    return tally.commit();
  }

  private Decided decide(Hearing hearing, Configuration configuration) {
    Denial denial = evidence.decoded(hearing.denial());
    return new Decided(
        hearing, denial, Triage.decide(denial, evidence.about(denial), configuration));
  }

  // A redelivery may follow a crash between the commit and the send, so only this process's own
  // memory of a send counts.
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
    private final Allowance allowance;
    private final Instant now;
    private final Map<Store.Key, SeenEvents> seen = new LinkedHashMap<>();
    private final Map<Store.Key, Observation> touched = new LinkedHashMap<>();
    private final Set<Store.Key> changed = new LinkedHashSet<>();
    private final Map<Metric, Long> metrics = new EnumMap<>(Metric.class);

    Tally(Map<Store.Key, Store.Item> stored, Store.Key allowanceKey, Instant now) {
      this.stored = stored;
      this.allowance = new Allowance(allowanceKey, stored.get(allowanceKey), now);
      this.now = now;
    }

    /** Counts the denial unless it has been, and says whether it opens a finding of its own. */
    boolean add(Decided one) {
      SeenEvents events =
          seen.computeIfAbsent(
              SeenEvents.keyOf(one.hearing()), key -> new SeenEvents(key, stored.get(key)));
      boolean known = load(one.decision()) != null;
      if (!events.add(one.hearing())) {
        load(known ? one.decision() : one.overflow());
        note(Metric.DUPLICATE_EVENTS);
        return false;
      }
      boolean opens = !known && allowance.admit(one.decision());
      Decision decision = known || opens ? one.decision() : one.overflow();
      var repeat =
          new Observation(
              Finding.of(decision, one.denial()), one.denial(), one.hearing().account(), now);
      Observation before = load(decision);
      Store.Key key = Items.observation(decision.id());
      touched.put(key, before == null ? repeat : before.plus(repeat));
      changed.add(key);
      note(Metric.DENIALS);
      if (!known) {
        note(opens ? Metric.NEW_FINDINGS : Metric.FOLDED_DENIALS);
      }
      return opens;
    }

    List<Observation> commit() {
      List<Store.Write> writes = new ArrayList<>();
      for (Store.Key key : changed) {
        Observation observation = requireNonNull(touched.get(key));
        boolean unknown = Observation.isUnknown(observation.finding().decision());
        Instant expires = unknown ? now.plus(UNKNOWN_KEPT) : null;
        writes.add(Items.put(key, Items.revision(stored.get(key)), observation.toJson(), expires));
      }
      if (!writes.isEmpty()) {
        seen.values().forEach(events -> writes.add(events.write(now)));
        allowance.write(now).ifPresent(writes::add);
        Conflict.commit(ports.store(), writes);
      }
      metrics.forEach(ports.telemetry()::count);
      return List.copyOf(touched.values());
    }

    private @Nullable Observation load(Decision decision) {
      Store.Key key = Items.observation(decision.id());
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
