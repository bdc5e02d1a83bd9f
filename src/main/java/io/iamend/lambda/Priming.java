package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AwsClients;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.policy.Arn;
import io.iamend.remediation.Hearing;
import io.iamend.remediation.Intake;
import io.iamend.remediation.Writer;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;

/**
 * Runs a handler before the snapshot, so that its classes are loaded and compiled in it. The run
 * uses a second set of clients on {@link OfflineAws} and is then dropped: it opens no connection,
 * fetches no credentials or secret, and writes nothing.
 */
final class Priming {
  static final String ROLE = "nodes.priming.k8s.local";

  private Priming() {}

  static void run(
      Wiring real,
      int rounds,
      Function<Wiring, Function<String, JsonNode>> assemble,
      Function<Wiring, List<String>> payloads) {
    try {
      TlsPriming.run();
      Catalog catalog = real.configuration().catalog();
      catalog.profileNames().forEach(catalog::profile);
      for (int round = 0; round < rounds; round++) {
        Wiring offline = offline(real, catalog);
        Function<String, JsonNode> work = assemble.apply(offline);
        for (String payload : payloads.apply(offline)) {
          JsonNode answer = work.apply(payload);
          if (!answer.path("batchItemFailures").isEmpty()) {
            throw new IllegalStateException("a rehearsal failed: " + answer);
          }
        }
        // This loads the STS client, which is built only when it is needed.
        offline.ports().directory().decode(offline.ports().fence().account(), "priming");
        offline.telemetry().flush();
      }
    } catch (RuntimeException e) {
      // A slow first event is better than a version that cannot be published.
      real.telemetry().failure("priming-failed", "snapshot", e);
    }
  }

  private static Wiring offline(Wiring real, Catalog catalog) {
    String role = roleArn(real);
    String yaml =
        """
        version: 1
        principals: [{match: "%1$s", profile: kops/node}]
        scopes: [{name: priming, principals: ["%1$s"], actions: ["ec2:Describe*"], mode: auto}]
        """
            .formatted(role);
    Configuration configuration = ConfigurationReader.parse(yaml, "priming", catalog);
    var clients =
        new AwsClients(
            real.clients().region(), madeUpCredentials(), new OfflineAws(role).client(), null);
    return real.rehearsal(clients, () -> configuration, role);
  }

  // The first provider always answers. The others are the default chain's, here only to be loaded.
  private static AwsCredentialsProvider madeUpCredentials() {
    var madeUp = AwsSessionCredentials.create("priming", "priming", "priming");
    return AwsCredentialsProviderChain.of(
        StaticCredentialsProvider.create(madeUp),
        SystemPropertyCredentialsProvider.create(),
        EnvironmentVariableCredentialsProvider.create(),
        WebIdentityTokenFileCredentialsProvider.create(),
        ProfileCredentialsProvider.create(),
        ContainerCredentialsProvider.create(),
        InstanceProfileCredentialsProvider.create());
  }

  static ObjectNode denial(Wiring offline) {
    String account = offline.ports().fence().account();
    return denial(account, offline.clients().region().id(), offline.clock().instant());
  }

  static ObjectNode denial(String account, String region, Instant time) {
    String role = roleArn(account, region);
    ObjectNode event = Json.object().put("account", account);
    event
        .putObject("detail")
        .put("eventID", "priming")
        .put("eventTime", time.toString())
        .put("eventSource", "ec2.amazonaws.com")
        .put("eventName", "DescribeInstances")
        .put("awsRegion", region)
        .put("errorCode", "Client.UnauthorizedOperation")
        .put(
            "errorMessage",
            "User: %s is not authorized to perform: %2$s because no identity-based policy allows the %2$s action"
                .formatted(role, "ec2:DescribeInstances"))
        .putObject("userIdentity")
        .put("type", "AssumedRole")
        .putObject("sessionContext")
        .putObject("sessionIssuer")
        .put("type", "Role")
        .put("arn", role);
    return event;
  }

  /** Does triage's part, and returns the finding's id. */
  static String recordFinding(Wiring offline) {
    List<Hearing> hearings = Hearing.read("priming", denial(offline)).stream().toList();
    return new Intake(offline.ports()).record(hearings).findings().get(0).id();
  }

  /** Does triage's part and the writer's, and returns the finding's id. */
  static String openCase(Wiring offline) {
    String id = recordFinding(offline);
    new Writer(offline.ports(), offline.grants()).reconcile(id);
    return id;
  }

  static String sqsEvent(String body) {
    ObjectNode event = Json.object();
    event.putArray("Records").addObject().put("messageId", "priming").put("body", body);
    return Json.compact(event);
  }

  private static String roleArn(Wiring wiring) {
    return roleArn(wiring.ports().fence().account(), wiring.clients().region().id());
  }

  private static String roleArn(String account, String region) {
    return "arn:" + Arn.partitionOf(region) + ":iam::" + account + ":role/" + ROLE;
  }
}
