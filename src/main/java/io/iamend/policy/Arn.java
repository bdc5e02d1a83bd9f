package io.iamend.policy;

import java.util.Optional;

/** An ARN's five fields. Region and account are empty where the service has none. */
public record Arn(
    String partition, String service, String region, String account, String resource) {
  public static Optional<Arn> parse(String text) {
    String[] fields = text.split(":", 6);
    return fields.length == 6 && fields[0].equals("arn")
        ? Optional.of(new Arn(fields[1], fields[2], fields[3], fields[4], fields[5]))
        : Optional.empty();
  }

  public static String partitionOf(String region) {
    if (region.startsWith("cn-")) {
      return "aws-cn";
    }
    return region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
  }

  @Override
  public String toString() {
    return String.join(":", "arn", partition, service, region, account, resource);
  }
}
