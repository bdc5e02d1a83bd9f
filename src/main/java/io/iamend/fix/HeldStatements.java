package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements that a file already has, as far as they can be counted on. */
record HeldStatements(List<Statement> held) {
  static HeldStatements read(JsonNode written) {
    return new HeldStatements(written.valueStream().flatMap(s -> dependable(s).stream()).toList());
  }

  /** What these statements do not yet allow of the patch. */
  List<Statement> lacking(PolicyDocument patch) {
    List<Statement> allows = held.stream().filter(s -> s.effect() == Effect.ALLOW).toList();
    List<Statement> lacking = new ArrayList<>();
    for (Statement needed : patch.statements()) {
      if (needed.effect() != Effect.ALLOW || isNegated(needed)) {
        throw new WrongSpecException(
            "the patch is not made of plain Allow statements, and this file can hold no others");
      }
      for (String action : needed.actions()) {
        List<String> resources =
            needed.resources().stream()
                .filter(
                    resource -> !Coverage.covers(allows, needed.part(action, List.of(resource))))
                .toList();
        if (!resources.isEmpty()) {
          lacking.add(needed.part(action, resources));
        }
      }
    }
    return PolicyDocument.merging(lacking).statements();
  }

  /** Whether a Deny among them would still stop some of the patch. */
  boolean deny(PolicyDocument patch) {
    List<Statement> together = new ArrayList<>(held);
    together.addAll(patch.statements());
    return !Coverage.covers(together, patch);
  }

  // Neither tool passes NotAction or NotResource on to IAM. A statement that is not understood
  // stays in the file, and counts for nothing.
  private static Optional<Statement> dependable(JsonNode written) {
    try {
      return Optional.of(PolicyJson.readStatement(written)).filter(s -> !isNegated(s));
    } catch (InputException e) {
      return Optional.empty();
    }
  }

  private static boolean isNegated(Statement statement) {
    return statement.notAction() || statement.notResource();
  }
}
