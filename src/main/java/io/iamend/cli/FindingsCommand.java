package io.iamend.cli;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.iamend.denial.export.Period;
import io.iamend.remediation.FindingFilter;
import io.iamend.remediation.Findings;
import io.iamend.remediation.HistoryLine;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "findings", description = "Lists a deployed stack's findings, the latest first.")
final class FindingsCommand extends StackCommand {
  // People look for what is current. Programs rely on getting every finding as JSON.
  private static final Duration CLOSED_SHOWN = Duration.ofDays(30);

  enum Format {
    TEXT,
    JSON,
    CSV
  }

  @Option(
      names = "--format",
      paramLabel = "text|json|csv",
      description = "Default: text. CSV is for --history.")
  private Format format = Format.TEXT;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      split = ",",
      description = "Only these states, such as awaiting-approval or applied.")
  private List<String> states = new ArrayList<>();

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      split = ",",
      description = "Only these clusters.")
  private List<String> clusters = new ArrayList<>();

  @Option(names = "--account", paramLabel = "ID", split = ",", description = "Only these accounts.")
  private List<String> accounts = new ArrayList<>();

  @Option(
      names = "--history",
      description = "Export the audit history instead: who did what and when, the oldest first.")
  private boolean history;

  @Option(
      names = "--open",
      description = "Only findings that are open, waiting, granted or failed.")
  private boolean open;

  @Option(
      names = "--all",
      description = "Also findings closed over 30 days ago, which only the plain table leaves out.")
  private boolean all;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Leave out history, or findings closed, before then: 7d or 2026-01-31.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "Leave out history from then on.")
  private @Nullable String until;

  private Period period = Period.ALWAYS;

  @Override
  void checkArguments() {
    super.checkArguments();
    states.forEach(state -> Coded.parse(State.class, "state", state));
    for (String account : accounts) {
      if (!account.matches("\\d{12}")) {
        throw new InputException("\"" + account + "\" is not an account id; expected 12 digits");
      }
    }
    if (!history && (until != null || format == Format.CSV)) {
      throw new InputException((until != null ? "--until" : "--format csv") + " needs --history");
    }
    if (open && (all || !states.isEmpty())) {
      throw new InputException("--open already chooses the states; leave out --state and --all");
    }
    period = Period.parse(since, until, Instant.now());
  }

  @Override
  int run(DeployedStack stack) {
    if (history) {
      printHistory(stack.findings().history(filter(null), period.since(), period.until()));
    } else if (format == Format.JSON) {
      var document = Json.object();
      ArrayNode findings = document.putArray("findings");
      stack.findings().matching(filter(period.since())).forEach(f -> findings.add(f.toJson()));
      out().println(Json.pretty(document.put("paused", stack.findings().paused())));
    } else {
      printTable(stack.findings());
    }
    return Main.DONE;
  }

  private void printTable(Findings findings) {
    boolean recentOnly = !all && !open && since == null && states.isEmpty();
    FindingFilter filter = filter(recentOnly ? Instant.now().minus(CLOSED_SHOWN) : period.since());
    List<TrackedFinding> chosen = findings.matching(filter);
    String none =
        filter.isSelective() || since != null ? "No finding matches.\n" : "No findings.\n";
    out().print(chosen.isEmpty() ? none : FindingText.table(chosen));
    if (recentOnly && findings.anyClosedBefore(Instant.now().minus(CLOSED_SHOWN))) {
      out().println("Findings closed over 30 days ago are left out; --all shows them.");
    }
    if (findings.paused()) {
      out().println("The stack is paused, and grants nothing until `iamend resume`.");
    }
  }

  private void printHistory(List<HistoryLine> lines) {
    switch (format) {
      case JSON -> {
        var document = Json.object();
        document.putArray("history").addAll(lines.stream().map(HistoryLine::toJson).toList());
        out().println(Json.pretty(document));
      }
      case CSV -> HistoryTable.printCsv(lines, out());
      case TEXT ->
          out()
              .print(
                  lines.isEmpty()
                      ? "No history.\n"
                      : FindingText.history(lines.stream().map(HistoryLine::transition).toList()));
    }
  }

  private FindingFilter filter(@Nullable Instant closedSince) {
    Set<State> chosen =
        open
            ? FindingFilter.NOT_CLOSED.states()
            : states.stream().map(code -> Coded.parse(State.class, "state", code)).collect(toSet());
    return new FindingFilter(chosen, Set.copyOf(clusters), Set.copyOf(accounts), closedSince);
  }
}
