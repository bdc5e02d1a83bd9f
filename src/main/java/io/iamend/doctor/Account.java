package io.iamend.doctor;

import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.regions.Region;

/** One account that the stack serves, with clients that act in it. */
record Account(String id, Hub hub, AwsClients clients, List<Declared> declared) {
  boolean isHub() {
    return id.equals(hub.account());
  }

  AwsClients in(String region) {
    return new AwsClients(
        Region.of(region), clients.credentials(), clients.http(), clients.endpoint());
  }

  /** Whether the pattern can match a principal of this account. */
  boolean mayHold(String pattern) {
    String[] fields = pattern.split(":", 6);
    return fields.length < 5 || Glob.matches(fields[4], id);
  }

  List<String> writable() {
    return hub.fence().writable().stream().filter(this::mayHold).toList();
  }

  boolean isWritable(PrincipalArn arn) {
    return writable().stream().anyMatch(pattern -> Glob.matches(pattern, arn.toString()));
  }

  /** The ARN or pattern, with this account in place of a wildcard for the account. */
  String localArn(String pattern) {
    return pattern.replace("::*:", "::" + id + ":");
  }

  /** Each as {@code bucket} or {@code bucket/prefix}. */
  List<String> stateStores() {
    return own().stream()
        .map(Declared::stateStore)
        .filter(Objects::nonNull)
        .distinct()
        .sorted()
        .toList();
  }

  List<String> declaredRegions() {
    return own().stream().map(Declared::region).filter(Objects::nonNull).toList();
  }

  Result.Question question(String check, String subject) {
    return new Result.Question(check, id, subject);
  }

  static String bucketOf(String stateStore) {
    return stateStore.split("/", 2)[0];
  }

  private List<Declared> own() {
    return declared.stream().filter(one -> mayHold(one.match())).toList();
  }
}
