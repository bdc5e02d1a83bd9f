package io.iamend.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of an identity policy.
 *
 * @param notAction whether {@code actions} is a NotAction list
 * @param notResource whether {@code resources} is a NotResource list
 */
public record Statement(
    @Nullable String sid,
    Effect effect,
    List<String> actions,
    boolean notAction,
    List<String> resources,
    boolean notResource,
    List<Condition> conditions) {

  /** What a matching statement does. */
  public enum Effect {
    ALLOW,
    DENY
  }

  public Statement {
    actions = List.copyOf(actions);
    resources = List.copyOf(resources);
    conditions = List.copyOf(conditions);
    if (actions.isEmpty() || resources.isEmpty()) {
      throw new IllegalArgumentException("a statement needs an action and a resource");
    }
  }

  public static Statement allow(
      List<String> actions, List<String> resources, List<Condition> conditions) {
    return new Statement(null, Effect.ALLOW, actions, false, resources, false, conditions);
  }

  /** An Allow of one action on some resources, under this statement's conditions. */
  public Statement part(String action, List<String> someResources) {
    return allow(List.of(action), someResources, conditions);
  }

  /** Whether the statement speaks of this action, which is a name and not a pattern. */
  public boolean appliesTo(String action) {
    return actions.stream().anyMatch(pattern -> Glob.coversAction(pattern, action)) != notAction;
  }
}
