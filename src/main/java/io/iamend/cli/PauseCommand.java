package io.iamend.cli;

import static io.iamend.remediation.Command.pause;

import picocli.CommandLine.Command;

@Command(name = "pause", description = "Stops all new grants at once. Those already made stay.")
final class PauseCommand extends ChangeCommand {
  @Override
  int run(DeployedStack stack) {
    return request(stack, pause());
  }
}
