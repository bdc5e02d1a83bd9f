package io.iamend.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.CloudWatchLog;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.sandbox.ResolvedTemplate;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The alarms, dashboard, canary and trail, against the code and the docs that they rest on. */
class MonitoringTemplateIT {
  private static final String BUCKETS = "StateBucketArns=arn:aws:s3:::one,arn:aws:s3:::two";
  private static final ResolvedTemplate DEFAULTS = ResolvedTemplate.of("template.yaml");
  private static final ResolvedTemplate FULL =
      ResolvedTemplate.of(
          "template.yaml",
          "EnableCanary=true",
          "AlertEmail=platform@example.com",
          BUCKETS,
          "SlackSigningSecretArn=arn:aws:secretsmanager:us-east-1:123456789012:secret:s-a1B2c3");

  @Test
  void theDashboardShowsExactlyTheMetricsThatTheCodeEmits() {
    JsonNode body = Json.parse(FULL.properties("Dashboard").path("DashboardBody").asText());
    List<String> shown =
        body.findValues("metrics").stream()
            .flatMap(JsonNode::valueStream)
            .map(metric -> String.join(" ", Json.strings(metric)))
            .filter(metric -> !metric.startsWith("AWS/"))
            .toList();

    assertThat(shown).containsExactlyInAnyOrderElementsOf(emitted(Metric.values()));
  }

  @Test
  void theAlarmsWatchMetricsThatTheCodeEmits() {
    assertThat(watched().filter(metric -> !metric.startsWith("AWS/")))
        .containsExactlyInAnyOrderElementsOf(
            emitted(
                Metric.BUDGET_EXHAUSTED,
                Metric.OWN_DENIALS,
                Metric.CANARIES,
                Metric.SILENT_SPOKES,
                Metric.FAILED_WRITES,
                Metric.FAILED_NOTIFICATIONS));
  }

  @Test
  void everyFunctionsErrorsRaiseAnAlarm() {
    assertThat(watched())
        .containsAll(
            FULL.functions().stream()
                .filter(function -> !function.equals("CanaryFunction"))
                .map(function -> FULL.properties(function).path("FunctionName").asText())
                .map(name -> "AWS/Lambda Errors FunctionName " + name)
                .toList());
  }

  @Test
  void everyAlarmGoesToATopicThatAdmitsIt() {
    JsonNode statement = FULL.properties("TopicPolicy").at("/PolicyDocument/Statement/0");

    assertThat(FULL.ofType("AWS::CloudWatch::Alarm").values())
        .isNotEmpty()
        .allMatch(alarm -> alarm.at("/AlarmActions/0").asText().equals(FULL.output("TopicArn")));
    assertThat(statement.at("/Principal/Service").asText()).isEqualTo("cloudwatch.amazonaws.com");
    assertThat(statement.at("/Condition/ArnLike/aws:SourceArn").asText())
        .isEqualTo("arn:aws:cloudwatch:us-east-1:123456789012:alarm:*");
    assertThat(FULL.properties("Topic").has("KmsMasterKeyId")).isFalse();
  }

  @Test
  void theEmailAddressGetsTheIncidentsAndEveryAlarmAndNoMessageForEachFinding() {
    String topic = FULL.output("IncidentTopicArn");

    assertThat(FULL.ofType("AWS::SNS::Subscription").values())
        .singleElement()
        .matches(subscription -> subscription.path("TopicArn").asText().equals(topic));
    assertThat(FULL.ofType("AWS::CloudWatch::Alarm").values())
        .allMatch(alarm -> Json.strings(alarm.path("AlarmActions")).contains(topic));
    assertThat(
            FULL.properties("IncidentTopicPolicy")
                .toString()
                .replace(topic, FULL.output("TopicArn")))
        .isEqualTo(FULL.properties("TopicPolicy").toString());
  }

  @Test
  void everyFunctionIsCalledAtLeastDailySoThatLambdaKeepsItsSnapshot() {
    List<String> called =
        FULL.ofType("AWS::Events::Rule").values().stream()
            .filter(
                r -> r.path("ScheduleExpression").asText().matches("rate.(1 day|\\d\\d minutes)."))
            .map(rule -> rule.at("/Targets/0/Arn").asText().replaceAll(".*-", ""))
            .toList();

    assertThat(called)
        .containsExactlyInAnyOrderElementsOf(
            FULL.functions().stream().map(f -> f + ":live").toList());
  }

  @Test
  void theCanaryHoldsNothingAndItsSilenceIsAnAlarm() {
    assertThat(FULL.statementsOf(FULL.roleOf("CanaryFunction"))).isEmpty();
    assertThat(FULL.properties("CanaryAlarm").path("TreatMissingData").asText())
        .isEqualTo("breaching");
  }

  @Test
  void theCanaryAndTheTrailAreOffUnlessAskedFor() {
    assertThat(DEFAULTS.json().path("Resources").fieldNames())
        .toIterable()
        .noneMatch(name -> name.matches("(Canary|Trail).*"));
  }

  @Test
  void stateBucketsAloneBuyNoSecondCopyOfManagementEvents() {
    JsonNode selector = FULL.properties("Trail").at("/EventSelectors/0");

    assertThat(selector.path("IncludeManagementEvents").asBoolean(true)).isFalse();
    assertThat(Json.strings(selector.at("/DataResources/0/Values")))
        .containsExactly("arn:aws:s3:::one/", "arn:aws:s3:::two/");
  }

  @Test
  void theMembersTrailIsTheHubs() {
    var alone = ResolvedTemplate.of("config/trail.yaml", BUCKETS);

    for (String resource : List.of("Trail", "TrailBucket", "TrailBucketPolicy")) {
      assertThat(alone.properties(resource)).isEqualTo(FULL.properties(resource));
    }
  }

  /** Without it SAM sees the same text after a parameter's change, and keeps the old versions. */
  @Test
  void parametersAreResolvedBeforeSamHashesTheFunctions() {
    String template = TextFiles.read(Path.of("template.yaml"));
    String globals =
        template.substring(template.indexOf("\nGlobals:"), template.indexOf("\nResources:"));

    assertThat(template)
        .contains("\nTransform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]\n");
    assertThat(FULL.json().path("Parameters").fieldNames())
        .toIterable()
        .noneMatch(globals::contains);
    assertThat(globals).doesNotContain("!If");
  }

  /** The AWS CLI sends these in the request, which CloudFormation limits. */
  @Test
  void theMembersTemplatesNeedNoBucket() throws IOException {
    for (String file : List.of("config/spoke.yaml", "config/trail.yaml")) {
      assertThat(Files.size(Path.of(file))).isLessThan(51_200);
      assertThat(TextFiles.read(Path.of(file))).doesNotContain("Transform");
    }
  }

  @Test
  void theGuidesNameEveryParameterAlarmAndMetric() {
    String deploying = TextFiles.read(Path.of("docs/deploying.md"));
    String operating = TextFiles.read(Path.of("docs/operating.md"));

    for (var template : List.of(FULL, Spokes.resolve(Spokes.MEMBER, Spokes.HUB_REGION))) {
      assertThat(template.json().path("Parameters").fieldNames())
          .toIterable()
          .allMatch(name -> deploying.contains("`" + name + "`"));
    }
    assertThat(FULL.ofType("AWS::CloudWatch::Alarm").keySet()).allMatch(operating::contains);
    String events = TextFiles.read(Path.of("docs/channels.md"));
    assertThat(emitted(Metric.values()))
        .allMatch(metric -> events.contains("`" + metric.split(" ", -1)[1] + "`"));
  }

  /** Each as "namespace name dimension value". */
  private static List<String> emitted(Metric... metrics) {
    var out = new ByteArrayOutputStream();
    String stack =
        FULL.properties("TriageFunction").at("/Environment/Variables/IAMEND_STACK").asText();
    var log = new CloudWatchLog(new PrintStream(out, true, UTF_8), stack, InstantSource.system());
    Stream.of(metrics).forEach(metric -> log.count(metric, 1));
    log.flush();
    JsonNode record = Json.parse(out.toString(UTF_8));
    JsonNode directive = record.at("/_aws/CloudWatchMetrics/0");
    String dimension = directive.at("/Dimensions/0/0").asText();
    String namespace = directive.path("Namespace").asText();
    return directive.path("Metrics").findValuesAsText("Name").stream()
        .map(name -> String.join(" ", namespace, name, dimension, record.path(dimension).asText()))
        .toList();
  }

  private static Stream<String> watched() {
    return FULL.ofType("AWS::CloudWatch::Alarm").values().stream()
        .flatMap(alarm -> alarm.findParents("MetricName").stream())
        .map(
            metric ->
                Stream.of("/Namespace", "/MetricName", "/Dimensions/0/Name", "/Dimensions/0/Value")
                    .map(path -> metric.at(path).asText())
                    .toList())
        .map(words -> String.join(" ", words));
  }
}
