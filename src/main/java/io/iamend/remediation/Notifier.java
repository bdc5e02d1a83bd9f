package io.iamend.remediation;

import io.iamend.remediation.Attempts.Result;
import java.time.Duration;
import java.util.List;

/** Empties the outbox. Channels advance separately, so one's outage repeats nothing on another. */
public final class Notifier {
  /** The subject with which the sweep asks the notifier to look for work of its own. */
  public static final String SWEEP = "sweep";

  /** Longer than the function's timeout, so a holder is dead before its lease ends. */
  static final Duration LEASE = Duration.ofSeconds(150);

  private final Ports ports;
  private final List<Channel> channels;
  private final Attempts attempts;

  public Notifier(Ports ports, List<Channel> channels) {
    this.ports = ports;
    this.channels = List.copyOf(channels);
    this.attempts = new Attempts(ports);
  }

  /** Delivers what waits for one subject. False if a channel failed, and it should be retried. */
  public boolean deliver(String subject) {
    if (subject.equals(SWEEP)) {
      List<DeliveryFailure> failures = new Deliveries(ports.store()).failures();
      ports
          .notifierQueue()
          .send(failures.stream().map(DeliveryFailure::subject).distinct().toList());
      return true;
    }
    List<Notice> pending = Notice.pending(ports, subject + "#");
    // A worker that finds the lease taken leaves, so the holder looks again after letting go.
    while (true) {
      List<Notice> notices = pending;
      Result result =
          Conflict.retrying(
              () -> new FindingDelivery(ports, attempts, channels, subject, notices).run());
      pending =
          notices.isEmpty() && result != Result.DONE
              ? notices
              : Notice.pending(ports, subject + "#");
      if (Notice.newest(pending) <= Notice.newest(notices)) {
        return result != Result.RETRY;
      }
    }
  }
}
