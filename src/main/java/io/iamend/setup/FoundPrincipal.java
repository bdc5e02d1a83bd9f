package io.iamend.setup;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Identification;
import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.compare.DeclaredFeatures;
import io.iamend.compare.PolicyOrigin;
import io.iamend.compare.RoleComparison;
import io.iamend.config.PrincipalEntry;
import io.iamend.plan.SpecRoles;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One role or user of a cluster, and what IAM or a spec says about it.
 *
 * @param record null for a role that only a spec names
 * @param releases those that its policies fit, oldest first; empty if they fit none
 * @param features as a configuration declares them
 * @param spec null unless a spec names the role; its features and values then come from there
 * @param disagreements where its name, tags and trust policy contradict each other
 */
record FoundPrincipal(
    PrincipalArn arn,
    Profile profile,
    @Nullable IamRecord record,
    List<Release> releases,
    List<String> features,
    Bindings values,
    SpecRoles.@Nullable Role spec,
    List<String> disagreements) {

  /** Empty for a principal that belongs to no cluster. */
  static Optional<FoundPrincipal> inIam(Catalog catalog, IamRecord record) {
    Identification identity = Recognizer.identify(catalog, record.arn().name(), record);
    Recognition chosen = identity.chosen().orElse(null);
    if (chosen == null) {
      return Optional.empty();
    }
    Profile profile = catalog.profile(chosen.profile());
    PolicyOrigin origin =
        RoleComparison.of(profile, null, record.arn(), chosen.bindings(), record.policies())
            .origin();
    String cluster = origin.values().get(Variable.CLUSTER).orElse(null);
    return Optional.of(
        new FoundPrincipal(
            record.arn(),
            profile,
            record,
            origin.releases(),
            origin.features(),
            origin.values(),
            null,
            identity.disagreements(profile.name(), cluster)));
  }

  /** {@code inIam} is the same role where it exists already; only its policies tell the release. */
  static FoundPrincipal inSpec(
      SpecRoles.Role role, PrincipalArn arn, @Nullable FoundPrincipal inIam) {
    return inIam == null
        ? new FoundPrincipal(
            arn, role.profile(), null, List.of(), role.features(), role.values(), role, List.of())
        : new FoundPrincipal(
            inIam.arn,
            role.profile(),
            inIam.record,
            inIam.releases,
            role.features(),
            role.values().orElse(inIam.values),
            role,
            inIam.disagreements);
  }

  /** The same principal, with what its cluster tells and its own policies do not. */
  FoundPrincipal within(List<Release> clusterReleases, Bindings clusterValues) {
    List<Release> both = releases.stream().filter(clusterReleases::contains).toList();
    return new FoundPrincipal(
        arn,
        profile,
        record,
        both.isEmpty() ? releases : both,
        features,
        values.orElse(clusterValues),
        spec,
        disagreements);
  }

  /** The values that hold for its whole cluster. cert-manager's zone need not be the cluster's. */
  Bindings clusterValues() {
    Map<Variable, String> shared = new HashMap<>(values.values());
    if (KopsRole.ofProfile(profile.name()).equals(Optional.of(KopsRole.CERT_MANAGER))) {
      shared.remove(Variable.DNS_ZONE);
    }
    return new Bindings(shared);
  }

  /**
   * Whether an entry that was made for the whole cluster says the same of this principal as one of
   * its own would. If it did not, iamend would offer it permissions that it has no use for.
   */
  boolean isDescribedBy(PrincipalEntry shared, PrincipalEntry own) {
    Optional<String> zone = values.get(Variable.DNS_ZONE);
    if (zone.isPresent() && !zone.equals(shared.bindings().get(Variable.DNS_ZONE))) {
      return false;
    }
    if (spec != null || record == null) {
      return granted(shared.release(), shared.features())
          .equals(granted(shared.release(), features));
    }
    RoleComparison underShared = RoleComparison.of(profile, shared, arn, values, record.policies());
    RoleComparison underOwn = RoleComparison.of(profile, own, arn, values, record.policies());
    return releases.isEmpty()
        || (underShared.releaseWarning().isEmpty()
            && underShared.missing().size() <= underOwn.missing().size());
  }

  private Set<Permission> granted(@Nullable Release declared, @Nullable List<String> listed) {
    Release release = Optional.ofNullable(declared).or(profile::newest).orElse(null);
    List<String> on = DeclaredFeatures.of(listed).on(profile, release);
    return Set.copyOf(Baseline.of(profile, release, on, values).permissions());
  }
}
