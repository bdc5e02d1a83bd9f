package io.iamend.doctor;

import io.iamend.aws.AwsClients;
import io.iamend.policy.Arn;
import io.iamend.remediation.Fence;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The stack under examination, as CloudFormation describes it. */
public record Hub(
    AwsClients clients,
    String name,
    Function<String, Optional<String>> parameters,
    UnaryOperator<String> outputs) {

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
