package io.iamend.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.iamend.explain.ReportJson;
import io.iamend.report.Detail;
import io.iamend.report.HtmlReport;
import io.iamend.report.MarkdownReport;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.report.TextReport;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incidents;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code iamend explain}. */
@Command(
    description = {
      "Finds the denials in logs and CloudTrail exports, and says what to do about each role.",
      "It changes nothing, and calls AWS only for --live, --lookup and s3:// inputs."
    },
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  iamend explain events/",
      "  kubectl logs -n capa-system deploy/capa-controller-manager | iamend explain -",
      "  iamend explain --as capa/controllers --policy current.json error.txt",
      "  iamend explain --since 30d --format html s3://my-trail/AWSLogs/ > report.html",
      "  iamend explain --lookup --since 2h --live",
      "",
      "Exit status: 0 all was read, whatever was found; 2 bad usage or unreadable input."
    })
final class ExplainCommand implements Callable<Integer> {

  enum Format implements Coded {
    TEXT,
    JSON,
    MARKDOWN,
    HTML
  }

  static final class Formats implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return List.of("text", "json", "markdown", "html").iterator();
    }
  }

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec spec;

  @Parameters(
      paramLabel = "INPUT",
      description =
          "A file, a directory, - for standard input, or s3://BUCKET/PREFIX. Logs, CloudTrail JSON"
              + " or CSV and gzip are told apart by their content.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Formats.class,
      description = "text (the default), json, markdown or html.")
  private String format = "text";

  @Option(
      names = "--full",
      description = "In text and Markdown, show each finding in full below its incident.")
  private boolean full;

  @Mixin private DenialInputs reader = new DenialInputs();

  @Override
  public Integer call() {
    Format chosen = Coded.parse(Format.class, "format", format.toLowerCase(Locale.ROOT));
    Report report = withIncidents(reader.read(inputs));
    Detail detail = full ? Detail.FINDINGS : Detail.INCIDENTS;
    PrintWriter out = spec.commandLine().getOut();
    try {
      switch (chosen) {
        case TEXT -> out.print(new TextReport(Terminal.wantsColor()).render(report, detail));
        case JSON -> ReportJson.write(report, reader.duplicates(), out);
        case MARKDOWN -> out.print(MarkdownReport.render(report, detail));
        case HTML -> out.print(HtmlReport.render(report));
      }
    } catch (OutOfMemoryError e) {
      // Only JSON is written a finding at a time.
      throw new InputException(
          "a report of "
              + report.entries().size()
              + " findings does not fit in memory; use --format json, or allow more, as in JAVA_OPTS=-Xmx1g",
          e);
    }
    out.flush();
    return reader.printProblems(report);
  }

  private Report withIncidents(Report report) {
    Map<Optional<String>, List<Finding>> byPrincipal =
        report.entries().stream()
            .map(Report.Entry::finding)
            .collect(
                groupingBy(
                    finding -> Optional.ofNullable(finding.decision().principal()),
                    LinkedHashMap::new,
                    toList()));
    List<Incident> incidents = new ArrayList<>();
    byPrincipal.forEach(
        (principal, findings) ->
            incidents.addAll(
                Incidents.of(
                    findings, reader.evidenceOf(principal.orElse(null)), reader.configuration())));
    return report.withIncidents(incidents);
  }
}
