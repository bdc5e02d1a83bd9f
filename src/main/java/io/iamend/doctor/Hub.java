package io.iamend.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport;
import io.iamend.policy.Arn;
import io.iamend.remediation.Fence;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.lambda.LambdaClient;

/** The stack that doctor examines, with its parameters and outputs as CloudFormation has them. */
public record Hub(
    AwsClients clients,
    String name,
    Function<String, Optional<String>> parameters,
    UnaryOperator<String> outputs,
    LocalFiles files) {

  public Hub(
      AwsClients clients,
      String name,
      Function<String, Optional<String>> parameters,
      UnaryOperator<String> outputs) {
    this(clients, name, parameters, outputs, LocalFiles.USUAL);
  }

  /** Asks the notifier function what the stack is running. */
  @Internal
  public SelfReport selfReport() {
    String function = output("NotifierFunction");
    var payload =
        SdkBytes.fromUtf8String(Json.compact(Json.object().put(SelfReport.REQUEST, true)));
    var response =
        clients
            .build(LambdaClient.builder())
            .invoke(r -> r.functionName(function).payload(payload));
    JsonNode answer = Json.parse(response.payload().asUtf8String());
    if (response.functionError() != null) {
      throw new InputException("the notifier failed: " + answer.path("errorMessage").asText());
    }
    return SelfReport.read(answer);
  }

  String account() {
    return Arn.parse(output("StackId")).orElseThrow().account();
  }

  String region() {
    return clients.region().id();
  }

  String partition() {
    return Arn.partitionOf(region());
  }

  /** Where the events of IAM and other global services appear. */
  String globalRegion() {
    return switch (partition()) {
      case "aws-cn" -> "cn-north-1";
      case "aws-us-gov" -> "us-gov-west-1";
      default -> "us-east-1";
    };
  }

  String busArn() {
    return "arn:%s:events:%s:%s:event-bus/default".formatted(partition(), region(), account());
  }

  String output(String key) {
    return outputs.apply(key);
  }

  Optional<String> parameter(String key) {
    return parameters.apply(key);
  }

  List<String> list(String key) {
    return parameter(key).stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .toList();
  }

  /** What the parameters allow, by the template's own conditions. */
  Fence fence() {
    String boundary = parameter("RequiredBoundary").orElse(null);
    boolean waived = parameter("AllowWritesWithoutBoundary").orElse("").equals("true");
    return new Fence(
        account(),
        Set.copyOf(list("MemberAccounts")),
        parameter("OrganizationId").isPresent(),
        boundary != null || waived ? list("WritablePrincipals") : List.of(),
        boundary);
  }
}
