package io.iamend.slack;

import static io.iamend.fix.Patches.DESCRIBE;
import static io.iamend.fix.Patches.change;
import static io.iamend.fix.Patches.finding;
import static io.iamend.fix.Patches.kops;
import static io.iamend.fix.Patches.tracked;
import static io.iamend.slack.FakeSlack.CHANNEL;
import static io.iamend.slack.FakeSlack.SECURITY_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration.Alerts;
import io.iamend.fix.Patches;
import io.iamend.http.LoopbackService.Response;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.remediation.Digest;
import io.iamend.remediation.State;
import io.iamend.remediation.Transition.Kind;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.text.Json;
import io.iamend.triage.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlackChannelTest {
  private static final Finding WAITING = inScope(DESCRIBE);
  private static final Finding UNEXPECTED =
      finding(
          WAITING.decision(),
          json ->
              json.put("verdict", "unexpected")
                  .put("nextStep", "If not, treat it as a security incident.")
                  .putNull("patch"));

  private final FakeSlack slack = new FakeSlack();
  private String secret = "{\"botToken\": \"" + FakeSlack.TOKEN + "\", \"channel\": \"#alerts\"}";
  private Alerts alerts = Alerts.DEFAULT;
  private SlackChannel channel = channel(true);

  @AfterEach
  void stop() {
    slack.close();
  }

  @Test
  void keepsOneMessageCurrentWithTheButtonsThatApply() {
    String reference = announce(WAITING, State.AWAITING_APPROVAL, Kind.OPENED, null);
    assertThat(message().buttons()).containsExactly("approve", "reject", "mute");
    assertThat(message().text())
        .contains(
            "*Cluster*\n`prod.example.com`",
            "`role/nodes.prod.example.com`",
            "`missing-allow`",
            "*Denials*\n`3`",
            "*Lasting fix*");
    assertThat(shownPatch(message())).isEqualTo(WAITING.decision().patch().document());

    reference = announce(WAITING, State.APPLIED, Kind.APPLIED, reference);
    assertThat(message().header()).isEqualTo("Applied: ec2:DescribeRegions");
    assertThat(message().buttons()).containsExactly("revert");

    announce(WAITING, State.RETIRED, Kind.RETIRED, reference);
    assertThat(message().buttons()).containsExactly("mute");
  }

  @Test
  void aSuggestionThatNoScopeCoversCannotBeApproved() {
    announce(finding(kops("node", DESCRIBE), json -> {}), State.OPEN, Kind.OPENED, null);
    assertThat(message().buttons()).containsExactly("reject", "mute");
  }

  @Test
  void offersCommandsWhereTheStackTakesNoClicks() {
    channel = channel(false);
    open(WAITING);

    assertThat(message().buttons()).isEmpty();
    assertThat(message().text()).contains("iamend approve " + WAITING.id() + " --stack prod");
  }

  @Test
  void aWarningIsAlsoSaidInTheThread() {
    announce(WAITING, State.VERIFIED, Kind.EXPIRING, open(WAITING));

    assertThat(slack.messages()).hasSize(2);
    assertThat(slack.messages().get(1).json().path("thread_ts").asText()).isEqualTo("1.000100");
  }

  @Test
  void postsAgainIfTheMessageWasDeleted() {
    String reference = open(WAITING);
    slack.deleteMessages();

    reference = announce(WAITING, State.APPLIED, Kind.APPLIED, reference);
    announce(WAITING, State.VERIFIED, Kind.VERIFIED, reference);

    assertThat(message().header()).startsWith("Verified");
  }

  @Test
  void aNewCountEditsTheMessageAndNeverPostsOne() {
    String reference = open(WAITING);
    var repeated = tracked(WAITING.plus(WAITING), State.AWAITING_APPROVAL);

    channel.refresh(repeated, reference);
    assertThat(message().text()).contains("*Denials*\n`6`");

    slack.deleteMessages();
    channel.refresh(repeated, reference);
    assertThat(slack.messages()).isEmpty();
  }

  @Test
  void linksToAPullRequestOnlyByAPlainAddress() {
    String reference = open(WAITING);
    var waiting = tracked(WAITING, State.AWAITING_APPROVAL);

    channel.refresh(waiting.withPullRequest("https://git.example.com/a/b/pull/7"), reference);
    assertThat(message().text()).contains("<https://git.example.com/a/b/pull/7|Pull request");

    channel.refresh(waiting.withPullRequest("https://git.example.com/><!channel"), reference);
    assertThat(message().text()).contains("Pull request").doesNotContain("<https", "<!channel");
  }

  @Test
  void unexpectedFindingsGoToTheSecurityChannel() {
    alerts = new Alerts(false, CHANNEL, SECURITY_CHANNEL);
    announce(UNEXPECTED, State.OPEN, Kind.OPENED, null);
    open(WAITING);

    assertThat(slack.messages())
        .extracting(Posted::channel)
        .containsExactly(SECURITY_CHANNEL, CHANNEL);
    assertThat(slack.messages().get(0).buttons()).containsExactly("reject", "mute");
  }

  @Test
  void aWebhookAlertsOncePerStandingWithTheCommandToRun() {
    secret =
        Json.compact(
            Json.object()
                .put("webhookUrl", slack.webhookUrl(CHANNEL))
                .put("securityWebhookUrl", slack.webhookUrl(SECURITY_CHANNEL)));

    String reference = announce(WAITING, State.AWAITING_APPROVAL, Kind.UPDATED, open(WAITING));
    assertThat(message().buttons()).isEmpty();
    assertThat(message().text()).contains("iamend approve " + WAITING.id() + " --stack prod");

    announce(WAITING, State.APPLIED, Kind.APPLIED, reference);
    announce(UNEXPECTED, State.OPEN, Kind.OPENED, null);
    assertThat(slack.messages().get(1).text()).contains("iamend revert " + WAITING.id());
    assertThat(slack.messages())
        .extracting(Posted::channel)
        .containsExactly(CHANNEL, CHANNEL, SECURITY_CHANNEL);
  }

  @Test
  void eventTextStaysText() {
    String hostile = "``` <!channel> <@U1> <https://example.com|ok> &lt; ` *b* @here \u202E\n";
    Finding finding =
        finding(
            inScope(Patches.allow("s3:GetObject", hostile)).decision(),
            json -> {
              List.of("principal", "cluster", "action", "why")
                  .forEach(key -> json.put(key, hostile));
              List.of("resources", "notes").forEach(key -> json.putArray(key).add(hostile));
              ((ObjectNode) json.get("lastingFix"))
                  .put("text", hostile)
                  .put("instructions", hostile);
            });

    open(finding);

    assertThat(message().json().toString()).doesNotContain("<", ">", "\u202E");
    for (JsonNode text : message().texts()) {
      if (text.get("type").asText().equals("mrkdwn")) {
        assertThat(text.get("verbatim").asBoolean()).isTrue();
        assertThat(text.get("text").asText().replaceAll("```[^`]*```|`[^`\n]*`", ""))
            .doesNotContain("`", "channel", "@", "*b*", "example.com");
      }
    }
    assertThat(shownPatch(message())).isEqualTo(finding.decision().patch().document());
  }

  @Test
  void approveIsOfferedExactlyWhenTheWholePatchIsShown() {
    long seed = 20_261;
    var random = new Random(seed);
    List<Boolean> offers = new ArrayList<>();
    for (int run = 0; run < 60; run++) {
      Statement[] statements =
          IntStream.rangeClosed(0, random.nextInt(12))
              .mapToObj(i -> Patches.allow("s3:GetObject", i + "a&<🚀".repeat(random.nextInt(300))))
              .toArray(Statement[]::new);
      Finding finding = inScope(statements);
      slack.deleteMessages();

      open(finding);

      boolean offered = message().buttons().contains("approve");
      offers.add(offered);
      if (offered) {
        assertThat(shownPatch(message()))
            .as("seed %d", seed)
            .isEqualTo(finding.decision().patch().document());
      } else {
        assertThat(message().text())
            .as("seed %d", seed)
            .contains("too long", "iamend approve")
            .doesNotContain("*Patch*");
      }
    }
    assertThat(offers).contains(true, false);
    assertThat(slack.requests()).as("none was refused for its size").hasSize(60);
  }

  @Test
  void fallsBackToAShortMessageWithNoApproveIfSlackFindsItTooLong() {
    slack.refuseMessagesLongerThan(3_000);
    open(inScope(Patches.allow("s3:GetObject", "x".repeat(2_000))));

    assertThat(message().buttons()).containsExactly("reject", "mute");
  }

  @Test
  void aLongDigestFitsAndCountsWhatItLeavesOut() {
    var line = new Digest.Line("0123456789abcdef", "<!here>" + "p".repeat(900), "s3:GetObject", 7);
    channel.digest(new Digest(Instant.EPOCH, Collections.nCopies(100, line), 5));

    assertThat(message().text()).contains("7 × `s3:GetObject` by `&lt;!here&gt;", "80 more");
  }

  @Test
  void saysWhoPausedTheStack() {
    channel.stackChanged(change(Kind.PAUSED));
    assertThat(message().text()).isEqualTo("lead paused all new grants in prod.");
  }

  @Test
  void waitsOutAShortRateLimitAndHonoursALongOneWithoutWaiting() {
    slack.intercept(request -> slack.requests().size() == 1 ? limited("0") : null);
    open(WAITING);
    assertThat(slack.messages()).hasSize(1);

    slack.intercept(request -> limited("600"));
    assertThatThrownBy(() -> open(WAITING)).hasMessageContaining("rate limit");
    assertThatThrownBy(() -> open(WAITING)).hasMessageContaining("rate limit");
    assertThat(slack.requests()).hasSize(3);
  }

  @Test
  void anOutageDuringAnUpdateFailsWithoutPostingASecondMessage() {
    String reference = open(WAITING);
    slack.intercept(request -> request.path().endsWith("update") ? Response.of(503, "") : null);

    assertThatThrownBy(() -> announce(WAITING, State.APPLIED, Kind.APPLIED, reference))
        .hasMessageContaining("HTTP 503");
    assertThat(slack.messages()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"botToken": "hush", "channel": "C1"}            | invalid_auth
          {"botToken": "xoxb-sandbox", "channel": "C1"}    | channel_not_found; use the channel's id
          xoxb-sandbox                                     | no Slack channel is named
          {"botToken": hush}                               | not valid JSON
          {"hush": ""}                                     | may hold only
          {"botToken": "hush\\nhush"}                      | botToken is empty, or has a space
          {"botToken": "a", "signingSecret": "hush"}       | could forge approvals
          {}                                               | needs botToken or webhookUrl
          ORIGIN/services/hush/gone                        | no_service
          ORIGIN/^hush                                     | is not a URL
          """)
  void aBadSecretIsExplainedAndNeverQuoted(String stored, String cause) {
    secret = stored.replace("ORIGIN", slack.origin());

    assertThatThrownBy(() -> open(WAITING))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }

  /** Reads the patch back from the message, as an approver's eyes would. */
  private static PolicyDocument shownPatch(Posted message) {
    String shown =
        message.texts().stream()
            .map(text -> text.get("text").asText())
            .dropWhile(text -> !text.startsWith("*Patch*"))
            .takeWhile(text -> text.startsWith("*Patch*") || text.startsWith("```"))
            .collect(Collectors.joining())
            .replaceAll("^\\*Patch\\*|```|\n", "")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&");
    return PolicyJson.parse(shown.startsWith("{\"Version") ? shown : "[" + shown + "]");
  }

  private static Finding inScope(Statement... patch) {
    return finding(kops("node", patch), json -> json.put("verdict", "approval").put("scope", "s"));
  }

  private static Response limited(String seconds) {
    return new Response(429, Map.of("Retry-After", seconds), "");
  }

  private Posted message() {
    assertThat(slack.messages()).hasSize(1);
    return slack.messages().get(0);
  }

  private String open(Finding finding) {
    return announce(finding, State.AWAITING_APPROVAL, Kind.OPENED, null);
  }

  private String announce(Finding finding, State state, Kind kind, String reference) {
    return channel.findingChanged(tracked(finding, state), change(kind), reference);
  }

  private SlackChannel channel(boolean buttons) {
    Clock clock = Clock.systemUTC();
    return new SlackChannel(
        new SlackApi(slack.apiUrl(), clock),
        () -> secret,
        () -> alerts,
        new SlackChannel.Settings(null, buttons, "prod"),
        clock);
  }
}
