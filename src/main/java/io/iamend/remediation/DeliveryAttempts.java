package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration;
import io.iamend.http.ServiceException;
import io.iamend.remediation.DeliveryProgress.Place;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.text.InputException;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Calls a channel, and decides when to call it again after a failure.
 *
 * <p>A temporary failure goes back to the queue. A channel that hung is also skipped for a few
 * seconds, so that a burst of alerts pays for one timeout and not for one each. A failure that
 * needs a person, or any that has lasted an hour, is announced on the other channels, and is then
 * tried after 15, 30 and 60 minutes, and so on up to six hours. A new notice, or a change to the
 * channel's settings, ends the wait.
 */
final class DeliveryAttempts {
  private static final Duration HANG = Duration.ofSeconds(3);
  private static final Duration SKIP_AFTER_HANG = Duration.ofSeconds(15);
  private static final Duration TEMPORARY_FOR = Duration.ofHours(1);
  private static final Duration FIRST_WAIT = Duration.ofMinutes(15);
  private static final Duration LONGEST_WAIT = Duration.ofHours(6);
  private static final int LONGEST_REASON = 600;

  /** What became of a delivery, from best to worst. */
  enum Result {
    DONE,
    /** Something is left, and a later sweep or another worker will see to it. */
    POSTPONED,
    /** Something is left, and the queue should bring it back. */
    RETRY;

    Result and(Result other) {
      return compareTo(other) < 0 ? other : this;
    }
  }

  /**
   * A failure, with what it takes to tell that something has changed since.
   *
   * @param sequence that of the newest notice that was waiting
   * @param settings a hash of the channel's settings
   */
  record Failed(DeliveryFailure failure, int sequence, String settings) {
    ObjectNode toJson() {
      return failure.toJson().put("sequence", sequence).put("settings", settings);
    }

    static Failed read(JsonNode node) {
      return new Failed(
          DeliveryFailure.read(node),
          node.path("sequence").asInt(),
          node.path("settings").asText());
    }
  }

  private final Ports ports;
  private final Map<String, Instant> skippedUntil = new HashMap<>();

  DeliveryAttempts(Ports ports) {
    this.ports = ports;
  }

  /** Whether the channel's last failure says not to call it yet. */
  boolean isBackingOff(Channel channel, Place place, List<Notice> notices) {
    Failed failed = place.failed;
    Instant nextTry = failed == null ? null : failed.failure().nextTry();
    return failed != null
        && nextTry != null
        && ports.now().isBefore(nextTry)
        && Notice.newest(notices) <= failed.sequence()
        && settingsOf(channel).equals(failed.settings());
  }

  /** Makes the call if it is due, and notes its failure or success in the unsaved progress. */
  Result run(Channel channel, DeliveryProgress progress, List<Notice> notices, Runnable call) {
    Place place = progress.of(channel);
    Instant start = ports.now();
    if (isBackingOff(channel, place, notices)) {
      return Result.POSTPONED;
    }
    if (start.isBefore(skippedUntil.getOrDefault(channel.name(), Instant.MIN))) {
      return Result.RETRY;
    }
    try {
      call.run();
      place.failed = null;
      return Result.DONE;
    } catch (WriteConflictException e) {
      throw e;
    } catch (RuntimeException e) {
      if (ports.now().isAfter(start.plus(HANG))) {
        skippedUntil.put(channel.name(), ports.now().plus(SKIP_AFTER_HANG));
      }
      // The metric raises an alarm, which must not be emailed again at each try of a known refusal.
      Failed known = place.failed;
      if (known == null || known.failure().nextTry() == null || !isPermanent(e)) {
        ports.telemetry().count(Metric.FAILED_NOTIFICATIONS, 1);
      }
      ports.telemetry().failure(channel.name() + "-failed", progress.subject(), e);
      return noteFailure(channel, progress, notices, e);
    }
  }

  private Result noteFailure(
      Channel channel, DeliveryProgress progress, List<Notice> notices, RuntimeException cause) {
    Place place = progress.of(channel);
    Instant now = ports.now();
    DeliveryFailure before = place.failed == null ? null : place.failed.failure();
    Instant since = before == null ? now : before.since();
    Duration age = Duration.between(since, now);
    boolean needsPerson = isPermanent(cause) || age.compareTo(TEMPORARY_FOR) >= 0;
    Instant nextTry = now.plus(Collections.min(List.of(age.plus(FIRST_WAIT), LONGEST_WAIT)));
    var failure =
        new DeliveryFailure(
            channel.name(), progress.subject(), reason(cause), since, needsPerson ? nextTry : null);
    place.failed = new Failed(failure, Notice.newest(notices), settingsOf(channel));
    if (!needsPerson) {
      return Result.RETRY;
    }
    if (before == null || before.nextTry() == null) {
      FailureNotices.queue(ports, failure);
    }
    return Result.POSTPONED;
  }

  private static boolean isPermanent(RuntimeException cause) {
    return cause instanceof InputException
        || (cause instanceof ServiceException service
            && service.kind() == ServiceException.Kind.PERMANENT);
  }

  private static String reason(RuntimeException cause) {
    String text = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return text.substring(0, Math.min(text.length(), LONGEST_REASON));
  }

  /** The configuration's Slack channels and source files, as text that changes when they do. */
  static String destinations(Ports ports) {
    try {
      Configuration configuration = ports.configuration().get();
      return configuration.alerts()
          + configuration.principals().stream()
              .map(entry -> entry.match() + entry.source() + entry.slackChannel())
              .collect(Collectors.joining());
    } catch (InputException e) {
      return "";
    }
  }

  private String settingsOf(Channel channel) {
    try {
      return Sha256.hex(channel.settings() + destinations(ports)).substring(0, 12);
    } catch (RuntimeException e) {
      // The delivery reads the same secret, and reports why it cannot.
      return "unreadable";
    }
  }
}
