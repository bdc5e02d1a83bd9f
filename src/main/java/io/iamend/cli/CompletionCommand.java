package io.iamend.cli;

import io.iamend.catalog.BundledCatalog;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code iamend completion}. */
@Command(
    description = "Prints a script that completes commands, flags and profiles in bash or zsh.",
    footer = {"", "Add this line to ~/.bashrc or ~/.zshrc:", "  eval \"$(iamend completion)\""})
final class CompletionCommand implements Callable<Integer> {
  private static final List<String> SHELLS = List.of("bash", "zsh");

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh; one script serves both.")
  private String shell = "bash";

  @Override
  public Integer call() {
    if (!SHELLS.contains(shell)) {
      throw new InputException(Spelling.unknown("shell", shell, SHELLS));
    }
    CommandLine root = spec.root().commandLine();
    List<String> profiles = BundledCatalog.load().profileNames();
    root.getSubcommands().values().forEach(command -> offer(command.getCommandSpec(), profiles));
    spec.commandLine().getOut().print(AutoComplete.bash("iamend", root));
    return Main.DONE;
  }

  /** Done here and not in each command's annotations, which every start would pay for. */
  private static void offer(CommandSpec command, List<String> profiles) {
    for (OptionSpec option : List.copyOf(command.options())) {
      if (option.paramLabel().equals("PROFILE")) {
        command.remove(option).addOption(option.toBuilder().completionCandidates(profiles).build());
      }
    }
    for (PositionalParamSpec parameter : List.copyOf(command.positionalParameters())) {
      if (parameter.paramLabel().equals("PROFILE")) {
        command
            .remove(parameter)
            .addPositional(parameter.toBuilder().completionCandidates(profiles).build());
      }
    }
  }
}
