package io.iamend.aws;

import io.iamend.remediation.Channel;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.triage.Decision;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;

/** Announces changes on a topic, with attributes for subscription filters. */
public final class SnsChannel implements Channel {
  private final SnsClient client;
  private final String topicArn;
  private final String stack;

  public SnsChannel(SnsClient client, String topicArn, String stack) {
    this.client = client;
    this.topicArn = topicArn;
    this.stack = stack;
  }

  @Override
  public String name() {
    return "sns";
  }

  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    Decision decision = finding.decision();
    Map<String, MessageAttributeValue> attributes = new HashMap<>();
    // SQS subscriptions with raw delivery drop a message that has more than ten.
    put(attributes, "findingId", finding.id());
    put(attributes, "change", change.kind().code());
    put(attributes, "state", change.state() == null ? null : change.state().code());
    put(attributes, "verdict", decision.verdict().code());
    put(attributes, "account", finding.account());
    put(attributes, "principal", decision.principal());
    put(attributes, "cluster", decision.cluster());
    put(attributes, "profile", decision.profile());
    put(attributes, "action", decision.action());
    publish(AlertText.subject(finding, change), AlertText.body(finding, change, stack), attributes);
    return null;
  }

  @Override
  public void stackChanged(Transition change) {
    Map<String, MessageAttributeValue> attributes = new HashMap<>();
    put(attributes, "change", change.kind().code());
    publish("iamend " + change.kind().code(), AlertText.body(change, stack), attributes);
  }

  private void publish(String subject, String body, Map<String, MessageAttributeValue> attributes) {
    client.publish(
        r -> r.topicArn(topicArn).subject(subject).message(body).messageAttributes(attributes));
  }

  private static void put(
      Map<String, MessageAttributeValue> attributes, String name, @Nullable String value) {
    if (value != null && !value.isBlank()) {
      attributes.put(
          name,
          MessageAttributeValue.builder()
              .dataType("String")
              .stringValue(AlertText.line(value))
              .build());
    }
  }
}
