package io.iamend.cli;

import io.iamend.fix.SpecEdit;
import io.iamend.fix.SpecEditor;
import io.iamend.fix.WrongSpecException;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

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
      "",
      "Exit status: 0 done, or nothing to do; 1 every patch belongs somewhere else; 2 bad input,"
          + " or a file that cannot be edited safely."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FixCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FILE", description = "The YAML file to edit.")
  private Path path;

  @Parameters(
      index = "1..*",
      paramLabel = "INPUT",
      description = "Denials, as for explain: a file, a directory, - or s3://BUCKET/PREFIX.")
  private List<String> inputs = new ArrayList<>();

  @Option(names = "--write", description = "Edit the file instead of printing a diff.")
  private boolean write;

  @Mixin private DenialInputs denials = new DenialInputs();

  @Override
  public Integer call() {
    EditedFile file = EditedFile.read(path);
    Report report = denials.read(inputs);
    if (report.summary().unreadable() > 0) {
      denials.printProblems(report);
      throw new InputException(path + " is unchanged, because some input could not be read");
    }
    String text = file.original().text();
    List<Decision> merged = new ArrayList<>();
    boolean misplaced = false;
    for (Report.Entry entry : report.entries()) {
      Decision decision = entry.finding().decision();
      if (decision.patch() == null) {
        say(decision, "no patch (" + decision.verdict().code() + "). " + decision.advice().why());
        continue;
      }
      try {
        text = merge(text, decision);
        merged.add(decision);
      } catch (WrongSpecException e) {
        say(decision, "left out: " + e.getMessage());
        misplaced = true;
      } catch (InputException e) {
        throw e.in(path.toString());
      }
    }
    if (text.equals(file.original().text())) {
      say(
          path
              + " is unchanged"
              + (report.entries().isEmpty() ? ": the input has no denial." : "."));
    } else if (write) {
      file.write(text);
      say("Wrote " + path + ". Review it, then run:");
      merged.stream()
          .map(d -> SpecEditor.applyCommand(d, path.toString()))
          .distinct()
          .forEach(command -> say("  " + command));
    } else {
      spec.commandLine().getOut().print(file.diff(text));
    }
    return misplaced && merged.isEmpty() ? Main.GAP_OR_REFUSED : Main.DONE;
  }

  private String merge(String text, Decision decision) {
    SpecEdit edit = SpecEditor.merge(text, decision);
    say(decision, (edit.changed() ? "goes into " : "already in ") + edit.location());
    edit.warnings().forEach(warning -> say("  " + warning));
    return edit.text();
  }

  private void say(Decision decision, String outcome) {
    say(
        "%s for %s: %s"
            .formatted(
                Objects.toString(decision.action(), "An unknown action"),
                Objects.toString(
                    decision.principal(),
                    Objects.toString(decision.profile(), "an unknown principal")),
                outcome));
  }

  private void say(String line) {
    spec.commandLine().getErr().println(Terminal.line(line));
  }
}
