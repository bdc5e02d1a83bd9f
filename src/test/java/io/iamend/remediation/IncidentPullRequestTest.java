package io.iamend.remediation;

import static io.iamend.github.FakeGitHub.DEFAULT_BRANCH;
import static io.iamend.remediation.ChannelRig.SOURCE;
import static io.iamend.remediation.ChannelRig.SPEC;
import static io.iamend.remediation.ChannelRig.SPEC_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.github.FakeGitHub;
import io.iamend.http.LoopbackService.Request;
import io.iamend.policy.PrincipalArn;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IncidentPullRequestTest {
  private static final String FIRST = "sqs:ListQueues";
  private static final String SECOND = "sns:ListTopics";
  private static final PrincipalArn NODES = World.role("nodes.prod.example.com");

  private final ChannelRig rig = new ChannelRig();
  private final FakeGitHub github = rig.github;

  @BeforeEach
  void declareTheSource() {
    rig.world.iam.create(NODES);
    rig.configure(SOURCE, "");
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void oneGrowsWithTheIncidentAndEveryChannelLinksToIt() {
    String id = rig.deny(NODES, FIRST);
    rig.deny(NODES, SECOND);

    assertThat(github.pulls()).hasSize(1);
    ObjectNode pull = github.pulls().get(0);
    assertThat(fileOf(pull)).contains(FIRST, SECOND).containsOnlyOnce("Effect");
    assertThat(pull.path("body").asText()).contains(FIRST, SECOND);
    String address = pull.path("html_url").asText();
    assertThat(rig.message().text()).contains("<" + address + "|");
    assertThat(rig.emails).singleElement().matches(email -> email.message().contains(address));
    assertThat(new Deliveries(rig.world.store).pullRequestOf(id)).contains(address);
  }

  @Test
  void itIsClosedWithOneCommentWhenIamCoversTheIncidentEvenIfAnswersAreLost() {
    rig.deny(NODES, FIRST);
    Set<String> lost = new HashSet<>();
    github.loseAnswers(request -> !request.method().equals("GET") && lost.add(request.path()));

    rig.world.iam.set(NODES, "by-hand", World.allow(FIRST));
    for (int sweeps = 0; sweeps < 5; sweeps++) {
      rig.sweepAfter(Duration.ofDays(1));
    }

    assertThat(open()).isEmpty();
    assertThat(github.pulls().get(0).path("comments")).hasSize(1);
    assertThat(rig.failures()).isEmpty();
  }

  @Test
  void aRejectionClosesItAndSaysWhoRejected() {
    rig.deny(NODES, FIRST);

    rig.click(rig.message(), "reject", "U0SECURITY");

    assertThat(open()).isEmpty();
    assertThat(github.pulls().get(0).at("/comments/0/body").asText()).contains("by security");
  }

  @Test
  void aRejectedPermissionDoesNotRideAlongWithTheNextDenial() {
    rig.deny(NODES, FIRST);
    rig.click(rig.message(), "reject", "U0SECURITY");
    rig.deny(NODES, SECOND);

    rig.click(rig.message(), "approve", "U0PLATFORM");

    assertThat(rig.world.iam.grantsOf(NODES))
        .flatMap(policy -> policy.document().actions())
        .containsExactly(SECOND);
  }

  @Test
  void whatAPersonDeclinedIsNotProposedAgain() {
    rig.deny(NODES, FIRST);
    github.closeAndDeleteBranch(github.pulls().get(0));

    rig.deny(NODES, SECOND);

    assertThat(open()).hasSize(1);
    assertThat(fileOf(open().get(0))).contains(SECOND).doesNotContain(FIRST);
  }

  @Test
  void aReviewersCommitIsKeptAndNotVouchedFor() {
    rig.deny(NODES, FIRST);
    ObjectNode pull = github.pulls().get(0);
    github.push(pull.at("/head/ref").asText(), SPEC_PATH, "# Reviewed.\n" + fileOf(pull));

    rig.deny(NODES, SECOND);

    assertThat(fileOf(pull)).contains("# Reviewed.", FIRST, SECOND);
    assertThat(pull.path("body").asText()).contains("Somebody else has committed");
  }

  @Test
  void aSourceThatIsAddedLaterGivesOneAtTheNextSweep() {
    rig.configure("", "");
    rig.deny(NODES, FIRST);
    rig.deny(NODES, SECOND);
    rig.sweepAfter(Duration.ofDays(2));
    assertThat(github.pulls()).isEmpty();

    rig.configure(SOURCE, "");
    rig.sweepAfter(Duration.ofMinutes(10));

    assertThat(github.pulls()).singleElement().matches(pull -> fileOf(pull).contains(SECOND));
    assertThat(rig.message().text()).contains("Pull request");
    assertThat(rig.emails).last().matches(email -> email.message().contains("/pull/1"));
  }

  @Test
  void aFileThatCannotBeEditedIsNamedUntilItIsMended() {
    github.push(DEFAULT_BRANCH, SPEC_PATH, SPEC + "sops: {mac: abc}\n");

    String id = rig.deny(NODES, FIRST);

    assertThat(rig.message().text()).contains("prod.yaml in example/clusters", "SOPS");
    assertThat(new Deliveries(rig.world.store).failuresOf(id))
        .singleElement()
        .matches(failure -> failure.describe().contains("prod.yaml in example/clusters"));
    assertThat(github.requests()).extracting(Request::method).containsOnly("GET");

    github.push(DEFAULT_BRANCH, SPEC_PATH, SPEC);
    rig.sweepAfter(Duration.ofMinutes(20));

    assertThat(rig.failures()).isEmpty();
    assertThat(rig.message().text()).contains("Pull request").doesNotContain("SOPS");
  }

  @Test
  void anExpiredTokenBacksOffIsEmailedOnceAndRecoversWhenItIsReplaced() {
    rig.gitHubToken = "expired";
    rig.deny(NODES, FIRST);
    for (int sweeps = 0; sweeps < 36; sweeps++) {
      rig.sweepAfter(Duration.ofMinutes(10));
    }

    assertThat(github.requests()).hasSizeBetween(3, 5);
    assertThat(rig.world.metrics).containsEntry(Telemetry.Metric.FAILED_NOTIFICATIONS, 1L);
    assertThat(rig.emails).filteredOn(one -> one.subject().contains("github")).hasSize(1);
    assertThat(rig.failures()).singleElement().matches(one -> one.reason().contains("expired"));

    rig.gitHubToken = FakeGitHub.TOKEN;
    rig.sweepAfter(Duration.ofMinutes(1));
    assertThat(open()).hasSize(1);
  }

  @Test
  void anEarlierReleasesPullRequestStandsUntilTheIncidentGrows() {
    ObjectNode old = openAsEarlierReleasesDid();
    rig.sweepAfter(Duration.ofMinutes(10));
    assertThat(open()).containsExactly(old);

    rig.deny(NODES, SECOND);

    assertThat(open()).hasSize(1).doesNotContain(old);
    assertThat(fileOf(open().get(0))).contains(FIRST, SECOND);
    assertThat(old.path("comments")).hasSize(1);
  }

  @Test
  void anEarlierReleasesPullRequestClosesWithItsFinding() {
    ObjectNode old = openAsEarlierReleasesDid();

    rig.world.iam.set(NODES, "by-hand", World.allow(FIRST));
    rig.sweepAfter(Duration.ofDays(1));
    rig.sweepAfter(Duration.ofDays(1));

    assertThat(open()).isEmpty();
    assertThat(old.path("comments")).hasSize(1);
  }

  private ObjectNode openAsEarlierReleasesDid() {
    String finding = rig.world.triage(NODES, FIRST);
    rig.world.write(finding);
    rig.announceAsEarlierReleasesDid(finding, rig.gitHubChannel);
    return github.pulls().get(0);
  }

  private List<ObjectNode> open() {
    return github.pulls().stream()
        .filter(one -> one.path("state").asText().equals("open"))
        .toList();
  }

  private String fileOf(ObjectNode pull) {
    return github.file(pull.at("/head/ref").asText(), SPEC_PATH);
  }
}
