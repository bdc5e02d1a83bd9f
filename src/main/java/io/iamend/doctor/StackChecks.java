package io.iamend.doctor;

import io.iamend.aws.AwsErrors;
import io.iamend.aws.DeadLetters;
import io.iamend.aws.DynamoStore;
import io.iamend.aws.SelfReport;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.Findings;
import io.iamend.slack.SlackProbe.Outcome;
import io.iamend.text.Coded;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.Subscription;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The hub's own parts: its functions' settings, Slack, the topic and the dead letters. */
final class StackChecks {
  private final Hub hub;

  StackChecks(Hub hub) {
    this.hub = hub;
  }

  static String queueArn(Hub hub, String output) {
    String url = hub.output(output);
    return "arn:%s:sqs:%s:%s:%s"
        .formatted(
            hub.partition(), hub.region(), hub.account(), url.substring(url.lastIndexOf('/') + 1));
  }

  Question question(String check) {
    return new Question(check, hub.account(), hub.name());
  }

  Result configuration(SelfReport report) {
    Question question = question("configuration");
    String fault = report.configurationFault();
    if (fault != null) {
      return question.fail(
          "the deployed one does not load, so nothing is triaged: " + fault, Fixes.deployFile(hub));
    }
    return report.fence().equals(hub.fence())
        ? question.pass("it loads, and the functions run with the stack's parameters")
        : question.fail(
            "the functions still run with earlier parameters, as after an update that reused the"
                + " previous template",
            Fixes.deployFile(hub));
  }

  Result slack(SelfReport report) {
    Question question = question("slack");
    SelfReport.Slack slack = report.slack();
    if (slack == null) {
      return question.answer(Status.SKIPPED, "it is off", null);
    }
    String secret = hub.parameter("SlackSecretArn").orElse("");
    return switch (Coded.parse(Outcome.class, "Slack outcome", slack.outcome())) {
      case ACCEPTED -> question.pass(slack.detail());
      case WEBHOOK -> question.answer(Status.SKIPPED, slack.detail(), null);
      case NO_ANSWER -> question.unknown(slack.detail());
      case NO_CHANNEL ->
          question.fail(slack.detail(), Fixes.deployHub(hub, "SlackChannel=YOUR_CHANNEL_ID"));
      case BAD_SECRET ->
          question.fail(
              slack.detail(),
              Fixes.command(
                  "aws secretsmanager put-secret-value --secret-string file://bot-token.txt",
                  "--secret-id",
                  secret,
                  "--region",
                  hub.region()));
      case UNREADABLE_SECRET ->
          question.fail(
              "the notifier cannot read " + secret + ": " + slack.detail(),
              Fixes.deployHub(hub, "SlackSecretArn=YOUR_SECRET_ARN"));
    };
  }

  /** One result for each cause, however many incidents it has held up. */
  List<Result> deliveries(SelfReport report) {
    Set<String> seen = new HashSet<>();
    return report.failures().stream()
        .filter(failure -> seen.add(failure.channel() + failure.reason()))
        .map(this::delivery)
        .toList();
  }

  /** A failure with no time for a next try is temporary: the stack is retrying it by itself. */
  private Result delivery(DeliveryFailure failure) {
    boolean showable = !List.of("stack", "digest").contains(failure.subject());
    String look =
        showable
            ? Fixes.command(Fixes.iamend(hub, "show"), failure.subject())
            : Fixes.iamend(hub, "doctor");
    return new Question("delivery", hub.account(), failure.channel())
        .answer(failure.nextTry() == null ? Status.WARN : Status.FAIL, failure.describe(), look);
  }

  List<Result> subscribers() {
    return question("subscribers")
        .askAll(() -> new SubscriberChecks(hub, this::subscriptions).run());
  }

  private List<Subscription> subscriptions(String topic) {
    return hub
        .clients()
        .build(SnsClient.builder())
        .listSubscriptionsByTopicPaginator(r -> r.topicArn(topic))
        .subscriptions()
        .stream()
        .toList();
  }

  Result pause() {
    return pause(this::isPaused);
  }

  /**
   * A pause is deliberate, so it is only a warning. Reading the ledger is optional, since a
   * scheduled doctor may have no right to it.
   */
  Result pause(BooleanSupplier isPaused) {
    Question question = question("pause");
    try {
      return isPaused.getAsBoolean()
          ? question.answer(
              Status.WARN,
              "the stack is paused, so nothing is granted",
              Fixes.iamend(hub, "resume"))
          : question.pass("the stack is not paused");
    } catch (SdkException e) {
      String detail = "the ledger could not be read: " + AwsErrors.describe(e);
      return question.answer(Status.SKIPPED, detail, null);
    }
  }

  private boolean isPaused() {
    return new Findings(DynamoStore.ofStack(hub.clients(), hub::output), damaged -> {}).paused();
  }

  Result deadLetters() {
    Question question = question("dead-letters");
    return question.ask(
        () -> {
          SqsClient sqs = hub.clients().build(SqsClient.builder());
          long letters = new DeadLetters(sqs, hub.output("DeadLetterQueueUrl")).count();
          return letters == 0
              ? question.pass("there are none")
              : question.fail(
                  letters + " could not be triaged; mend the cause that the log gives, first",
                  Fixes.iamend(hub, "redrive"));
        });
  }
}
