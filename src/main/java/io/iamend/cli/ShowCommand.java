package io.iamend.cli;

import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.text.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Shows a finding with its patch, lasting fix and history.")
final class ShowCommand extends StackCommand {
  @Parameters(paramLabel = "ID", description = "The finding's id.")
  private String id = "";

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Override
  int run(DeployedStack stack) {
    TrackedFinding finding = stack.finding(id);
    List<Transition> history = stack.findings().history(id);
    if (format == TextOrJson.JSON) {
      var document = finding.toJson();
      document.putArray("history").addAll(history.stream().map(Transition::toJson).toList());
      out().println(Json.pretty(document));
    } else {
      out().print(FindingText.details(finding));
      out().print(history.isEmpty() ? "" : "\n" + FindingText.history(history));
    }
    return Main.DONE;
  }
}
