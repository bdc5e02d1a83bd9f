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

/**
 * Tells programs of each change of a finding on a topic, with attributes for subscription filters.
 */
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
    Map<String, @Nullable String> attributes = new HashMap<>();
    // SQS subscriptions with raw delivery drop a message that has more than ten.
    attributes.put("findingId", finding.id());
    attributes.put("change", change.kind().code());
    attributes.put("state", change.state() == null ? null : change.state().code());
    attributes.put("verdict", decision.verdict().code());
    attributes.put("account", finding.account());
    attributes.put("principal", decision.principal());
    attributes.put("cluster", decision.cluster());
    attributes.put("profile", decision.profile());
    attributes.put("action", decision.action());
    publish(AlertText.subject(finding, change), AlertText.body(finding, change, stack), attributes);
    return null;
  }

  @Override
  public void stackChanged(Transition change) {
    String kind = change.kind().code();
    publish("iamend " + kind, AlertText.body(change, stack), Map.of("change", kind));
  }

  /** Attributes with no value are left out, because SNS refuses them. */
  void publish(String subject, String body, Map<String, ? extends @Nullable String> attributes) {
    Map<String, MessageAttributeValue> typed = new HashMap<>();
    attributes.forEach(
        (name, value) -> {
          if (value != null && !value.isBlank()) {
            var attribute = MessageAttributeValue.builder().dataType("String");
            typed.put(name, attribute.stringValue(AlertText.line(value)).build());
          }
        });
    client.publish(
        r -> r.topicArn(topicArn).subject(subject).message(body).messageAttributes(typed));
  }
}
