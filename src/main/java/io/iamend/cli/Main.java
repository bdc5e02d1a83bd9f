package io.iamend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.report.Terminal;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code iamend} command. */
@Command(
    name = "iamend",
    description = "Explains and mends AWS denials of kops and Cluster API Provider AWS clusters.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {CommandLine.HelpCommand.class})
public final class Main {
  static final int DONE = 0;
  static final int GAP_OR_REFUSED = 1;
  static final int BAD_INPUT = 2;

  private Main() {}

  public static void main(String[] args) {
    new Preloading().start();
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Runs one command and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    int status =
        Commands.addTo(new CommandLine(new Main()), args)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  String cause = failure.getMessage();
                  err.println(Terminal.lines("iamend: " + (cause == null ? failure : cause)));
                  return BAD_INPUT;
                })
            .execute(args);
    out.flush();
    err.flush();
    return status;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"iamend " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
