package io.iamend.deploy;

import io.iamend.config.Configuration;
import io.iamend.policy.Glob;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out the {@code WritablePrincipals} parameter from the scopes.
 *
 * <p>A scope's pattern is a plain wildcard over the ARN, but the parameter becomes the {@code
 * Resource} of an IAM policy, which must spell out {@code role/} or {@code user/}. So {@code
 * arn:aws:iam::111122223333:*.prod.example.com} becomes two patterns, one for roles and one for
 * users. What the parameter cannot express ({@code ?}, a comma, part of an account id) is widened
 * to {@code *}. That grants nothing more, because the scope itself still decides each grant.
 */
final class WritablePatterns {
  private static final Pattern ACCOUNT = Pattern.compile("(?<!\\d)(\\d{12}):");
  private static final Pattern KIND_AND_NAME = Pattern.compile("\\**((?:role|user)/.*)");

  private WritablePatterns() {}

  /** Sorted, and without a pattern that another one covers. */
  static List<String> of(Configuration configuration, String partition) {
    List<String> all =
        configuration.scopes().stream()
            .flatMap(scope -> scope.principals().stream())
            .flatMap(pattern -> translate(pattern, partition))
            .distinct()
            .sorted()
            .toList();
    return all.stream()
        .filter(
            one -> all.stream().noneMatch(wider -> !wider.equals(one) && Glob.covers(wider, one)))
        .toList();
  }

  private static Stream<String> translate(String pattern, String partition) {
    Matcher account = ACCOUNT.matcher(pattern);
    String start = "arn:%s:iam::%s:".formatted(partition, account.find() ? account.group(1) : "*");
    String resource = pattern.substring(pattern.lastIndexOf(':') + 1).replaceAll("[*?,]+", "*");
    Matcher named = KIND_AND_NAME.matcher(resource);
    if (named.matches()) {
      return Stream.of(
          start + (named.group(1).endsWith("/") ? named.group(1) + "*" : named.group(1)));
    }
    // In "*/capa-*" the wildcard stands for the kind, and perhaps for a path as well.
    List<String> names =
        resource.startsWith("*/") ? List.of(resource.substring(2), resource) : List.of(resource);
    return names.stream()
        .flatMap(name -> Stream.of(start + "role/" + name, start + "user/" + name));
  }
}
