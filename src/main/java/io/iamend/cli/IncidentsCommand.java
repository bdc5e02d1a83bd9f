package io.iamend.cli;

import io.iamend.remediation.TrackedIncident;
import io.iamend.text.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "incidents", description = "Lists a deployed stack's open incidents.")
final class IncidentsCommand extends StackCommand {
  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Override
  int run(DeployedStack stack) {
    List<TrackedIncident> open = incidents(stack).open();
    boolean paused = stack.findings().paused();
    if (format == TextOrJson.JSON) {
      var document = Json.object();
      document.putArray("incidents").addAll(open.stream().map(TrackedIncident::toJson).toList());
      out().println(Json.pretty(document.put("paused", paused)));
    } else {
      out().print(open.isEmpty() ? "No open incidents.\n" : IncidentListing.list(open));
      if (paused) {
        out().println("The stack is paused, and grants nothing until `iamend resume`.");
      }
    }
    return Main.DONE;
  }
}
