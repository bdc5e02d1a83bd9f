package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.aws.EventBridgeChannel;
import io.iamend.aws.SelfReport;
import io.iamend.aws.SnsChannel;
import io.iamend.remediation.Channel;
import io.iamend.remediation.Notifier;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.sns.SnsClient;

/** Takes subjects from the notifier's queue, and delivers what the outbox holds for them. */
public final class NotifierHandler extends JsonHandler {
  public NotifierHandler() {
    this(Wiring.fromEnvironment());
  }

  NotifierHandler(Wiring wiring) {
    super(wiring, NotifierHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    AwsClients clients = wiring.clients();
    List<Channel> channels = new ArrayList<>();
    channels.add(
        new SnsChannel(
            clients.build(SnsClient.builder()), wiring.required("IAMEND_TOPIC"), wiring.stack()));
    channels.add(
        new EventBridgeChannel(clients.build(EventBridgeClient.builder()), wiring.stack()));
    channels.addAll(ExternalChannels.of(wiring));
    var notifier = new Notifier(wiring.ports(), channels);
    return payload -> {
      JsonNode event = Json.parse(payload);
      return event.has(SelfReport.REQUEST)
          ? SelfExamination.of(wiring).toJson()
          : SqsBatch.read(event).forEachSubject(wiring.telemetry(), notifier::deliver);
    };
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    return List.of(Priming.sqsEvent(Priming.openCase(offline)));
  }
}
