package io.iamend.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.aws.SelfReport;
import io.iamend.aws.SelfReport.Shipped;
import io.iamend.doctor.Result.Question;
import io.iamend.remediation.DeliveryFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sns.model.Subscription;

/** The checks of the stack as a whole, and how their results are put together. */
class StackProblemsTest {
  private static final String[] WRITES_AND_BUTTONS = {
    "WritablePrincipals=*",
    "AllowWritesWithoutBoundary=true",
    "SlackSecretArn=a",
    "SlackSigningSecretArn=b"
  };
  private static final String SCOPE =
      "scopes: [{name: ask, principals: ['*'], actions: ['*'], mode: approval}]\n";
  private static final String IN_IAM =
      "approvers: [{name: a, iam: ['arn:aws:iam::111122223333:user/a']}]";
  private static final String IN_SLACK = "approvers: [{name: a, slack: [U1]}]";

  @Test
  void aScopeThatCouldGrantNothingFails() {
    assertThat(scopes(SCOPE + IN_IAM)).containsExactly("FAIL writes");
    assertThat(scopes(SCOPE, WRITES_AND_BUTTONS)).containsExactly("FAIL approvers");
    assertThat(scopes(SCOPE + IN_IAM, WRITES_AND_BUTTONS)).containsExactly("FAIL slack-approvers");
    assertThat(scopes(SCOPE + IN_SLACK, WRITES_AND_BUTTONS)).isEmpty();
    assertThat(scopes("")).isEmpty();
  }

  @Test
  void anotherVersionOrAChangedFileIsSaidAndLineEndingsAreNoChange() {
    var checks = new ConfigurationChecks(Hubs.with());
    var current = new Shipped(SelfReport.thisVersion(), "version: 1\n");

    assertThat(found(checks.deployed(current, "version: 1\r\n"))).isEmpty();
    assertThat(found(checks.deployed(current, SCOPE))).containsExactly("WARN deployed-file");
    assertThat(found(checks.deployed(new Shipped("0.0.1", ""), null)))
        .containsExactly("WARN version");
    assertThat(found(checks.deployed(null, SCOPE))).containsExactly("WARN version");
  }

  @Test
  void anAddressThatMustConfirmAgainAfterAnUpgradeFails() {
    var topics =
        Map.of(
            "TopicArn", List.of(email("team@example.com", "arn:1")),
            "IncidentTopicArn", List.of(email("oncall@example.com", "PendingConfirmation")));

    assertThat(new SubscriberChecks(Hubs.with("AlertEmail=oncall@example.com"), topics::get).run())
        .extracting(
            one ->
                one.status() + " " + one.subject() + " " + one.fix().contains("IncidentTopicArn"))
        .containsExactly("FAIL oncall@example.com true", "WARN team@example.com true");
    assertThat(
            found(
                new SubscriberChecks(
                        Hubs.with("AlertEmail=Team@example.com"), topic -> topics.get("TopicArn"))
                    .run()))
        .isEmpty();
  }

  @Test
  void aChannelsFailureIsSaidOnceForEachCause() {
    Hub hub = Hubs.with();
    List<DeliveryFailure> failures =
        List.of(
            failure("inc-1", "the token has expired"),
            failure("inc-2", "the token has expired"),
            failure("inc-3", "a.yaml cannot be edited"));
    var report =
        new SelfReport(hub.fence(), List.of(), null, null, new Shipped("1", "a"), failures);

    assertThat(SelfReport.read(report.toJson())).isEqualTo(report);
    assertThat(found(new StackChecks(hub).deliveries(report)))
        .containsExactly("FAIL delivery", "FAIL delivery");
  }

  @Test
  void oneCommandIsPrintedOnceForAllItsAccountsInTheOrderToMend() {
    Hub hub = Hubs.with();
    List<Result> results = new ArrayList<>();
    results.add(
        new Question("dead-letters", Hubs.ACCOUNT, "iamend").fail("there are 2", "redrive"));
    for (String account : List.of("444455556666", "777788889999")) {
      results.add(new Question("trail", account, "eu-west-1").fail("none logs", "make a trail"));
      results.add(new Question("trail", account, "us-east-1").fail("none logs", "make a trail"));
      results.add(
          new Question("forwarding", account, "eu-west-1").fail("no spoke", "make a spoke"));
    }

    assertThat(new Diagnosis(hub, null, results, Problem.among(results), List.of()).text())
        .contains(
            """
             1. FAIL     forwarding eu-west-1: no spoke
                         In each of the accounts 444455556666, 777788889999:
                         $ make a spoke

             2. FAIL     trail eu-west-1, us-east-1: none logs
                         In each of the accounts 444455556666, 777788889999:
                         $ make a trail

             3. FAIL     dead-letters: there are 2
                         $ redrive
            """);
  }

  private static List<String> scopes(String yaml, String... parameters) {
    return found(new ConfigurationChecks(Hubs.with(parameters)).scopes(Hubs.configuration(yaml)));
  }

  private static List<String> found(List<Result> results) {
    return Problem.among(results).stream()
        .flatMap(problem -> problem.results().stream())
        .map(result -> result.status() + " " + result.check())
        .toList();
  }

  private static DeliveryFailure failure(String subject, String reason) {
    return new DeliveryFailure("github", subject, reason, Instant.EPOCH, Instant.EPOCH);
  }

  private static Subscription email(String address, String arn) {
    return Subscription.builder().protocol("email").endpoint(address).subscriptionArn(arn).build();
  }
}
