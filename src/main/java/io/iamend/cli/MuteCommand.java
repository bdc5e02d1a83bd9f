package io.iamend.cli;

import static io.iamend.remediation.Command.mute;

import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "mute", description = "Silences a finding's principal and action until a date.")
final class MuteCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "The finding's id.")
  private String id = "";

  @Option(
      names = {"--until", "--for"},
      paramLabel = "WHEN",
      description =
          "A day (2027-01-31: to its end, in UTC), a time (2027-01-31T09:00:00Z)"
              + " or a duration (30m, 12h, 7d). Default: 7d.")
  private String until = "7d";

  @Override
  void checkArguments() {
    super.checkArguments();
    EndDate.parse(until, Instant.now());
  }

  @Override
  int run(DeployedStack stack) {
    return request(stack, mute(stack.finding(id).id(), EndDate.parse(until, Instant.now())));
  }
}
