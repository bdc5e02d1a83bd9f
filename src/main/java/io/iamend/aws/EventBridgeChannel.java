package io.iamend.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Channel;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.text.Json;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;

/** Announces changes on the default bus, in the form that docs/event.schema.json describes. */
public final class EventBridgeChannel implements Channel {
  private final EventBridgeClient client;
  private final String stack;

  public EventBridgeChannel(EventBridgeClient client, String stack) {
    this.client = client;
    this.stack = stack;
  }

  @Override
  public String name() {
    return "eventbridge";
  }

  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    put("Finding Changed", detail(change).set("finding", finding.toJson()));
    return null;
  }

  @Override
  public void stackChanged(Transition change) {
    put("Stack Changed", detail(change));
  }

  private ObjectNode detail(Transition change) {
    return Json.object().put("version", 1).put("stack", stack).set("change", change.toJson());
  }

  private void put(String type, ObjectNode detail) {
    var entry =
        PutEventsRequestEntry.builder()
            .source("iamend")
            .detailType(type)
            .detail(Json.compact(detail))
            .build();
    // PutEvents reports a failed entry in a successful response.
    for (var result : client.putEvents(r -> r.entries(entry)).entries()) {
      if (result.errorCode() != null) {
        throw new IllegalStateException("EventBridge refused the event: " + result.errorCode());
      }
    }
  }
}
