package io.iamend.remediation;

import io.iamend.config.Configuration;
import io.iamend.text.InputException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.function.Supplier;

/**
 * What the services of this package work with. IAM writes are absent: only {@link Writer} has them.
 *
 * @param configuration throws {@link InputException} while the configuration is bad
 */
public record Ports(
    Store store,
    Directory directory,
    WorkQueue writerQueue,
    WorkQueue notifierQueue,
    Supplier<Configuration> configuration,
    Fence fence,
    Telemetry telemetry,
    InstantSource clock) {

  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  /** Hurries work that is already stored. If the queue fails, the sweep finds the work. */
  void wake(WorkQueue queue, Collection<String> subjects) {
    try {
      queue.send(subjects);
    } catch (RuntimeException e) {
      telemetry.failure("nudge-failed", String.join(",", subjects), e);
    }
  }

  void reportDamage(InputException damage) {
    telemetry.failure("damaged-item", "store", damage);
  }
}
