package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.export.LocalSources;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Source;
import io.iamend.denial.export.SourceReader;
import io.iamend.explain.CatalogLogs;
import io.iamend.explain.Handoff;
import io.iamend.explain.ProgressBar;
import io.iamend.explain.Tally;
import io.iamend.plan.PolicyFiles;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.trail.EventHistory;
import io.iamend.trail.LiveAccount;
import io.iamend.trail.TrailBucket;
import io.iamend.triage.Evidence;
import io.iamend.triage.Triage;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say how inputs are read and decided, shared by the commands that read denials. */
final class DenialInputs {
  private static final int PARALLEL_DOWNLOADS = 16;
  private static final Duration DEFAULT_LOOKUP = Duration.ofHours(1);

  @SuppressWarnings("NullAway.Init")
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Principals and scopes. Without it, every patch is a suggestion.")
  private @Nullable Path config;

  @Option(
      names = "--as",
      paramLabel = "PROFILE",
      description =
          "The profile of principals that are not otherwise recognised, such as capa/controllers.")
  private @Nullable String profile;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "One of the principal's current policies. Repeat it for each.")
  private List<Path> policyFiles = new ArrayList<>();

  @Option(
      names = "--live",
      description =
          "Read each principal's policies and tags from IAM, and decode EC2's encoded messages.")
  private boolean live;

  @Option(
      names = "--lookup",
      description =
          "Read the region's CloudTrail event history: the last hour, unless --since says otherwise.")
  private boolean lookup;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Leave out older denials: 90m, 12h, 7d, 2026-01-31 or 2026-01-31T08:00:00Z.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description = "Leave out denials from this time on.")
  private @Nullable String until;

  private @Nullable LiveAccount account;

  private long duplicates;

  /** Reads and decides. What could not be read is in the report, for {@link #printProblems}. */
  Report read(List<String> inputs) {
    if (inputs.isEmpty() && !lookup) {
      throw new InputException(
          "nothing to explain: give a file, a directory, - for standard input, s3://BUCKET/PREFIX or --lookup");
    }
    if (live && !policyFiles.isEmpty()) {
      throw new InputException("--live and --policy both give the current policies; use one");
    }
    Period period = Period.parse(since, until, Instant.now());
    Configuration configuration = configuration();
    Evidence given = givenEvidence();
    var tally =
        new Tally(
            period,
            denial -> account == null ? denial : account.enrich(denial),
            denial -> Triage.decide(denial, evidence(denial, given), configuration));
    Report report = read(inputs, period, tally, new CatalogLogs(configuration.catalog()));
    duplicates = tally.duplicates();
    return report;
  }

  /** How many denials the last reading left out because it had seen their event id. */
  long duplicates() {
    return duplicates;
  }

  /** Names what could not be read on standard error, and returns the exit status for it. */
  int printProblems(Report report) {
    PrintWriter err = spec.commandLine().getErr();
    report.problems().forEach(problem -> err.println("iamend: " + Terminal.line(problem)));
    long more = report.summary().unreadable() - report.problems().size();
    if (more > 0) {
      err.println("iamend: and " + more + " more that could not be read");
    }
    return report.summary().unreadable() == 0 ? Main.DONE : Main.BAD_INPUT;
  }

  private Configuration configuration() {
    Catalog catalog = BundledCatalog.load();
    Configuration configuration =
        config == null ? Configuration.empty(catalog) : ConfigurationReader.read(config, catalog);
    if (profile != null) {
      configuration.catalog().profile(profile);
    }
    return configuration;
  }

  private Evidence givenEvidence() {
    var policies = policyFiles.stream().flatMap(file -> PolicyFiles.read(file).stream()).toList();
    return new Evidence(
        null, policyFiles.isEmpty() ? null : new PrincipalPolicies(policies, null), profile);
  }

  private Evidence evidence(Denial denial, Evidence given) {
    IamRecord record =
        account != null && denial.caller() instanceof Caller.Iam caller
            ? account.record(caller.arn()).orElse(null)
            : null;
    return record == null ? given : new Evidence(record, record.policies(), profile);
  }

  private Report read(List<String> inputs, Period period, Tally tally, CatalogLogs logs) {
    try (var progress = new ProgressBar(spec.commandLine().getErr(), tally::recordsSoFar)) {
      if (Boolean.getBoolean("iamend.stderr.tty")) {
        progress.start();
      }
      if (live) {
        account =
            new LiveAccount(
                AwsClients.fromEnvironment(),
                warning -> progress.println("iamend: " + Terminal.line(warning)));
      }
      int cores = Runtime.getRuntime().availableProcessors();
      boolean remote = inputs.stream().anyMatch(DenialInputs::isS3);
      List<Source> sources = progress.watch(sources(inputs, period, tally));
      try (var handoff = new Handoff(tally)) {
        SourceReader.read(
            sources, handoff, logs, remote ? Math.max(cores, PARALLEL_DOWNLOADS) : cores);
      }
      if (lookup) {
        new EventHistory(AwsClients.fromEnvironment()).read(lookupPeriod(period), tally);
      }
      return tally.report(null);
    } catch (Tally.LimitReached stop) {
      return tally.report(stop);
    }
  }

  private static List<Source> sources(List<String> inputs, Period period, Tally tally) {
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

  /** At 100 events a second, all 90 days of a busy account would take weeks. */
  private static Period lookupPeriod(Period period) {
    Instant end = period.until() == null ? Instant.now() : period.until();
    return period.since() == null ? new Period(end.minus(DEFAULT_LOOKUP), period.until()) : period;
  }

  private static boolean isS3(String input) {
    return input.startsWith("s3://");
  }
}
