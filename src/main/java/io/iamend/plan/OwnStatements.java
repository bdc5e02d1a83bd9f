package io.iamend.plan;

import io.iamend.policy.Statement;
import java.util.List;
import java.util.Map;

/**
 * What a cluster's roles hold besides the catalog's permissions. A boundary needs room for it.
 *
 * @param byWorkload by the name of a role that has no profile
 * @param unseen the settings that attach managed policies whose statements are unknown
 */
record OwnStatements(
    Map<String, List<Statement>> byProfile,
    Map<String, List<Statement>> byWorkload,
    List<String> unseen) {

  /** Leaves out what reaches every action, since a boundary with that would limit nothing. */
  static List<Statement> plainAllows(List<Statement> statements) {
    return statements.stream()
        .filter(s -> s.effect() == Statement.Effect.ALLOW && !s.notAction() && !s.notResource())
        .filter(s -> s.actions().stream().noneMatch(action -> action.startsWith("*")))
        .toList();
  }
}
