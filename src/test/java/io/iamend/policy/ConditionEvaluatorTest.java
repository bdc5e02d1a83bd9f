package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionEvaluatorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          StringEquals                       | a b                     | b                         | YES
          StringEquals                       | a*                      | ab                        | NO
          StringEquals                       | a                       | A                         | NO
          StringEquals                       | a                       |                           | NO
          StringEqualsIfExists               | a                       |                           | YES
          StringEqualsIgnoreCase             | a                       | A                         | YES
          StringNotEquals                    | a b                     | b                         | NO
          StringNotEquals                    | a                       |                           | YES
          StringLike                         | a?c*                    | abcd                      | YES
          StringLike                         | a${*}                   | ab                        | NO
          StringLike                         | a${*}                   | a*                        | YES
          StringEquals                       | ${aws:username}         | x                         | NO
          StringNotEquals                    | ${aws:username}         | x                         | YES
          StringEquals                       | ${aws:username,'x'}     | x                         | YES
          ForAllValues:StringEquals          | a b                     | a c                       | NO
          ForAllValues:StringEquals          | a b                     |                           | YES
          ForAnyValue:StringEquals           | a b                     | a c                       | YES
          ForAnyValue:StringNotEquals        | a                       |                           | NO
          ForAnyValue:StringEqualsIfExists   | a                       |                           | NO
          ArnLike                            | arn:aws:iam::*:role/a*  | arn:aws:iam::1:role/ab    | YES
          ArnLike                            | arn:aws:x:*:*:b         | arn:aws:x:r:1:a:b         | NO
          Null                               | true                    |                           | YES
          Null                               | true                    | a                         | NO
          Bool                               | true                    | false                     | NO
          NumericLessThan                    | 10                      | 9                         | YES
          NumericLessThan                    | ten                     | 9                         | UNKNOWN
          DateLessThan                       | 1767225600              | 2025-12-31T23:59:59Z      | YES
          DateEquals                         | 2026-01-01              | 2026-01-01T01:00:00+01:00 | YES
          IpAddress                          | 203.0.113.128/25        | 203.0.113.127             | NO
          IpAddress                          | 2001:db8::/32           | 2001:db8::1               | YES
          NotIpAddress                       | 203.0.113.7             | 2001:db8::1               | YES
          IpAddress                          | 203.0.113.0/24          | ec2.invalid               | UNKNOWN
          StringRhymes                       | a                       | a                         | UNKNOWN
          """)
  void followsIamsOperators(
      String operator, String expected, @Nullable String actual, Truth result) {
    RequestContext context =
        actual == null ? RequestContext.EMPTY : RequestContext.EMPTY.with("KEY", actual.split(" "));
    assertThat(Evaluator.holds(Condition.of(operator, "key", expected.split(" ")), context))
        .isEqualTo(result);
  }

  @Test
  void aKeyThatTheEventDoesNotShowIsUnknownRatherThanAbsent() {
    assertThat(Evaluator.holds(Condition.of("Null", "key", "true"), RequestContext.UNKNOWN))
        .isEqualTo(Truth.UNKNOWN);
  }
}
