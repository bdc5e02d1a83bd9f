package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import picocli.CommandLine.Option;

/** A command for a deployed stack. */
abstract class StackCommand extends AwsCommand {
  @Option(
      names = "--stack",
      paramLabel = "NAME",
      defaultValue = "${env:IAMEND_STACK:-}",
      description = "The CloudFormation stack (default: IAMEND_STACK).")
  private String stackName = "";

  abstract int run(DeployedStack stack);

  /** An override must call this one. */
  @Override
  void checkArguments() {
    if (stackName.isBlank()) {
      throw new InputException("no stack is named: use --stack NAME, or set IAMEND_STACK");
    }
  }

  @Override
  final int run(AwsClients clients) {
    return run(DeployedStack.find(clients, stackName, this::warn));
  }

  private void warn(InputException damage) {
    err().println("warning: " + Terminal.line(String.valueOf(damage.getMessage())));
  }
}
