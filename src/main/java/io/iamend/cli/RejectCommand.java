package io.iamend.cli;

import static io.iamend.remediation.Command.reject;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "reject",
    description = "Rejects a patch. It stays rejected until a person approves.")
final class RejectCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "The finding's id.")
  private String id = "";

  @Override
  int run(DeployedStack stack) {
    return request(stack, reject(stack.finding(id).id()));
  }
}
