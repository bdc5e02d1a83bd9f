package io.iamend.policy;

import io.iamend.policy.Statement.Effect;
import java.util.List;

/**
 * Compares statements with each other, for every possible request. It errs toward "not covered",
 * because that answer keeps a grant or reports a gap, and the other would cause an outage.
 */
public final class Coverage {
  private Coverage() {}

  /**
   * Whether the principal's own policies make a grant needless. The boundary has no say, since it
   * caps the grant and those policies alike.
   */
  public static boolean supersedes(PrincipalPolicies held, PolicyDocument grant) {
    return covers(held.withoutIamendGrants().statements(), grant);
  }

  public static boolean covers(List<Statement> held, PolicyDocument needed) {
    return needed.statements().stream().allMatch(statement -> covers(held, statement));
  }

  /** Whether {@code held} allows every request that the plain Allow {@code needed} does. */
  public static boolean covers(List<Statement> held, Statement needed) {
    if (needed.effect() != Effect.ALLOW || needed.notAction() || needed.notResource()) {
      return false;
    }
    for (String action : needed.actions()) {
      for (String resource : needed.resources()) {
        if (held.stream().noneMatch(s -> allowsAll(s, action, resource, needed.conditions()))
            || held.stream().anyMatch(s -> deniesSome(s, action, resource))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean allowsAll(
      Statement held, String action, String resource, List<Condition> conditions) {
    return held.effect() == Effect.ALLOW
        && includesAction(held.actions(), held.notAction(), action)
        && includesAll(held.resources(), held.notResource(), resource)
        && held.conditions().stream()
            .allMatch(test -> conditions.stream().anyMatch(own -> own.implies(test)));
  }

  // A conditional Deny (no TLS, another region) is a guard rail that no Allow changes.
  private static boolean deniesSome(Statement held, String action, String resource) {
    return held.effect() == Effect.DENY
        && held.conditions().isEmpty()
        && !includesAction(held.actions(), !held.notAction(), action)
        && !includesAll(held.resources(), !held.notResource(), resource);
  }

  private static boolean includesAll(List<String> patterns, boolean negated, String wanted) {
    return negated
        ? patterns.stream().noneMatch(pattern -> Glob.overlaps(pattern, wanted))
        : patterns.stream().anyMatch(pattern -> Glob.covers(pattern, wanted));
  }

  private static boolean includesAction(List<String> patterns, boolean negated, String wanted) {
    for (String pattern : patterns) {
      if (negated ? Glob.overlapsAction(pattern, wanted) : Glob.coversAction(pattern, wanted)) {
        return !negated;
      }
    }
    return negated;
  }
}
