package io.iamend.doctor;

import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.sns.model.Subscription;

/** Whether incidents and alarms reach a person by email. SNS sends nothing until they confirm. */
final class SubscriberChecks {
  private final Hub hub;
  private final Function<String, List<Subscription>> subscriptionsOf;

  SubscriberChecks(Hub hub, Function<String, List<Subscription>> subscriptionsOf) {
    this.hub = hub;
    this.subscriptionsOf = subscriptionsOf;
  }

  List<Result> run() {
    String forPrograms = hub.output("TopicArn");
    String forPeople = incidentTopic().orElse(forPrograms);
    List<Subscription> people = confirmed(forPeople);
    List<Subscription> programs = confirmed(forPrograms);
    String alertEmail = hub.parameter("AlertEmail").orElse("");
    List<Result> results = new ArrayList<>();
    if (!alertEmail.isEmpty() && !has(people, alertEmail)) {
      String detail =
          "it gets no incidents or alarms until it confirms the email from AWS Notifications, which"
              + " an upgrade can make necessary again. This sends that email once more";
      results.add(question(alertEmail).fail(detail, subscribe(forPeople, alertEmail)));
    }
    for (Subscription old : programs) {
      String address = old.endpoint();
      if (old.protocol().equals("email")
          && !address.equalsIgnoreCase(alertEmail)
          && !has(people, address)) {
        String detail =
            "it gets an email for every finding. Subscribe it to incidents, and then unsubscribe it from TopicArn";
        results.add(question(address).answer(Status.WARN, detail, subscribe(forPeople, address)));
      }
    }
    if (results.isEmpty()) {
      results.add(
          people.isEmpty() && programs.isEmpty()
              ? question(hub.name())
                  .answer(
                      Status.WARN,
                      "no topic has a confirmed subscriber, so alarms reach nobody",
                      Fixes.deployHub(hub, "AlertEmail=YOUR_ADDRESS"))
              : question(hub.name()).pass("alarms have a confirmed subscriber"));
    }
    return results;
  }

  /** Empty for a stack of a release that had only the one topic. */
  private Optional<String> incidentTopic() {
    try {
      return Optional.of(hub.output("IncidentTopicArn"));
    } catch (InputException e) {
      return Optional.empty();
    }
  }

  /** In place of an ARN, SNS lists an unconfirmed subscription as "PendingConfirmation". */
  private List<Subscription> confirmed(String topic) {
    return subscriptionsOf.apply(topic).stream()
        .filter(one -> one.subscriptionArn().startsWith("arn:"))
        .toList();
  }

  private static boolean has(List<Subscription> subscriptions, String address) {
    return subscriptions.stream().anyMatch(one -> address.equalsIgnoreCase(one.endpoint()));
  }

  private String subscribe(String topic, String address) {
    return Fixes.command(
        "aws sns subscribe --protocol email --notification-endpoint",
        address,
        "--topic-arn",
        topic,
        "--region",
        hub.region());
  }

  private Question question(String subject) {
    return new Question("subscribers", hub.account(), subject);
  }
}
