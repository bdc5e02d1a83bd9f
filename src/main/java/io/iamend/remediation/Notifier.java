package io.iamend.remediation;

import io.iamend.remediation.DeliveryAttempts.Result;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import io.iamend.triage.Incident;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Delivers the notices that the ledger leaves in the outbox.
 *
 * <p>Programs and people are told differently. A plain {@link Channel} gets every change of every
 * finding, in order. For an {@link IncidentChannel}, the same changes are gathered under the
 * finding's incident, and {@link AlertRules} turns them into a few alerts.
 *
 * <p>For each finding or incident, each channel records the last notice that it delivered, so one
 * channel's outage repeats nothing on another. A batch goes to programs before anything goes to
 * people, and {@link DeliveryAttempts} keeps a channel that hangs from holding up the rest.
 */
public final class Notifier {
  /** The subject with which the sweep asks the notifier to look for work of its own. */
  public static final String SWEEP = "sweep";

  /** The lease outlasts the function's timeout, so its holder has stopped by the time it ends. */
  static final Duration LEASE = Duration.ofSeconds(150);

  private static final Store.Key DESTINATIONS =
      new Store.Key(Store.Table.OUTBOX, "notifier", "destinations");

  // An incident that keeps changing is picked up again by its next notice.
  private static final int MOST_PASSES = 4;

  private final Ports ports;
  private final List<Channel> channels;
  private final List<IncidentChannel> incidentChannels;
  private final DeliveryAttempts attempts;

  public Notifier(Ports ports, List<Channel> channels) {
    this.ports = ports;
    this.channels = List.copyOf(channels);
    this.incidentChannels =
        channels.stream()
            .filter(IncidentChannel.class::isInstance)
            .map(IncidentChannel.class::cast)
            .toList();
    this.attempts = new DeliveryAttempts(ports);
  }

  /** Delivers what waits for one subject. False if a channel failed, and it should be retried. */
  public boolean deliver(String subject) {
    Set<String> incidents = new LinkedHashSet<>();
    boolean done = deliverToPrograms(subject, incidents::add);
    return incidents.stream().allMatch(this::deliverToPeople) && done;
  }

  /** Delivers what waits for a batch of subjects, and returns those that should be retried. */
  public Set<String> deliverAll(Collection<String> subjects) {
    Set<String> retry = new LinkedHashSet<>();
    Map<String, Set<String>> subjectsByIncident = new LinkedHashMap<>();
    for (String subject : new LinkedHashSet<>(subjects)) {
      Consumer<String> incidents =
          id -> subjectsByIncident.computeIfAbsent(id, absent -> new HashSet<>()).add(subject);
      if (!succeeds(subject, one -> deliverToPrograms(one, incidents))) {
        retry.add(subject);
      }
    }
    subjectsByIncident.forEach(
        (id, causes) -> {
          if (!succeeds(id, this::deliverToPeople)) {
            retry.addAll(causes);
          }
        });
    return retry;
  }

  private boolean succeeds(String subject, Predicate<String> delivery) {
    try {
      return delivery.test(subject);
    } catch (RuntimeException e) {
      ports.telemetry().failure("attempt-failed", subject, e);
      return false;
    }
  }

  /** Also names the subject's incident, if it has one. */
  private boolean deliverToPrograms(String subject, Consumer<String> incidents) {
    if (subject.equals(SWEEP)) {
      queueOwnWork();
      return true;
    }
    if (subject.startsWith(Incident.ID_PREFIX)) {
      incidents.accept(subject);
      return true;
    }
    List<Notice> pending = Notice.pending(ports, subject + "#");
    // A worker that finds the lease taken leaves, so the holder looks again after letting go.
    while (true) {
      List<Notice> notices = pending;
      Result result =
          WriteConflictException.retrying(
              () ->
                  new FindingDelivery(ports, attempts, channels, subject, notices).run(incidents));
      pending = Notice.pending(ports, subject + "#");
      if (Notice.newest(pending) <= Notice.newest(notices)) {
        return result != Result.RETRY;
      }
    }
  }

  private boolean deliverToPeople(String id) {
    Result result = Result.DONE;
    // As with a finding, the holder looks again after letting go.
    for (int pass = 0; pass < MOST_PASSES && result != Result.RETRY; pass++) {
      Optional<Result> outcome =
          WriteConflictException.retrying(
              () ->
                  Optional.of(new IncidentDelivery(ports, attempts, incidentChannels, id))
                      .filter(delivery -> !delivery.isIdle())
                      .map(IncidentDelivery::run));
      if (outcome.isEmpty()) {
        break;
      }
      result = outcome.get();
    }
    return result != Result.RETRY;
  }

  /**
   * Queues the failed deliveries. After a change of destinations, such as a new {@code source}, it
   * also queues every open incident, since no transition would bring those here.
   */
  private void queueOwnWork() {
    List<DeliveryFailure> failures = new Deliveries(ports.store()).failures();
    ports.notifierQueue().send(failures.stream().map(DeliveryFailure::subject).distinct().toList());
    if (incidentChannels.isEmpty()) {
      return;
    }
    String names = incidentChannels.stream().map(Channel::name).toList().toString();
    String destinations = Sha256.hex(names + DeliveryAttempts.destinations(ports));
    Store.Item last = ports.store().get(DESTINATIONS).orElse(null);
    if (!destinations.equals(Json.text(StoredItems.body(last), "hash"))) {
      var open = new TrackedIncidents(ports.store(), ports::reportDamage).open();
      ports.notifierQueue().send(open.stream().map(TrackedIncident::id).toList());
      var seen = Json.object().put("hash", destinations);
      ports
          .store()
          .commit(List.of(StoredItems.put(DESTINATIONS, StoredItems.revision(last), seen)));
    }
  }
}
