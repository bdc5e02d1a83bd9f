package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.slack.ClickPerformer;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Takes clicks from their queue, and believes nothing but Slack's signature about who clicked. */
public final class SlackClickHandler extends JsonHandler {
  public SlackClickHandler() {
    this(Wiring.fromEnvironment());
  }

  SlackClickHandler(Wiring wiring) {
    super(wiring, SlackClickHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var performer =
        new ClickPerformer(
            SlackSigning.secret(wiring),
            wiring.replayGuard(),
            wiring.operations(),
            ExternalChannels.slackApi(wiring),
            wiring.telemetry(),
            wiring.clock());
    return payload -> {
      List<String> failed = new ArrayList<>();
      for (SqsBatch.Message message : SqsBatch.read(Json.parse(payload)).messages()) {
        try {
          performer.perform(message.body());
        } catch (RuntimeException e) {
          // The body is a signed click that is still good, so only the message's id is logged.
          wiring.telemetry().failure("slack-click-delayed", message.id(), e);
          failed.add(message.id());
        }
      }
      return SqsBatch.answer(failed, wiring.telemetry());
    };
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    Priming.openCase(offline);
    return List.of(Priming.sqsEvent(SlackSigning.rehearsedClick(offline).toJson()));
  }
}
