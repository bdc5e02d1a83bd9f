package io.iamend.cli;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** Loads only the command that was asked for, because building them all slows every start. */
final class Commands {
  private static final List<String> NAMES =
      List.of(
          "explain",
          "fix",
          "policy",
          "check",
          "catalog",
          "init",
          "validate",
          "findings",
          "show",
          "approve",
          "reject",
          "revert",
          "mute",
          "pause",
          "resume",
          "doctor",
          "redrive",
          "completion");

  private Commands() {}

  static CommandLine addTo(CommandLine root, String... args) {
    boolean oneSuffices =
        args.length > 0 && NAMES.contains(args[0]) && !args[0].equals("completion");
    for (String name : oneSuffices ? List.of(args[0]) : NAMES) {
      String type = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "Command";
      Class<?> command = Class.forName(Commands.class.getModule(), "io.iamend.cli." + type);
      if (command != null) {
        root.addSubcommand(name, command);
      }
    }
    return root;
  }
}
