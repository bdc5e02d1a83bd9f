package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.remediation.Sweep;
import io.iamend.text.Json;
import java.util.List;
import java.util.function.Function;

/** Runs the sweep, on a schedule. The event's content is ignored. */
public final class SweepHandler extends JsonHandler {
  public SweepHandler() {
    this(Wiring.fromEnvironment());
  }

  SweepHandler(Wiring wiring) {
    super(wiring, SweepHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var sweep = new Sweep(wiring.ports(), wiring::deployment);
    return payload -> {
      sweep.run();
      return Json.object();
    };
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    Priming.openCase(offline);
    return List.of("{}");
  }
}
