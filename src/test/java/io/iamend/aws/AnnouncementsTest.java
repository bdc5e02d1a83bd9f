package io.iamend.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.State;
import io.iamend.remediation.Status;
import io.iamend.remediation.Telemetry;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.Patch;
import io.iamend.triage.Triage;
import io.iamend.triage.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.sns.SnsClient;

class AnnouncementsTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final JsonNode SCHEMA =
      Json.parse(TextFiles.read(Path.of("docs/event.schema.json")));
  private static final Transition PAUSE =
      new Transition(
          "stack", 1, NOW, "lead", Transition.Kind.PAUSED, null, "paused", "Paused.", null);

  @Test
  void eventsFollowTheDocumentedSchemaWhichNamesEveryFieldAndCode() {
    var aws = new ScriptedAws(call -> "{\"Entries\": [{\"EventId\": \"1\"}]}");
    var channel = new EventBridgeChannel(aws.clients().build(EventBridgeClient.builder()), "prod");
    for (String action : List.of("ec2:DescribeInstanceTypes", "iam:CreateUser")) {
      TrackedFinding finding = finding(action, "*");
      channel.findingChanged(finding, opened(finding), null);
    }
    channel.stackChanged(PAUSE);
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(SCHEMA);

    List<JsonNode> details =
        aws.calls.stream()
            .map(c -> Json.parse(Json.parse(c.body()).at("/Entries/0/Detail").asText()))
            .toList();

    assertThat(details)
        .hasSize(3)
        .allSatisfy(detail -> assertThat(schema.validate(detail)).isEmpty());
    assertThat(schema.validate(Json.object().put("version", 1))).isNotEmpty();
    for (String part : List.of("change", "finding")) {
      assertThat(details.get(0).path(part).fieldNames())
          .toIterable()
          .containsExactlyInAnyOrderElementsOf(
              SCHEMA.at("/properties/" + part + "/properties")::fieldNames);
    }
    assertCodes("/properties/change/properties/kind", Transition.Kind.values());
    assertCodes("/$defs/state", State.values());
    assertCodes("/properties/finding/properties/verdict", Verdict.values());
    assertCodes("/properties/finding/properties/cause", Cause.values());
  }

  @Test
  void aFailedEntryInASuccessfulResponseIsAFailure() {
    var aws = new ScriptedAws(call -> "{\"Entries\": [{\"ErrorCode\": \"InternalFailure\"}]}");
    var channel = new EventBridgeChannel(aws.clients().build(EventBridgeClient.builder()), "prod");

    assertThatThrownBy(() -> channel.stackChanged(PAUSE)).hasMessageContaining("InternalFailure");
  }

  @Test
  void anEmailKeepsEventTextOnItsLineAndItsSubjectWithinTheLimit() {
    var aws = new ScriptedAws(call -> ScriptedAws.result("Publish", ""));
    TrackedFinding finding =
        finding("s3:" + "X".repeat(100), "arn:aws:s3:::b\nApprove:   forged\u202e");

    new SnsChannel(aws.clients().build(SnsClient.builder()), "topic", "prod")
        .findingChanged(finding, opened(finding), null);

    Map<String, String> form = aws.calls.get(0).form();
    assertThat(form.get("Subject")).matches("iamend unexpected: [ -~]+").hasSize(99);
    assertThat(form.get("Message"))
        .contains("b Approve:   forged \n", "iamend show " + finding.id() + " --stack prod")
        .doesNotContain("\nApprove:");
    assertThat(form.values()).contains("verdict", "unexpected", "cluster", "prod.example.com");
  }

  @Test
  void metricsAreOneEmbeddedRecordAnInvocation() {
    var out = new ByteArrayOutputStream();
    var log = new CloudWatchLog(new PrintStream(out, true, UTF_8), "prod", () -> NOW);
    log.count(Telemetry.Metric.OWN_DENIALS, 1);
    log.count(Telemetry.Metric.OWN_DENIALS, 2);

    log.flush();
    log.flush();

    JsonNode record = Json.parse(out.toString(UTF_8));
    assertThat(record.at("/_aws/CloudWatchMetrics/0/Metrics/0/Name").asText())
        .isEqualTo("OwnDenials");
    assertThat(record.path("OwnDenials").asInt()).isEqualTo(3);
  }

  private static void assertCodes(String pointer, Coded[] values) {
    assertThat(Json.strings(SCHEMA.at(pointer + "/enum")))
        .containsExactlyElementsOf(Arrays.stream(values).map(Coded::code).toList());
  }

  private static TrackedFinding finding(String action, String resource) {
    var role = PrincipalArn.of("arn:aws:iam::111122223333:role/nodes.prod.example.com");
    Denial denial = Denial.of(Caller.Iam.of(role), action, resource, Cause.MISSING_ALLOW);
    Decision decision =
        Triage.decide(denial, Evidence.NONE, Configuration.empty(BundledCatalog.load()));
    var status = new Status(State.OPEN, "no-scope", "A suggestion.");
    return new TrackedFinding(
        Finding.of(decision, denial),
        role.account(),
        status,
        0,
        List.of(),
        0,
        false,
        null,
        null,
        null);
  }

  private static Transition opened(TrackedFinding finding) {
    Patch patch = finding.decision().patch();
    return new Transition(
        finding.id(),
        1,
        NOW,
        Transition.SYSTEM,
        Transition.Kind.OPENED,
        State.OPEN,
        "no-scope",
        "A suggestion.",
        patch == null ? null : patch.document());
  }
}
