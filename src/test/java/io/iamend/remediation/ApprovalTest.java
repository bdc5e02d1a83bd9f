package io.iamend.remediation;

import static io.iamend.remediation.Transition.Kind.APPLIED;
import static io.iamend.remediation.Transition.Kind.APPROVED;
import static io.iamend.remediation.Transition.Kind.GRANTING;
import static io.iamend.remediation.Transition.Kind.OPENED;
import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.LEAD_IN_SLACK;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.TWICE;
import static io.iamend.remediation.World.UNSCOPED;
import static io.iamend.remediation.World.YAML;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.policy.NamedPolicy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApprovalTest {
  private final World world = new World();

  @Test
  void anApprovedPatchIsAppliedAndItsHistoryNamesTheApprover() {
    String id = world.deny(ASKED, READ);
    assertThat(world.status(id)).isEqualTo("awaiting-approval/needs-approval");
    assertThat(world.iam.grantsOf(ASKED)).isEmpty();

    assertThat(world.command(ON_CALL, world.approval(id))).isEqualTo("approved");

    assertThat(world.iam.grantsOf(ASKED))
        .containsExactly(new NamedPolicy("iamend-" + id, NamedPolicy.Origin.INLINE, allow(READ)));
    assertThat(world.history(id)).containsExactly(OPENED, APPROVED, GRANTING, APPLIED);
    Transition approved = world.findings.history(id).get(1);
    assertThat(approved.actor()).isEqualTo("on-call (" + ON_CALL.label() + ")");
    assertThat(approved.patch()).isEqualTo(allow(READ));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "arn:aws:iam::111122223333:user/lead2",
        "arn:aws:iam::444455556666:user/lead",
        "arn:aws:iam::111122223333:user/on-call",
        "arn:aws:sts::111122223333:assumed-role/other/on-call",
        "arn:aws:sts::444455556666:assumed-role/on-call/x",
        "arn:aws:sts::111122223333:federated-user/lead",
        "arn:aws:iam::111122223333:root"
      })
  void onlyListedApproversGiveCommands(String arn) {
    String id = world.deny(ASKED, READ);
    for (Command command : List.of(world.approval(id), Command.reject(id), Command.resume())) {
      assertThat(world.command(new Identity.Aws(arn), command)).isEqualTo("not-an-approver");
    }
    assertThat(world.history(id)).containsExactly(OPENED);
  }

  @Test
  void withNoApproversListedAnInvokerCanUndoButNotApprove() {
    world.configure(YAML.substring(0, YAML.indexOf("    approvals: 2")));
    String id = world.deny(AUTO, READ);

    assertThat(world.command(LEAD_IN_SLACK, Command.revert(id))).isEqualTo("not-an-approver");
    assertThat(world.command(LEAD, Command.revert(id))).isEqualTo("reverting");
    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("not-an-approver");
  }

  @Test
  void twoApprovalsMustComeFromTwoPeople() {
    String id = world.deny(TWICE, READ);

    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("partly-approved");
    assertThat(world.command(LEAD_IN_SLACK, world.approval(id))).isEqualTo("already-approved");
    assertThat(world.iam.grantsOf(TWICE)).isEmpty();
    assertThat(world.command(ON_CALL, world.approval(id))).isEqualTo("approved");
    assertThat(world.iam.grantsOf(TWICE)).hasSize(1);
  }

  @Test
  void anEntryForARoleAndOneForItsSessionAreOnePerson() {
    String bob = "arn:aws:sts::111122223333:assumed-role/on-call/bob";
    world.configure(YAML + "  - {name: bob, iam: [\"" + bob + "\"], slack: [U0BOB0000]}\n");
    String id = world.deny(TWICE, READ);
    world.command(ON_CALL, world.approval(id));

    for (Identity same : List.of(new Identity.Aws(bob), new Identity.Slack("U0BOB0000"))) {
      assertThat(world.command(same, world.approval(id))).isEqualTo("already-approved");
    }
    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("approved");
  }

  @Test
  void oneApprovalMustComeFromTheScopesNamedApprovers() {
    world.configure(
        YAML.replace("approvals: 2", "approvals: 2\n    approvers: [security]")
            + "  - {name: security, slack: [U0SEC0000]}\n");
    String id = world.deny(TWICE, READ);
    world.command(LEAD, world.approval(id));

    assertThat(world.command(ON_CALL, world.approval(id))).isEqualTo("partly-approved");
    assertThat(world.get(id).status().detail()).contains("must come from security");
    assertThat(world.command(new Identity.Slack("U0SEC0000"), world.approval(id)))
        .isEqualTo("approved");
    assertThat(world.iam.grantsOf(TWICE)).hasSize(1);
  }

  @Test
  void aWaitingFindingWhosePatchChangesIsReplacedAtOnce() {
    String id = world.deny(ASKED, READ);
    world.changeCatalog();
    world.sweepAfter(Duration.ofMinutes(10));

    String successor = world.incidents.open().get(0).incident().findings().get(0);
    assertThat(world.get(id).status().detail()).contains(successor);
    assertThat(world.command(LEAD, world.approval(successor))).isEqualTo("approved");
  }

  @Test
  void racingApproversBothCount() {
    String id = world.deny(TWICE, READ);
    Command approval = world.approval(id);
    world.wire.once("before store.commit", () -> world.command(ON_CALL, approval));

    assertThat(world.command(LEAD, approval)).isEqualTo("approved");
    assertThat(world.wire.count("iam.put")).isEqualTo(1);
  }

  @Test
  void theLoserOfARaceToApproveIsToldThatItIsDone() {
    String id = world.deny(ASKED, READ);
    Command approval = world.approval(id);
    world.wire.once("before store.commit", () -> world.command(ON_CALL, approval));

    assertThat(world.command(LEAD, approval)).isEqualTo("already-applied");
    assertThat(world.wire.count("iam.put")).isEqualTo(1);
  }

  @Test
  void anApprovalFromBeforeARevertDoesNotUndoItButANewOneDoes() {
    String id = world.deny(ASKED, READ);
    Command doubled = world.approval(id);
    world.command(LEAD, doubled);
    world.command(ON_CALL, Command.revert(id));

    assertThat(world.command(LEAD, doubled)).isEqualTo("stale-approval");
    assertThat(world.iam.grantsOf(ASKED)).isEmpty();
    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("approved");
    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"after iam.read", "before store.commit", "before iam.put", "after iam.put"})
  void aRevertWinsWhereverItMeetsTheWriter(String point) {
    String id = world.deny(ASKED, READ);
    world.ask(LEAD, world.approval(id));
    world.wire.once(point, () -> world.command(ON_CALL, Command.revert(id)));

    world.drain();

    assertThat(world.status(id)).isEqualTo("reverted/reverted");
    assertThat(world.iam.grantsOf(ASKED)).isEmpty();
  }

  @Test
  void theDeniedPrincipalCannotApproveUnderAnyOfItsIdentities() {
    world.configure(YAML.replace("arn:aws:iam::111122223333:user/lead", ASKED.toString()));
    String id = world.deny(ASKED, READ);
    var session =
        new Identity.Aws("arn:aws:sts::" + ACCOUNT + ":assumed-role/" + ASKED.name() + "/i");

    assertThat(world.command(session, world.approval(id))).isEqualTo("self-approval");
    assertThat(world.command(LEAD_IN_SLACK, world.approval(id))).isEqualTo("self-approval");
  }

  @Test
  void anotherHashAnUnknownIdAndASuggestionAreRefused() {
    String id = world.deny(ASKED, READ);
    String suggestion = world.deny(UNSCOPED, READ);

    assertThat(world.command(LEAD, Command.approve(id, allow("ec2:*").hash(), 0)))
        .isEqualTo("patch-changed");
    assertThat(world.command(LEAD, Command.approve("", "", 0))).isEqualTo("not-found");
    assertThat(world.command(LEAD, world.approval(suggestion))).isEqualTo("no-scope");
    assertThat(world.wire.count("iam.put")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"principal-recreated", "patch-changed", "scope-changed"})
  void aChangeBeforeTheApprovalRefusesIt(String change) {
    String id = world.deny(ASKED, READ);
    Command approval = world.approval(id);
    make(change);

    assertThat(world.command(LEAD, approval)).isEqualTo(change);
    assertThat(world.ask(LEAD, approval).accepted()).isFalse();
    assertThat(world.wire.count("iam.put")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "principal-recreated",
        "patch-changed",
        "scope-changed",
        "approval-expired",
        "approver-changed"
      })
  void aChangeAfterTheApprovalVoidsIt(String change) {
    String id = world.deny(ASKED, READ);
    world.ask(LEAD, world.approval(id));
    make(change);

    world.drain();

    assertThat(world.wire.count("iam.put")).isZero();
    assertThat(world.get(id).approvedBy()).isEmpty();
    assertThat(world.get(id).busy()).isFalse();
    assertThat(world.mail.changes).extracting(Transition::code).contains(change);
  }

  @ParameterizedTest
  @ValueSource(strings = {"scope-changed", "approval-expired", "approver-changed"})
  void aChangeVoidsTheApprovalOfAnInterruptedGrantAndTheRevertBeforeItStands(String change) {
    String id = world.deny(AUTO, READ);
    world.command(LEAD, Command.revert(id));
    world.ask(LEAD, world.approval(id));
    world.wire.crashAt("before iam.put");
    assertThatThrownBy(world::drain).isInstanceOf(Wire.Crash.class);
    make(change);

    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    assertThat(world.status(id)).isEqualTo("awaiting-approval/needs-approval");
  }

  @Test
  void aRecreatedRoleCanBeApprovedOnceItHasBeenDeniedItself() {
    String id = world.deny(ASKED, READ);
    world.iam.create(ASKED);
    world.sweepAfter(Duration.ofMinutes(10));
    assertThat(world.status(id)).isEqualTo("retired/principal-recreated");

    world.deny(ASKED, READ);

    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("approved");
    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);
  }

  @Test
  void aFindingCanBeApprovedBeforeTheWriterHasSeenIt() {
    String id = world.triage(ASKED, READ);

    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("approved");
    assertThat(world.status(id)).isEqualTo("applied/by-approval");
  }

  private void make(String change) {
    switch (change) {
      case "principal-recreated" -> world.iam.create(ASKED);
      case "patch-changed" -> world.changeCatalog();
      case "scope-changed" -> world.configure(YAML.replace("ec2:*", "ec2:Describe*"));
      case "approval-expired" -> world.now = world.now.plus(Duration.ofHours(24));
      default -> world.configure(YAML.replace("user/lead", "user/successor"));
    }
  }
}
