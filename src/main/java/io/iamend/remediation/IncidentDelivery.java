package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.ServiceException;
import io.iamend.remediation.DeliveryAttempts.Result;
import io.iamend.remediation.DeliveryProgress.Place;
import io.iamend.remediation.IncidentChannel.Receipt;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.text.Sha256;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over an incident: each channel that is behind gets one call, however much happened. */
final class IncidentDelivery {
  private final Ports ports;
  private final DeliveryAttempts attempts;
  private final List<IncidentChannel> channels;
  private final DeliveryProgress progress;
  private final List<Notice> notices;
  private final @Nullable TrackedIncident tracked;

  IncidentDelivery(
      Ports ports, DeliveryAttempts attempts, List<IncidentChannel> channels, String id) {
    this.ports = ports;
    this.attempts = attempts;
    this.channels = channels;
    // The incident is read last, so it is at least as new as every notice and every delivery.
    this.progress = DeliveryProgress.load(ports.store(), id);
    this.notices = Notice.pending(ports, id + "#");
    this.tracked = new TrackedIncidents(ports.store(), ports::reportDamage).find(id).orElse(null);
  }

  /** Whether another worker has the lease, or every channel is up to date or backing off. */
  boolean isIdle() {
    return progress.isLeased(ports.now())
        || (!progress.forgetFailuresExcept(channels)
            && channels.stream().noneMatch(this::isDue)
            && notices.stream().noneMatch(notice -> notice.sequence() <= deliveredByAll()));
  }

  Result run() {
    progress.lease(ports.now());
    Result result = Result.DONE;
    for (IncidentChannel channel : channels) {
      if (isDue(channel)) {
        result = result.and(attempts.run(channel, progress, notices, () -> catchUp(channel)));
      }
    }
    progress.release(notices, deliveredByAll());
    return result;
  }

  private int deliveredByAll() {
    return channels.stream()
        .mapToInt(c -> progress.of(c).delivered)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  private boolean isDue(IncidentChannel channel) {
    Place place = progress.of(channel);
    boolean behind =
        place.delivered < Notice.newest(notices)
            || place.failed != null
            || (tracked != null && !place.shown.equals(fingerprint(channel, tracked)));
    return behind
        && !attempts.isBackingOff(channel, place, notices)
        && (tracked == null || !rules(channel, tracked).shouldWaitForWriter());
  }

  private void catchUp(IncidentChannel channel) {
    Place place = progress.of(channel);
    if (tracked == null) {
      tellFindingByFinding(channel);
      place.delivered = Math.max(place.delivered, Notice.newest(notices));
      return;
    }
    AlertRules rules = rules(channel, tracked);
    Optional<Alert> alert = rules.alert(() -> hasUntoldFinding(channel, tracked));
    var update =
        new IncidentUpdate(
            tracked,
            alert.orElse(null),
            progress.pullRequest(),
            failuresBeside(channel),
            findingReferences(channel, tracked),
            ports.configuration());
    Receipt receipt = channel.incidentChanged(update, new StoredNotes(place.notes, progress));
    if (channel.opensPullRequests()) {
      progress.linkTo(receipt.pullRequest());
    }
    place.delivered = Math.max(place.delivered, Notice.newest(notices));
    place.shown = fingerprint(channel, tracked);
    if (alert.isPresent()) {
      rules.remember(alert.get());
      ports.telemetry().count(Metric.NOTIFICATIONS, 1);
      progress.save(List.of());
    }
    if (receipt.warning() != null) {
      throw new ServiceException(ServiceException.Kind.PERMANENT, receipt.warning());
    }
  }

  // A finding that an earlier release stored has no incident until the writer next looks at it.
  private void tellFindingByFinding(IncidentChannel channel) {
    var findings = new Findings(ports.store(), ports::reportDamage);
    for (Transition change : channel.opensPullRequests() ? List.<Transition>of() : news(channel)) {
      findings.find(change.subject()).ifPresent(one -> channel.findingChanged(one, change, null));
    }
  }

  private AlertRules rules(IncidentChannel channel, TrackedIncident incident) {
    return new AlertRules(
        new IncidentText(incident, ports.now()),
        news(channel),
        progress.pullRequest(),
        progress.of(channel).alerted);
  }

  private List<Transition> news(IncidentChannel channel) {
    return notices.stream()
        .filter(notice -> notice.sequence() > progress.of(channel).delivered)
        .filter(notice -> !IncidentRelay.wasToldBy(channel, notice))
        .map(notice -> Transition.read(notice.content()))
        .toList();
  }

  private List<DeliveryFailure> failuresBeside(IncidentChannel channel) {
    return progress.failures().stream()
        .filter(failure -> failure.nextTry() != null && !failure.channel().equals(channel.name()))
        .toList();
  }

  private Map<String, String> findingReferences(IncidentChannel channel, TrackedIncident incident) {
    Map<String, String> references = new HashMap<>();
    if (channel.opensPullRequests()) {
      for (DeliveryProgress member : progressOfMembers(incident)) {
        Optional.ofNullable(member.of(channel).reference)
            .ifPresent(reference -> references.put(member.subject(), reference));
      }
    }
    return references;
  }

  /**
   * Whether one of its findings was announced, but not under this incident on this channel. The
   * finding's diagnosis has then changed, or the channel is new. A finding that was muted, or that
   * an earlier release announced, does not count.
   */
  private boolean hasUntoldFinding(IncidentChannel channel, TrackedIncident incident) {
    return progressOfMembers(incident).stream()
        .anyMatch(
            one -> one.of(IncidentRelay.PLACE).delivered > 0 && one.of(channel).reference == null);
  }

  private List<DeliveryProgress> progressOfMembers(TrackedIncident incident) {
    List<String> ids = incident.members().stream().map(TrackedFinding::id).toList();
    return DeliveryProgress.loadAll(ports.store(), ids);
  }

  /** Changes whenever the channel would be given anything new. */
  private String fingerprint(IncidentChannel channel, TrackedIncident incident) {
    var text = new IncidentText(incident, ports.now());
    return Sha256.hex(
            String.join(
                "\n",
                incident.toJson().toString(),
                incident.members().stream().map(TrackedFinding::state).toList().toString(),
                text.denials() + " " + text.isMuted() + " " + incident.writable(),
                progress.pullRequest(),
                failuresBeside(channel).stream().map(DeliveryFailure::reason).toList().toString(),
                DeliveryAttempts.destinations(ports)))
        .substring(0, 16);
  }

  private record StoredNotes(ObjectNode json, DeliveryProgress progress)
      implements IncidentChannel.Notes {
    @Override
    public void save() {
      progress.save(List.of());
    }
  }
}
