package io.iamend.policy;

import io.iamend.policy.Statement.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded requests that fall on both sides of a policy's edges. */
final class Questions {
  private static final List<String> ACTIONS =
      List.of(
          "s3:GetObject", "s3:PutObject", "ec2:RunInstances", "ec2:DeleteVpc", "sqs:GetQueueUrl");
  private static final List<String> ACTION_PATTERNS =
      List.of("*", "s3:*", "s3:Get*", "S3:getobject", "s3:???Object", "ec2:*", "ec2:*Vpc", "sqs:*");
  private static final List<String> RESOURCES =
      List.of(
          "arn:aws:s3:::state/alice/key",
          "arn:aws:s3:::state/Alice/key",
          "arn:aws:s3:::state/bob/a:b",
          "arn:aws:s3:::state/a.b/(key)",
          "arn:aws:s3:::state/axb/key",
          "arn:aws-cn:s3:::state/alice/key",
          "arn:aws:ec2:us-east-1:123456789012:instance/i-1",
          "arn:aws:ec2:eu-west-1:123456789012:vpc/vpc-1",
          "arn:aws:sqs:us-east-1:123456789012:alice");
  private static final List<String> RESOURCE_PATTERNS =
      List.of(
          "*",
          "arn:aws:s3:::state/*",
          "arn:*:s3:::state/alice/*",
          "arn:aws:s3:::state/a?ice/key",
          "arn:aws:s3:::state/a.b/*",
          "arn:aws:s3:::state/*/a:b",
          "arn:aws:s3:::*/key",
          "arn:aws:s3:::state/${aws:username}/*",
          "arn:aws:s3:::state/${aws:username, 'bob'}/*",
          "arn:aws:s3:::state/${*}/key",
          "arn:aws:ec2:*:*:instance/*",
          "arn:aws:ec2:us-*:123456789012:*",
          "arn:aws:ec2:*:*:*/*",
          "arn:aws:sqs:*:*:${aws:username}");

  /** Operators, a key for them, what a policy may expect, and what a request may hold. */
  private record Family(String operators, String key, String expected, String actual) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family(
              "StringEquals|StringNotEquals|StringEqualsIgnoreCase|StringNotEqualsIgnoreCase"
                  + "|StringLike|StringNotLike",
              "aws:ResourceTag/owner",
              "alice|Alice|a*|a?ice|*|bob|${aws:username}|${aws:username, 'bob'}|a${*}",
              "alice|ALICE|bob|a*|a.ice"),
          new Family(
              "ForAllValues:StringEquals|ForAnyValue:StringEquals|ForAllValues:StringLike"
                  + "|ForAnyValue:StringLike|ForAllValues:StringNotEquals"
                  + "|ForAnyValue:StringNotEquals|ForAllValues:StringNotLike"
                  + "|ForAnyValue:StringNotLike",
              "aws:TagKeys",
              "Name|owner|k8s.io/*|*",
              "Name|owner|k8s.io/role|other"),
          new Family(
              "ArnLike|ArnEquals|ArnNotLike|ArnNotEquals",
              "aws:PrincipalArn",
              "arn:aws:iam::*:role/nodes.*|arn:*:iam::123456789012:role/masters.a|arn:aws:iam::*:*",
              "arn:aws:iam::123456789012:role/nodes.a|arn:aws:iam::123456789012:role/masters.a"
                  + "|arn:aws:iam::123456789012:role/Nodes.a|arn:aws:sts::123456789012:x/y"),
          new Family(
              "NumericEquals|NumericNotEquals|NumericLessThan|NumericLessThanEquals"
                  + "|NumericGreaterThan|NumericGreaterThanEquals",
              "s3:max-keys",
              "9|10|10.5",
              "9|10|11|100"),
          new Family(
              "DateEquals|DateNotEquals|DateLessThan|DateLessThanEquals|DateGreaterThan"
                  + "|DateGreaterThanEquals",
              "aws:CurrentTime",
              "2026-01-01T00:00:00Z|2026-01-01T01:00:00+01:00|2026-06-01|1767225600",
              "2025-12-31T23:59:59Z|2026-01-01T00:00:00Z|2026-07-01T00:00:00Z"),
          new Family(
              "IpAddress|NotIpAddress",
              "aws:SourceIp",
              "203.0.113.0/24|203.0.113.128/25|203.0.113.7/32|203.0.113.7|2001:db8::/32",
              "203.0.113.7|203.0.113.200|198.51.100.1|2001:db8::1"),
          new Family("Bool", "aws:SecureTransport", "true|false", "true|false"),
          new Family("Null", "aws:username", "true|false", "alice|bob|a*"));

  private final Random random;

  Questions(long seed) {
    random = new Random(seed);
  }

  /** A request made from one of the policy's own statements, and then perhaps spoiled. */
  Question about(PolicyDocument policy) {
    Statement statement = pick(policy.statements());
    String action = instance(pick(either(statement, policy).actions()));
    if (random.nextInt(10) == 0) {
      action = random.nextBoolean() ? action.toLowerCase(Locale.ROOT) : action + "s";
    }
    String pattern = pick(either(statement, policy).resources());
    String resource = pattern.equals("*") ? pick(RESOURCES) : spoiled(instance(pattern));
    RequestContext context = RequestContext.EMPTY;
    for (Condition test : either(statement, policy).conditions()) {
      if (random.nextInt(5) > 0) {
        context = context.with(test.key(), spoiled(instance(pick(test.values()))));
      }
    }
    return new Question(policy, null, new Request(action, resource, context));
  }

  /** A request to an invented policy, which uses the parts of the language that upstream lacks. */
  Question invented() {
    RequestContext context = RequestContext.EMPTY;
    for (Family family : FAMILIES) {
      if (random.nextInt(4) > 0) {
        List<String> values = some(split(family.actual()), family.key().endsWith("Keys") ? 3 : 1);
        context = context.with(family.key(), values.toArray(String[]::new));
      }
    }
    return new Question(
        policy(),
        random.nextInt(8) == 0 ? policy() : null,
        new Request(pick(ACTIONS), pick(RESOURCES), context));
  }

  private PolicyDocument policy() {
    List<Statement> statements = new ArrayList<>(List.of(statement(Effect.ALLOW)));
    if (random.nextBoolean()) {
      statements.add(statement(random.nextBoolean() ? Effect.DENY : Effect.ALLOW));
    }
    return new PolicyDocument(statements);
  }

  private Statement statement(Effect effect) {
    // Half of them name everything, so that a condition decides.
    boolean open = random.nextBoolean();
    return new Statement(
        null,
        effect,
        open ? List.of("*") : some(ACTION_PATTERNS, 3),
        !open && random.nextInt(3) == 0,
        open ? List.of("*") : some(RESOURCE_PATTERNS, 3),
        !open && random.nextInt(3) == 0,
        open || random.nextInt(3) == 0
            ? some(FAMILIES, 2).stream().map(this::condition).toList()
            : List.of());
  }

  private Condition condition(Family family) {
    String operator = pick(split(family.operators()));
    boolean ifExists = !operator.equals("Null") && random.nextInt(4) == 0;
    return new Condition(
        operator + (ifExists ? "IfExists" : ""), family.key(), some(split(family.expected()), 2));
  }

  private Statement either(Statement usual, PolicyDocument policy) {
    return random.nextInt(6) == 0 ? pick(policy.statements()) : usual;
  }

  private String instance(String pattern) {
    return pattern.replace("*", pick(List.of("x", "Object", "a-1")));
  }

  private String spoiled(String text) {
    return switch (random.nextInt(10)) {
      case 0 -> text + "x";
      case 1 -> text.substring(0, text.length() - 1);
      case 2 -> {
        // No request has capitals in an ARN's partition or service.
        int name = text.lastIndexOf(':') + 1;
        yield text.substring(0, name) + text.substring(name).replace('e', 'E');
      }
      default -> text;
    };
  }

  private <T> List<T> some(List<T> from, int most) {
    return Stream.generate(() -> pick(from)).limit(1 + random.nextInt(most)).distinct().toList();
  }

  private <T> T pick(List<T> from) {
    return from.get(random.nextInt(from.size()));
  }

  private static List<String> split(String choices) {
    return List.of(choices.split("\\|"));
  }
}
