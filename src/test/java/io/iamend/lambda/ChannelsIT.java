package io.iamend.lambda;

import static io.iamend.slack.FakeSlack.SIGNING_SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.github.FakeGitHub;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Truth;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.slack.FakeSlack;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.slack.SignedRequest;
import io.iamend.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Slack and GitHub through the deployed template and the real handlers. */
class ChannelsIT {
  private static final String ACTION = "ec2:DescribeInstanceTypes";

  /** No release grants it, so its lasting fix is an edit of the spec. */
  private static final String OWN_ACTION = "ec2:DescribeKeyPairs";

  private static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.git.auto.test
          source: {repository: example/clusters, path: cluster.yaml}
        - match: arn:aws:iam::123456789012:role/nodes.*
      scopes:
        - {name: auto, principals: ["arn:aws:iam::*:role/*.auto.test"], actions: ["ec2:*"], mode: auto}
        - {name: one, principals: ["arn:aws:iam::*:role/*.one.test"], actions: ["ec2:*"], mode: approval}
        - {name: two, principals: ["arn:aws:iam::*:role/*.two.test"], actions: ["ec2:*"], mode: approval, approvals: 2}
      approvers:
        - {name: first, slack: [U0FIRST, U0FIRSTTOO]}
        - {name: second, slack: [U0SECOND]}
      profiles:
        - name: kops/node
          permissions: [{actions: ["ec2:DescribeKeyPairs"], resources: ["*"], why: Lists keys.}]
      alerts: {slackSecurityChannel: C0SECURITY}
      github: {apiUrl: "%s"}
      """;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static FakeSlack slack;
  private static FakeGitHub github;
  private static Sandbox sandbox;

  @BeforeAll
  static void deploy() {
    slack = new FakeSlack();
    github = new FakeGitHub();
    sandbox =
        Sandbox.builder()
            .configuration(CONFIGURATION.formatted(github.apiUrl()))
            .slackUrl(slack.apiUrl())
            .gitHubToken(FakeGitHub.TOKEN)
            .start();
  }

  @AfterEach
  void noSecretWasLogged() {
    slack.recover();
    github.recover();
    for (String function : sandbox.template().functions()) {
      assertThat(sandbox.log(function))
          .doesNotContain(
              FakeSlack.TOKEN, FakeGitHub.TOKEN, SIGNING_SECRET, "v0=", "priming-failed");
    }
  }

  @AfterAll
  static void stop() {
    slack.close();
    github.close();
    sandbox.close();
  }

  @Test
  void anIncidentIsApprovedAndRevertedFromItsOneMessage() {
    Principal role = denied("life.one.test");
    Posted waiting = messageOf(role);
    sandbox.deliver(Denials.of(role, ACTION, "*"));
    sandbox.runSchedule("SweepFunction");
    assertThat(messageOf(role).text()).contains("2 denials");

    press(click(waiting, "approve", "U0FIRST"));
    assertThat(grantsOf(role)).isEqualTo(1);
    assertThat(messageOf(role).text()).contains("*Applied*");

    press(click(messageOf(role), "revert", "U0SECOND"));
    assertThat(grantsOf(role)).isZero();
    assertThat(messageOf(role).text()).contains("Reverted by second");

    press(click(waiting, "approve", "U0FIRST"));
    assertThat(grantsOf(role)).as("a button from before the revert").isZero();
    assertThat(lastAnswerTo("U0FIRST")).startsWith("Refused").contains("has changed");
  }

  @Test
  void rejectAndMuteChangeTheMessageAndGrantNothing() {
    Principal role = denied("no.one.test");

    press(click(messageOf(role), "mute", "U0FIRST"));
    assertThat(messageOf(role).text()).contains("Muted until");

    press(click(messageOf(role), "reject", "U0FIRST"));
    assertThat(messageOf(role).text()).contains("Rejected by first");
    assertThat(grantsOf(role)).isZero();
  }

  @Test
  void nobodyButSlackCanSayWhoClicked() {
    Principal role = denied("forged.one.test");
    SignedRequest outsider = click(messageOf(role), "approve", "U0OUTSIDER");
    String asApprover = outsider.body().replace("U0OUTSIDER", "U0FIRST");
    var forged = new SignedRequest(outsider.timestamp(), outsider.signature(), asApprover);
    var stale = FakeSlack.sign(asApprover, Instant.now().minusSeconds(400), SIGNING_SECRET);
    var genuine = FakeSlack.sign(asApprover, Instant.now(), SIGNING_SECRET);

    assertThat(press(forged, stale, outsider)).containsExactly(401, 401, 200);
    assertThat(send("GET", genuine).join().statusCode()).isEqualTo(405);
    enqueue(forged);
    sandbox.invoke("SlackClickFunction", Priming.sqsEvent(forged.toJson()));
    assertThat(
            Json.parse(sandbox.invoke("SlackRequestFunction", urlEvent(forged)))
                .path("statusCode")
                .asInt())
        .isEqualTo(401);
    sandbox.settle();

    assertThat(grantsOf(role)).isZero();
    assertThat(messageOf(role).text()).contains("*Awaiting approval*");
    assertThat(lastAnswerTo("U0OUTSIDER"))
        .contains("Refused", "not among the configuration's approvers");
  }

  @Test
  void aReplayedClickDoesNothing() {
    Principal role = denied("replayed.one.test");
    press(click(messageOf(role), "approve", "U0FIRST"));
    SignedRequest revert = click(messageOf(role), "revert", "U0FIRST");
    press(revert);
    press(click(messageOf(role), "approve", "U0FIRST"));

    assertThat(press(revert)).containsExactly(409);
    enqueue(revert);

    assertThat(grantsOf(role)).isEqualTo(1);
  }

  @Test
  void onePersonCountsOnceHoweverOftenAndAsWhomeverTheyClick() {
    Principal role = denied("doubled.two.test");
    Posted message = messageOf(role);

    press(
        click(message, "approve", "U0FIRST"),
        click(message, "approve", "U0FIRST"),
        click(message, "approve", "U0FIRSTTOO"));
    assertThat(grantsOf(role)).isZero();
    assertThat(messageOf(role).text()).contains("first (1 of 2)");

    press(click(message, "approve", "U0SECOND"));
    assertThat(grantsOf(role)).isEqualTo(1);
  }

  @Test
  void twoApproversRacingGrantOnceAndBothCountWhereTwoAreNeeded() {
    Principal needsOne = denied("race.one.test");
    Principal needsTwo = denied("race.two.test");

    race(
        click(messageOf(needsTwo), "approve", "U0FIRST"),
        click(messageOf(needsTwo), "approve", "U0SECOND"));
    race(
        click(messageOf(needsOne), "approve", "U0FIRST"),
        click(messageOf(needsOne), "approve", "U0SECOND"));

    for (Principal role : List.of(needsOne, needsTwo)) {
      assertThat(grantsOf(role)).isEqualTo(1);
      assertThat(messageOf(role).text()).contains("*Applied*");
      assertThat(sandbox.calls())
          .filteredOn(
              call ->
                  call.name().equals("iam:PutRolePolicy")
                      && call.field("RoleName").equals(role.name()))
          .hasSize(1);
    }
  }

  @Test
  void aRevertBeatsAnApprovalThatRacesIt() {
    Principal role = denied("contest.one.test");
    Posted waiting = messageOf(role);
    press(click(waiting, "approve", "U0FIRST"));

    race(click(waiting, "approve", "U0SECOND"), click(messageOf(role), "revert", "U0FIRST"));

    assertThat(grantsOf(role)).isZero();
    assertThat(messageOf(role).text()).contains("*Reverted*");
    assertThat(lastAnswerTo("U0SECOND")).startsWith("Refused");
  }

  @Test
  void anOutageOfBothChannelsDelaysNoGrantAndLosesNothing() throws InterruptedException {
    String spec =
        "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata: {name: git.auto.test}\n"
            + "spec:\n  cloudProvider: aws\n";
    github.push(FakeGitHub.DEFAULT_BRANCH, "cluster.yaml", spec);
    Principal role = Principals.in(sandbox).kopsRole("nodes", "git.auto.test");
    slack.goDown();
    github.goDown();

    sandbox.invoke("TriageFunction", Json.compact(Denials.of(role, OWN_ACTION, "*")));
    await(() -> grantsOf(role) == 1 && sandbox.log("NotifierFunction").contains("github-failed"));
    assertThat(messagesAbout(role.name())).isEmpty();

    slack.recover();
    await(() -> !messagesAbout(role.name()).isEmpty());
    assertThat(github.pulls()).isEmpty();

    Set<String> written = new HashSet<>();
    github.loseAnswers(request -> !request.method().equals("GET") && written.add(request.path()));
    github.intercept(request -> null);
    sandbox.runSchedule("SweepFunction");

    assertThat(messageOf(role).text()).contains("*Applied*");
    assertThat(github.pulls()).hasSize(1);
    assertThat(messageOf(role).text())
        .contains("<" + github.pulls().get(0).path("html_url").asText() + "|");
    String branch = github.pulls().get(0).at("/head/ref").asText();
    assertThat(github.file(branch, "cluster.yaml")).contains("cloudProvider: aws", OWN_ACTION);
  }

  @Test
  void anEscalationGoesToSecurityAndAStrangerToTheDigest() {
    Principal node = Principals.in(sandbox).kopsRole("nodes", "pod.one.test");
    Principal stranger = Principals.in(sandbox).role("billing-export");
    sandbox.deliver(
        Denials.of(node, "iam:AttachRolePolicy", "arn:aws:iam::123456789012:role/<!channel>"),
        Denials.of(stranger, ACTION, "*"));
    assertThat(messageOf(node).channel()).isEqualTo(FakeSlack.SECURITY_CHANNEL);
    assertThat(messageOf(node).json().toString()).doesNotContain("<!channel>");
    assertThat(messageOf(node).buttons()).containsExactly("reject", "mute");
    assertThat(messagesAbout(stranger.name())).isEmpty();

    sandbox.runSchedule("SweepFunction");
    sandbox.runSchedule("SweepFunction");

    assertThat(messageOf(stranger).header()).startsWith("Daily digest");
  }

  @Test
  void onlyFunctionsThatTakePeoplesDecisionsCanReadTheSigningSecret() {
    var read =
        new Request(
            "secretsmanager:GetSecretValue",
            requestSetting("IAMEND_SLACK_SIGNING_ARN"),
            RequestContext.UNKNOWN);

    assertThat(sandbox.template().functions())
        .filteredOn(function -> sandbox.template().allows(function, read) != Truth.NO)
        .containsExactlyInAnyOrder(
            "SlackRequestFunction", "SlackClickFunction", "ApprovalFunction");
  }

  private static Principal denied(String cluster) {
    Principal role = Principals.in(sandbox).kopsRole("nodes", cluster);
    sandbox.deliver(Denials.of(role, ACTION, "*"));
    return role;
  }

  private static int grantsOf(Principal role) {
    return Principals.in(sandbox).grantsOf(role).size();
  }

  private static List<Posted> messagesAbout(String name) {
    return slack.messages().stream()
        .filter(one -> !one.isReply() && one.text().contains(name))
        .toList();
  }

  private static Posted messageOf(Principal role) {
    List<Posted> messages = messagesAbout(role.name());
    assertThat(messages).hasSize(1);
    return messages.get(0);
  }

  private static String lastAnswerTo(String member) {
    List<String> answers = slack.answersTo(member);
    return answers.get(answers.size() - 1);
  }

  private static SignedRequest click(Posted message, String button, String member) {
    return slack.click(message, button, member, Instant.now());
  }

  /** Sends the requests at once, as Slack would, and returns their statuses after settling. */
  private static List<Integer> press(SignedRequest... requests) {
    var pending = Stream.of(requests).map(request -> send("POST", request)).toList();
    List<Integer> statuses = pending.stream().map(reply -> reply.join().statusCode()).toList();
    sandbox.settle();
    return statuses;
  }

  /**
   * The sandbox feeds a queue's messages one by one; on AWS two functions can take them at once.
   */
  private static void race(SignedRequest first, SignedRequest second) {
    var other =
        CompletableFuture.runAsync(
            () -> sandbox.invoke("SlackClickFunction", Priming.sqsEvent(first.toJson())));
    sandbox.invoke("SlackClickFunction", Priming.sqsEvent(second.toJson()));
    other.join();
    sandbox.settle();
  }

  private static void enqueue(SignedRequest request) {
    String queue = requestSetting("IAMEND_SLACK_CLICK_QUEUE");
    sandbox
        .clients()
        .build(SqsClient.builder())
        .sendMessage(r -> r.queueUrl(queue).messageBody(request.toJson()));
    sandbox.settle();
  }

  private static String requestSetting(String name) {
    return sandbox
        .template()
        .properties("SlackRequestFunction")
        .at("/Environment/Variables/" + name)
        .asText();
  }

  private static CompletableFuture<HttpResponse<String>> send(
      String method, SignedRequest request) {
    return HTTP.sendAsync(
        HttpRequest.newBuilder(URI.create(sandbox.setting("IAMEND_SLACK_REQUEST_URL")))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("X-Slack-Request-Timestamp", request.timestamp())
            .header("X-Slack-Signature", request.signature())
            .method(method, BodyPublishers.ofString(request.body()))
            .build(),
        BodyHandlers.ofString());
  }

  private static String urlEvent(SignedRequest request) {
    ObjectNode event = Json.object().put("body", request.body());
    event.withObject("/requestContext/http").put("method", "POST");
    event
        .putObject("headers")
        .put("x-slack-request-timestamp", request.timestamp())
        .put("x-slack-signature", request.signature());
    return Json.compact(event);
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("the stack never got there").isLessThan(300);
      Thread.sleep(200);
    }
  }
}
