package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.config.Configuration;
import io.iamend.denial.Denial;
import io.iamend.remediation.Hearing;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import io.iamend.triage.Triage;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Shortens a start without SnapStart. Building the SDK's clients keeps one core busy, so another
 * reads the configuration and decides a made-up denial, which loads the catalog and the classes.
 * The start-up benchmark compares it with a start on one thread.
 */
final class ParallelStart {
  private ParallelStart() {}

  /** The second thread has finished its work when this returns. */
  static <T> T beside(
      Supplier<Configuration> configuration, Function<Supplier<Configuration>, T> build) {
    var decided =
        CompletableFuture.runAsync(
            () -> decideOnce(configuration.get()),
            work -> new Thread(work, "parallel-start").start());
    T built = build.apply(configuration);
    // Whatever failed there, such as a bad configuration, fails an event too, which reports it.
    decided.exceptionally(failure -> null).join();
    return built;
  }

  static JsonNode decideOnce(Configuration configuration) {
    String event = Json.compact(Priming.denial("000000000000", "us-east-1", Instant.EPOCH));
    Denial denial = Hearing.read("parallel-start", Json.parse(event)).orElseThrow().denial();
    Decision decision = Triage.decide(denial, Evidence.NONE, configuration);
    return FindingJson.write(Finding.of(decision, denial));
  }
}
