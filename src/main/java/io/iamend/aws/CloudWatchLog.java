package io.iamend.aws;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Telemetry;
import io.iamend.text.Json;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes JSON lines to a function's log. CloudWatch takes metrics from them, with no API call. */
public final class CloudWatchLog implements Telemetry {
  private static final int LONGEST_VALUE = 2_000;

  private final PrintStream out;
  private final String stack;
  private final InstantSource clock;
  private final Map<Metric, Long> counts = new EnumMap<>(Metric.class);

  public CloudWatchLog(PrintStream out, String stack, InstantSource clock) {
    this.out = out;
    this.stack = stack;
    this.clock = clock;
  }

  @Override
  public void log(String event, Map<String, String> fields) {
    ObjectNode record =
        Json.object()
            .put("timestamp", clock.instant().toString())
            .put("level", "INFO")
            .put("event", event);
    new TreeMap<>(fields)
        .forEach((k, v) -> record.put(k, v.substring(0, Math.min(v.length(), LONGEST_VALUE))));
    out.println(Json.compact(record));
  }

  @Override
  public synchronized void count(Metric metric, long amount) {
    counts.merge(metric, amount, Long::sum);
  }

  /** Writes the invocation's counts as one record in the embedded metric format. */
  public synchronized void flush() {
    if (counts.isEmpty()) {
      return;
    }
    ObjectNode record = Json.object();
    ObjectNode directive =
        record
            .putObject("_aws")
            .put("Timestamp", clock.millis())
            .putArray("CloudWatchMetrics")
            .addObject()
            .put("Namespace", "iamend");
    directive.putArray("Dimensions").addArray().add("Stack");
    ArrayNode metrics = directive.putArray("Metrics");
    record.put("Stack", stack);
    counts.forEach(
        (metric, count) -> {
          metrics.addObject().put("Name", name(metric)).put("Unit", "Count");
          record.put(name(metric), count);
        });
    counts.clear();
    out.println(Json.compact(record));
  }

  /** OWN_DENIALS is OwnDenials. */
  private static String name(Metric metric) {
    return Arrays.stream(metric.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }
}
