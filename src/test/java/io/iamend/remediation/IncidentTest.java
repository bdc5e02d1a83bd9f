package io.iamend.remediation;

import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.LEAD_IN_SLACK;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.YAML;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.testing.Cli;
import io.iamend.triage.DiagnosisCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A control plane that an upgrade has left on an old release's policy. */
class IncidentTest {
  static final PrincipalArn MASTERS = World.role("masters.prod.example.com");
  static final List<String> DENIED =
      List.of("ec2:DescribeInstanceTypes", "kms:GenerateRandom", "ec2:DescribeRegions");
  static final String UPGRADED =
      """
      version: 1
      principals:
        - match: arn:aws:iam::111122223333:role/masters.prod.example.com
          release: 1.34.3
          stateStore: s3://state
          dnsZone: Z0123456789ABCDEF
          region: us-east-1
      scopes:
        - name: all
          principals: ["*"]
          actions: ["*"]
          mode: approval
      """
          + YAML.substring(YAML.indexOf("approvers:"));
  private static final PolicyDocument CURRENT = printedPolicy();
  private static final String NEVER_DENIED = "ec2:DescribeVpcs";
  private static final Duration SWEEP = Duration.ofMinutes(10);

  private final World world = new World();

  IncidentTest() {
    prepare(world);
  }

  /** Gives the role its release's policy without the denied actions and one more. */
  static void prepare(World world) {
    List<Statement> old = new ArrayList<>();
    for (Statement one : CURRENT.statements()) {
      List<String> kept =
          one.actions().stream()
              .filter(action -> !DENIED.contains(action) && !action.equals(NEVER_DENIED))
              .toList();
      if (!kept.isEmpty()) {
        old.add(Statement.allow(kept, one.resources(), one.conditions()));
      }
    }
    world.configure(UPGRADED);
    world.iam.create(MASTERS);
    world.iam.set(MASTERS, "kops", new PolicyDocument(old));
    world.iam.propagate();
  }

  @Test
  void oneApprovalMakesOnePolicyThatEveryFindingFollowsUntilTheLastingFix() {
    List<String> ids = List.of(deny(0), deny(1));
    assertThat(incident().incident().diagnosis()).isEqualTo(DiagnosisCode.OUTDATED_POLICY);
    assertThat(incident().incident().findings()).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(incident().nextApprovers()).containsExactly("lead", "on-call");
    Hearing inFlight = world.denial(MASTERS, DENIED.get(2));
    TrackedIncident.Choice whole = incident().whole();

    assertThat(world.command(LEAD, whole.command())).isEqualTo("approved");
    world.triage(inFlight);
    world.drain();

    assertThat(world.iam.grantsOf(MASTERS))
        .extracting(NamedPolicy::document)
        .containsExactly(whole.patch());
    assertThat(granted()).containsAll(DENIED).contains(NEVER_DENIED);
    assertThat(memberStatuses()).hasSize(3).containsOnly("applied/incident-grant");
    assertThat(incident().approvedBy()).containsExactly("lead");
    assertThat(incident().whole()).isNull();
    world.sweepAfter(Duration.ofMinutes(31));
    assertThat(memberStatuses()).containsOnly("verified/incident-grant");

    world.iam.set(MASTERS, "kops", CURRENT);
    world.sweepAfter(SWEEP);

    assertThat(world.iam.grantsOf(MASTERS)).isEmpty();
    assertThat(world.incidents.open()).isEmpty();
    assertThat(ids).extracting(world::status).containsOnly("retired/covered");
  }

  @Test
  void aDenialThatArrivesWhileSomeoneReadsNeitherChangesNorVoidsTheirClick() {
    deny(0);
    TrackedIncident read = incident();
    String later = deny(1);
    assertThat(incident().whole().command()).isEqualTo(read.whole().command());

    assertThat(world.command(LEAD, read.deniedOnly().command())).isEqualTo("approved");

    assertThat(world.iam.grantsOf(MASTERS))
        .extracting(NamedPolicy::document)
        .containsExactly(read.deniedOnly().patch());
    assertThat(granted()).doesNotContain(DENIED.get(1), NEVER_DENIED);
    assertThat(world.status(later)).isEqualTo("awaiting-approval/needs-approval");
    assertThat(incident().state()).isEqualTo(State.AWAITING_APPROVAL);
  }

  @Test
  void theSecondApproverIsShownWhatTheFirstSigned() {
    world.configure(UPGRADED.replace("mode: approval", "mode: approval\n    approvals: 2"));
    deny(0);
    TrackedIncident.Choice first = incident().deniedOnly();
    assertThat(world.command(LEAD, first.command())).isEqualTo("partly-approved");
    deny(1);

    assertThat(incident().nextApprovers()).containsExactly("on-call");
    assertThat(world.command(LEAD_IN_SLACK, incident().deniedOnly().command()))
        .isEqualTo("already-approved");
    assertThat(world.command(ON_CALL, incident().deniedOnly().command())).isEqualTo("approved");
    assertThat(world.iam.grantsOf(MASTERS))
        .extracting(NamedPolicy::document)
        .containsExactly(first.patch());
  }

  @Test
  void theStrictestScopeOfTheWholeGapGovernsIt() {
    String strict =
        "scopes:\n  - {name: strict, principals: [\"*\"], actions: [\"%s\"], mode: approval, approvals: 2, lifetime: 1d}\n";
    world.configure(UPGRADED.replace("scopes:\n", strict.formatted(NEVER_DENIED)));
    deny(0);

    assertThat(incident().deniedOnly().approvalsNeeded()).isEqualTo(1);
    assertThat(world.command(LEAD, incident().whole().command())).isEqualTo("partly-approved");
    assertThat(granted()).isEmpty();
    world.command(ON_CALL, incident().whole().command());
    assertThat(incident().expiresAt()).isEqualTo(world.now.plus(Duration.ofDays(1)));
  }

  @Test
  void aGapThatTheScopesDoNotCoverCannotBeApprovedWhole() {
    world.configure(UPGRADED.replace("actions: [\"*\"]", "actions: [\"ec2:*\"]"));
    deny(0);
    String hash = incident().incident().patch().document().hash();

    assertThat(incident().whole()).isNull();
    assertThat(world.command(LEAD, Command.approve(incident().id(), hash, incident().round())))
        .isEqualTo("no-scope");
    assertThat(world.command(LEAD, incident().deniedOnly().command())).isEqualTo("approved");
  }

  @Test
  void theWholeGapIsNeverAutomatic() {
    world.configure(UPGRADED.replace("mode: approval", "mode: auto"));
    String id = deny(0);
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/automatic");
    assertThat(granted()).doesNotContain(NEVER_DENIED);
    assertThat(world.command(LEAD, incident().whole().command())).isEqualTo("approved");
    assertThat(granted()).contains(NEVER_DENIED);

    world.command(LEAD, Command.revert(incident().id()));
    assertThat(granted()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"policy", "scope", "principal"})
  void aChangeBeforeOrAfterTheClickWritesNothing(String change) {
    for (boolean clickFirst : List.of(false, true)) {
      var each = new IncidentTest();
      each.deny(0);
      Command click = each.incident().whole().command();
      if (clickFirst) {
        assertThat(each.world.ask(LEAD, click).accepted()).isTrue();
      }
      switch (change) {
        case "policy" -> each.world.iam.set(MASTERS, "more", allow(NEVER_DENIED));
        case "scope" -> each.world.configure(UPGRADED.replace("name: all", "name: every"));
        default -> prepare(each.world);
      }

      assertThat(each.world.ask(ON_CALL, click).accepted()).isFalse();
      each.world.drain();
      assertThat(each.granted()).isEmpty();
    }
  }

  @Test
  void aFindingThatIsRejectedWhileAClickIsBeingRecordedVoidsTheClick() {
    String id = deny(0);
    deny(1);
    Command click = incident().whole().command();
    world.wire.once("before store.commit", () -> world.ask(ON_CALL, Command.reject(id)));

    assertThat(world.command(LEAD, click)).isEqualTo("stale-approval");
    assertThat(granted()).isEmpty();
  }

  @Test
  void aHashThatWasNeverOfferedIsRefused() {
    deny(0);

    assertThat(world.command(LEAD, Command.approve(incident().id(), allow("iam:*").hash(), 0)))
        .isEqualTo("patch-changed");
    assertThat(world.command(LEAD, Command.approve("inc-000000000000", "", 0)))
        .isEqualTo("not-found");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rejected", "reverted"})
  void aNoHoldsForLaterDenialsAndOldClicksUntilSomeoneApprovesAgain(String state) {
    String first = deny(0);
    TrackedIncident before = incident();
    if (state.equals("reverted")) {
      world.command(LEAD, before.whole().command());
      assertThat(world.command(LEAD, Command.revert(first))).isEqualTo("same-grant");
      world.command(ON_CALL, Command.revert(before.id()));
    } else {
      world.command(ON_CALL, Command.reject(before.id()));
    }
    world.configure(UPGRADED.replace("mode: approval", "mode: auto"));

    assertThat(List.of(first, deny(2))).extracting(world::status).containsOnly(state + "/" + state);
    assertThat(world.incidents.open()).isEmpty();
    assertThat(world.command(LEAD, before.deniedOnly().command())).isEqualTo("stale-approval");
    assertThat(granted()).isEmpty();

    world.command(LEAD, world.incidents.find(before.id()).orElseThrow().whole().command());
    assertThat(memberStatuses()).hasSize(2).containsOnly("applied/incident-grant");
  }

  @Test
  void aRebuiltRoleIsPutToPeopleAgain() {
    String id = deny(0);
    world.command(LEAD, incident().whole().command());
    prepare(world);

    deny(0);

    assertThat(world.status(id)).isEqualTo("awaiting-approval/needs-approval");
    assertThat(granted()).isEmpty();
    assertThat(world.command(LEAD, incident().whole().command())).isEqualTo("approved");
    assertThat(granted()).contains(NEVER_DENIED);
  }

  @Test
  void anApprovalWaitsOutAPauseAndTheGrantExpiresWithItsFindings() {
    world.configure(UPGRADED.replace("mode: approval", "mode: approval\n    lifetime: 1d"));
    String id = deny(0);
    world.command(LEAD, Command.pause());
    world.command(LEAD, incident().whole().command());
    assertThat(incident().status().code()).isEqualTo("paused");
    world.command(LEAD, Command.resume());
    assertThat(granted()).contains(NEVER_DENIED);

    world.sweepAfter(Duration.ofHours(19));
    world.sweepAfter(Duration.ofHours(6));
    assertThat(world.status(id)).isEqualTo("expired/lifetime-ended");
    assertThat(granted()).isEmpty();

    deny(0);
    assertThat(world.command(LEAD, incident().whole().command())).isEqualTo("approved");
    assertThat(memberStatuses()).containsOnly("applied/incident-grant");
  }

  @Test
  void aLaterDenialInsideTheGapShowsThatTheGrantDidNotHelp() {
    deny(0);
    world.command(LEAD, incident().whole().command());
    world.sweepAfter(Duration.ofHours(1));
    world.sweepAfter(Duration.ofDays(3));

    deny(1);

    assertThat(incident().status().code()).isEqualTo("did-not-help");
    assertThat(world.iam.grantsOf(MASTERS)).hasSize(1);
  }

  @Test
  void aMuteTakesInLaterFindings() {
    deny(0);
    world.command(LEAD, Command.mute(incident().id(), world.now.plus(Duration.ofDays(1))));
    world.configure(UPGRADED.replace("mode: approval", "mode: auto"));

    String later = deny(2);

    assertThat(world.status(later)).isEqualTo("awaiting-approval/held");
    assertThat(world.mail.changes).extracting(Transition::subject).doesNotContain(later);
  }

  @Test
  void withWritesOffItClosesOnceIamCoversIt() {
    world.fence = new Fence(ACCOUNT, Set.of(), false, List.of(), null);
    deny(0);
    Hearing late = world.denial(MASTERS, NEVER_DENIED);
    assertThat(incident().status().code()).isEqualTo("writes-disabled");
    assertThat(incident().writable()).isFalse();
    assertThat(incident().whole()).isNull();

    world.iam.set(MASTERS, "unblock", incident().incident().patch().document());
    world.sweepAfter(SWEEP);
    world.triage(late);
    world.drain();

    assertThat(world.incidents.open()).isEmpty();
  }

  @Test
  void aGrantOfTheGapIsDecidedAgain() {
    deny(0);
    world.command(LEAD, incident().whole().command());
    world.configure(UPGRADED.replace("actions: [\"*\"]", "actions: [\"ec2:*\"]"));

    world.sweepAfter(SWEEP);

    assertThat(incident().status().code()).isEqualTo("no-longer-justified");
    assertThat(incident().status().detail()).contains("iamend revert " + incident().id());
  }

  @ParameterizedTest
  @ValueSource(strings = {"approval", "auto"})
  void theWriterReadsTheRoleOnceForABurst(String mode) {
    world.configure(UPGRADED.replace("mode: approval", "mode: " + mode));
    DENIED.forEach(action -> world.triage(MASTERS, action));
    world.wire.calls.clear();

    world.drain();

    assertThat(incident().members()).hasSize(3);
    assertThat(world.wire.count("iam.read")).isEqualTo(1);
  }

  private String deny(int action) {
    return world.deny(MASTERS, DENIED.get(action));
  }

  private TrackedIncident incident() {
    List<TrackedIncident> open = world.incidents.open();
    assertThat(open).hasSize(1);
    return open.get(0);
  }

  private List<String> memberStatuses() {
    return incident().members().stream().map(member -> world.status(member.id())).toList();
  }

  private List<String> granted() {
    return world.iam.grantsOf(MASTERS).stream()
        .flatMap(policy -> policy.document().actions().stream())
        .toList();
  }

  private static PolicyDocument printedPolicy() {
    String command =
        "policy kops/control-plane --release 1.34.3 --cluster prod.example.com --state-store s3://state --dns-zone Z0123456789ABCDEF --region us-east-1 --account "
            + ACCOUNT;
    List<Statement> statements = new ArrayList<>();
    Cli.run(command.split(" "))
        .json()
        .path("policies")
        .forEach(policy -> statements.addAll(PolicyJson.read(policy).statements()));
    return new PolicyDocument(statements);
  }
}
