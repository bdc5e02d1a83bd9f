package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.text.InputException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackerTest {
  @Test
  void everyPolicyFitsAndTogetherTheyAllowExactlyTheSame() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      int actions = 1 + random.nextInt(seed % 2 == 0 ? 900 : 3);
      int resources = 1 + random.nextInt(seed % 2 == 0 ? 3 : 900);
      List<Statement> statements =
          Stream.generate(
                  () ->
                      Statement.allow(
                          List.of("service:Action" + random.nextInt(actions)),
                          List.of("arn:aws:s3:::bucket-" + random.nextInt(resources)),
                          random.nextInt(4) == 0
                              ? List.of(Condition.of("Bool", "key", "true"))
                              : List.of()))
              .limit(1_500)
              .toList();
      List<PolicyDocument> packed = Packer.pack(statements);
      assertThat(packed)
          .as("seed %d", seed)
          .allMatch(one -> one.size() <= PolicyDocument.MANAGED_LIMIT);
      assertThat(grants(packed.stream().flatMap(one -> one.statements().stream()).toList()))
          .as("seed %d", seed)
          .isEqualTo(grants(statements));
    }
  }

  @Test
  void refusesAStatementThatNoPolicyCanHold() {
    Statement huge =
        Statement.allow(List.of("s3:GetObject"), List.of("x".repeat(7_000)), List.of());
    assertThatThrownBy(() -> Packer.pack(List.of(huge)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("s3:GetObject");
  }

  private static Set<String> grants(List<Statement> statements) {
    Set<String> grants = new HashSet<>();
    for (Statement s : statements) {
      s.actions()
          .forEach(a -> s.resources().forEach(r -> grants.add(a + " " + r + s.conditions())));
    }
    return grants;
  }
}
