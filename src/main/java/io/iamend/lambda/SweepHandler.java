package io.iamend.lambda;

import java.util.function.Function;
import io.iamend.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import io.iamend.remediation.Sweep;
/** Runs the sweep, on a schedule. The event's content is ignored. */
public final class SweepHandler extends JsonHandler {
  public SweepHandler() {
    this(Wiring.fromEnvironment());
  }

  SweepHandler(Wiring wiring) {
    super(wiring, SweepHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var sweep = new Sweep(wiring.ports());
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
