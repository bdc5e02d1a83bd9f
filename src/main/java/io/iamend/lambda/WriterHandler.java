package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.remediation.Writer;
import io.iamend.text.Json;
import java.util.List;
import java.util.function.Function;

/** Takes finding ids from the writer's queue. No other function may write IAM. */
public final class WriterHandler extends JsonHandler {
  public WriterHandler() {
    this(Wiring.fromEnvironment());
  }

  WriterHandler(Wiring wiring) {
    super(wiring, WriterHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var writer = new Writer(wiring.ports(), wiring.grants());
    return payload ->
        SqsBatch.read(Json.parse(payload))
            .forEachSubject(
                wiring.telemetry(),
                id -> {
                  writer.reconcile(id);
                  return true;
                });
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    return List.of(Priming.sqsEvent(Priming.recordFinding(offline)));
  }
}
