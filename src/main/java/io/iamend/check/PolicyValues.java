package io.iamend.check;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.compare.ValuesInPolicies;
import io.iamend.policy.Statement;
import java.util.List;

/**
 * Reads the cluster's name, its state store and the like back out of the policies that hold them.
 */
public final class PolicyValues {
  private PolicyValues() {}

  /** {@code known}, and for each variable that it lacks the value that most statements agree on. */
  public static Bindings complete(
      Bindings known, List<Permission> permissions, List<Statement> held) {
    return ValuesInPolicies.complete(known, permissions, held);
  }
}
