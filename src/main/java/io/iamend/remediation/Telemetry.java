package io.iamend.remediation;

import java.util.Map;

/** Structured logs and metrics. */
public interface Telemetry {
  /** Writes one log record; {@code event} is a stable code. */
  void log(String event, Map<String, String> fields);

  void count(Metric metric, long amount);

  default void failure(String event, String subject, RuntimeException cause) {
    log(event, Map.of("level", "ERROR", "subject", subject, "error", cause.toString()));
  }

  /** What is counted. Alarms and dashboards rely on these names. */
  enum Metric {
    DENIALS,
    DUPLICATE_EVENTS,
    MALFORMED_EVENTS,
    FOREIGN_EVENTS,
    OWN_DENIALS,
    CANARIES,
    NEW_FINDINGS,
    FOLDED_DENIALS,
    GRANTS,
    REMOVALS,
    FAILED_WRITES,
    BUDGET_EXHAUSTED,
    REFUSED_COMMANDS,
    NOTIFICATIONS,
    FAILED_NOTIFICATIONS,
    RETRIES,
    SILENT_SPOKES
  }
}
