package io.iamend.remediation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.http.LoopbackService.Response;
import io.iamend.policy.PrincipalArn;
import io.iamend.slack.FakeSlack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChannelFailuresTest {
  private final ChannelRig rig = new ChannelRig();
  private final World world = rig.world;
  private final FakeSlack slack = rig.slack;

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aHungSlackCostsOneTimeoutAndComesAfterEveryMessageForPrograms() {
    for (int cluster = 0; cluster < 10; cluster++) {
      PrincipalArn role = World.role("nodes.c" + cluster + ".example.com");
      world.iam.create(role);
      world.write(world.triage(role, World.READ));
    }
    List<Integer> publishedAtEachCall = new ArrayList<>();
    slack.intercept(
        request -> {
          publishedAtEachCall.add(rig.forPrograms.size());
          world.now = world.now.plusSeconds(5);
          return Response.of(504, "");
        });

    var notifier = new Notifier(world.ports(), rig.channels);
    assertThat(notifier.deliverAll(List.copyOf(world.notifierQueue))).isNotEmpty();

    assertThat(publishedAtEachCall).containsExactly(10);
    assertThat(rig.emails).hasSize(10);

    slack.recover();
    rig.sweepAfter(Duration.ofMinutes(10));
    assertThat(rig.topLevel()).hasSize(10);
    assertThat(rig.emails).hasSize(10);
  }

  @Test
  void anAppThatCanReadHistoryFindsItsMessageAfterALostAnswer() {
    slack.grantHistoryScope();
    slack.loseAnswers(request -> request.path().endsWith("postMessage"));
    denyAndRetry();

    rig.click(rig.message(), "approve", "U0PLATFORM");

    assertThat(slack.messages()).singleElement().matches(one -> one.text().contains("*Applied*"));
    assertThat(rig.failures()).isEmpty();
  }

  @Test
  void itPostsAgainIfTheMessageNeverArrived() {
    slack.grantHistoryScope();
    var posts = new AtomicInteger();
    slack.intercept(
        request ->
            request.path().endsWith("postMessage") && posts.incrementAndGet() < 3
                ? Response.of(502, "")
                : null);

    denyAndRetry();

    assertThat(slack.messages()).hasSize(1);
  }

  @Test
  void anAppWithOnlyItsOldScopePostsOnceAndSaysThatItCannotBeSure() {
    slack.loseAnswers(request -> request.path().endsWith("postMessage"));
    denyAndRetry();

    assertThat(slack.messages()).hasSize(1);
    assertThat(rig.failures())
        .singleElement()
        .matches(f -> f.reason().contains("channels:history"));
    assertThat(rig.emails).filteredOn(email -> email.subject().contains("slack")).hasSize(1);

    slack.recover();
    rig.click(rig.message(), "approve", "U0PLATFORM");
    assertThat(rig.topLevel().get(1).text()).contains("*Applied*");
    assertThat(rig.failures()).isEmpty();
  }

  @Test
  void aWebhookPostsOnceWhenItsAnswerIsLostAndAgainAfterAnOutage() {
    rig.slackSecret = slack.webhookUrl(FakeSlack.CHANNEL);
    slack.goDown();
    rig.deny(World.ASKED, World.READ);
    slack.intercept(request -> Response.of(500, "rollup_error"));
    rig.sweepAfter(Duration.ofMinutes(10));
    slack.recover();
    slack.loseAnswers(request -> true);

    denyAndRetry();

    assertThat(slack.messages()).hasSize(1);
  }

  @Test
  void aCrashJustAfterThePostRepeatsNothing() {
    slack.grantHistoryScope();
    world.wire.hook =
        point -> {
          if (!slack.messages().isEmpty()) {
            world.wire.hook = later -> {};
            throw new Wire.Crash();
          }
        };
    assertThatThrownBy(this::denyAndRetry).isInstanceOf(Wire.Crash.class);

    denyAndRetry();

    assertThat(slack.messages()).hasSize(1);
    assertThat(rig.message().text()).contains("2 denials");
  }

  @Test
  void aChannelThatIsTurnedOffLeavesNoFailureBehind() {
    rig.slackSecret = "xoxb-revoked";
    rig.deny(World.ASKED, World.READ);
    assertThat(rig.failures()).singleElement().matches(f -> f.reason().contains("invalid_auth"));

    rig.channels = rig.channels.stream().filter(one -> one != rig.slackChannel).toList();
    rig.sweepAfter(Duration.ofMinutes(10));

    assertThat(rig.failures()).isEmpty();
    assertThat(Notice.pending(world.ports(), "")).isEmpty();
  }

  private void denyAndRetry() {
    rig.deny(World.ASKED, World.READ);
    for (int retry = 0; retry < 5; retry++) {
      rig.sweepAfter(Duration.ofMinutes(10));
    }
  }
}
