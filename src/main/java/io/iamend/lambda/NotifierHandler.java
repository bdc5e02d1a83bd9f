package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.aws.EventBridgeChannel;
import io.iamend.aws.IncidentTopicChannel;
import io.iamend.aws.SelfReport;
import io.iamend.aws.SnsChannel;
import io.iamend.remediation.Channel;
import io.iamend.remediation.Notifier;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
    var notifier = new Notifier(wiring.ports(), channels(wiring));
    return payload -> {
      JsonNode event = Json.parse(payload);
      if (event.has(SelfReport.REQUEST)) {
        return SelfExamination.of(wiring).toJson();
      }
      List<SqsBatch.Message> messages = SqsBatch.read(event).messages();
      Set<String> retry =
          notifier.deliverAll(messages.stream().map(SqsBatch.Message::body).toList());
      return SqsBatch.answer(
          messages.stream()
              .filter(one -> retry.contains(one.body()))
              .map(SqsBatch.Message::id)
              .toList(),
          wiring.telemetry());
    };
  }

  private static List<Channel> channels(Wiring wiring) {
    AwsClients clients = wiring.clients();
    SnsClient sns = clients.build(SnsClient.builder());
    List<Channel> channels = new ArrayList<>();
    channels.add(new SnsChannel(sns, wiring.required("IAMEND_TOPIC"), wiring.stack()));
    channels.add(
        new EventBridgeChannel(clients.build(EventBridgeClient.builder()), wiring.stack()));
    // GitHub is the first of the channels for people, so that the others can link to its work.
    ExternalChannels.gitHub(wiring).ifPresent(channels::add);
    wiring
        .setting("IAMEND_INCIDENT_TOPIC")
        .map(topic -> new IncidentTopicChannel(sns, topic, wiring.stack(), wiring.clock()))
        .ifPresent(channels::add);
    ExternalChannels.slack(wiring).ifPresent(channels::add);
    return channels;
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    return List.of(Priming.sqsEvent(Priming.openCase(offline)));
  }
}
