package io.iamend.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.iamend.fix.InlineQuotaException;
import io.iamend.fix.SpecChange;
import io.iamend.fix.SpecEdit;
import io.iamend.fix.SpecEditor;
import io.iamend.fix.WrongSpecException;
import io.iamend.remediation.TrackedFinding;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code iamend fix}. */
@Command(
    description = {
      "Merges the denials' patches into a kops cluster spec or an AWSIAMConfiguration.",
      "It prints a diff, and changes the file only with --write."
    },
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  iamend fix cluster.yaml denials.json",
      "  iamend fix --write bootstrap-config.yaml controller.log",
      "  iamend fix cluster.yaml inc-0123456789ab",
      "",
      "Exit status: 0 done, or nothing to do; 1 every patch belongs somewhere else; 2 bad input,"
          + " or a file that cannot be edited safely."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FixCommand extends StackCommand {
  private static final Pattern STACK_ID = Pattern.compile("(inc-)?[0-9a-f]{12,16}");

  @Parameters(index = "0", paramLabel = "FILE", description = "The YAML file to edit.")
  private Path path;

  @Parameters(
      index = "1..*",
      paramLabel = "INPUT",
      description =
          "Denials, as for explain, or the ids of a deployed stack's incidents or findings.")
  private List<String> inputs = new ArrayList<>();

  @Option(names = "--write", description = "Edit the file instead of printing a diff.")
  private boolean write;

  @Mixin private DenialInputs denials = new DenialInputs();

  @Override
  void checkArguments() {
    if (readsAStack()) {
      super.checkArguments();
    }
  }

  @Override
  OptionalInt runOffline() {
    return readsAStack() ? OptionalInt.empty() : OptionalInt.of(fixFromDenials());
  }

  @Override
  int run(DeployedStack stack) {
    EditedFile file = EditedFile.read(path);
    Stream<TrackedFinding> findings =
        items(stack, inputs).stream()
            .flatMap(
                item ->
                    item instanceof StackItem.OfIncident one
                        ? one.incident().members().stream()
                        : Stream.of(((StackItem.OfFinding) item).finding()));
    return fix(file, findings.map(TrackedFinding::decision).toList());
  }

  private boolean readsAStack() {
    return !inputs.isEmpty()
        && inputs.stream()
            .allMatch(input -> STACK_ID.matcher(input).matches() && !Files.exists(Path.of(input)));
  }

  private int fixFromDenials() {
    EditedFile file = EditedFile.read(path);
    Report report = denials.read(inputs);
    if (report.summary().unreadable() > 0) {
      denials.printProblems(report);
      throw new InputException(path + " is unchanged, because some input could not be read");
    }
    List<Decision> decisions =
        report.entries().stream().map(entry -> entry.finding().decision()).toList();
    return fix(file, decisions);
  }

  private int fix(EditedFile file, List<Decision> decisions) {
    decisions.stream()
        .filter(one -> SpecChange.of(one).isEmpty())
        .collect(groupingBy(one -> one.principal() + whyLeftOut(one), LinkedHashMap::new, toList()))
        .values()
        .forEach(alike -> say(alike, whyLeftOut(alike.get(0))));
    String text = file.original().text();
    List<Decision> merged = new ArrayList<>();
    List<SpecChange> changes =
        SpecChange.combined(
            decisions.stream().flatMap(one -> SpecChange.of(one).stream()).toList());
    for (SpecChange change : changes) {
      try {
        text = merge(text, change);
        merged.addAll(change.decisions());
      } catch (WrongSpecException e) {
        say(change.decisions(), "left out: " + e.getMessage());
      } catch (InputException e) {
        throw e.in(path.toString());
      }
    }
    if (text.equals(file.original().text())) {
      say(path + " is unchanged" + (decisions.isEmpty() ? ": the input has no denial." : "."));
    } else if (write) {
      file.write(text);
      say("Wrote " + path + ". Review it, then run:");
      merged.stream()
          .map(d -> SpecEditor.applyCommand(d, path.toString()))
          .distinct()
          .forEach(command -> say("  " + command));
    } else {
      out().print(file.diff(text));
    }
    boolean anyPatch = decisions.stream().anyMatch(decision -> decision.patch() != null);
    return anyPatch && merged.isEmpty() ? Main.GAP_OR_REFUSED : Main.DONE;
  }

  private String merge(String text, SpecChange change) {
    List<Decision> together = change.decisions();
    try {
      SpecEdit edit = SpecEditor.merge(text, change);
      say(together, (edit.changed() ? "goes into " : "already in ") + edit.location());
      edit.warnings().forEach(warning -> say("  " + warning));
      return edit.text();
    } catch (InlineQuotaException e) {
      say(together, change.asManagedPolicy().instructions());
      change.asManagedPolicy().text().lines().forEach(line -> say("  " + line));
      throw e;
    }
  }

  private static String whyLeftOut(Decision decision) {
    Patch patch = decision.patch();
    if (patch == null) {
      return "no patch (" + decision.verdict().code() + "). " + decision.advice().why();
    }
    LastingFix fix = patch.lastingFix();
    return fix.kind() == LastingFix.Kind.RERUN_TOOL
        ? "left out, because the cluster's release grants it. Run `%s`."
            .formatted(fix.text().strip())
        : "left out, because its lasting fix is not a spec edit. `iamend explain` shows it.";
  }

  private void say(List<Decision> together, String outcome) {
    Decision first = together.get(0);
    say(
        "%s for %s: %s"
            .formatted(
                together.stream()
                    .map(one -> Objects.toString(one.action(), "An unknown action"))
                    .distinct()
                    .collect(Collectors.joining(", ")),
                Objects.toString(
                    first.principal(), Objects.toString(first.profile(), "an unknown principal")),
                outcome));
  }

  private void say(String line) {
    err().println(Terminal.line(line));
  }
}
