package io.iamend.compare;

import io.iamend.policy.Condition;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.List;

/**
 * An action that a policy allows beyond what is needed.
 *
 * @param features those that are off and would account for it
 */
@Internal
public record Excess(
    Kind kind,
    String action,
    List<String> resources,
    List<Condition> conditions,
    String policy,
    List<String> features) {
  /** What is amiss. */
  @Internal
  public enum Kind implements Coded {
    /** Nothing needs the action. */
    UNNEEDED,
    /** Some of it is needed: fewer actions, on fewer resources or under more conditions. */
    TOO_WIDE
  }

  public Excess {
    resources = List.copyOf(resources);
    conditions = List.copyOf(conditions);
    features = List.copyOf(features);
  }
}
