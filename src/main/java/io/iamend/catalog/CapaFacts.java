package io.iamend.catalog;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is particular to Cluster API Provider AWS. {@link CapaRole} lists its roles. */
final class CapaFacts implements ToolFacts {
  @Override
  public String title(String profile) {
    return "CAPA";
  }

  @Override
  public String releaseName(String profile, Release release) {
    return "CAPA v" + release;
  }

  @Override
  public List<Recognition> evidence(String name, @Nullable IamRecord record) {
    return Stream.concat(
            Stream.ofNullable(record).flatMap(r -> CapaPrincipals.byPolicyNames(name, r).stream()),
            CapaPrincipals.byName(name).stream())
        .toList();
  }

  @Override
  public Optional<String> roleName(String profile, Bindings values) {
    String prefix = values.get(Variable.NAME_PREFIX).orElse("");
    String suffix = values.get(Variable.NAME_SUFFIX).orElse(CapaRole.DEFAULT_SUFFIX);
    return CapaRole.ofProfile(profile).map(role -> prefix + role.base() + suffix);
  }

  @Override
  public Optional<String> specKey(String profile, @Nullable PrincipalArn principal) {
    Optional<CapaRole> own = CapaRole.ofProfile(profile);
    if (own.isEmpty() || principal == null) {
      return own.map(CapaRole::specKey);
    }
    if (principal.kind() == PrincipalArn.Kind.USER) {
      return Optional.of("bootstrapUser")
          .filter(key -> principal.name().contains(CapaRole.BOOTSTRAP_USER));
    }
    // The control-plane role carries the other two roles' policies as well.
    return Stream.of(own.get(), CapaRole.CONTROL_PLANE)
        .filter(role -> principal.name().contains(role.base()))
        .findFirst()
        .map(CapaRole::specKey);
  }

  /** clusterawsadm attaches these to the nodes' role unless EKS is disabled. */
  @Override
  public List<ManagedPolicy> managedPolicies(String profile, Collection<String> features) {
    return profile.equals(CapaRole.NODE.profile()) && features.contains("eks")
        ? ManagedPolicy.named(List.of("AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy"))
        : List.of();
  }
}
