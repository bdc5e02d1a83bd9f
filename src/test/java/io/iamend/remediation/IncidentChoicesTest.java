package io.iamend.remediation;

import static io.iamend.remediation.IncidentTest.DENIED;
import static io.iamend.remediation.IncidentTest.MASTERS;
import static io.iamend.remediation.IncidentTest.UPGRADED;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.triage.DiagnosisCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an incident offers and says once people have declined, muted or approved a part of it. */
class IncidentChoicesTest {
  private static final String WITHOUT_STATE_STORE =
      UPGRADED.replace("    stateStore: s3://state\n", "");
  private static final Duration SWEEP = Duration.ofMinutes(10);

  private final World world = new World();

  IncidentChoicesTest() {
    IncidentTest.prepare(world);
  }

  @Test
  void aPausedApprovalComesWithNoCommandThatGetsAroundThePause() {
    world.iam.set(MASTERS, "more", allow("ec2:DescribeVpcs"));
    DENIED.forEach(action -> world.deny(MASTERS, action));
    world.command(LEAD, Command.pause());

    world.command(LEAD, incident().whole().command());

    assertThat(new IncidentText(incident(), world.now).choices()).isEmpty();
    assertThat(new IncidentText(incident(), world.now).unblockCommand()).isNull();
  }

  @Test
  void aRejectedFindingIsLeftOutOfWhatWasDeniedAndTheWholeGapWarnsOfIt() {
    String rejected = deny(1);
    String other = deny(0);
    world.command(ON_CALL, Command.reject(rejected));

    assertThat(incident().deniedOnly().warnings()).isEmpty();
    assertThat(incident().whole().warnings())
        .singleElement()
        .asString()
        .contains("rejected by on-call", DENIED.get(1));
    world.command(LEAD, incident().deniedOnly().command());

    assertThat(granted()).contains(DENIED.get(0)).doesNotContain(DENIED.get(1));
    assertThat(world.status(other)).isEqualTo("applied/incident-grant");
    assertThat(world.status(rejected)).isEqualTo("rejected/rejected");
    assertThat(incident().deniedOnly()).isNull();
    String id = incident().id();
    world.now = world.now.plusSeconds(1);
    world.command(LEAD, Command.revert(id));
    assertThat(world.incidents.find(id).orElseThrow().state()).isEqualTo(State.REVERTED);
    assertThat(world.command(LEAD, world.approval(rejected))).isEqualTo("approved");
  }

  @Test
  void aRevertedFindingIsLeftOutOfWhatWasDenied() {
    world.configure(UPGRADED.replace("mode: approval", "mode: auto"));
    String automatic = deny(0);
    world.configure(UPGRADED);
    deny(1);

    world.command(LEAD, Command.revert(automatic));

    assertThat(incident().deniedOnly().patch().actions()).doesNotContain(DENIED.get(0));
  }

  @Test
  void aNewDenialLongAfterARejectionIsPutToPeople() {
    deny(0);
    world.command(LEAD, Command.reject(incident().id()));
    world.sweepAfter(Duration.ofDays(30));

    assertThat(world.status(deny(1))).isEqualTo("awaiting-approval/held");
    assertThat(incident().nextApprovers()).containsExactly("lead", "on-call");
  }

  @Test
  void theSecondApproverIsShownTheWholeGapThatTheFirstSigned() {
    world.configure(
        WITHOUT_STATE_STORE.replace("mode: approval", "mode: approval\n    approvals: 2"));
    world.iam.set(MASTERS, "kops", allow("ec2:DescribeInstances"));
    deny(0);
    PolicyDocument signed = incident().whole().patch();
    world.command(LEAD, incident().whole().command());

    denyBucket("state");

    assertThat(incident().incident().patch().document()).isNotEqualTo(signed);
    assertThat(world.command(ON_CALL, incident().whole().command())).isEqualTo("approved");
    assertThat(world.iam.grantsOf(MASTERS))
        .extracting(NamedPolicy::document)
        .containsExactly(signed);
  }

  @Test
  void aHalfApprovedPatchThatHasGoneStaleGivesWayAtOnce() {
    world.configure(UPGRADED.replace("mode: approval", "mode: approval\n    approvals: 2"));
    deny(0);
    deny(1);
    world.command(LEAD, incident().deniedOnly().command());
    world.iam.set(MASTERS, "by-hand", allow(DENIED.get(1)));

    assertThat(world.command(ON_CALL, incident().deniedOnly().command()))
        .isEqualTo("patch-changed");

    assertThat(world.command(ON_CALL, incident().deniedOnly().command()))
        .isEqualTo("partly-approved");
  }

  @Test
  void everyoneWhoseApprovalWouldCountIsAwaited() {
    world.configure(
        UPGRADED.replace(
                "mode: approval", "mode: approval\n    approvals: 2\n    approvers: [security]")
            + "  - {name: security, slack: [U0SECURITY]}\n");
    deny(0);
    assertThat(incident().nextApprovers()).containsExactly("lead", "on-call", "security");
    assertThat(new IncidentText(incident(), world.now).status())
        .contains("One approval must come from security.");

    world.command(LEAD, incident().whole().command());
    assertThat(incident().nextApprovers()).containsExactly("security");
    world.command(ON_CALL, incident().whole().command());

    assertThat(granted()).isEmpty();
    assertThat(incident().whole().approvalsNeeded()).isEqualTo(3);
  }

  @Test
  void mutingOneFindingDoesNotMuteItsIncident() {
    String id = deny(0);
    deny(1);
    Instant until = world.now.plus(Duration.ofDays(1));

    world.command(LEAD, Command.mute(id, until));
    assertThat(incident().mutedUntil()).isNull();

    world.command(LEAD, Command.mute(incident().id(), until));
    assertThat(incident().mutedUntil()).isEqualTo(until);
  }

  @Test
  void aDenialUnderItsGrantNeverShowsItAsWaiting() {
    deny(0);
    world.command(LEAD, incident().whole().command());
    world.triage(MASTERS, DENIED.get(1));
    List<State> seen = new ArrayList<>();
    world.wire.once("after store.commit", () -> seen.add(incident().state()));

    world.drain();

    assertThat(seen).containsExactly(State.APPLIED);
  }

  @Test
  void itNamesTheFindingsThatCanBeApprovedWhenItCannot() {
    world.configure(UPGRADED.replace("actions: [\"*\"]", "actions: [\"ec2:*\"]"));
    String scoped = deny(0);
    deny(1);

    assertThat(incident().status().detail()).contains("`iamend approve " + scoped + "`");
  }

  @Test
  void aGrantStaysJustifiedWhenOnlyTheDiagnosisChanges() {
    world.configure(UPGRADED.replace("1.34.3", "1.26.6"));
    world.iam.set(MASTERS, "kops", allow("ec2:DescribeInstances"));
    world.deny(MASTERS, "ec2:DescribeInstanceTopology");
    assertThat(incident().incident().diagnosis()).isEqualTo(DiagnosisCode.MISSING_PERMISSION);
    world.command(LEAD, incident().whole().command());

    world.configure(UPGRADED);
    world.sweepAfter(SWEEP);

    assertThat(incident().status().code()).isEqualTo("by-approval");
  }

  @Test
  void inventedResourcesCannotGrowItsPatchWithoutBound() {
    world.configure(WITHOUT_STATE_STORE);
    world.iam.set(MASTERS, "kops", allow("ec2:DescribeInstances"));
    for (int bucket = 0; bucket < 25; bucket++) {
      world.now = world.now.plus(Duration.ofHours(3));
      denyBucket("bucket-" + bucket);
    }

    assertThat(incident().members()).hasSize(25);
    assertThat(incident().incident().deniedOnly().document().json())
        .contains("bucket-24/")
        .doesNotContain("bucket-0/");
  }

  @Test
  void itEndsIfItsRoleWasDeletedBeforeTheDenialArrived() {
    String id = world.triage(MASTERS, DENIED.get(0));
    world.iam.principals.remove(MASTERS);
    world.drain();
    assertThat(world.incidents.open()).hasSize(1);

    world.sweepAfter(Duration.ofDays(15));
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("retired/principal-deleted");
    assertThat(world.incidents.open()).isEmpty();
  }

  private void denyBucket(String bucket) {
    world.triage(
        world.denial(
            MASTERS, "s3:GetObject", "arn:aws:s3:::" + bucket + "/prod.example.com/config"));
    world.drain();
  }

  private String deny(int action) {
    return world.deny(MASTERS, DENIED.get(action));
  }

  private TrackedIncident incident() {
    List<TrackedIncident> open = world.incidents.open();
    assertThat(open).hasSize(1);
    return open.get(0);
  }

  private List<String> granted() {
    return world.iam.grantsOf(MASTERS).stream()
        .flatMap(policy -> policy.document().actions().stream())
        .toList();
  }
}
