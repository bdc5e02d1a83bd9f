package io.iamend.remediation;

import static io.iamend.remediation.Transition.Kind.APPLIED;
import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.OTHER_READ;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.triage.Finding;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntakeTest {
  private final World world = new World();
  private final Intake intake = new Intake(world.ports());

  @Test
  void aStormOfRepeatsIsCountedExactlyWithOneWriteAndOneAlert() {
    int batchSize = 100;
    List<Hearing> events = new ArrayList<>();
    for (int n = 0; n < 10_000; n++) {
      world.now = world.now.plusMillis(60);
      events.add(world.denial(AUTO, READ));
    }
    events.addAll(List.copyOf(events.subList(0, 500)));
    Collections.shuffle(events, new Random(1));

    deliver(events, batchSize);

    assertThat(world.findings.all()).singleElement().matches(f -> f.finding().count() == 10_000);
    assertThat(world.wire.count("iam.put")).isEqualTo(1);
    assertThat(world.mail.kinds()).containsExactly(APPLIED);
    assertThat(world.wire.calls).hasSizeLessThan(2 * events.size() / batchSize + 70);
  }

  @ParameterizedTest
  @ValueSource(strings = {"resource", "action", "read", "bucket"})
  void inventedNamesAreBoundedAndStarveNobody(String invented) {
    List<Hearing> events = new ArrayList<>();
    for (int n = 0; n < 500; n++) {
      String key = "/auto.example.com/pki/private/kube-router/keyset.yaml";
      events.add(
          switch (invented) {
            case "resource" -> world.denial(AUTO, "s3:DeleteObject", "arn:aws:s3:::b/" + n);
            case "action" -> world.denial(AUTO, "sqs:Invented" + n);
            case "read" -> world.denial(AUTO, "ec2:DescribeInvented" + n);
            default -> world.denial(AUTO, "s3:GetObject", "arn:aws:s3:::bucket-" + n + key);
          });
    }
    events.add(450, world.denial(ASKED, READ));
    events.add(world.denial(AUTO, READ));

    deliver(events, 100);

    assertThat(world.findings.all().stream().mapToLong(f -> f.finding().count()).sum())
        .isEqualTo(events.size());
    assertThat(world.mail.changes).hasSizeLessThanOrEqualTo(FindingQuota.WITHOUT_PATCH + 3);
    assertThat(world.store.items).hasSizeLessThan(200);
    assertThat(world.wire.count("iam.read")).isLessThan(20);
    assertThat(world.findings.all()).filteredOn(TrackedFinding::canApprove).hasSize(1);
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @Test
  void aNewFindingIsNeverOpenedOnCachedPolicies() {
    world.iam.set(AUTO, "kops", allow(READ));
    intake.record(List.of(world.denial(AUTO, OTHER_READ)));
    world.iam.set(AUTO, "kops", null);

    Finding finding = intake.record(List.of(world.denial(AUTO, READ))).findings().get(0);

    assertThat(finding.decision().verdict()).isEqualTo(Verdict.AUTO);
  }

  @Test
  void aBurstOfNewFindingsReadsTheRoleOnce() {
    for (String action : List.of(READ, OTHER_READ, "ecr:GetAuthorizationToken", "sqs:ListQueues")) {
      world.now = world.now.plusSeconds(5);
      intake.record(List.of(world.denial(AUTO, action)));
    }

    assertThat(world.findings.all()).hasSize(4);
    assertThat(world.wire.count("iam.read")).isEqualTo(1);
  }

  @Test
  void whenTimeIsShortTheRestOfTheBatchIsHandedBackAndTheFinishedPartIsKept() {
    Hearing late = world.denial(ASKED, READ);

    Intake.Result result =
        intake.record(
            List.of(world.denial(AUTO, READ), late), () -> world.wire.count("store.commit") == 0);

    assertThat(result.retry()).containsExactly(late.messageId());
    assertThat(world.findings.all()).hasSize(1);
  }

  @Test
  void oneSourcesFailureFailsOnlyItsOwnMessages() {
    Hearing first = world.denial(AUTO, READ);
    world.wire.once(
        "before iam.read",
        () -> {
          throw new IllegalStateException("Rate exceeded");
        });

    Intake.Result result = intake.record(List.of(first, world.denial(ASKED, READ)));

    assertThat(result.retry()).containsExactly(first.messageId());
    assertThat(result.findings()).hasSize(1);
  }

  @Test
  void ownDenialsAndUnlistedAccountsCauseAMetricAndNoCall() {
    intake.record(
        List.of(
            world.denial(World.role("iamend/triage"), "dynamodb:PutItem"),
            world.denial(PrincipalArn.of("arn:aws:iam::444455556666:role/nodes.auto.x"), READ)));

    assertThat(world.wire.calls).isEmpty();
    assertThat(world.metrics)
        .isEqualTo(Map.of(Telemetry.Metric.OWN_DENIALS, 1L, Telemetry.Metric.FOREIGN_EVENTS, 1L));
  }

  @Test
  void aMembersEventCannotTouchAnotherAccountsPrincipal() {
    world.fence = new Fence(ACCOUNT, Set.of("444455556666"), false, List.of("*"), null);
    var forged = new Hearing("message", "444455556666", world.denial(AUTO, READ).denial());

    Finding finding = new Intake(world.ports()).record(List.of(forged)).findings().get(0);
    world.sweepAfter(Duration.ZERO);

    assertThat(finding.decision().patch()).isNull();
    assertThat(world.wire.calls).noneMatch(call -> call.startsWith("iam."));
  }

  @Test
  void anUnreadableAccountStillGivesAFindingThatSaysSo() {
    world.iam.refusesReads = true;

    assertThat(world.status(world.deny(AUTO, READ))).isEqualTo("failed/account-unreadable");
    assertThat(world.mail.changes).hasSize(1);
  }

  @Test
  void anEncodedMessageIsDecodedOnceForItsRepeats() {
    world.iam.decoded =
        """
        {"allowed": false, "explicitDeny": false,
         "context": {"action": "iam:PassRole", "resource": "arn:aws:iam::111122223333:role/x"}}""";
    List<Hearing> events = new ArrayList<>();
    for (int n = 0; n < 50; n++) {
      Denial plain = world.denial(AUTO, "ec2:RunInstances").denial();
      var encoded =
          new Denial(
              plain.caller(),
              plain.action(),
              null,
              Cause.UNSTATED,
              plain.context(),
              null,
              "blob-" + n,
              plain.hints(),
              plain.occurrence());
      events.add(new Hearing("message-" + n, ACCOUNT, encoded));
    }

    deliver(events, 10);

    assertThat(world.findings.all()).singleElement().matches(f -> f.finding().count() == 50);
    assertThat(world.findings.all().get(0).decision().action()).isEqualTo("iam:PassRole");
    assertThat(world.wire.count("sts.decode")).isEqualTo(1);
  }

  private void deliver(List<Hearing> events, int batchSize) {
    for (int from = 0; from < events.size(); from += batchSize) {
      var batch = events.subList(from, Math.min(events.size(), from + batchSize));
      assertThat(intake.record(batch).retry()).isEmpty();
      world.drain();
    }
  }
}
