package io.iamend.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Processes;
import io.iamend.sandbox.Sandbox;
import io.iamend.setup.Fleet;
import io.iamend.slack.FakeSlack;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.cloudtrail.CloudTrailClient;
import software.amazon.awssdk.services.cloudtrail.model.DataResource;
import software.amazon.awssdk.services.cloudtrail.model.EventSelector;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.s3.S3Client;

/** A healthy stack, and the ways in which it can go deaf. Each test leaves it healthy. */
class DoctorIT {
  private static final String IAM = "arn:aws:iam::123456789012:";
  private static final String BOUNDARY = IAM + "policy/boundary";
  private static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.example.com
          stateStore: s3://state/clusters
        - match: arn:aws:iam::123456789012:*/capa-*
          profile: capa/controllers
      """;

  private static FakeSlack slack;
  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    slack = new FakeSlack();
    sandbox =
        Sandbox.builder()
            .configuration(CONFIGURATION)
            .parameter("WritablePrincipals", IAM + "role/*," + IAM + "user/capa-*")
            .parameter("RequiredBoundary", BOUNDARY)
            .parameter("EnableCanary", "true")
            .slackUrl(slack.apiUrl())
            .onMoto()
            .start();
    AwsClients clients = sandbox.clients();
    String everything = Principals.allowing("*", "*");
    clients.iam().createPolicy(r -> r.policyName("boundary").policyDocument(everything));
    clients.build(S3Client.builder().forcePathStyle(true)).createBucket(r -> r.bucket("state"));
    var objects = DataResource.builder().type("AWS::S3::Object").values("arn:aws:s3:::state/");
    var selector = EventSelector.builder().dataResources(objects.build()).build();
    CloudTrailClient trails = clients.build(CloudTrailClient.builder());
    trails.createTrail(
        r ->
            r.name("audit")
                .s3BucketName("state")
                .isMultiRegionTrail(true)
                .includeGlobalServiceEvents(true));
    trails.putEventSelectors(r -> r.trailName("audit").eventSelectors(selector));
    trails.startLogging(r -> r.name("audit"));
  }

  @AfterAll
  static void stop() {
    try {
      sandbox.close();
    } finally {
      slack.close();
    }
  }

  @Test
  void aHealthyStackPassesWithTheStateStoresThatWereDeployed() {
    Checkup checkup = Checkup.of(sandbox);

    assertThat(checkup.gaps()).isEmpty();
    assertThat(checkup.all())
        .contains(
            "pass data-events 123456789012 s3://state/clusters",
            "pass trail 123456789012 us-east-1",
            "pass rule 123456789012 us-east-1",
            "pass slack 123456789012 iamend-sandbox",
            "pass pause 123456789012 iamend-sandbox",
            "pass dead-letters 123456789012 iamend-sandbox");
  }

  @Test
  void aFileReplacesTheDeployedConfiguration(@TempDir Path directory) throws IOException {
    Spokes.clients(sandbox, Sandbox.ACCOUNT, "eu-west-1")
        .build(S3Client.builder().forcePathStyle(true))
        .createBucket(r -> r.bucket("far"));
    String yaml = CONFIGURATION.replace("state/clusters", "far");
    Path file = Files.writeString(directory.resolve("next.yaml"), yaml);

    Cli result = sandbox.cli("doctor", "--config", file.toString());

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains(
            "FAIL     data-events s3://far: ",
            "iamend deploy --stack iamend-sandbox StateBucketArns=arn:aws:s3:::far\n",
            "next.yaml differs from the deployed configuration",
            "FAIL     forwarding eu-west-1: ",
            "2 failed, 0 could not be checked");
  }

  @Test
  void aNewUserInstallsFromTheArchiveAndCanTurnWritesOffUnderABrokenFile(@TempDir Path folder)
      throws IOException {
    var user = new UnpackedArchive(folder, sandbox.environment());
    Principals principals = Principals.in(sandbox);
    Principal role = principals.kopsRole("masters", "new.example.org");
    PolicyDocument policy =
        Fleet.kopsPolicy(
            "kops/control-plane", "new.example.org", Sandbox.ACCOUNT, "--release 1.30.4");
    principals.putPolicy(role, role.name(), Json.compact(PolicyJson.write(policy)));
    try {
      assertThat(
              user.samArgumentsOf(
                  "iamend init >iamend.yaml && iamend deploy --config iamend.yaml --stack new --enable-writes"))
          .anyMatch(word -> word.matches("WritablePrincipals=.*:role/\\*\\.new\\.example\\.org.*"))
          .endsWith("RequiredBoundary=arn:aws:iam::*:policy/iamend-boundaries/*");
      try (var jar =
          FileSystems.newFileSystem(folder.resolve("sam-project/target/iamend-lambda.jar"))) {
        assertThat(Files.readString(jar.getPath("iamend.yaml")))
            .isEqualTo(Files.readString(folder.resolve("iamend.yaml")))
            .contains("release: 1.3", "stateStore: s3://state/clusters", Sandbox.USER);
      }
      Cli update = user.run("iamend deploy");
      assertThat(update.out()).contains("+  - name: ask-first", "No parameter changes.");
      assertThat(folder.resolve("sam-arguments")).content().doesNotContain("--parameter-overrides");
      assertThat(user.run("iamend doctor --config iamend.yaml").out())
          .containsPattern("role/masters.new.example.org +yes +no +\\d");

      Cli dryRun =
          user.run(
              "rm sam-arguments; env -u AWS_ACCESS_KEY_ID JAVA_OPTS=-Djava.io.tmpdir=$PWD iamend deploy --dry-run --config iamend.yaml AlertEmail=");
      assertThat(dryRun.out())
          .startsWith("sam deploy ")
          .endsWith(" 'AlertEmail=\"\"'\n")
          .hasLineCount(1);
      assertThat(folder.resolve("sam-arguments")).doesNotExist();

      Files.writeString(folder.resolve("iamend.yaml"), "scopes: [");
      assertThat(user.run("iamend deploy").status()).isEqualTo(2);
      assertThat(user.samArgumentsOf("iamend deploy --config iamend.yaml --disable-writes"))
          .endsWith("--no-confirm-changeset", "--parameter-overrides", "WritablePrincipals=\"\"");
      assertThat(folder.resolve("sam-project/target")).doesNotExist();
    } finally {
      principals.iam().deleteRolePolicy(r -> r.roleName(role.name()).policyName(role.name()));
      principals.iam().deleteRole(r -> r.roleName(role.name()));
    }
  }

  @Test
  void thePrintedCommandsMendEachGap() {
    assumeTrue(shell("command -v aws").status() == 0, "the AWS CLI is not installed");
    Principals principals = Principals.in(sandbox);
    Principal role = principals.role("capa-full");
    String wide = Principals.allowing("s3:GetObject", "arn:aws:s3:::" + "x".repeat(4_900));
    principals.putPolicy(role, "wide", wide);
    principals.putPolicy(role, "also-wide", wide);
    sandbox.clients().build(CloudTrailClient.builder()).stopLogging(r -> r.name("audit"));
    String rule = sandbox.template().output("DenialRule");
    EventBridgeClient events = sandbox.clients().build(EventBridgeClient.builder());
    events.removeTargets(r -> r.rule(rule).ids("events"));
    events.deleteRule(r -> r.name(rule));

    Checkup broken = Checkup.of(sandbox);
    assertThat(broken.gaps())
        .containsExactlyInAnyOrder(
            "fail trail 123456789012 us-east-1",
            "fail data-events 123456789012 s3://state/clusters",
            "fail rule 123456789012 us-east-1",
            "fail boundary 123456789012 role/capa-full",
            "fail inline-space 123456789012 role/capa-full");
    for (String fix : broken.gaps().stream().map(broken::fix).distinct().toList()) {
      Cli result = shell(fix);
      assertThat(result.status()).as("%s: %s", fix, result.err()).isZero();
    }

    assertThat(Checkup.of(sandbox).gaps()).isEmpty();
    assertThat(Json.parse(events.describeRule(r -> r.name(rule)).eventPattern()))
        .isEqualTo(sandbox.template().properties("DenialRule").path("EventPattern"));
  }

  @Test
  void aRuleThatMissesReadsAndAKopsRoleWithNoBoundaryAreGaps() {
    String rule = sandbox.template().output("DenialRule");
    EventBridgeClient events = sandbox.clients().build(EventBridgeClient.builder());
    var was = events.describeRule(r -> r.name(rule));
    Principals principals = Principals.in(sandbox);
    principals.kopsRole("nodes", "example.com");
    principals.role("unrelated");
    events.enableRule(r -> r.name(rule));
    try {
      Checkup checkup = Checkup.of(sandbox);

      assertThat(checkup.fix("fail rule 123456789012 us-east-1"))
          .contains("--state ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS", "AccessDenied");
      assertThat(checkup.fix("fail boundary 123456789012 role/nodes.example.com"))
          .startsWith("kops edit cluster --name=example.com --set spec.iam.permissionsBoundary=");
      assertThat(checkup.all()).contains("warn boundary 123456789012 role/unrelated");
    } finally {
      events.putRule(r -> r.name(rule).state(was.state()).eventPattern(was.eventPattern()));
      principals.iam().deleteRole(r -> r.roleName("nodes.example.com"));
    }
  }

  @Test
  void aCheckThatAwsRefusesIsUnknownAndNeverPasses() {
    Principals principals = Principals.in(sandbox);
    Principal auditor = principals.user("auditor");
    principals.putPolicy(auditor, "stacks", Principals.allowing("cloudformation:*", "*"));
    Map<String, String> environment = principals.environmentOf(auditor, sandbox);
    sandbox.enforceIam(true);
    try {
      Cli result = Processes.iamend(environment, "", "doctor", "--format", "json");

      assertThat(result.status()).as(result.err()).isEqualTo(1);
      assertThat(new Checkup(result.json()).gaps())
          .allMatch(gap -> gap.startsWith("unknown "))
          .contains(
              "unknown trail 123456789012 us-east-1",
              "unknown rule 123456789012 us-east-1",
              "unknown writable 123456789012 principals",
              "unknown dead-letters 123456789012 iamend-sandbox");
    } finally {
      sandbox.enforceIam(false);
    }
  }

  @Test
  void deadLettersAreReportedAndComeBackThroughRedrive() {
    var user = new Principal(PrincipalArn.of(IAM + "user/capa-late"), "AIDA1");
    sandbox.reconfigure("version: 1\nscopse: []\n");
    try {
      sandbox.deliver(Denials.setSecurityGroups(user));

      assertThat(Checkup.of(sandbox).gaps())
          .containsExactlyInAnyOrder(
              "fail configuration 123456789012 iamend-sandbox",
              "unknown data-events 123456789012 iamend-sandbox",
              "fail dead-letters 123456789012 iamend-sandbox");
    } finally {
      sandbox.reconfigure(CONFIGURATION);
    }
    assertThat(sandbox.cli("redrive", "--dry-run").out()).contains("holds 1 dead letter.");
    assertThat(sandbox.findingsOf(user)).isEmpty();

    Cli result = sandbox.cli("redrive");
    sandbox.settle();

    assertThat(result.out()).as(result.err()).contains("Moved 1 dead letter ");
    assertThat(sandbox.findingOf(user).finding().count()).isEqualTo(1);
    assertThat(sandbox.cli("redrive").out()).contains("no dead letters");
  }

  @Test
  void theCanaryIsCountedAndOwnDenialsAreAlarmedWithNoFindingAndNoCall() {
    Principal canary = roleOf("CanaryFunction");
    int calls = sandbox.calls().size();

    sandbox.deliver(Denials.of(canary, "logs:CreateLogStream", "*"));
    assertThat(sum("Canaries") + sum("OwnDenials")).isZero();
    sandbox.deliver(Denials.of(canary, "dynamodb:DescribeLimits", "*"));
    assertThat(List.of(sum("Canaries"), sum("OwnDenials"))).containsExactly(1L, 0L);
    sandbox.deliver(Denials.of(roleOf("WriterFunction"), "dynamodb:DescribeLimits", "*"));
    assertThat(List.of(sum("Canaries"), sum("OwnDenials"))).containsExactly(1L, 1L);

    assertThat(sandbox.calls()).hasSize(calls);
  }

  private static Principal roleOf(String function) {
    return new Principal(PrincipalArn.of(sandbox.template().roleOf(function)), "AROA1");
  }

  private static long sum(String metric) {
    return sandbox
        .log("TriageFunction")
        .lines()
        .filter(line -> line.startsWith("{\"_aws\""))
        .map(line -> Json.parse(line).path(metric))
        .mapToLong(JsonNode::asLong)
        .sum();
  }

  private static Cli shell(String command) {
    return Processes.run(List.of("sh", "-c", command), sandbox.environment(), "");
  }
}
