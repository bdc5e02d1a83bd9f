package io.iamend.cli;

import static io.iamend.remediation.Command.mute;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "mute", description = "Silences incidents or findings until a date.")
final class MuteCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "An incident's or a finding's id.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = {"--until", "--for"},
      paramLabel = "WHEN",
      description =
          "A day (2027-01-31: to its end, in UTC), a time (2027-01-31T09:00:00Z)"
              + " or a duration (30m, 12h, 7d, 2w). Default: 7d.")
  private String until = "7d";

  @Override
  void checkArguments() {
    super.checkArguments();
    EndDate.parse(until, Instant.now());
  }

  @Override
  int run(DeployedStack stack) {
    Instant end = EndDate.parse(until, Instant.now());
    return requestEach(stack, items(stack, ids), id -> mute(id, end));
  }
}
