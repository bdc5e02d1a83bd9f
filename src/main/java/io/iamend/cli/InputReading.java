package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.denial.export.LocalSources;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Source;
import io.iamend.denial.export.SourceReader;
import io.iamend.explain.CatalogLogs;
import io.iamend.explain.Handoff;
import io.iamend.explain.ProgressBar;
import io.iamend.explain.Tally;
import io.iamend.text.InputException;
import io.iamend.trail.EventHistory;
import io.iamend.trail.TrailBucket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Feeds a tally from files, standard input, S3 and CloudTrail's event history. */
record InputReading(Period period, Tally tally) {
  private static final int PARALLEL_DOWNLOADS = 16;
  private static final Duration DEFAULT_LOOKUP = Duration.ofHours(1);

  void read(List<String> inputs, CatalogLogs logs, ProgressBar progress) {
    int cores = Runtime.getRuntime().availableProcessors();
    boolean remote = inputs.stream().anyMatch(InputReading::isS3);
    List<Source> sources = progress.watch(sources(inputs));
    try (var handoff = new Handoff(tally)) {
      SourceReader.read(
          sources, handoff, logs, remote ? Math.max(cores, PARALLEL_DOWNLOADS) : cores);
    }
  }

  /** The history gives 100 events a second, so all 90 days of a busy account would take weeks. */
  void readEventHistory() {
    Instant end = period.until() == null ? Instant.now() : period.until();
    Period bounded =
        period.since() == null ? new Period(end.minus(DEFAULT_LOOKUP), period.until()) : period;
    new EventHistory(AwsClients.fromEnvironment()).read(bounded, tally);
  }

  private List<Source> sources(List<String> inputs) {
    List<Source> sources = new ArrayList<>();
    for (String input : inputs.stream().distinct().toList()) {
      if (input.equals("-")) {
        sources.add(new Source("standard input", Source.UNKNOWN_SIZE, () -> System.in));
      } else if (isS3(input)) {
        var bucket = new TrailBucket(AwsClients.fromEnvironment());
        try {
          sources.addAll(bucket.sources(input, period));
        } catch (InputException e) {
          tally.unreadable(String.valueOf(e.getMessage()));
        }
      } else {
        sources.addAll(LocalSources.under(Path.of(input), tally));
      }
    }
    return sources;
  }

  private static boolean isS3(String input) {
    return input.startsWith("s3://");
  }
}
