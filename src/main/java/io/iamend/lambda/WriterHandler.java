package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.SelfReport;
import io.iamend.remediation.Deployments;
import io.iamend.remediation.Writer;
import io.iamend.text.Json;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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
    var deploymentRecorded = new AtomicBoolean();
    return payload -> {
      if (!deploymentRecorded.get()) {
        deploymentRecorded.set(recordDeployment(wiring));
      }
      SqsBatch batch = SqsBatch.read(Json.parse(payload));
      return batch.answerFailed(
          writer.reconcileAll(batch.bodies(), wiring::hasTime), wiring.telemetry());
    };
  }

  // A revert must not wait for this record, so a failure only leaves it to the next batch.
  private static boolean recordDeployment(Wiring wiring) {
    try {
      Deployments.record(wiring.ports(), SelfReport.thisVersion(), wiring.configurationDigest());
      return true;
    } catch (RuntimeException e) {
      wiring.telemetry().failure("deployment-not-recorded", Deployments.SUBJECT, e);
      return false;
    }
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    return List.of(Priming.sqsEvent(Priming.recordFinding(offline)));
  }
}
