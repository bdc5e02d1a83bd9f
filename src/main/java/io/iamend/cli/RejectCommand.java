package io.iamend.cli;

import static io.iamend.remediation.Command.reject;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "reject",
    description = "Rejects patches until a person approves them, or dismisses what has no patch.")
final class RejectCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "An incident's or a finding's id.")
  private List<String> ids = new ArrayList<>();

  @Override
  int run(DeployedStack stack) {
    return requestEach(stack, items(stack, ids), id -> reject(id));
  }
}
