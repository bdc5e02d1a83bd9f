package io.iamend.github;

import static io.iamend.fix.Patches.DESCRIBE;
import static io.iamend.fix.Patches.finding;
import static io.iamend.fix.Patches.kops;
import static io.iamend.github.FakeGitHub.DEFAULT_BRANCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.ConfigurationReader;
import io.iamend.fix.Patches;
import io.iamend.fix.SpecEditor;
import io.iamend.http.LoopbackService.Request;
import io.iamend.http.LoopbackService.Response;
import io.iamend.http.Secret;
import io.iamend.remediation.State;
import io.iamend.remediation.Transition.Kind;
import io.iamend.triage.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitHubChannelTest {
  private static final String PATH = "kops/prod #1.yaml";
  private static final String SPEC =
      "\uFEFF# Zoë's 🚀\r\napiVersion: kops.k8s.io/v1alpha2\r\nkind: Cluster\r\nmetadata:\r\n"
          + "  name: prod.example.com\r\nspec:\r\n  cloudProvider: aws\r\n";
  private static final Finding FINDING = finding(kops("node", DESCRIBE), json -> {});
  private static final String BRANCH = "iamend/" + FINDING.id();
  private static final String FIXED =
      "\uFEFF" + SpecEditor.merge(SPEC.substring(1), FINDING.decision()).text();

  private final FakeGitHub github = new FakeGitHub();
  private GitHubChannel channel = channel("", FakeGitHub.TOKEN);

  @BeforeEach
  void pushTheSpec() {
    github.push(DEFAULT_BRANCH, PATH, SPEC);
  }

  @AfterEach
  void stop() {
    github.close();
  }

  @Test
  void opensOnePullRequestThatChangesOnlyTheSpec() {
    String address = announce(FINDING);

    ObjectNode pull = assertOnePullRequest();
    assertThat(address).isEqualTo(pull.get("html_url").asText());
    assertThat(pull.get("base").asText()).isEqualTo(DEFAULT_BRANCH);
    assertThat(pull.get("title").asText())
        .isEqualTo("Allow ec2:DescribeRegions for nodes.prod.example.com");
    assertThat(pull.get("body").asText())
        .contains("`spec.additionalPolicies.node`", "kops replace -f 'kops/prod #1.yaml'")
        .doesNotContain("WARNING");
    assertThat(github.file(DEFAULT_BRANCH, PATH)).isEqualTo(SPEC);
  }

  @Test
  void usesTheConfiguredBaseBranch() {
    github.push("release/1", "other", "x");
    channel = channel(", branch: release/1", FakeGitHub.TOKEN);

    announce(FINDING);

    assertThat(github.pulls().get(0).get("base").asText()).isEqualTo("release/1");
    assertThat(github.file(BRANCH, "other")).isEqualTo("x");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void aRetryAfterAnyCallFailsOpensOne(int failing) {
    github.intercept(r -> github.requests().size() == failing ? Response.of(500, "") : null);
    assertARetryOpensOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7})
  void aRetryAfterTheAnswerToAnyWriteIsLostOpensOne(int lost) {
    github.loseAnswers(request -> github.requests().size() == lost);
    assertARetryOpensOne();
  }

  @Test
  void aClosedPullRequestIsNotOpenedAgain() {
    String address = announce(FINDING);
    github.closeAndDeleteBranch(github.pulls().get(0));
    github.requests().clear();

    assertThat(announce(FINDING)).isEqualTo(address);
    assertThat(github.requests()).extracting(Request::method).containsExactly("GET");
  }

  @Test
  void losingARaceToOpenItFindsTheWinnersPullRequest() {
    String address = announce(FINDING);
    github.requests().clear();
    github.intercept(request -> github.requests().size() == 1 ? Response.of(200, "[]") : null);

    assertThat(announce(FINDING)).isEqualTo(address);
    assertOnePullRequest();
  }

  @Test
  void doesNotVouchForSomeoneElsesCommitsOnItsBranch() {
    github.push(BRANCH, PATH, FIXED + "  sshAccess: [0.0.0.0/0]\r\n");
    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("other than this fix");

    github.push(BRANCH, PATH, FIXED);
    github.push(BRANCH, "deploy.sh", "true");
    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("other than this fix");
    assertThat(github.pulls()).isEmpty();
  }

  @Test
  void writesNothingWhereTheFileCoversThePatchOrAPersonSaidNo() {
    assertThat(
            channel.findingChanged(
                Patches.tracked(FINDING, State.REJECTED), Patches.change(Kind.REJECTED), null))
        .isNull();
    assertThat(announce(finding(Patches.capa(DESCRIBE), json -> {}))).isNull();
    assertThat(github.requests()).isEmpty();

    github.push(DEFAULT_BRANCH, PATH, FIXED);
    assertThat(announce(FINDING)).isNull();
    assertThat(github.requests()).extracting(Request::method).containsOnly("GET");
  }

  @Test
  void namesTheFileThatItCannotEditAndWritesNothing() {
    github.push(DEFAULT_BRANCH, PATH, SPEC.replace("prod.", "test."));
    assertThatThrownBy(() -> announce(FINDING))
        .hasMessageStartingWith(PATH + " in example/clusters: the patch is for cluster prod.");

    github.push(DEFAULT_BRANCH, PATH, SPEC + "#".repeat(1 << 20));
    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("1 MB");
    assertThat(github.requests()).extracting(Request::method).containsOnly("GET");
  }

  @Test
  void waitsOutAShortRateLimit() {
    var limits = new AtomicInteger(1);
    github.intercept(
        request ->
            request.method().equals("PUT") && limits.getAndDecrement() > 0
                ? new Response(403, Map.of("Retry-After", "0"), "{}")
                : null);

    announce(FINDING);

    assertOnePullRequest();
  }

  @Test
  void sendsNothingMoreUntilALongRateLimitEnds() {
    String reset = String.valueOf(Instant.now().plusSeconds(600).getEpochSecond());
    github.intercept(
        request ->
            new Response(
                403, Map.of("x-ratelimit-remaining", "0", "x-ratelimit-reset", reset), ""));

    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("rate limit");
    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("rate limit");
    assertThat(github.requests()).hasSize(1);
  }

  @Test
  void theTokenFollowsNoRedirectAndAppearsInNoError() {
    try (var elsewhere = new FakeGitHub()) {
      github.intercept(
          request ->
              new Response(
                  301,
                  Map.of("Location", elsewhere.origin() + request.path()),
                  "{\"message\": \"" + request.headers().getFirst("Authorization") + "\"}"));

      assertThatThrownBy(() -> announce(FINDING))
          .hasMessageContaining("redirect")
          .hasMessageNotContaining(FakeGitHub.TOKEN);
      assertThat(elsewhere.requests()).isEmpty();
    }
    channel = channel("", "two\nlines");
    assertThatThrownBy(() -> announce(FINDING)).hasMessageNotContaining("lines");
  }

  @Test
  void saysFirstWhatWasBorrowedOrGuessed() {
    announce(
        finding(
            FINDING.decision(),
            json -> json.put("inferred", true).putArray("notes").add("Borrowed from the event.")));

    assertThat(github.pulls().get(0).get("body").asText())
        .startsWith("> [!WARNING]\n> **Check before merging**\n> - Borrowed from the event.\n")
        .contains("> - This patch rests on a hint");
  }

  @Test
  void eventTextStaysText() {
    String hostile = "x` @org/admins fixes #1 [skip ci] <img src=y>\n# ![a](https://example.com)";
    announce(
        finding(
            FINDING.decision(),
            json ->
                json.put("action", hostile)
                    .put("why", hostile)
                    .putArray("resources")
                    .add(hostile)));

    ObjectNode pull = github.pulls().get(0);
    assertThat(pull.get("title").asText()).matches("Allow [\\w:.-]+ for nodes.prod.example.com");
    assertThat(pull.at("/head/ref").asText()).matches("iamend/[0-9a-f]{16}");
    String outsideCode =
        pull.get("body").asText().replaceAll("(?s)\\\\[`<\\[\\]!#]|(`+)(?!`).*?(?<!`)\\1(?!`)", "");
    assertThat(outsideCode).contains("To decline").doesNotContain("@", "#", "<", "[", "://");
  }

  private void assertARetryOpensOne() {
    assertThatThrownBy(() -> announce(FINDING)).hasMessageContaining("HTTP 50");
    github.recover();
    github.push(DEFAULT_BRANCH, "README.md", "The base branch moves on.");

    announce(FINDING);
    announce(FINDING);

    assertOnePullRequest();
    assertThat(github.commitsOn(BRANCH))
        .isEqualTo(github.file(BRANCH, "README.md") == null ? 2 : 3);
  }

  private ObjectNode assertOnePullRequest() {
    assertThat(github.pulls()).hasSize(1);
    assertThat(github.file(BRANCH, PATH)).isEqualTo(FIXED).contains("ec2:DescribeRegions");
    return github.pulls().get(0);
  }

  private String announce(Finding finding) {
    return channel.findingChanged(
        Patches.tracked(finding, State.OPEN), Patches.change(Kind.OPENED), null);
  }

  private GitHubChannel channel(String moreSource, String token) {
    String yaml =
        """
        version: 1
        principals:
          - match: arn:aws:iam::111122223333:role/nodes.prod.example.com
            source: {repository: %s, path: "%s"%s}
        github: {apiUrl: "%s"}
        """
            .formatted(FakeGitHub.REPOSITORY, PATH, moreSource, github.apiUrl());
    var configuration = ConfigurationReader.parse(yaml, "iamend.yaml", BundledCatalog.load());
    return new GitHubChannel(
        () -> new Secret("the token", token), () -> configuration, Clock.systemUTC());
  }
}
