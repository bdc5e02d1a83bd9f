package io.iamend.slack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.fix.Patches;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.remediation.Command;
import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.State;
import io.iamend.remediation.Status;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.text.Json;
import io.iamend.triage.DiagnosisCode;
import io.iamend.triage.Incident;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IncidentMessageTest {
  private static final Configuration CONFIGURATION = Configuration.empty(BundledCatalog.load());
  private static final PolicyDocument SMALL = new PolicyDocument(List.of(Patches.DESCRIBE));

  @Test
  void itStaysWithinSlacksLimitsAndOffersApproveExactlyWhenTheWholePolicyIsShown() {
    long seed = 20_262;
    var random = new Random(seed);
    List<Boolean> offers = new ArrayList<>();
    for (int run = 0; run < 200; run++) {
      int resourceLength = random.nextInt(40);
      List<Statement> statements =
          IntStream.rangeClosed(0, random.nextInt(80))
              .mapToObj(i -> Patches.allow("s3:Get" + i, i + "a&<🚀".repeat(resourceLength)))
              .toList();
      var policy = new PolicyDocument(statements);

      Posted message = render("Some words. ".repeat(1 + random.nextInt(120)), policy, null);

      JsonNode blocks = message.json().path("blocks");
      assertThat(FakeSlack.isValid(blocks)).as("seed %d", seed).isTrue();
      assertThat(Json.compact(blocks)).as("seed %d", seed).hasSizeLessThan(Blocks.MESSAGE_LIMIT);
      boolean shown = code(message).contains(IncidentText.compactly(policy).replace("\n", ""));
      assertThat(message.buttons().contains("approve")).as("seed %d", seed).isEqualTo(shown);
      offers.add(shown);
    }
    assertThat(offers).contains(true, false);
  }

  @Test
  void whatOnlyTheOtherButtonGrantsIsShownToo() {
    var denied = new PolicyDocument(List.of(Patches.DESCRIBE, Patches.allow("s3:GetObject", "b")));

    assertThat(code(render("Why.", SMALL, denied)))
        .contains("s3:GetObject")
        .containsOnlyOnce("ec2:DescribeRegions");
  }

  @Test
  void eventTextStaysText() {
    for (String hostile :
        List.of(
            "``` <!channel> <https://example.com|ok> &lt; ` *b* \u202E\n",
            "Run `a <!channel> b` or <@U1>.",
            "Run `a <!channel> b`.")) {
      var policy = new PolicyDocument(List.of(Patches.allow("s3:GetObject", hostile)));

      Posted message = render(hostile, policy, null);

      assertThat(message.json().toString()).doesNotContain("<", ">", "\u202E");
      for (JsonNode text : message.texts()) {
        if (text.get("type").asText().equals("mrkdwn")) {
          assertThat(text.get("verbatim").asBoolean()).isTrue();
          assertThat(text.get("text").asText().replaceAll("```[^`]*```|`[^`\n]*`", ""))
              .doesNotContain("`", "*b*");
        }
      }
    }
  }

  /** The message's code blocks as a reader sees them, on one line. */
  private static String code(Posted message) {
    return message.texts().stream()
        .map(text -> text.get("text").asText())
        .filter(text -> text.contains("```"))
        .map(text -> text.substring(text.indexOf("```")).replaceAll("```|\n", ""))
        .reduce("", String::concat)
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
  }

  /** An incident that awaits approval, with {@code words} in every field that holds text. */
  private static Posted render(String words, PolicyDocument whole, PolicyDocument deniedOnly) {
    var offer = new Incident.Offer(whole, Verdict.APPROVAL, "scope");
    var incident =
        new Incident(
            "inc-0123456789ab",
            words,
            words,
            words,
            DiagnosisCode.OUTDATED_POLICY,
            Verdict.APPROVAL,
            words,
            words,
            List.of(words),
            List.of(),
            offer,
            offer,
            whole.actions().stream()
                .map(action -> new Incident.ListedPermission(action, words + action, true, true))
                .toList(),
            new LastingFix(LastingFix.Kind.RERUN_TOOL, null, words, words, List.of()),
            words);
    var tracked =
        new TrackedIncident(
            incident,
            "111122223333",
            new Status(State.AWAITING_APPROVAL, "held", words),
            List.of(),
            List.of(),
            choice(incident, whole),
            deniedOnly == null ? null : choice(incident, deniedOnly),
            0,
            false,
            true,
            List.of(),
            null);
    var failure = new DeliveryFailure("github", incident.id(), words, Instant.EPOCH, Instant.EPOCH);
    var update =
        new IncidentUpdate(tracked, null, words, List.of(failure), Map.of(), () -> CONFIGURATION);
    var content = new IncidentMessage(update, true, "prod", Instant.EPOCH);
    return new Posted(content.render(Blocks.MESSAGE_LIMIT, List.of(words)).toJson());
  }

  private static Choice choice(Incident incident, PolicyDocument patch) {
    return new Choice(
        patch, List.of(), 1, List.of(), List.of(), Command.approve(incident.id(), patch.hash(), 0));
  }
}
