package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.config.Configuration;
import io.iamend.denial.Denial;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.remediation.Hearing;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import io.iamend.triage.Triage;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResultEntry;

/**
 * Shortens a start without SnapStart. Building the SDK's clients keeps one core busy, so another
 * reads the configuration and decides a made-up denial, which loads the catalog and the classes.
 * The start-up benchmark compares it with a start on one thread.
 */
final class ParallelStart {
  private ParallelStart() {}

  /** The second thread has finished its work when this returns. */
  static <T> T beside(
      Supplier<Configuration> configuration, Function<Supplier<Configuration>, T> build) {
    var decided =
        CompletableFuture.runAsync(
            () -> {
              decideOnce(configuration.get());
              loadModels();
            },
            work -> new Thread(work, "parallel-start").start());
    T built = build.apply(configuration);
    // Whatever failed there, such as a bad configuration, fails an event too, which reports it.
    decided.exceptionally(failure -> null).join();
    return built;
  }

  /**
   * A model class of the SDK is slow to initialise, and these are the largest that the first event
   * uses.
   */
  private static void loadModels() {
    Stream.of(
            Role.builder(),
            AttributeValue.builder(),
            KeysAndAttributes.builder(),
            ConsumedCapacity.builder(),
            Put.builder(),
            TransactWriteItem.builder(),
            SendMessageBatchRequestEntry.builder(),
            SendMessageBatchResultEntry.builder())
        .forEach(SdkPojo::sdkFields);
  }

  static JsonNode decideOnce(Configuration configuration) {
    String event = Json.compact(Priming.denial("000000000000", "us-east-1", Instant.EPOCH));
    Denial denial = Hearing.read("parallel-start", Json.parse(event)).orElseThrow().denial();
    // A real decision compares the principal's policies with a release, so this one does too.
    var held = Statement.allow(List.of("ec2:DescribeRegions"), List.of("*"), List.of());
    var policy =
        new NamedPolicy(Priming.ROLE, NamedPolicy.Origin.INLINE, new PolicyDocument(List.of(held)));
    var evidence = new Evidence(null, new PrincipalPolicies(List.of(policy), null), null);
    Decision decision = Triage.decide(denial, evidence, configuration);
    return FindingJson.write(Finding.of(decision, denial));
  }
}
