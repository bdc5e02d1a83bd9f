package io.iamend.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** Builds only the command that was asked for, because building them all slows every start. */
final class Commands {
  private Commands() {}

  static CommandLine addTo(CommandLine root, String... args) {
    Map<String, Class<?>> commands = all();
    // The completion script describes every command.
    if (args.length > 0 && commands.containsKey(args[0]) && !args[0].equals("completion")) {
      commands.keySet().retainAll(List.of(args[0]));
    }
    commands.forEach(root::addSubcommand);
    return root;
  }

  private static Map<String, Class<?>> all() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands.put("explain", ExplainCommand.class);
    commands.put("fix", FixCommand.class);
    commands.put("policy", PolicyCommand.class);
    commands.put("check", CheckCommand.class);
    commands.put("catalog", CatalogCommand.class);
    commands.put("init", InitCommand.class);
    commands.put("validate", ValidateCommand.class);
    commands.put("deploy", DeployCommand.class);
    commands.put("incidents", IncidentsCommand.class);
    commands.put("findings", FindingsCommand.class);
    commands.put("show", ShowCommand.class);
    commands.put("approve", ApproveCommand.class);
    commands.put("reject", RejectCommand.class);
    commands.put("revert", RevertCommand.class);
    commands.put("mute", MuteCommand.class);
    commands.put("pause", PauseCommand.class);
    commands.put("resume", ResumeCommand.class);
    commands.put("doctor", DoctorCommand.class);
    commands.put("audit", AuditCommand.class);
    commands.put("redrive", RedriveCommand.class);
    commands.put("completion", CompletionCommand.class);
    return commands;
  }
}
