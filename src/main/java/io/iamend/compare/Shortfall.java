package io.iamend.compare;

import io.iamend.catalog.Permission;
import io.iamend.policy.Statement;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.List;

/**
 * A permission that is needed and not fully held.
 *
 * @param needed with placeholders where a value is unknown
 * @param policies those that fall short, deny it or bound it
 */
@Internal
public record Shortfall(Kind kind, Permission permission, Statement needed, List<String> policies) {
  /** What is amiss. */
  @Internal
  public enum Kind implements Coded {
    /** No statement allows the action. */
    ABSENT,
    /** It is allowed, but on fewer resources or under more conditions. */
    TOO_NARROW,
    /** A Deny with no condition stands against it. */
    DENIED,
    /** The permissions boundary leaves it out. */
    OUTSIDE_BOUNDARY
  }

  public Shortfall {
    policies = List.copyOf(policies);
  }
}
