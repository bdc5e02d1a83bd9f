package io.iamend.remediation;

import static io.iamend.remediation.Transition.Kind.APPLIED;
import static io.iamend.remediation.Transition.Kind.MUTED;
import static io.iamend.remediation.Transition.Kind.PAUSED;
import static io.iamend.remediation.Transition.Kind.RESUMED;
import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.OTHER_READ;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.YAML;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.denial.Denial;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.Patch;
import io.iamend.triage.Triage;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps an automatic finding from being granted. */
class BrakesTest {
  private final World world = new World();

  @Test
  void withNothingInTheWayItIsGrantedWithOneAlert() {
    String id = world.deny(AUTO, READ);

    assertThat(world.status(id)).isEqualTo("applied/automatic");
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
    assertThat(world.mail.kinds()).containsExactly(APPLIED);
  }

  @Test
  void theFenceIsObeyedWithoutTryingAWrite() {
    String boundary = "arn:aws:iam::*:policy/ceiling";
    assertThat(statusBehind(List.of(), null)).isEqualTo("open/writes-disabled");
    assertThat(statusBehind(List.of(ASKED.toString()), null))
        .isEqualTo("open/principal-not-writable");
    assertThat(statusBehind(List.of("*"), boundary)).isEqualTo("failed/boundary-missing");
    assertThat(world.wire.count("iam.put")).isZero();

    var ceiling = new PrincipalPolicies.Boundary(boundary.replace("*", ACCOUNT), allow("ec2:*"));
    world.iam.replace(AUTO, new PrincipalPolicies(List.of(), ceiling));
    assertThat(statusBehind(List.of("*"), boundary)).isEqualTo("applied/automatic");
  }

  @Test
  void aPatchAndItsLastingFixFitUpToTheLastCharacterOfTheQuota() {
    int room = 10_240 - 2 * allow(READ).size() - allow("s3:").size();
    world.iam.set(AUTO, "large", allow("s3:" + "x".repeat(room + 1)));
    String id = world.deny(AUTO, READ);

    assertThat(world.status(id)).isEqualTo("failed/inline-quota");
    assertThat(world.mail.changes.get(0).detail()).contains("10240", "lasting fix");
    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("inline-quota");

    world.iam.set(AUTO, "large", allow("s3:" + "x".repeat(room)));
    world.sweepAfter(Duration.ofMinutes(10));
    assertThat(world.status(id)).isEqualTo("applied/automatic");
  }

  @Test
  void aWriteThatIamRefusesIsTriedAgainOnlyForAPerson() {
    world.iam.refusesWrites = true;
    String id = world.deny(AUTO, READ);
    world.iam.refusesWrites = false;
    world.sweepAfter(Duration.ofHours(1));

    assertThat(world.status(id)).isEqualTo("failed/write-refused");
    world.command(LEAD, world.approval(id));
    assertThat(world.status(id)).isEqualTo("applied/by-approval");
  }

  @Test
  void pastTheBudgetAFindingWaitsForAPersonEvenAfterTheHour() {
    world.configure(YAML + "limits: {autoGrantsPerHour: 1}\n");
    world.deny(AUTO, READ);
    String second = world.deny(AUTO, OTHER_READ);
    world.sweepAfter(Duration.ofHours(1));
    PrincipalArn later = World.role("nodes.auto.example.org");
    world.iam.create(later);

    assertThat(world.status(second)).isEqualTo("awaiting-approval/budget-spent");
    assertThat(world.metrics).containsEntry(Telemetry.Metric.BUDGET_EXHAUSTED, 1L);
    assertThat(world.status(world.deny(later, READ))).isEqualTo("applied/automatic");
    world.command(LEAD, world.approval(second));
    assertThat(world.status(second)).isEqualTo("applied/by-approval");
  }

  @Test
  void raisingTheBudgetLetsWaitingFindingsGoAhead() {
    world.configure(YAML + "limits: {autoGrantsPerHour: 1}\n");
    world.deny(AUTO, READ);
    String second = world.deny(AUTO, OTHER_READ);
    String third = world.deny(AUTO, "ec2:DescribeRegions");

    world.configure(YAML + "limits: {autoGrantsPerHour: 2}\n");
    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(List.of(world.get(second), world.get(third)))
        .extracting(
            finding -> finding.status().code() + " " + finding.status().detail().contains("of 2"))
        .containsExactlyInAnyOrder("automatic false", "budget-spent true");
  }

  @Test
  void aRequiredBoundaryCanBeAListOfPatterns() {
    String policies = "arn:aws:iam::" + ACCOUNT + ":policy/";
    var fence =
        new Fence(
            ACCOUNT,
            Set.of(),
            false,
            List.of("*"),
            policies + "a,b, arn:aws:iam::*:policy/iamend-boundaries/*");

    assertThat(List.of("a,b", "iamend-boundaries/prod", "a", "other/prod"))
        .filteredOn(name -> fence.acceptsBoundary(policies + name))
        .containsExactly("a,b", "iamend-boundaries/prod");
  }

  @Test
  void twoWritersCannotBothSpendTheLastOfTheBudget() {
    world.configure(YAML + "limits: {autoGrantsPerHour: 1}\n");
    String first = world.triage(AUTO, READ);
    String second = world.triage(AUTO, OTHER_READ);
    world.wire.once("before store.commit", () -> world.write(second));

    world.write(first);

    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @Test
  void aPauseStopsEvenAWriterThatHasAlreadyDecided() {
    String automatic = world.triage(AUTO, READ);
    world.wire.once("before store.commit", () -> world.ask(LEAD, Command.pause()));
    String asked = world.deny(ASKED, READ);
    world.command(LEAD, world.approval(asked));

    assertThat(world.status(automatic)).isEqualTo("open/paused");
    assertThat(world.status(asked)).isEqualTo("awaiting-approval/paused");
    assertThat(world.wire.count("iam.put")).isZero();

    world.command(LEAD, Command.resume());
    assertThat(world.wire.count("iam.put")).isEqualTo(2);
    assertThat(world.history(Transition.STACK)).containsExactly(PAUSED, RESUMED);
    assertThat(world.mail.kinds()).contains(PAUSED, RESUMED);
  }

  @Test
  void anInterruptedGrantIsNotFinishedUnderAPause() {
    String id = world.triage(AUTO, READ);
    world.wire.crashAt("before iam.put");
    assertThatThrownBy(world::drain).isInstanceOf(Wire.Crash.class);
    world.command(LEAD, Command.pause());

    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.status(id)).isEqualTo("open/paused");
    assertThat(world.wire.count("iam.put")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reject", "revert", "mute"})
  void aHoldOutlivesAChangeOfCatalog(String operation) {
    String id = operation.equals("revert") ? world.deny(AUTO, READ) : world.triage(AUTO, READ);
    world.command(
        LEAD,
        switch (operation) {
          case "reject" -> Command.reject(id);
          case "revert" -> Command.revert(id);
          default -> Command.mute(id, world.now.plus(Duration.ofDays(7)));
        });
    world.sweepAfter(Duration.ofHours(1));
    world.deny(AUTO, READ);
    world.changeCatalog();

    String newer = world.deny(AUTO, READ);

    assertThat(newer).isNotEqualTo(id);
    assertThat(world.status(newer)).isEqualTo("awaiting-approval/held");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void aRevertedActionDoesNotReturnAsAnothersSibling() {
    world.command(LEAD, Command.revert(world.deny(AUTO, OTHER_READ)));
    world.changeCatalog();

    assertThat(world.status(world.deny(AUTO, READ))).isEqualTo("awaiting-approval/held");
  }

  @Test
  void aMuteIsQuietUntilItsEnd() {
    String id = world.triage(AUTO, READ);
    assertThat(world.ask(LEAD, Command.mute(id, world.now)).code()).isEqualTo("bad-end-date");
    world.command(LEAD, Command.mute(id, world.now.plus(Duration.ofDays(1))));

    world.sweepAfter(Duration.ofHours(23));
    assertThat(world.mail.kinds()).containsExactly(MUTED);

    world.sweepAfter(Duration.ofHours(1));
    assertThat(world.mail.kinds()).containsExactly(MUTED, APPLIED);
  }

  @Test
  void aFindingOpenedUnderAMuteIsAnnouncedOnceIfItOutlastsIt() {
    String muted = world.deny(World.UNSCOPED, READ);
    world.command(LEAD, Command.mute(muted, world.now.plus(Duration.ofDays(1))));
    world.changeCatalog();
    String hidden = world.deny(World.UNSCOPED, READ);
    world.sweepAfter(Duration.ofHours(12));
    world.deny(World.UNSCOPED, READ);
    world.sweepAfter(Duration.ofDays(1));
    assertThat(world.mail.changes).extracting(Transition::subject).doesNotContain(hidden);

    for (int repeat = 0; repeat < 2; repeat++) {
      world.deny(World.UNSCOPED, READ);
      world.sweepAfter(Duration.ofHours(1));
    }

    assertThat(world.mail.changes)
        .filteredOn(change -> change.subject().equals(hidden))
        .extracting(Transition::code)
        .containsExactly("mute-ended");
  }

  @Test
  void aMuteDoesNotHideAnEscalationAttemptWithTheSameAction() {
    world.configure(YAML.replace("release: 1.34.3", "release: 1.34.3, stateStore: \"s3://state\""));
    String action = "s3:ListBucket";
    var intake = new Intake(world.ports());
    Finding routine =
        intake.record(List.of(world.denial(AUTO, action, "arn:aws:s3:::state"))).findings().get(0);
    world.command(LEAD, Command.mute(routine.id(), world.now.plus(Duration.ofDays(7))));

    Finding attempt =
        intake
            .record(List.of(world.denial(AUTO, action, "arn:aws:s3:::payroll")))
            .findings()
            .get(0);
    world.drain();

    assertThat(routine.decision().patch()).isNotNull();
    assertThat(attempt.decision().verdict()).isEqualTo(Verdict.UNEXPECTED);
    assertThat(world.mail.changes)
        .extracting(Transition::subject)
        .containsExactly(routine.id(), attempt.id());
  }

  @Test
  void anInterruptedGrantIsRolledBackIfIamCanNoLongerBeRead() {
    String id = world.triage(AUTO, READ);
    world.wire.crashAt("after iam.put");
    assertThatThrownBy(world::drain).isInstanceOf(Wire.Crash.class);
    world.iam.refusesReads = true;

    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.status(id)).isEqualTo("failed/account-unreadable");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void nothingIsAppliedUnderABadConfiguration() {
    String id = world.triage(AUTO, READ);
    world.configure("version: 1\nscopez: []\n");

    assertThatThrownBy(world::drain).hasMessageContaining("scopez");
    assertThat(world.ask(LEAD, world.approval(id)).code()).isEqualTo("bad-configuration");
    assertThat(world.wire.count("iam.put")).isZero();
  }

  @Test
  void theWriterBelievesNeitherTriagesPatchNorItsVerdict() {
    Denial denial = world.denial(ASKED, READ).denial();
    String widened = plant(denial, allow("iam:*"));
    String upgraded = plant(denial, allow(READ));

    world.sweepAfter(Duration.ZERO);

    assertThat(world.status(widened)).isEqualTo("retired/patch-changed");
    assertThat(world.command(LEAD, world.approval(widened))).isEqualTo("patch-changed");
    assertThat(world.get(upgraded).decision().verdict()).isEqualTo(Verdict.APPROVAL);
    assertThat(world.wire.count("iam.put")).isZero();
  }

  @Test
  void aForgedPatchIsNotOfferedJustBecauseIamIsUnreadable() {
    world.iam.refusesReads = true;
    String id = plant(world.denial(ASKED, READ).denial(), allow("iam:*"));

    world.sweepAfter(Duration.ZERO);

    assertThat(world.status(id)).isEqualTo("retired/patch-changed");
  }

  @Test
  void iamendsOwnRoleIsNeverWrittenEvenIfTriageAsks() {
    PrincipalArn own = World.role("iamend/writer");
    world.iam.create(own);
    world.configure(YAML.replace("nodes.*", "*").replace("nodes.auto.*", "*"));
    String id = plant(world.denial(own, READ).denial(), allow(READ));

    world.sweepAfter(Duration.ZERO);

    assertThat(world.status(id)).isEqualTo("open/protected-principal");
  }

  /** Stores an automatic finding, as a compromised triage function could. */
  private String plant(Denial denial, PolicyDocument document) {
    Decision real = Triage.decide(denial, Evidence.NONE, world.configuration.get());
    var forged =
        new Decision(
            real.principal(),
            real.profile(),
            real.cluster(),
            real.action(),
            real.cause(),
            Verdict.AUTO,
            real.reason(),
            new Patch(document, real.patch().lastingFix(), null, "forged"),
            "reads",
            false,
            real.advice());
    var seen = new Observation(Finding.of(forged, denial), denial, ACCOUNT, world.now);
    world.store.commit(
        List.of(StoredItems.put(StoredItems.observation(forged.id()), 0, seen.toJson())));
    world.writerQueue.add(forged.id());
    return forged.id();
  }

  private String statusBehind(List<String> writable, String boundary) {
    world.fence = new Fence(ACCOUNT, Set.of(), false, writable, boundary);
    return world.status(world.deny(AUTO, READ));
  }
}
