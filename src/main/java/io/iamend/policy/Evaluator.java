package io.iamend.policy;

import io.iamend.policy.Statement.Effect;
import java.util.List;

/** Evaluates identity policies and boundaries as IAM does, with an unknown where context lacks. */
public final class Evaluator {
  private Evaluator() {}

  /** Whether the identity policies allow the request and the boundary, if any, does too. */
  public static Truth allows(PrincipalPolicies policies, Request request) {
    Truth identity = allows(policies.statements(), request);
    var boundary = policies.boundary();
    return boundary == null
        ? identity
        : identity.and(allows(boundary.document().statements(), request));
  }

  /** Whether some Allow matches and no Deny does. */
  public static Truth allows(List<Statement> statements, Request request) {
    return anyMatches(statements, Effect.ALLOW, request)
        .and(anyMatches(statements, Effect.DENY, request).not());
  }

  public static Truth anyMatches(List<Statement> statements, Effect effect, Request request) {
    Truth result = Truth.NO;
    for (Statement statement : statements) {
      if (statement.effect() == effect) {
        result = result.or(matches(statement, request));
      }
    }
    return result;
  }

  public static Truth matches(Statement statement, Request request) {
    Truth result = matchesTarget(statement, request);
    for (int i = 0; result != Truth.NO && i < statement.conditions().size(); i++) {
      result = result.and(holds(statement.conditions().get(i), request.context()));
    }
    return result;
  }

  /** Whether the statement names the request's action and resource, conditions aside. */
  public static Truth matchesTarget(Statement statement, Request request) {
    if (!statement.appliesTo(request.action())) {
      return Truth.NO;
    }
    Truth listed = Truth.NO;
    for (String pattern : statement.resources()) {
      listed = listed.or(matchesResource(pattern, request));
    }
    return statement.notResource() ? listed.not() : listed;
  }

  public static Truth holds(Condition condition, RequestContext context) {
    return ConditionEvaluator.evaluate(condition, context);
  }

  private static Truth matchesResource(String pattern, Request request) {
    if (pattern.equals("*")) {
      return Truth.YES;
    }
    String resource = request.resource();
    return resource == null
        ? Truth.UNKNOWN
        : PolicyVariables.resourceLike(pattern, resource, request.context());
  }
}
