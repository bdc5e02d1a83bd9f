package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import io.iamend.aws.AccountIam;
import io.iamend.aws.AwsClients;
import io.iamend.aws.CloudWatchLog;
import io.iamend.aws.DynamoStore;
import io.iamend.aws.SecretsReader;
import io.iamend.aws.SelfReport;
import io.iamend.aws.SqsWorkQueue;
import io.iamend.config.Configuration;
import io.iamend.remediation.Desk;
import io.iamend.remediation.Fence;
import io.iamend.remediation.Findings;
import io.iamend.remediation.Grants;
import io.iamend.remediation.Operations;
import io.iamend.remediation.Ports;
import io.iamend.remediation.ReplayGuard;
import io.iamend.remediation.Secrets;
import io.iamend.text.InputException;
import io.iamend.text.Sha256;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Builds a function's services from the environment that the template gives it. */
final class Wiring {
  // One AWS call can wait 15 seconds for its answer.
  private static final int MILLIS_FOR_ONE_MORE_TASK = 20_000;

  private final Map<String, String> environment;
  private final AwsClients clients;
  private final Supplier<Configuration> configuration;
  private final CloudWatchLog telemetry;
  private final InstantSource clock;
  private final SqsClient sqs;
  private final AccountIam iam;
  private final Ports ports;
  private @Nullable Context invocation;

  Wiring(
      Map<String, String> environment,
      AwsClients clients,
      Supplier<Configuration> configuration,
      PrintStream log,
      InstantSource clock) {
    this.environment = Map.copyOf(environment);
    this.clients = clients;
    this.configuration = configuration;
    this.clock = clock;
    this.telemetry = new CloudWatchLog(log, stack(), clock);
    this.sqs = clients.build(SqsClient.builder());
    var fence =
        new Fence(
            required("IAMEND_ACCOUNT"),
            Set.copyOf(list("IAMEND_MEMBER_ACCOUNTS")),
            setting("IAMEND_ORGANIZATION").isPresent(),
            list("IAMEND_WRITABLE_PRINCIPALS"),
            setting("IAMEND_REQUIRED_BOUNDARY").orElse(null));
    this.iam = new AccountIam(clients, fence);
    this.ports =
        new Ports(
            new DynamoStore(
                clients.build(DynamoDbClient.builder()),
                required("IAMEND_FINDINGS_TABLE"),
                required("IAMEND_LEDGER_TABLE"),
                required("IAMEND_OUTBOX_TABLE")),
            iam,
            new SqsWorkQueue(sqs, required("IAMEND_WRITER_QUEUE")),
            new SqsWorkQueue(sqs, required("IAMEND_NOTIFIER_QUEUE")),
            configuration,
            fence,
            telemetry,
            clock);
  }

  static Wiring fromEnvironment() {
    return fromEnvironment(ShippedConfiguration.fromEnvironment());
  }

  static Wiring fromEnvironment(Supplier<Configuration> configuration) {
    return new Wiring(
        System.getenv(),
        AwsClients.fromEnvironment(),
        configuration,
        System.out,
        InstantSource.system());
  }

  /**
   * A copy with other clients and no log. It has the stack's own settings only, so Slack and
   * GitHub, which those clients do not stand in for, are off.
   */
  Wiring rehearsal(AwsClients offline, Supplier<Configuration> other, String writable) {
    Map<String, String> settings = new HashMap<>(environment);
    settings.keySet().removeIf(name -> !name.startsWith("IAMEND_") || name.contains("SECRET"));
    settings.remove("IAMEND_REQUIRED_BOUNDARY");
    settings.put("IAMEND_WRITABLE_PRINCIPALS", writable);
    var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    return new Wiring(settings, offline, other, nowhere, clock);
  }

  void startInvocation(@Nullable Context context) {
    invocation = context;
  }

  /** Whether to start on another part of a batch. A timeout would fail the finished parts too. */
  boolean hasTime() {
    return invocation == null || invocation.getRemainingTimeInMillis() > MILLIS_FOR_ONE_MORE_TASK;
  }

  /** Names the configuration file as it was deployed, valid or not. */
  String configurationDigest() {
    try {
      return configuration instanceof ShippedConfiguration file ? file.shipped().digest() : "none";
    } catch (InputException e) {
      // Retirement must go on, and each use of the configuration reports the cause.
      return "unreadable";
    }
  }

  /** Changes with the code, the configuration, and the parameters that limit writes. */
  String deployment() {
    return Sha256.hex(
        String.join(
            " ",
            SelfReport.thisVersion(),
            configurationDigest(),
            setting("AWS_LAMBDA_FUNCTION_VERSION").orElse(""),
            setting("IAMEND_WRITABLE_PRINCIPALS").orElse(""),
            setting("IAMEND_REQUIRED_BOUNDARY").orElse("")));
  }

  Ports ports() {
    return ports;
  }

  Grants grants() {
    return iam;
  }

  Operations operations() {
    return new Desk(ports);
  }

  ReplayGuard replayGuard() {
    return ReplayGuard.in(ports.store());
  }

  Findings findings() {
    return new Findings(ports.store());
  }

  Secrets secrets() {
    return new SecretsReader(clients.build(SecretsManagerClient.builder()), clock);
  }

  /** Throws {@link InputException} if the file is bad. */
  Configuration configuration() {
    return configuration.get();
  }

  CloudWatchLog telemetry() {
    return telemetry;
  }

  InstantSource clock() {
    return clock;
  }

  AwsClients clients() {
    return clients;
  }

  SqsClient sqs() {
    return sqs;
  }

  String stack() {
    return required("IAMEND_STACK");
  }

  Optional<String> setting(String name) {
    return Optional.ofNullable(environment.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }

  String required(String name) {
    return setting(name)
        .orElseThrow(() -> new InputException("environment variable " + name + " is not set"));
  }

  private List<String> list(String name) {
    return setting(name).stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .toList();
  }
}
