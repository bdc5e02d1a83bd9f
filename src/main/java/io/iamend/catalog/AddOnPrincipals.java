package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Recognises the role of an add-on or of EKS, whatever its name, by {@link AddOn.Signs}. */
final class AddOnPrincipals {
  private AddOnPrincipals() {}

  static List<Recognition> evidence(Tool tool, String name, @Nullable IamRecord record) {
    List<AddOn> candidates = AddOn.all().stream().filter(one -> one.tool() == tool).toList();
    List<Recognition> evidence = new ArrayList<>();
    if (record != null) {
      candidates.forEach(addOn -> evidence.addAll(byPolicyNames(addOn, record)));
    }
    candidates.stream()
        .filter(addOn -> addOn.signs().roleNames().stream().anyMatch(p -> Glob.matches(p, name)))
        .findFirst()
        .ifPresent(one -> evidence.add(new Recognition(one.profile(), Bindings.NONE, Basis.NAME)));
    return evidence;
  }

  private static List<Recognition> byPolicyNames(AddOn addOn, IamRecord record) {
    return record.policies().identity().stream()
        .map(NamedPolicy::name)
        .map(name -> name.substring(name.lastIndexOf('/') + 1))
        .flatMap(
            name -> addOn.signs().policyNames().stream().flatMap(p -> valuesIn(p, name).stream()))
        .distinct()
        .map(values -> new Recognition(addOn.profile(), values, Basis.POLICY_NAMES))
        .toList();
  }

  /** What a name that fits the pattern says. A pattern may end in the cluster's placeholder. */
  private static Optional<Bindings> valuesIn(String pattern, String name) {
    String placeholder = Variable.CLUSTER.placeholder();
    if (!pattern.endsWith(placeholder)) {
      return Optional.of(Bindings.NONE).filter(none -> Glob.matches(pattern, name));
    }
    String start = pattern.substring(0, pattern.length() - placeholder.length());
    for (int end = 1; end < name.length(); end++) {
      if (Glob.matches(start, name.substring(0, end))) {
        return Optional.of(inCluster(name.substring(end)));
      }
    }
    return Optional.empty();
  }

  private static Bindings inCluster(String cluster) {
    return Bindings.NONE.with(Variable.CLUSTER, Variable.CLUSTER.accepts(cluster) ? cluster : null);
  }
}
