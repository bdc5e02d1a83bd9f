package io.iamend.slack;

import static io.iamend.fix.Patches.DESCRIBE;
import static io.iamend.fix.Patches.finding;
import static io.iamend.fix.Patches.kops;
import static io.iamend.slack.FakeSlack.SIGNING_SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.fix.Patches;
import io.iamend.http.Secret;
import io.iamend.remediation.Command;
import io.iamend.remediation.Identity;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.ReplayGuard;
import io.iamend.remediation.State;
import io.iamend.remediation.Telemetry;
import io.iamend.slack.ClickReceiver.Result;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.triage.Finding;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClickTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  private static final Supplier<Secret> SECRET = () -> new Secret("secret", SIGNING_SECRET);
  private static final Finding FINDING =
      finding(kops("node", DESCRIBE), json -> json.put("verdict", "approval").put("scope", "s"));

  private record Given(Identity by, Command command) {}

  private final FakeSlack slack = new FakeSlack();
  private final Set<String> used = new HashSet<>();
  private final List<String> queue = new ArrayList<>();
  private final List<Given> given = new ArrayList<>();
  private final List<String> logged = new ArrayList<>();
  private ReplayGuard guard = (token, expires) -> used.add(token);
  private Supplier<Outcome> outcome = () -> new Outcome(true, "approved", "Approved.", List.of());

  @AfterEach
  void stop() {
    slack.close();
  }

  @Test
  void eachButtonGivesItsCommandAsTheMemberWhoClicked() {
    for (String button : List.of("approve", "reject", "mute", "revert")) {
      assertThat(receive(click(button, NOW))).isEqualTo(Result.ACCEPTED);
    }
    assertThat(given).as("the receiver only hands clicks on").isEmpty();

    queue.forEach(this::perform);

    assertThat(given).extracting(Given::by).containsOnly(new Identity.Slack("U1"));
    assertThat(given)
        .extracting(Given::command)
        .containsExactly(
            Command.approve(FINDING.id(), FINDING.decision().patch().document().hash(), 2),
            Command.reject(FINDING.id()),
            Command.mute(FINDING.id(), NOW.plus(Duration.ofDays(7))),
            Command.revert(FINDING.id()));
  }

  @Test
  void aForgedClickGetsThroughNeitherTheUrlNorTheQueue() {
    SignedRequest real = click("approve", NOW);
    List<SignedRequest> forgeries =
        List.of(
            FakeSlack.sign(real.body(), NOW, "a-guess"),
            new SignedRequest(real.timestamp(), real.signature(), real.body().replace("U1", "U2")),
            new SignedRequest("1" + real.timestamp(), real.signature(), real.body()),
            new SignedRequest(real.timestamp(), real.signature().substring(0, 20), real.body()),
            new SignedRequest("", "", real.body()));

    for (SignedRequest forged : forgeries) {
      assertThat(receive(forged)).isEqualTo(Result.BAD_SIGNATURE);
      perform(forged.toJson());
    }
    perform("not JSON");
    perform("{\"user\": {\"id\": \"U1\"}}");

    assertThat(queue).isEmpty();
    assertThat(given).isEmpty();
    assertThat(slack.requests()).isEmpty();
    assertThat(receive(real)).as("the forgeries did not use it up").isEqualTo(Result.ACCEPTED);
  }

  @Test
  void aRequestCountsForFiveMinutesEitherSideOfNow() {
    assertThat(receive(click("approve", NOW.minusSeconds(301)))).isEqualTo(Result.STALE);
    assertThat(receive(click("approve", NOW.plusSeconds(301)))).isEqualTo(Result.STALE);
    assertThat(queue).isEmpty();
    assertThat(receive(click("approve", NOW.minusSeconds(300)))).isEqualTo(Result.ACCEPTED);
  }

  @Test
  void aReplayIsRefusedAtTheUrlAndAtTheQueue() {
    SignedRequest click = click("approve", NOW);
    receive(click);
    var respelled =
        new SignedRequest(
            click.timestamp(), "v0=" + click.signature().substring(3).toUpperCase(), click.body());

    assertThat(receive(click)).isEqualTo(Result.REPLAYED);
    assertThat(receive(respelled)).isEqualTo(Result.BAD_SIGNATURE);
    perform(queue.get(0));
    perform(queue.get(0));

    assertThat(queue).hasSize(1);
    assertThat(given).hasSize(1);
  }

  @Test
  void aClickThatWaitedTooLongInTheQueueDoesNothingAndSaysSo() {
    perform(click("approve", NOW.minus(Duration.ofMinutes(16))).toJson());

    assertThat(given).isEmpty();
    assertThat(slack.answersTo("U1")).singleElement().asString().contains("too late");
  }

  @Test
  void slacksOtherRequestsAreAcknowledgedAndGoNoFurther() {
    assertThat(receive(FakeSlack.sign("ssl_check=1&token=t", NOW, SIGNING_SECRET)))
        .isEqualTo(Result.IGNORED);
    assertThat(receive(FakeSlack.sign("payload=%zz", NOW, SIGNING_SECRET)))
        .isEqualTo(Result.MALFORMED);
    assertThat(queue).isEmpty();
  }

  @Test
  void aRefusalIsToldAsTextToThePersonWhoClicked() {
    outcome = () -> Outcome.refused("not-an-approver", "<!channel> is not an approver.");

    perform(click("approve", NOW).toJson());

    assertThat(slack.answersTo("U1")).containsExactly("Refused: ‹!channel› is not an approver.");
  }

  @Test
  void anOutageBeforeTheClickIsUsedLeavesItToBeRetriedAndOneAfterIsTold() {
    String click = click("approve", NOW).toJson();
    ReplayGuard working = guard;
    guard = (token, expires) -> outage();
    assertThatThrownBy(() -> perform(click)).hasMessage("outage");

    guard = working;
    outcome = ClickTest::outage;
    perform(click);

    assertThat(slack.answersTo("U1")).singleElement().asString().contains("click again");
    assertThat(logged).containsExactly("slack-click-failed");
  }

  @Test
  void aClickCountsEvenIfItsAnswerCannotBeSent() {
    slack.goDown();
    perform(click("approve", NOW).toJson());

    assertThat(given).hasSize(1);
    assertThat(logged).containsExactly("slack-answer-failed");
  }

  @Test
  void answersGoOnlyToSlack() {
    try (var elsewhere = new FakeSlack()) {
      perform(elsewhere.click(message(State.APPLIED), "revert", "U1", NOW).toJson());

      assertThat(elsewhere.requests()).isEmpty();
      assertThat(logged).containsExactly("slack-answer-failed");
    }
  }

  private static <T> T outage() {
    throw new IllegalStateException("outage");
  }

  private SignedRequest click(String button, Instant at) {
    State state = button.equals("revert") ? State.APPLIED : State.AWAITING_APPROVAL;
    return slack.click(message(state), button, "U1", at);
  }

  private static Posted message(State state) {
    var content = new FindingMessage(Patches.tracked(FINDING, state), true, null, NOW);
    return new Posted(content.render(Blocks.MESSAGE_LIMIT).toJson());
  }

  private Result receive(SignedRequest request) {
    return new ClickReceiver(SECRET, guard, queue::add, CLOCK).receive(request);
  }

  private void perform(String handedOn) {
    Telemetry telemetry =
        new Telemetry() {
          @Override
          public void log(String event, Map<String, String> fields) {
            logged.add(event);
          }

          @Override
          public void count(Metric metric, long amount) {}
        };
    new ClickPerformer(
            SECRET,
            guard,
            (caller, command) -> {
              given.add(new Given(caller, command));
              return outcome.get();
            },
            new SlackApi(slack.apiUrl(), CLOCK),
            telemetry,
            CLOCK)
        .perform(handedOn);
  }
}
