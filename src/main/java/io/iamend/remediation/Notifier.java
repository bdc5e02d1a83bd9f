package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.remediation.Progress.Place;
import io.iamend.remediation.Telemetry.Metric;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Empties the outbox. Channels advance separately, so one's outage repeats nothing on another. */
public final class Notifier {
  /** Longer than the function's timeout, so a holder is dead before its lease ends. */
  static final Duration LEASE = Duration.ofSeconds(150);

  private final Ports ports;
  private final List<Channel> channels;
  private final Findings findings;

  public Notifier(Ports ports, List<Channel> channels) {
    this.ports = ports;
    this.channels = List.copyOf(channels);
    this.findings = new Findings(ports.store(), ports::reportDamage);
  }

  /** Delivers what waits for one subject. False if a channel failed, and it should be retried. */
  public boolean deliver(String subject) {
    List<Notice> pending = Notice.pending(ports, subject + "#");
    // A worker that finds the lease taken leaves; so the holder looks again after letting go.
    do {
      List<Notice> notices = pending;
      Optional<Boolean> complete = Conflict.retrying(() -> deliver(subject, notices));
      if (!complete.orElse(false)) {
        return complete.isEmpty();
      }
      pending = Notice.pending(ports, subject + "#");
    } while (!pending.isEmpty());
    return true;
  }

  /** Whether every channel is up to date; empty if another worker is seeing to it. */
  private Optional<Boolean> deliver(String subject, List<Notice> notices) {
    var progress = new Progress(ports.store(), subject);
    if (progress.leasedUntil != null && ports.now().isBefore(progress.leasedUntil)) {
      return Optional.empty();
    }
    TrackedFinding finding = findings.find(subject).orElse(null);
    if (notices.isEmpty()
        && channels.stream()
            .noneMatch(
                channel -> progress.of(channel).isBehind(asToldTo(channel, finding, progress)))) {
      return Optional.of(true);
    }
    progress.leasedUntil = ports.now().plus(LEASE);
    progress.save(List.of());
    boolean complete = true;
    for (Channel channel : channels) {
      complete &= catchUp(channel, progress, notices, asToldTo(channel, finding, progress));
    }
    progress.leasedUntil = null;
    progress.save(
        notices.stream()
            .filter(
                n -> channels.stream().allMatch(c -> progress.of(c).delivered() >= n.sequence()))
            .limit(Store.LARGEST_COMMIT - 1)
            .<Store.Write>map(notice -> new Store.Delete(notice.key()))
            .toList());
    return Optional.of(complete);
  }

  private boolean catchUp(
      Channel channel, Progress progress, List<Notice> notices, @Nullable TrackedFinding finding) {
    for (Notice notice : notices) {
      Place place = progress.of(channel);
      if (notice.sequence() > place.delivered()) {
        String reference;
        try {
          reference = send(channel, notice, finding, place.reference());
        } catch (RuntimeException e) {
          return failed(channel, notice.subject(), e);
        }
        ports.telemetry().count(Metric.NOTIFICATIONS, 1);
        progress.advance(channel, Place.showing(finding, notice.sequence(), reference));
      }
    }
    Place place = progress.of(channel);
    if (finding != null && place.isBehind(finding)) {
      try {
        channel.refresh(finding, requireNonNull(place.reference()));
      } catch (RuntimeException e) {
        return failed(channel, finding.id(), e);
      }
      progress.advance(channel, Place.showing(finding, place.delivered(), place.reference()));
    }
    return true;
  }

  private static @Nullable String send(
      Channel channel,
      Notice notice,
      @Nullable TrackedFinding finding,
      @Nullable String reference) {
    switch (notice.subject()) {
      case Notice.DIGEST -> channel.digest(Digest.read(notice.content()));
      case Transition.STACK -> channel.stackChanged(Transition.read(notice.content()));
      default -> {
        Transition change = Transition.read(notice.content());
        return channel.findingChanged(requireNonNull(finding, "no such case"), change, reference);
      }
    }
    return null;
  }

  /** The finding, with the pull request that an earlier channel has opened for it. */
  private @Nullable TrackedFinding asToldTo(
      Channel channel, @Nullable TrackedFinding finding, Progress progress) {
    return finding == null
        ? null
        : channels.subList(0, channels.indexOf(channel)).stream()
            .filter(Channel::opensPullRequests)
            .findFirst()
            .map(opener -> finding.withPullRequest(progress.of(opener).reference()))
            .orElse(finding);
  }

  private boolean failed(Channel channel, String subject, RuntimeException cause) {
    ports.telemetry().count(Metric.FAILED_NOTIFICATIONS, 1);
    ports.telemetry().failure(channel.name() + "-failed", subject, cause);
    return false;
  }
}
