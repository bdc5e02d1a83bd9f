package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PodIdentityAssociation;
import io.iamend.policy.ServiceAccount;
import io.iamend.policy.TrustPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the role of an add-on or of EKS, whatever its name, by {@link AddOn.Signs}. */
final class AddOnPrincipals {
  private AddOnPrincipals() {}

  static List<Recognition> evidence(Tool tool, String name, @Nullable IamRecord record) {
    List<AddOn> candidates = AddOn.all().stream().filter(one -> one.tool() == tool).toList();
    List<Recognition> evidence = new ArrayList<>();
    if (record != null) {
      candidates.forEach(addOn -> evidence.addAll(byServiceAccount(addOn, record)));
      candidates.forEach(addOn -> evidence.addAll(byPolicyNames(addOn, record)));
    }
    // The longest pattern is the most exact: a node group's role also fits *-iam-service-role.
    candidates.stream()
        .filter(addOn -> longestFit(addOn, name) > 0)
        .max(Comparator.comparingInt(addOn -> longestFit(addOn, name)))
        .ifPresent(one -> evidence.add(new Recognition(one.profile(), Bindings.NONE, Basis.NAME)));
    candidates.stream()
        .filter(addOn -> record != null && trustsOnlyItsServices(addOn, record.trust()))
        .forEach(
            one -> evidence.add(new Recognition(one.profile(), Bindings.NONE, Basis.TRUST_POLICY)));
    return evidence;
  }

  private static int longestFit(AddOn addOn, String roleName) {
    return addOn.signs().roleNames().stream()
        .filter(pattern -> Glob.matches(pattern, roleName))
        .mapToInt(String::length)
        .max()
        .orElse(0);
  }

  private static List<Recognition> byServiceAccount(AddOn addOn, IamRecord record) {
    List<Recognition> evidence = new ArrayList<>();
    List<String> clusters =
        record.podIdentities().stream()
            .filter(association -> runsAs(addOn, association.serviceAccount()))
            .map(PodIdentityAssociation::cluster)
            .distinct()
            .toList();
    if (!clusters.isEmpty()) {
      // A role that several clusters share belongs to none of them.
      Bindings values = clusters.size() == 1 ? inCluster(clusters.get(0)) : Bindings.NONE;
      evidence.add(new Recognition(addOn.profile(), values, Basis.POD_IDENTITY));
    }
    TrustPolicy trust = record.trust();
    if (trust != null && trust.serviceAccounts().stream().anyMatch(one -> runsAs(addOn, one))) {
      evidence.add(new Recognition(addOn.profile(), Bindings.NONE, Basis.TRUST_POLICY));
    }
    return evidence;
  }

  /** A trust policy may hold a pattern, as in efs-csi-*. One that admits any name says nothing. */
  private static boolean runsAs(AddOn addOn, ServiceAccount account) {
    return addOn.signs().serviceAccounts().stream()
        .map(sign -> sign.split(":", 2))
        .filter(sign -> Glob.overlaps(sign[0], account.namespace()))
        .anyMatch(
            sign ->
                Glob.covers(sign[1], account.name())
                    || (!account.name().startsWith("*")
                        && !Glob.hasWildcard(sign[1])
                        && Glob.matches(account.name(), sign[1])));
  }

  private static boolean trustsOnlyItsServices(AddOn addOn, @Nullable TrustPolicy trust) {
    List<String> trusted =
        trust == null
            ? List.of()
            : trust.allows().stream().flatMap(entry -> entry.services().stream()).toList();
    return !trusted.isEmpty() && addOn.signs().services().containsAll(trusted);
  }

  private static List<Recognition> byPolicyNames(AddOn addOn, IamRecord record) {
    return Stream.concat(
            record.policies().identity().stream().map(NamedPolicy::name),
            record.attachedPolicyArns().stream())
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
