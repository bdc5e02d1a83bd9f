package io.iamend.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.aws.DynamoStore;
import io.iamend.remediation.Findings;
import io.iamend.remediation.TrackedFinding;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.model.InvokeResponse;
import software.amazon.awssdk.services.sts.StsClient;

/**
 * template.yaml deployed by scripts/sandbox, with the real handlers running from the built jar.
 * Closing it fails the test if a function made a call that its role in the template does not allow.
 */
public final class Sandbox implements AutoCloseable {
  public static final String ACCOUNT = "123456789012";
  public static final String USER = "arn:aws:iam::123456789012:user/sandbox";

  static final String CONFIG = "iamend.yaml";
  static final String CALLS = "calls.jsonl";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path directory;
  private final Map<String, String> environment;
  private final Runnable stop;
  private final AwsClients clients;
  private final ResolvedTemplate template;
  private int callsChecked;

  Sandbox(Path directory, Map<String, String> environment, Runnable stop) {
    this.directory = directory;
    this.environment = Map.copyOf(environment);
    this.stop = stop;
    var user =
        AwsBasicCredentials.create(setting("AWS_ACCESS_KEY_ID"), setting("AWS_SECRET_ACCESS_KEY"));
    clients =
        new AwsClients(
            Region.of(setting("AWS_REGION")),
            StaticCredentialsProvider.create(user),
            // A function's first call includes its JVM's start, and a retry would invoke it twice.
            UrlConnectionHttpClient.builder().socketTimeout(Duration.ofMinutes(3)).build(),
            URI.create(setting("AWS_ENDPOINT_URL")));
    template = new ResolvedTemplate(Json.parse(send("GET", "/_sandbox/stack", "")));
  }

  public static SandboxBuilder builder() {
    return new SandboxBuilder();
  }

  /** The variables that the sandbox gives its command. */
  public Map<String, String> environment() {
    return environment;
  }

  public String setting(String name) {
    return Objects.requireNonNull(environment.get(name), name + " is not set");
  }

  /** Clients that act as {@link #USER}. */
  public AwsClients clients() {
    return clients;
  }

  /** Clients that act as a role. Unless IAM is enforced, it need not exist or allow anything. */
  public AwsClients clientsAs(String roleArn) {
    var keys =
        clients
            .build(StsClient.builder())
            .assumeRole(r -> r.roleArn(roleArn).roleSessionName("test"))
            .credentials();
    return clients.withCredentials(
        StaticCredentialsProvider.create(
            AwsSessionCredentials.create(
                keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken())));
  }

  /** Clients for any account of the emulator. */
  public AwsClients clientsIn(String account) {
    return account.equals(ACCOUNT) ? clients : clientsAs("arn:aws:iam::" + account + ":role/test");
  }

  public ResolvedTemplate template() {
    return template;
  }

  /** Puts EventBridge events on the default bus, and waits until the stack has dealt with them. */
  public void deliver(JsonNode... events) {
    deliver(clients, events);
  }

  /** The same, on the bus of the account and region that {@code sender} calls. */
  public void deliver(AwsClients sender, JsonNode... events) {
    EventBridgeClient bus = sender.build(EventBridgeClient.builder());
    for (JsonNode event : events) {
      var entry =
          PutEventsRequestEntry.builder()
              .source(event.path("source").asText())
              .detailType(event.path("detail-type").asText())
              .detail(Json.compact(event.path("detail")))
              .build();
      assertThat(bus.putEvents(r -> r.entries(entry)).failedEntryCount()).isZero();
    }
    settle();
  }

  /** Waits until no function runs and no queue that feeds one holds a message. */
  public void settle() {
    send("POST", "/_sandbox/settle", "");
  }

  /** Runs a schedule, named by its own logical id or its function's, and settles. */
  public void runSchedule(String logicalId) {
    send("POST", "/_sandbox/schedules/" + logicalId, "");
  }

  /** Invokes a function by its logical id, and fails if it does. */
  public String invoke(String logicalId, String payload) {
    InvokeResponse response =
        clients
            .build(LambdaClient.builder())
            .invoke(r -> r.functionName(logicalId).payload(SdkBytes.fromUtf8String(payload)));
    String answer = response.payload().asUtf8String();
    assertThat(response.functionError()).as(answer).isNull();
    return answer;
  }

  /** As a deployment would: the functions start afresh, under another configuration. */
  public void reconfigure(String yaml) {
    settle();
    try {
      Files.writeString(directory.resolve(CONFIG), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    send("POST", "/_sandbox/restart", "");
  }

  /** Has moto check the policies of every caller but {@link #USER} and the functions. */
  public void enforceIam(boolean on) {
    send("POST", "/moto-api/reset-auth", on ? "0" : "inf");
  }

  /** Runs the built CLI as {@link #USER}, with no input. */
  public Cli cli(String... args) {
    return Processes.iamend(environment, "", args);
  }

  /** The stored findings about one principal. */
  public List<TrackedFinding> findingsOf(Principal principal) {
    return findings().all().stream()
        .filter(finding -> principal.arn().toString().equals(finding.decision().principal()))
        .toList();
  }

  /** The principal's finding, of which there must be exactly one. */
  public TrackedFinding findingOf(Principal principal) {
    List<TrackedFinding> found = findingsOf(principal);
    assertThat(found).as("findings of %s (logs are in %s)", principal.arn(), directory).hasSize(1);
    return found.get(0);
  }

  public Findings findings() {
    return new Findings(
        new DynamoStore(
            clients.build(DynamoDbClient.builder()),
            template.output("FindingsTable"),
            template.output("LedgerTable"),
            template.output("OutboxTable")));
  }

  /** What a function has printed so far. */
  public String log(String logicalId) {
    Path log = directory.resolve(logicalId + ".log");
    return Files.exists(log) ? TextFiles.read(log) : "";
  }

  /** Every AWS call that the functions have made so far. */
  public List<RecordedCall> calls() {
    String text = TextFiles.read(directory.resolve(CALLS));
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(RecordedCall::read).toList();
  }

  /** Fails unless the template's roles allow each call that was made since the last check. */
  public void assertCallsWereAllowed() {
    List<RecordedCall> calls = calls();
    List<RecordedCall> fresh = calls.subList(callsChecked, calls.size());
    callsChecked = calls.size();
    var audit = new CallAudit(this);
    assertThat(fresh.stream().flatMap(call -> audit.refusalsOf(call).stream()).distinct())
        .as("calls that AWS would deny to the function that made them")
        .isEmpty();
  }

  @Override
  public void close() {
    try {
      assertCallsWereAllowed();
    } finally {
      stop.run();
    }
  }

  private String send(String method, String path, String body) {
    var request =
        HttpRequest.newBuilder(URI.create(setting("AWS_ENDPOINT_URL") + path))
            .header("Content-Type", "text/plain")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode())
          .as("%s: %s (logs are in %s)", path, response.body(), directory)
          .isEqualTo(200);
      return response.body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted", e);
    }
  }
}
