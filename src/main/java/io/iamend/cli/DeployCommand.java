package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.ConfigurationWarnings;
import io.iamend.deploy.Installation;
import io.iamend.deploy.ParameterPlan;
import io.iamend.deploy.SamProject;
import io.iamend.deploy.SamProject.Confirmation;
import io.iamend.policy.Arn;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.text.Shell;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Deploys through the SAM CLI, and changes only what its arguments name.
 *
 * <p>With a configuration file it deploys this release's code and that file. With parameters alone
 * it sends the stack its own template again, so the code and the configuration stay as they are.
 * The second way needs no file and no Lambda jar, which is what makes it safe in an emergency.
 */
@Command(
    name = "deploy",
    description = {
      "Checks your configuration, shows what will change, and deploys it with the SAM CLI.",
      "A parameter that you do not name keeps its value. With parameters and no --config, the"
          + " stack also keeps its code and its configuration."
    })
final class DeployCommand extends AwsCommand {
  static final Path DEFAULT_FILE = Path.of("iamend.yaml");

  /** A valid configuration file. The text is read once, so what was checked is what ships. */
  private record CheckedFile(Path path, String text, Configuration configuration) {}

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The configuration to deploy (default: iamend.yaml in this folder).")
  private @Nullable Path config;

  @Mixin private StackName stackName = new StackName();

  @Option(
      names = "--enable-writes",
      description = "Let the stack write to the principals that the scopes name.")
  private boolean enableWrites;

  @Option(
      names = "--disable-writes",
      description = "Take the stack's IAM write permission away, without asking.")
  private boolean disableWrites;

  @Option(names = "--dry-run", description = "Print the sam command, and call nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before the change is made.")
  private boolean yes;

  @Parameters(
      paramLabel = "PARAMETER=VALUE",
      description = "A parameter of the stack. PARAMETER= empties it.")
  private List<String> arguments = new ArrayList<>();

  private final Map<String, String> given = new LinkedHashMap<>();
  private String stack = StackName.DEFAULT;
  private @Nullable CheckedFile file;

  @Override
  void checkArguments() {
    stack = stackName.forDeployment();
    given.putAll(ParameterPlan.parse(arguments));
    if (disableWrites) {
      given.putIfAbsent(ParameterPlan.WRITABLE, "");
    }
    if (turnsWritesOff() ? enableWrites : disableWrites) {
      throw new InputException("these arguments turn writes both on and off; choose one");
    }
    if (config != null || enableWrites || given.isEmpty()) {
      readConfiguration(Objects.requireNonNullElse(config, DEFAULT_FILE));
    }
  }

  /** A broken file must never stand between an operator and turning writes off. */
  private void readConfiguration(Path path) {
    if (config == null && !Files.exists(path)) {
      throw new InputException(
          "there is no iamend.yaml in this folder. Name your configuration with --config FILE, or"
              + " draft one with `iamend init > iamend.yaml`");
    }
    try {
      file = check(path);
    } catch (InputException e) {
      if (!turnsWritesOff()) {
        throw e;
      }
      printWarning(e.getMessage() + ". The stack keeps the configuration that it has");
    }
  }

  private CheckedFile check(Path path) {
    String text = TextFiles.read(path);
    var configuration = ConfigurationReader.parse(text, path.toString(), BundledCatalog.load());
    ConfigurationWarnings.of(path, configuration).forEach(this::printWarning);
    return new CheckedFile(path, text, configuration);
  }

  @Override
  OptionalInt runOffline() {
    if (!dryRun) {
      return OptionalInt.empty();
    }
    String region = ExistingStack.configuredRegion().orElse(null);
    ParameterPlan plan = plan(Map.of(), Objects.toString(region, ""));
    SamProject project =
        file == null
            ? SamProject.ofTemplate(
                TextFiles.read(Installation.running().file("template.yaml")), plan)
            : SamProject.ofRelease(Installation.running(), file.text(), plan);
    var target = new SamProject.Target(stack, region, Map.of());
    out().println(shellLine(project.command(target, confirmation())));
    err().println("iamend: this dry run did not read the stack, and called nothing.");
    if (file == null) {
      err()
          .println(
              "Do not run the command as it is: a real run fetches the stack's own template, which keeps its code and configuration.");
    } else {
      err().println("The packed files are in " + project.folder());
    }
    if (plan.sent().size() > given.size() + 1) {
      err().println("A real run sends RequiredBoundary only if the stack has none yet.");
    }
    return OptionalInt.of(Main.DONE);
  }

  @Override
  int run(AwsClients clients) {
    String region = clients.region().id();
    Optional<ExistingStack> existing = ExistingStack.find(clients, stack);
    if (existing.isEmpty() && file == null) {
      throw new InputException(
          ("there is no stack \"%s\" in %s. Check --stack, AWS_REGION and AWS_PROFILE; to create"
                  + " it, name a valid configuration with --config FILE")
              .formatted(stack, region));
    }
    ParameterPlan plan =
        plan(existing.map(ExistingStack::parameters).orElse(ParameterPlan.NEW_STACK), region);
    SamProject project =
        file == null
            ? SamProject.ofTemplate(existing.orElseThrow().template(), plan)
            : SamProject.ofRelease(Installation.running(), file.text(), plan);
    try {
      show(plan, existing, region);
      var tags = existing.map(ExistingStack::tags).orElse(Map.of());
      int status =
          runSam(project.command(new SamProject.Target(stack, region, tags), confirmation()));
      if (status != 0) {
        return refuse("sam deploy ended with status " + status + "; its output above says why");
      }
    } finally {
      project.delete();
    }
    out().println(nextStep());
    return Main.DONE;
  }

  private ParameterPlan plan(Map<String, String> current, String region) {
    String partition = Arn.partitionOf(region);
    return enableWrites && file != null
        ? ParameterPlan.enablingWrites(given, current, partition, file.configuration())
        : ParameterPlan.of(given, current, partition);
  }

  private void show(ParameterPlan plan, Optional<ExistingStack> existing, String region) {
    List<String> lines = new ArrayList<>();
    if (file == null) {
      lines.add("The code and the configuration stay as they are.");
    } else if (existing.isEmpty()) {
      lines.add("Configuration: " + file.path());
    } else {
      lines.addAll(existing.get().changesTo(file.path(), file.text()));
    }
    lines.addAll(plan.changes().isEmpty() ? List.of("No parameter changes.") : plan.changes());
    lines.add("IAM writes will be " + (plan.writesWillBeOn() ? "on." : "off."));
    out()
        .printf(
            "%s the stack %s in %s%n", existing.isEmpty() ? "Creating" : "Updating", stack, region);
    lines.forEach(line -> out().println("  " + Terminal.line(line)));
    plan.warnings(file == null || turnsWritesOff() ? null : file.configuration())
        .forEach(this::printWarning);
  }

  private String nextStep() {
    String option = stack.equals(StackName.DEFAULT) ? "" : " --stack " + stack;
    return turnsWritesOff()
        ? ("Writes stay off until `iamend deploy%s --enable-writes`. If you also use plain `sam"
                + " deploy`, remove parameter_overrides from its samconfig.toml, or it turns them on.")
            .formatted(option)
        : "Next, `iamend doctor%s` says what is left to do.".formatted(option);
  }

  private int runSam(List<String> command) {
    out().flush();
    err().flush();
    try {
      return new ProcessBuilder(command).inheritIO().start().waitFor();
    } catch (IOException e) {
      throw new InputException(
          "cannot run `sam`. Install the AWS SAM CLI, and put it on the PATH", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InputException("interrupted; CloudFormation may still be changing the stack", e);
    }
  }

  private Confirmation confirmation() {
    boolean onlyTurnsWritesOff = turnsWritesOff() && given.size() == 1 && file == null;
    return yes || onlyTurnsWritesOff ? Confirmation.SKIP : Confirmation.ASK;
  }

  private boolean turnsWritesOff() {
    return "".equals(given.get(ParameterPlan.WRITABLE));
  }

  private static String shellLine(List<String> words) {
    return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
  }
}
