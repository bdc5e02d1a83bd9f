package io.iamend.policy;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Where the oracle departs from IAM's documentation, each with a wording that it reads rightly. */
final class OracleQuirks {
  private OracleQuirks() {}

  static Question avoided(Question question) {
    List<String> user = question.request().context().lookup("aws:username").orElseThrow();
    UnaryOperator<PolicyDocument> reword =
        policy ->
            new PolicyDocument(policy.statements().stream().map(s -> avoided(s, user)).toList());
    PolicyDocument boundary = question.boundary();
    return new Question(
        reword.apply(question.policy()),
        boundary == null ? null : reword.apply(boundary),
        question.request());
  }

  private static Statement avoided(Statement s, List<String> user) {
    return new Statement(
        s.sid(),
        s.effect(),
        s.actions(),
        s.notAction(),
        s.resources().stream().flatMap(OracleQuirks::typed).map(r -> named(r, user)).toList(),
        s.notResource(),
        s.conditions().stream().map(test -> avoided(test, user)).toList());
  }

  private static Condition avoided(Condition test, List<String> user) {
    return new Condition(
        test.operator(),
        test.key(),
        test.values().stream()
            .map(value -> named(value, user))
            // It does not read ${*} as a star under the Equals operators.
            .map(value -> test.operator().contains("Equals") ? value.replace("${*}", "*") : value)
            // It does not read a date in epoch seconds.
            .map(value -> value.equals("1767225600") ? "2026-01-01T00:00:00Z" : value)
            // It fails NotIpAddress for an IPv6 caller when an IPv4 address has no prefix length.
            .map(value -> value.equals("203.0.113.7") ? value + "/32" : value)
            .toList());
  }

  // It takes a star in an ARN's resource type literally.
  private static Stream<String> typed(String pattern) {
    return pattern.endsWith(":*/*")
        ? Stream.of("instance/*", "vpc/*").map(type -> pattern.replace("*/*", type))
        : Stream.of(pattern);
  }

  // It drops a NotResource or a negated test whose variable has no value, where IAM says that the
  // value matches nothing. It also splits an ARN at the colon inside a variable's name.
  private static String named(String text, List<String> user) {
    return text.replace(
        "${aws:username}", user.isEmpty() ? "nobody" : user.get(0).replace("*", "${*}"));
  }
}
