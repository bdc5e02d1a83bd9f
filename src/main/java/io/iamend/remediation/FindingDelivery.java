package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.remediation.DeliveryAttempts.Result;
import io.iamend.remediation.DeliveryProgress.Place;
import io.iamend.remediation.Telemetry.Metric;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over the notices of a finding, the stack, the digest or the failures, one by one. */
final class FindingDelivery {
  private final Ports ports;
  private final DeliveryAttempts attempts;
  private final List<Channel> channels;
  private final DeliveryProgress progress;
  private final List<Notice> notices;
  private final @Nullable TrackedFinding finding;

  FindingDelivery(
      Ports ports,
      DeliveryAttempts attempts,
      List<Channel> channels,
      String subject,
      List<Notice> notices) {
    this.ports = ports;
    this.attempts = attempts;
    this.channels = channels;
    this.notices = notices;
    this.progress = DeliveryProgress.load(ports.store(), subject);
    this.finding = new Findings(ports.store(), ports::reportDamage).find(subject).orElse(null);
  }

  /** Delivers what it can, and names the finding's incident if people are told of incidents. */
  Result run(Consumer<String> incidents) {
    boolean relays =
        finding != null && channels.stream().anyMatch(IncidentChannel.class::isInstance);
    if (relays) {
      incidents.accept(requireNonNull(finding).incidentId());
    }
    if (progress.isLeased(ports.now())) {
      return Result.POSTPONED;
    }
    List<Channel> takers = channels.stream().filter(this::takesEachChange).toList();
    boolean stale = progress.forgetFailuresExcept(takers);
    if (!stale && notices.isEmpty() && takers.stream().noneMatch(this::hasWork)) {
      return Result.DONE;
    }
    progress.lease(ports.now());
    if (relays) {
      String incident = requireNonNull(finding).incidentId();
      List<String> toldBy = takers.stream().map(Channel::name).toList();
      IncidentRelay.copy(ports.store(), progress, notices, incident, toldBy);
    }
    Result result = Result.DONE;
    for (Channel channel : takers) {
      if (hasWork(channel)) {
        result = result.and(attempts.run(channel, progress, notices, () -> catchUp(channel)));
      }
    }
    progress.release(
        notices,
        takers.stream().mapToInt(c -> progress.of(c).delivered).min().orElse(Integer.MAX_VALUE));
    return result;
  }

  private boolean takesEachChange(Channel channel) {
    if (finding == null) {
      return true;
    }
    String reference = progress.of(channel).reference;
    return channel instanceof IncidentChannel forPeople
        ? reference != null && forPeople.maintains(reference)
        : !finding.isIncidentGrant();
  }

  private boolean hasWork(Channel channel) {
    Place place = progress.of(channel);
    return place.delivered < Notice.newest(notices) || place.failed != null || isOutdated(channel);
  }

  private void catchUp(Channel channel) {
    Place place = progress.of(channel);
    for (Notice notice : notices) {
      if (notice.sequence() > place.delivered) {
        place.reference = send(channel, notice, place.reference);
        place.delivered = notice.sequence();
        ports.telemetry().count(Metric.NOTIFICATIONS, 1);
        markShown(channel);
        progress.save(List.of());
      }
    }
    if (isOutdated(channel)) {
      channel.refresh(withPullRequestFor(channel), requireNonNull(place.reference));
      markShown(channel);
    }
  }

  private @Nullable String send(Channel channel, Notice notice, @Nullable String reference) {
    switch (notice.subject()) {
      case Notice.DIGEST -> channel.digest(Digest.read(notice.content()));
      case Notice.FAILURES -> channel.deliveryFailed(DeliveryFailure.read(notice.content()));
      case Transition.STACK -> channel.stackChanged(Transition.read(notice.content()));
      default -> {
        Transition change = Transition.read(notice.content());
        return channel.findingChanged(withPullRequestFor(channel), change, reference);
      }
    }
    return null;
  }

  /** Whether the channel's message lacks the finding's latest count or its pull request. */
  private boolean isOutdated(Channel channel) {
    Place place = progress.of(channel);
    return finding != null
        && place.reference != null
        && (place.count != finding.finding().count()
            || place.linked != (withPullRequestFor(channel).pullRequest() != null));
  }

  private void markShown(Channel channel) {
    if (finding != null) {
      Place place = progress.of(channel);
      place.count = finding.finding().count();
      place.linked = withPullRequestFor(channel).pullRequest() != null;
    }
  }

  /** The finding, with the pull request that an earlier channel has opened for it. */
  private TrackedFinding withPullRequestFor(Channel channel) {
    TrackedFinding found = requireNonNull(finding, "no such finding");
    return channels.subList(0, channels.indexOf(channel)).stream()
        .filter(Channel::opensPullRequests)
        .findFirst()
        .map(opener -> found.withPullRequest(progress.of(opener).reference))
        .orElse(found);
  }
}
