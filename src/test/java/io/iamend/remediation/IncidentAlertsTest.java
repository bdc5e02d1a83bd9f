package io.iamend.remediation;

import static io.iamend.remediation.ChannelRig.controlPlanePolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.PrincipalArn;
import io.iamend.slack.FakeSlack;
import io.iamend.slack.FakeSlack.Posted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sns.model.PublishRequest;

/** What people are told when roles are left on kops 1.26's policy after an upgrade to 1.34. */
class IncidentAlertsTest {
  private static final String CLUSTER = "prod.example.com";
  private static final String OLD = "1.26.6";
  private static final List<String> LACKING = lacking();

  private final ChannelRig rig = new ChannelRig();
  private final World world = rig.world;
  private final PrincipalArn role = rig.controlPlane(CLUSTER, OLD);

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void anUpgradeOfThreeClustersCostsThreeMessagesThreeClicksAndNineEmails() {
    rig.configure(ChannelRig.SOURCE, "");
    List<PrincipalArn> roles =
        List.of(
            role,
            rig.controlPlane("dev.example.com", OLD),
            rig.controlPlane("qa.example.com", OLD));
    assertThat(LACKING).hasSizeGreaterThanOrEqualTo(15);
    for (int from = 0; from < 15; from += 3) {
      LACKING
          .subList(from, from + 3)
          .forEach(action -> roles.forEach(one -> rig.deny(one, action)));
      rig.sweepAfter(Duration.ofMinutes(12));
    }
    assertThat(world.findings.all()).hasSize(45);

    rig.topLevel().forEach(message -> rig.click(message, "approve", "U0PLATFORM"));
    rig.sweepAfter(Duration.ofHours(1));
    assertThat(roles).allSatisfy(one -> assertThat(world.iam.grantsOf(one)).hasSize(1));

    roles.forEach(this::runKopsAgain);
    Stream.of(24, 24, 24).forEach(hours -> rig.sweepAfter(Duration.ofHours(hours)));

    assertThat(roles).allSatisfy(one -> assertThat(world.iam.grantsOf(one)).isEmpty());
    assertThat(rig.topLevel()).hasSize(3).allMatch(one -> one.text().contains("*Retired*"));
    assertThat(rig.topLevel()).noneMatch(one -> one.text().contains("Lasting fix"));
    assertThat(rig.replies()).isEmpty();
    assertThat(rig.emails)
        .extracting(email -> email.messageAttributes().get("state").stringValue())
        .containsExactly(
            Stream.of("awaiting-approval", "applied", "retired")
                .flatMap(state -> Stream.of(state, state, state))
                .toArray(String[]::new));
    assertThat(rig.github.requests()).isEmpty();
    assertThat(rig.forPrograms)
        .filteredOn(one -> one.messageAttributes().get("change").stringValue().equals("opened"))
        .hasSize(45);
    assertThat(Notice.pending(world.ports(), "")).isEmpty();
  }

  @Test
  void automaticGrantsAndADenialThatWaitsShareOneMessageAndFewEmails() {
    rig.configure(
        """
        version: 1
        principals: [{match: "arn:aws:iam::111122223333:role/masters.*", release: 1.34.3}]
        scopes: [{name: all, principals: ["arn:aws:iam::111122223333:role/*"], actions: ["*"], mode: auto}]
        approvers: [{name: platform, slack: [U0PLATFORM]}]
        """);
    Stream.of("ec2:DescribeImages", "kms:Decrypt", "ec2:DescribeInstanceTopology", "kms:Encrypt")
        .forEach(action -> rig.deny(role, action));
    assertThat(world.iam.grantsOf(role)).hasSize(2);

    rig.click(rig.message(), "approve", "U0PLATFORM");
    runKopsAgain(role);
    Stream.of(24, 24).forEach(hours -> rig.sweepAfter(Duration.ofHours(hours)));

    assertThat(rig.message().text()).contains("*Retired*");
    assertThat(rig.replies()).singleElement().matches(one -> one.text().contains("<@U0PLATFORM>"));
    assertThat(rig.emails).hasSize(4);
  }

  @Test
  void aFindingWhoseDiagnosisChangesIsAnnouncedUnderItsNewIncident() {
    String yaml =
        """
        version: 1
        principals: [{match: "arn:aws:iam::111122223333:role/masters.*", release: %s}]
        """;
    rig.configure(yaml.formatted(OLD));
    rig.deny(role, "ec2:DescribeInstanceTopology");
    assertThat(rig.message().header()).startsWith("Missing permission");

    rig.configure(yaml.formatted("1.34.3"));
    Stream.of(1, 24).forEach(hours -> rig.sweepAfter(Duration.ofHours(hours)));

    assertThat(rig.topLevel()).hasSize(2);
    assertThat(rig.topLevel().get(0).buttons()).isEmpty();
    assertThat(rig.topLevel().get(1).header()).startsWith("Outdated policy");
  }

  @Test
  void theMessageLeadsWithTheDiagnosisAndShowsThePolicyOnce() {
    String id = rig.deny(role, LACKING.get(0));

    assertThat(rig.message().header()).isEqualTo("Outdated policy: masters.prod.example.com");
    assertThat(rig.message().buttons())
        .containsExactly("approve", "approve-denied-only", "reject", "mute");
    for (String text : List.of(rig.message().text(), rig.emails.get(0).message())) {
      assertThat(text)
          .containsSubsequence(
              "1.34",
              "Sensitive permissions",
              "Low-risk permissions",
              "Policy to approve",
              "kops update cluster",
              "show " + id)
          .containsOnlyOnce('"' + LACKING.get(0) + '"');
    }
  }

  @Test
  void peopleAreWarnedThatApprovingOverridesARejection() {
    String rejected = world.triage(role, "ec2:DescribeImages");
    rig.drain();
    world.ask(new Identity.Slack("U0SECURITY"), Command.reject(rejected));
    rig.drain();

    rig.deny(role, "kms:Decrypt");

    assertThat(List.of(rig.message().text(), rig.emails.get(rig.emails.size() - 1).message()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains(
                        "what was rejected by security (slack:U0SECURITY): ec2:DescribeImages"));
  }

  @Test
  void theOtherButtonGrantsOnlyWhatWasDenied() {
    rig.deny(role, LACKING.get(0));

    rig.click(rig.message(), "approve-denied-only", "U0PLATFORM");

    assertThat(world.iam.grantsOf(role).get(0).document().actions())
        .contains(LACKING.get(0))
        .hasSizeLessThan(LACKING.size() / 2);
    assertThat(rig.message().buttons()).contains("revert");

    rig.deny(role, LACKING.get(LACKING.size() - 1));
    assertThat(rig.replies()).singleElement().matches(one -> one.text().contains("<@U0PLATFORM>"));
  }

  @Test
  void theSecondApproverIsMentionedInThePrincipalsOwnChannel() {
    rig.configure(", slackChannel: C0TEAM", ", approvals: 2, approvers: [security]");
    rig.deny(role, LACKING.get(0));
    assertThat(rig.message().channel()).isEqualTo(FakeSlack.TEAM_CHANNEL);

    rig.click(rig.message(), "approve", "U0PLATFORM");
    assertThat(rig.replies()).hasSize(1);
    assertThat(rig.replies().get(0).text())
        .contains("<@U0SECURITY>", "platform (1 of 2)")
        .doesNotContain("<@U0PLATFORM>", "<@U0ONCALL>");

    rig.click(rig.message(), "approve", "U0SECURITY");
    assertThat(world.iam.grantsOf(role)).hasSize(1);
    assertThat(rig.emails).hasSize(3);
  }

  @Test
  void theSecondApproverOfASingleFindingIsCalledToo() {
    rig.configure("", ", approvals: 2");
    String finding = world.triage(role, LACKING.get(0));
    rig.drain();

    world.ask(new Identity.Slack("U0PLATFORM"), world.approval(finding));
    rig.drain();

    assertThat(rig.replies())
        .singleElement()
        .matches(one -> one.text().contains("<@U0SECURITY>"))
        .matches(one -> one.text().contains("iamend approve " + finding));
  }

  @Test
  void aLockedThreadGetsItsReplyAtTheTopOfTheChannel() {
    rig.configure("", ", approvals: 2");
    rig.slack.lockThreads();
    rig.deny(role, LACKING.get(0));

    rig.click(rig.message(), "approve", "U0PLATFORM");

    assertThat(rig.topLevel()).hasSize(2);
    assertThat(rig.topLevel().get(1).text()).contains("<@U0SECURITY>", role.name());
    assertThat(rig.failures()).isEmpty();
  }

  @Test
  void thereAreAtMostFourRepliesInADay() {
    rig.configure("", ", approvals: 2");
    rig.deny(role, LACKING.get(0));

    for (int round = 0; round < 6; round++) {
      rig.click(rig.message(), "approve", "U0PLATFORM");
      rig.click(rig.message(), "reject", "U0SECURITY");
    }

    assertThat(rig.replies()).hasSize(4);
  }

  @Test
  void withWritesOffItCarriesTheCommandAndClosesByItself() {
    world.fence = new Fence(World.ACCOUNT, Set.of(), false, List.of(), null);
    rig.deny(role, LACKING.get(0));

    assertThat(rig.message().buttons()).doesNotContain("approve", "approve-denied-only");
    for (String text : List.of(rig.message().text(), rig.emails.get(0).message())) {
      assertThat(text)
          .containsOnlyOnce("aws iam put-role-policy")
          .containsOnlyOnce('"' + LACKING.get(0) + '"');
    }

    runKopsAgain(role);
    Stream.of(24, 24).forEach(hours -> rig.sweepAfter(Duration.ofHours(hours)));
    assertThat(rig.message().text()).contains("*Retired*").doesNotContain("aws iam");
  }

  @Test
  void aCommandThatSlackWouldCutInTwoIsLeftToTheTerminal() {
    world.fence = new Fence(World.ACCOUNT, Set.of(), false, List.of(), null);
    world.iam.set(role, role.name(), World.allow("ec2:DescribeInstances"));

    rig.deny(role, LACKING.get(0));

    assertThat(rig.message().text())
        .contains("The command that unblocks it")
        .doesNotContain("put-role-policy");
    assertThat(rig.emails.get(0).message()).contains("aws iam put-role-policy");
  }

  @Test
  void aWebhookGetsOneMessageForEachAlert() {
    rig.slackSecret = rig.slack.webhookUrl(FakeSlack.CHANNEL);
    String id = rig.deny(role, LACKING.get(0));
    LACKING.subList(1, 4).forEach(action -> rig.deny(role, action));
    assertThat(rig.message().buttons()).isEmpty();
    assertThat(rig.message().text())
        .contains("iamend approve " + id, "iamend approve --denied-only " + id);

    world.ask(new Identity.Slack("U0PLATFORM"), Command.reject(id));
    rig.drain();

    assertThat(rig.topLevel()).hasSize(2);
    assertThat(rig.topLevel().get(1).text()).contains("*Rejected*");
  }

  @Test
  void aGrantThatIsNoLongerJustifiedIsAnnouncedWithItsRevert() {
    rig.deny(role, LACKING.get(0));
    rig.click(rig.message(), "approve", "U0PLATFORM");

    rig.configure("version: 1\napprovers: [{name: platform, slack: [U0PLATFORM]}]\n");
    Stream.of(1, 24, 24).forEach(hours -> rig.sweepAfter(Duration.ofHours(hours)));

    assertThat(rig.replies()).singleElement().matches(one -> one.text().contains("iamend revert"));
    assertThat(rig.message().buttons()).contains("revert");
    assertThat(rig.emails)
        .hasSize(3)
        .last()
        .matches(one -> one.message().contains("iamend revert"));
  }

  @Test
  void anEscalationGoesToSecurityAndAlertsAgainWhenItReturns() {
    PrincipalArn node = World.role("nodes." + CLUSTER);
    world.iam.create(node);
    String hostile = "arn:aws:iam::111122223333:role/`<!channel>`";
    world.triage(world.denial(node, "iam:AttachRolePolicy", hostile));
    rig.drain();
    assertThat(rig.message().channel()).isEqualTo(FakeSlack.SECURITY_CHANNEL);
    assertThat(rig.message().json().toString()).contains("!channel").doesNotContain("<!channel");

    rig.sweepAfter(Duration.ofDays(90));
    rig.sweepAfter(Duration.ofDays(1));
    rig.deny(node, "iam:AttachRolePolicy");

    assertThat(rig.topLevel())
        .extracting(Posted::buttons)
        .hasSize(2)
        .last()
        .isEqualTo(List.of("reject", "mute"));
    assertThat(rig.emails)
        .extracting(PublishRequest::subject)
        .last()
        .isEqualTo("iamend: Open - Unexpected request: nodes.prod.example.com");
  }

  @Test
  void aFindingsOwnMessageFromAnEarlierReleaseStillWorks() {
    String id = world.triage(role, LACKING.get(0));
    world.write(id);
    rig.announceAsEarlierReleasesDid(id, rig.slackChannel);
    rig.sweepAfter(Duration.ofMinutes(10));
    assertThat(rig.emails).as("the upgrade itself is no news").isEmpty();

    rig.click(rig.message(), "approve", "U0PLATFORM");

    assertThat(world.iam.grantsOf(role)).hasSize(1);
    assertThat(rig.message().header()).isEqualTo("Applied: " + LACKING.get(0));
  }

  @Test
  void aFindingThatHasNoIncidentYetIsAnnouncedByItself() {
    String id = world.triage(role, LACKING.get(0));
    world.write(id);
    world.writerQueue.clear();
    world.store.items.remove(StoredItems.incident(world.get(id).incidentId()));

    rig.drain();

    assertThat(rig.message().header()).isEqualTo("Awaiting approval: " + LACKING.get(0));
    assertThat(rig.emails).singleElement().matches(email -> email.message().contains(id));
  }

  @Test
  void aMutedIncidentAlertsNobodyAsItGrows() {
    rig.deny(role, LACKING.get(0));
    rig.click(rig.message(), "mute", "U0PLATFORM");
    int emails = rig.emails.size();

    LACKING.subList(1, 3).forEach(action -> rig.deny(role, action));
    rig.sweepAfter(Duration.ofDays(1));

    assertThat(rig.message().text()).contains("Muted until", "3 denials");
    assertThat(rig.replies()).isEmpty();
    assertThat(rig.emails).hasSize(emails);
  }

  private void runKopsAgain(PrincipalArn one) {
    String cluster = one.name().substring("masters.".length());
    world.iam.set(one, one.name(), controlPlanePolicy("1.34.3", cluster));
  }

  private static List<String> lacking() {
    List<String> actions = new ArrayList<>(controlPlanePolicy("1.34.3", CLUSTER).actions());
    actions.removeAll(controlPlanePolicy(OLD, CLUSTER).actions());
    actions.removeIf(action -> action.contains("*"));
    return actions;
  }
}
