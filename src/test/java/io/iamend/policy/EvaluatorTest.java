package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
  private static final Request READ =
      new Request("s3:GetObject", "arn:aws:s3:::state/key", RequestContext.UNKNOWN);
  private static final String ALLOW_ALL = "{'Effect':'Allow','Action':'*','Resource':'*'}";

  @ParameterizedTest
  @CsvSource({
    "arn:aws:s3:::state/*,               arn:aws:s3:::state/a/b:c,     YES",
    "arn:aws:s3:::state/*,               arn:aws:s3:::State/a,         NO",
    "arn:aws:ec2:*:*:*/*,                arn:aws:ec2:r:1:vpc/v,        YES",
    "arn:aws:lambda:*:function:f,        arn:aws:lambda:r:1:function:f, YES",
    "arn:aws:sqs,                        arn:aws:sqs:r:1:queue,        YES",
    "arn:aws:sqs,                        arn:aws:sns:r:1:topic,        NO",
    "arn:aws:sqs:*:*:${aws:username},    arn:aws:sqs:r:1:a*,           YES",
    "arn:aws:sqs:*:*:${aws:username},    arn:aws:sqs:r:1:alice,        NO",
    "arn:aws:sqs:*:*:${aws:userid},      arn:aws:sqs:r:1:alice,        UNKNOWN",
    "arn:aws:sqs:*:*:team-${aws:userid}, arn:aws:sqs:r:1:alice,        NO"
  })
  void matchesResourcesAsIamDoes(String pattern, String resource, Truth result) {
    Statement statement = Statement.allow(List.of("*"), List.of(pattern), List.of());
    RequestContext context = RequestContext.UNKNOWN.with("aws:username", "a*");
    assertThat(Evaluator.matches(statement, new Request("a:B", resource, context)))
        .isEqualTo(result);
  }

  @Test
  void aDenyBeatsAnAllow() {
    PolicyDocument policy =
        policy(ALLOW_ALL + ",{'Effect':'Deny','NotAction':'ec2:*','NotResource':'arn:aws:s3:::x'}");
    assertThat(Evaluator.allows(policy.statements(), READ)).isEqualTo(Truth.NO);
  }

  @Test
  void aDenyThatMightApplyLeavesTheAnswerOpen() {
    PolicyDocument policy =
        policy(
            ALLOW_ALL
                + ",{'Effect':'Deny','Action':'*','Resource':'*','Condition':{'Bool':{'k':'true'}}}");
    assertThat(Evaluator.allows(policy.statements(), READ)).isEqualTo(Truth.UNKNOWN);
  }

  @Test
  void aBoundaryCapsAndNeverGrants() {
    PolicyDocument other = policy("{'Effect':'Allow','Action':'ec2:*','Resource':'*'}");
    assertThat(new Question(policy(ALLOW_ALL), other, READ).answer()).isEqualTo(Truth.NO);
    assertThat(new Question(other, policy(ALLOW_ALL), READ).answer()).isEqualTo(Truth.NO);
  }

  @Test
  void hidingContextNeverTurnsAnAnswerIntoItsOpposite() {
    long seed = 7;
    Questions questions = new Questions(seed);
    Random random = new Random(seed);
    for (int i = 0; i < 5_000; i++) {
      Question full = questions.invented();
      Request request = full.request();
      Map<String, List<String>> shown = new HashMap<>(request.context().keys());
      shown.keySet().removeIf(key -> random.nextInt(3) == 0);
      Request partial =
          new Request(
              request.action(),
              random.nextInt(4) == 0 ? null : request.resource(),
              new RequestContext(shown, false));
      assertThat(new Question(full.policy(), full.boundary(), partial).answer())
          .as("seed %d, case %d", seed, i)
          .isIn(full.answer(), Truth.UNKNOWN);
    }
  }

  private static PolicyDocument policy(String statements) {
    return PolicyJson.parse("[" + statements.replace('\'', '"') + "]");
  }
}
