package io.iamend.cli;

import static io.iamend.remediation.Command.resume;

import picocli.CommandLine.Command;

@Command(name = "resume", description = "Lets a paused stack make grants again.")
final class ResumeCommand extends ChangeCommand {
  @Override
  int run(DeployedStack stack) {
    return request(stack, resume());
  }
}
