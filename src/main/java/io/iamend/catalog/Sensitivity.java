package io.iamend.catalog;

import io.iamend.policy.Arn;
import io.iamend.policy.Condition;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides what may be granted without a person. It is an allow-list of exact names, so a pattern,
 * an unknown action and an action that upstream adds tomorrow are all sensitive.
 */
public final class Sensitivity {
  private static final List<Block> LIST = Block.parse(Block.requiredResource("automatic.txt"));
  private static final Set<String> ANYWHERE = listed("anywhere");
  private static final Set<String> ON_OWN_RESOURCES = listed("on-own-resources");
  private static final Set<String> ON_PUBLIC_PARAMETERS = listed("on-public-parameters");

  private Sensitivity() {}

  public static boolean isSensitive(
      String action, List<String> resources, List<Condition> conditions) {
    if (ON_OWN_RESOURCES.contains(action)) {
      return conditions.stream().noneMatch(Sensitivity::provesOwnership);
    }
    if (ON_PUBLIC_PARAMETERS.contains(action)) {
      return resources.isEmpty() || !resources.stream().allMatch(Sensitivity::isPublicParameter);
    }
    return !ANYWHERE.contains(action);
  }

  private static boolean provesOwnership(Condition test) {
    return test.operator().equals("StringEquals")
        && test.key().endsWith(":ResourceTag/KubernetesCluster")
        && test.values().equals(List.of(Variable.CLUSTER.placeholder()));
  }

  // AWS reserves the /aws/ hierarchy, so no account can keep a secret there.
  private static boolean isPublicParameter(String resource) {
    return Arn.parse(resource)
        .filter(arn -> arn.resource().startsWith("parameter/aws/service/"))
        .isPresent();
  }

  private static Set<String> listed(String heading) {
    Set<String> actions = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Block block : LIST) {
      if (block.heading().equals(heading)) {
        actions.addAll(block.all("read"));
        actions.addAll(block.all("write"));
      }
    }
    return actions;
  }
}
