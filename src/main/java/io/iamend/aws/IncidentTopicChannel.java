package io.iamend.aws;

import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.IncidentChannel;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.Transition;
import io.iamend.text.Internal;
import io.iamend.triage.Incident;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sns.SnsClient;

/** Tells people by email: one message on the incident topic for each alert. */
@Internal
public final class IncidentTopicChannel implements IncidentChannel {
  private final SnsChannel topic;
  private final String stack;
  private final InstantSource clock;

  public IncidentTopicChannel(
      SnsClient client, String topicArn, String stack, InstantSource clock) {
    this.topic = new SnsChannel(client, topicArn, stack);
    this.stack = stack;
    this.clock = clock;
  }

  @Override
  public String name() {
    return "email";
  }

  @Override
  public Receipt incidentChanged(IncidentUpdate update, Notes notes) {
    Alert alert = update.alert();
    if (alert != null) {
      var words = new IncidentText(update.tracked(), clock.instant());
      var email = new IncidentEmail(update, alert, words, stack);
      topic.publish(email.subject(), email.body(), attributes(update.tracked()));
    }
    return Receipt.NOTHING;
  }

  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    return topic.findingChanged(finding, change, reference);
  }

  @Override
  public void stackChanged(Transition change) {
    topic.stackChanged(change);
  }

  @Override
  public void deliveryFailed(DeliveryFailure failure) {
    var text = new StringBuilder(AlertText.line(failure.describe())).append("\n\n");
    text.append("Grants and the other channels go on.\n\n");
    AlertText.field(text, "About", failure.subject());
    AlertText.field(text, "Details", "iamend doctor --stack " + stack);
    topic.publish(
        AlertText.subjectLine("iamend: " + failure.channel() + " needs attention"),
        text.toString(),
        Map.of("change", "delivery-failed"));
  }

  private static Map<String, @Nullable String> attributes(TrackedIncident tracked) {
    Incident incident = tracked.incident();
    Map<String, @Nullable String> attributes = new HashMap<>();
    attributes.put("incidentId", tracked.id());
    attributes.put("state", tracked.state().code());
    attributes.put("diagnosis", incident.diagnosis() == null ? null : incident.diagnosis().code());
    attributes.put("verdict", incident.verdict().code());
    attributes.put("security", String.valueOf(IncidentText.isForSecurity(tracked)));
    attributes.put("account", tracked.account());
    attributes.put("principal", incident.principal());
    attributes.put("cluster", incident.cluster());
    attributes.put("profile", incident.profile());
    return attributes;
  }
}
