package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.CommandSigner;
import io.iamend.aws.DynamoStore;
import io.iamend.remediation.Command;
import io.iamend.remediation.Findings;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.Store;
import io.iamend.remediation.TrackedFinding;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.model.InvokeResponse;
import software.amazon.awssdk.services.lambda.model.SnapStartNotReadyException;

/** A deployment of template.yaml, found through CloudFormation by its name. */
final class DeployedStack {
  // Each wait is a second longer than the last, which makes about five minutes in all.
  private static final int SNAPSHOT_ATTEMPTS = 25;

  private final AwsClients clients;
  private final Stack stack;
  private final Store store;
  private final Consumer<InputException> damaged;
  private final Findings findings;

  private DeployedStack(AwsClients clients, Stack stack, Consumer<InputException> damaged) {
    this.clients = clients;
    this.stack = stack;
    this.damaged = damaged;
    store = DynamoStore.ofStack(clients, this::output);
    findings = new Findings(store, damaged);
  }

  /** A stored item that cannot be read goes to {@code damaged}, and hides no other. */
  static DeployedStack find(AwsClients clients, String name, Consumer<InputException> damaged) {
    try {
      CloudFormationClient cloudFormation = clients.build(CloudFormationClient.builder());
      return new DeployedStack(
          clients, cloudFormation.describeStacks(r -> r.stackName(name)).stacks().get(0), damaged);
    } catch (CloudFormationException e) {
      if (!"ValidationError".equals(e.awsErrorDetails().errorCode())) {
        throw e;
      }
      throw new InputException(
          ("there is no stack \"%s\" in %s. Check --stack or IAMEND_STACK, AWS_REGION and"
                  + " AWS_PROFILE; `aws cloudformation list-stacks` shows what is there")
              .formatted(name, clients.region()),
          e);
    }
  }

  AwsClients clients() {
    return clients;
  }

  String name() {
    return stack.stackName();
  }

  String output(String key) {
    return stack.outputs().stream()
        .filter(output -> output.outputKey().equals(key))
        .map(Output::outputValue)
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    ("the stack \"%s\" (%s) has no output %s: it is not an iamend stack, or its"
                            + " deployment has not finished")
                        .formatted(name(), stack.stackStatusAsString(), key)));
  }

  /** Empty where the parameter is blank. */
  Optional<String> parameter(String key) {
    return stack.parameters().stream()
        .filter(parameter -> parameter.parameterKey().equals(key))
        .map(Parameter::parameterValue)
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  Store store() {
    return store;
  }

  /** Takes each stored item that cannot be read. */
  Consumer<InputException> damaged() {
    return damaged;
  }

  Findings findings() {
    return findings;
  }

  TrackedFinding finding(String id) {
    return Optional.of(id)
        .filter(text -> text.matches("\\p{XDigit}{1,64}"))
        .flatMap(findings::find)
        .orElseThrow(
            () ->
                new InputException(
                    "the stack \"%s\" has no finding \"%s\"; `iamend findings` lists the ids"
                        .formatted(name(), id)));
  }

  /** Signs the command with the caller's credentials, so that STS can tell the stack who asked. */
  Outcome send(Command command) {
    String function = output("ApprovalFunction");
    InvokeResponse response = invoke(function, command);
    var answer = Json.parse(response.payload().asUtf8String());
    if (response.functionError() != null) {
      throw new InputException(
          "%s failed: %s. Its log says more; `iamend findings --history` shows what was done"
              .formatted(
                  function,
                  Objects.toString(Json.text(answer, "errorMessage"), response.functionError())));
    }
    return Outcome.read(answer);
  }

  /**
   * Lambda refuses the call while it rebuilds a snapshot that it has dropped. The function has not
   * run then, so the command is safe to sign and send again.
   */
  private InvokeResponse invoke(String function, Command command) {
    var signer = new CommandSigner(clients, output("StackId"));
    for (int attempt = 1; ; attempt++) {
      var payload = SdkBytes.fromUtf8String(signer.sign(command));
      try {
        return lambda().invoke(r -> r.functionName(function).payload(payload));
      } catch (SnapStartNotReadyException e) {
        if (attempt == SNAPSHOT_ATTEMPTS) {
          throw new InputException(
              "Lambda is still rebuilding the snapshot of %s, so nothing was done. Try again"
                  .formatted(function),
              e);
        }
        LockSupport.parkNanos(Duration.ofSeconds(attempt).toNanos());
      }
    }
  }

  /**
   * Waits longer than a function may run, and never sends twice: the stack would refuse the second
   * copy of a command that it has carried out.
   */
  LambdaClient lambda() {
    var http = UrlConnectionHttpClient.builder().socketTimeout(Duration.ofSeconds(150)).build();
    return new AwsClients(clients.region(), clients.credentials(), http, clients.endpoint())
        .build(
            LambdaClient.builder()
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry())));
  }
}
