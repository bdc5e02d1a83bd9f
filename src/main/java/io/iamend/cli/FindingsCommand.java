package io.iamend.cli;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.toSet;

import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "findings", description = "Lists a deployed stack's findings, the latest first.")
final class FindingsCommand extends StackCommand {
  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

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

  @Override
  void checkArguments() {
    super.checkArguments();
    states.forEach(state -> Coded.parse(State.class, "state", state));
    for (String account : accounts) {
      if (!account.matches("\\d{12}")) {
        throw new InputException("\"" + account + "\" is not an account id; expected 12 digits");
      }
    }
  }

  @Override
  int run(DeployedStack stack) {
    if (history) {
      printHistory(stack);
    } else {
      printFindings(chosen(stack), stack.findings().paused());
    }
    return Main.DONE;
  }

  private void printFindings(List<TrackedFinding> findings, boolean paused) {
    if (format == TextOrJson.JSON) {
      var document = Json.object();
      document.putArray("findings").addAll(findings.stream().map(TrackedFinding::toJson).toList());
      out().println(Json.pretty(document.put("paused", paused)));
      return;
    }
    String none = isFiltered() ? "No finding matches.\n" : "No findings.\n";
    out().print(findings.isEmpty() ? none : FindingText.table(findings));
    if (paused) {
      out().println("The stack is paused, and grants nothing until `iamend resume`.");
    }
  }

  private void printHistory(DeployedStack stack) {
    List<Transition> transitions = new ArrayList<>(stack.findings().history());
    if (isFiltered()) {
      Set<String> ids = chosen(stack).stream().map(TrackedFinding::id).collect(toSet());
      transitions.removeIf(transition -> !ids.contains(transition.subject()));
    }
    transitions.sort(comparing(Transition::at).thenComparing(Transition::sequence));
    if (format == TextOrJson.JSON) {
      var document = Json.object();
      document.putArray("history").addAll(transitions.stream().map(Transition::toJson).toList());
      out().println(Json.pretty(document));
    } else {
      out().print(transitions.isEmpty() ? "No history.\n" : FindingText.history(transitions));
    }
  }

  private List<TrackedFinding> chosen(DeployedStack stack) {
    return stack.findings().all().stream()
        .filter(finding -> passes(states, finding.state().code()))
        .filter(finding -> passes(clusters, finding.decision().cluster()))
        .filter(finding -> passes(accounts, finding.account()))
        .sorted(
            comparing((TrackedFinding f) -> f.finding().lastSeen(), nullsLast(reverseOrder()))
                .thenComparing(TrackedFinding::id))
        .toList();
  }

  private boolean isFiltered() {
    return !(states.isEmpty() && clusters.isEmpty() && accounts.isEmpty());
  }

  private static boolean passes(List<String> filter, @Nullable String value) {
    return filter.isEmpty() || filter.contains(value);
  }
}
