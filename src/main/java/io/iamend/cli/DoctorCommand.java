package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Variable;
import io.iamend.config.ConfigurationReader;
import io.iamend.doctor.Diagnosis;
import io.iamend.doctor.Doctor;
import io.iamend.doctor.Hub;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Checks that a deployed stack can hear denials and act on them, and prints the command that"
          + " mends each gap. It changes nothing.",
      "Exits 1 if a check fails or cannot run."
    })
final class DoctorCommand extends AwsCommand {
  @Mixin private StackName stackName = new StackName();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Check this file's principals and state stores, not the deployed ones.")
  private @Nullable Path config;

  @Option(
      names = "--account",
      paramLabel = "ID",
      split = ",",
      description = "Also check these accounts.")
  private List<String> accounts = new ArrayList<>();

  @Option(
      names = "--cluster-region",
      paramLabel = "REGION",
      split = ",",
      description = "Also check these regions, in every account.")
  private List<String> regions = new ArrayList<>();

  @Option(
      names = "--member-role",
      paramLabel = "NAME",
      description = "The role to assume in member accounts (default: ${DEFAULT-VALUE}).")
  private String memberRole = Doctor.MEMBER_ROLE;

  private @Nullable List<Declared> declared;

  @Override
  void checkArguments() {
    require(accounts, Variable.ACCOUNT::accepts, "an account id; expected 12 digits");
    require(regions, Variable.REGION::accepts, "a region, such as eu-west-1");
    require(
        List.of(memberRole),
        name -> name.matches("([\\w+=,.@-]+/)*[\\w+=,.@-]{1,64}"),
        "a role's name; expected NAME or PATH/NAME");
    if (config != null) {
      declared = Declared.in(ConfigurationReader.read(config, BundledCatalog.load()));
    }
  }

  @Override
  int run(AwsClients clients) {
    // Doctor reads no findings, so it meets no damaged ones.
    DeployedStack stack = DeployedStack.find(clients, stackName.get(), damaged -> {});
    Diagnosis diagnosis =
        Doctor.examine(
            new Hub(stack.clients(), stack.name(), stack::parameter, stack::output),
            new Doctor.Options(declared, accounts, regions, memberRole));
    out()
        .print(format == TextOrJson.JSON ? Json.pretty(diagnosis.json()) + "\n" : diagnosis.text());
    return diagnosis.isHealthy() ? Main.DONE : Main.GAP_OR_REFUSED;
  }

  private static void require(List<String> values, Predicate<String> valid, String expected) {
    for (String value : values) {
      if (!valid.test(value)) {
        throw new InputException("\"" + value + "\" is not " + expected);
      }
    }
  }
}
