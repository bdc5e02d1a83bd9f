package io.iamend.cli;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.ConfigurationWarnings;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "validate", description = "Checks a configuration file, as the build does.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ValidateCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The configuration, such as config/iamend.yaml.")
  private Path file;

  @Override
  public Integer call() {
    Catalog catalog = BundledCatalog.load();
    Configuration config = ConfigurationReader.read(file, catalog);
    ConfigurationWarnings.of(file, config)
        .forEach(warning -> spec.commandLine().getErr().println("warning: " + warning));
    spec.commandLine()
        .getOut()
        .printf(
            "%s is valid (principals: %d, scopes: %d, approvers: %d)%n",
            file, config.principals().size(), config.scopes().size(), config.approvers().size());
    return Main.DONE;
  }
}
