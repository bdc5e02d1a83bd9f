package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.deploy.Installation;
import io.iamend.doctor.Diagnosis;
import io.iamend.doctor.Doctor;
import io.iamend.doctor.Hub;
import io.iamend.doctor.LocalFiles;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Tells for each principal whether its denial would be heard and whether an approval would fix"
          + " it, and prints the command for each problem. It changes nothing.",
      "Exits 1 if a check fails or cannot run."
    })
final class DoctorCommand extends AwsCommand {
  @Mixin private StackName stackName = new StackName();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Check this file instead of the deployed configuration, and compare the two.")
  private @Nullable Path config;

  @Mixin private AccountOptions others = new AccountOptions();

  @Option(
      names = "--cluster-region",
      paramLabel = "REGION",
      split = ",",
      description = "Also check these regions, in every account.")
  private List<String> regions = new ArrayList<>();

  @Option(names = "--all", description = "Also list the checks that found nothing wrong.")
  private boolean all;

  private @Nullable Configuration configuration;

  @Override
  void checkArguments() {
    others.check();
    for (String region : regions) {
      if (!Variable.REGION.accepts(region)) {
        throw new InputException("\"" + region + "\" is not a region, such as eu-west-1");
      }
    }
    if (config != null) {
      configuration = ConfigurationReader.read(config, BundledCatalog.load());
    }
  }

  @Override
  int run(AwsClients clients) {
    // Doctor reads no findings, so it meets no damaged ones.
    DeployedStack stack = DeployedStack.find(clients, stackName.get(), damaged -> {});
    Path file = Objects.requireNonNullElse(config, DeployCommand.DEFAULT_FILE);
    var files = new LocalFiles(templates(), file);
    Diagnosis diagnosis =
        Doctor.examine(
            new Hub(clients, stack.name(), stack::parameter, stack::output, files),
            new Doctor.Options(
                configuration == null ? null : Declared.in(configuration),
                others.accounts(),
                regions,
                others.role(),
                configuration,
                Files.isRegularFile(file) ? TextFiles.read(file) : null));
    if (format == TextOrJson.JSON) {
      out().println(Json.pretty(diagnosis.json()));
    } else {
      out().print(all ? diagnosis.fullText() : diagnosis.text());
    }
    return diagnosis.isHealthy() ? Main.DONE : Main.GAP_OR_REFUSED;
  }

  /** A short path where the templates lie below the working folder, as they do in a checkout. */
  private static Path templates() {
    Path here = Path.of("").toAbsolutePath();
    Path templates = Installation.running().file("config");
    return templates.startsWith(here) ? here.relativize(templates) : templates;
  }
}
