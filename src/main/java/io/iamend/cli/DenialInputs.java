package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.denial.export.Period;
import io.iamend.explain.CatalogLogs;
import io.iamend.explain.ProgressBar;
import io.iamend.explain.Tally;
import io.iamend.plan.PolicyFiles;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.trail.LiveAccount;
import io.iamend.triage.Evidence;
import io.iamend.triage.Triage;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say how inputs are read and decided, shared by the commands that read denials. */
final class DenialInputs {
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
          "Read each principal's policies, trust policy and tags from IAM, and ask AWS for the details of denials.")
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

  private @Nullable Configuration configuration;
  private EvidenceSource evidence = new EvidenceSource(Evidence.NONE, null);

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
    Configuration settings = configuration();
    Evidence given = givenEvidence();
    var tally =
        new Tally(
            period,
            denial -> evidence.enrich(denial),
            denial -> Triage.decide(denial, evidence.about(denial.principalToRead()), settings));
    try (var progress = new ProgressBar(spec.commandLine().getErr(), tally::recordsSoFar)) {
      if (Boolean.getBoolean("iamend.stderr.tty")) {
        progress.start();
      }
      evidence = new EvidenceSource(given, live ? liveAccount(progress) : null);
      var reading = new InputReading(period, tally);
      reading.read(inputs, new CatalogLogs(settings.catalog()), progress);
      if (lookup) {
        reading.readEventHistory();
      }
      return tally.report(null);
    } catch (Tally.LimitReached stop) {
      return tally.report(stop);
    } finally {
      duplicates = tally.duplicates();
    }
  }

  /** What the last reading knew of a finding's principal. It reads nothing from IAM again. */
  Evidence evidenceOf(@Nullable String principal) {
    return evidence.about(principal == null ? null : PrincipalArn.parse(principal).orElse(null));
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

  /** The configuration that {@code --config} names, read once; an empty one without that flag. */
  Configuration configuration() {
    if (configuration == null) {
      Catalog catalog = BundledCatalog.load();
      configuration =
          config == null ? Configuration.empty(catalog) : ConfigurationReader.read(config, catalog);
      if (profile != null) {
        configuration.catalog().profile(profile);
      }
    }
    return configuration;
  }

  private Evidence givenEvidence() {
    var policies = policyFiles.stream().flatMap(file -> PolicyFiles.read(file).stream()).toList();
    return new Evidence(
        null, policyFiles.isEmpty() ? null : new PrincipalPolicies(policies, null), profile);
  }

  private static LiveAccount liveAccount(ProgressBar progress) {
    return new LiveAccount(
        AwsClients.fromEnvironment(),
        warning -> progress.println("iamend: " + Terminal.line(warning)));
  }
}
