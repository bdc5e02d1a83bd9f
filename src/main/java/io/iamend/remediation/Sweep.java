package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The scheduled safety net, which sends the writer and the notifier the ids of pending work. It
 * decides nothing, so it needs no right to write the ledger.
 *
 * <p>It reads indexes and not findings, so its cost follows what is due: the cases whose next look
 * has come ({@link CaseIndex}), what triage heard lately ({@link ObservationIndex}), and the
 * undelivered notices. Only after a deployment does it send every active case, since a new
 * configuration or catalog can change any of them.
 */
public final class Sweep {
  // A finding is looked at for this long after a denial, in case it was retired on a stale read of
  // IAM or its count has grown since.
  private static final Duration RECENT = Duration.ofMinutes(30);

  // This limits the work that a compromised triage can give one sweep. The rest waits for the next.
  private static final int MOST_HEARD = 5_000;
  private static final Store.Key LAST_DEPLOYMENT =
      new Store.Key(Store.Table.OUTBOX, "sweep", "deployment");

  private final Ports ports;
  private final Store store;
  private final Supplier<String> deployment;

  /** Takes a change of the configuration's content for a deployment. */
  public Sweep(Ports ports) {
    this(ports, () -> contentOf(ports));
  }

  /** {@code deployment} gives a text that changes with the code, configuration or parameters. */
  @Internal
  public Sweep(Ports ports, Supplier<String> deployment) {
    this.ports = ports;
    this.store = ports.store();
    this.deployment = deployment;
  }

  public void run() {
    Instant now = ports.now();
    // The ledger's work goes first, so that nothing in triage's table can hold up an expiry.
    Set<String> sent = new HashSet<>();
    sendToWriter(CaseIndex.due(store, now), sent);
    boolean indexed = CaseIndex.isComplete(store);
    if (!indexed && IndexBackfill.hasWork(store)) {
      sendToWriter(Stream.of(Upkeep.INDEX), sent);
    }
    // Cases that were indexed after the deployment need their look too.
    recheckIfChanged(deployment.get() + (indexed ? "" : " unindexed"), sent);

    List<Store.Item> heard = ObservationIndex.heard(store).limit(MOST_HEARD).toList();
    List<Store.Item> handled = handled(heard, now);
    Set<Store.Item> done = new HashSet<>(handled);
    sendToWriter(
        heard.stream().filter(row -> !done.contains(row)).map(ObservationIndex::idOf), sent);

    new DailyDigest(ports).queueIfDue();
    Set<String> subjects = new LinkedHashSet<>();
    Notice.pending(ports, "").forEach(notice -> subjects.add(notice.subject()));
    heard.stream().map(ObservationIndex::idOf).filter(Cases::isId).forEach(subjects::add);
    subjects.add(Notifier.SWEEP);
    ports.notifierQueue().send(subjects);

    for (int from = 0; from < handled.size(); from += Store.LARGEST_COMMIT) {
      store.commit(
          handled.subList(from, Math.min(handled.size(), from + Store.LARGEST_COMMIT)).stream()
              .<Store.Write>map(row -> new Store.Delete(row.key()))
              .toList());
    }
    SpokeHeartbeats.reportSilent(ports);
  }

  private void recheckIfChanged(String current, Set<String> sent) {
    Store.Item last = store.get(LAST_DEPLOYMENT).orElse(null);
    if (StoredItems.body(last).path("deployment").asText().equals(current)) {
      return;
    }
    sendToWriter(Stream.of(Deployments.SUBJECT), sent);
    sendToWriter(CaseIndex.active(store).map(CaseIndex.Row::id), sent);
    if (alertsOnUnknownPrincipals()) {
      sendToWriter(ObservationIndex.unknownSince(store, Instant.EPOCH).limit(MOST_HEARD), sent);
    }
    ObjectNode body = Json.object().put("deployment", current);
    store.commit(List.of(StoredItems.put(LAST_DEPLOYMENT, StoredItems.revision(last), body)));
  }

  /** The rows that are no longer recent, but for those whose finding still waits for its case. */
  private List<Store.Item> handled(List<Store.Item> heard, Instant now) {
    List<Store.Item> old =
        heard.stream().filter(row -> ObservationIndex.isBefore(row, now.minus(RECENT))).toList();
    Set<String> waiting =
        Cases.load(store, old.stream().map(ObservationIndex::idOf).toList(), ports::reportDamage)
            .stream()
            .filter(Case::isNew)
            .map(Case::view)
            .filter(one -> !Observation.isUnknown(one.decision()) || alertsOnUnknownPrincipals())
            .map(TrackedFinding::id)
            .collect(Collectors.toSet());
    return old.stream().filter(row -> !waiting.contains(ObservationIndex.idOf(row))).toList();
  }

  // SQS refuses a whole batch for one empty message, which a damaged row would give.
  private void sendToWriter(Stream<String> subjects, Set<String> sent) {
    ports
        .writerQueue()
        .send(
            subjects.filter(subject -> subject.matches("[\\w-]{1,64}")).filter(sent::add).toList());
  }

  private boolean alertsOnUnknownPrincipals() {
    try {
      return ports.configuration().get().alerts().unknownPrincipals();
    } catch (InputException e) {
      ports.telemetry().failure("bad-configuration", "sweep", e);
      return false;
    }
  }

  private static String contentOf(Ports ports) {
    try {
      Configuration now = ports.configuration().get();
      return Sha256.hex(
          List.of(now.principals(), now.scopes(), now.approvers(), now.limits(), now.alerts())
              + ports.fence().toString());
    } catch (InputException e) {
      return "invalid";
    }
  }
}
