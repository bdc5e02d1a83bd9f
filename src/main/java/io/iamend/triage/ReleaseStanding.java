package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.compare.Baseline;
import io.iamend.compare.DeclaredFeatures;
import io.iamend.compare.OperatorLimits;
import io.iamend.compare.OperatorLimits.Limit;
import io.iamend.compare.RoleComparison;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalPolicies;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a principal stands against its release: which release and features it runs, and what its
 * policies lack. The configuration comes first, and the policies tell the rest where they were
 * read.
 *
 * @param comparison null where the policies were not read
 */
record ReleaseStanding(
    RecognisedPrincipal principal, Evidence evidence, @Nullable RoleComparison comparison) {

  static ReleaseStanding of(RecognisedPrincipal principal, Evidence evidence) {
    PrincipalPolicies policies = evidence.policies();
    return new ReleaseStanding(
        principal, evidence, policies == null ? null : RecentComparisons.of(principal, policies));
  }

  /** The declared release, or else the one that the policies were made for. */
  @Nullable Release release() {
    return comparison == null ? principal.release() : comparison.release().orElse(null);
  }

  /**
   * The features that may be on. A default that the policies wholly lack stays among them, since a
   * copy of upstream's policy may simply have left it out.
   */
  List<String> features() {
    if (comparison == null || principal.hasClosedFeatureList()) {
      return principal.featuresOn();
    }
    List<String> shown = DeclaredFeatures.of(comparison.features()).with();
    return new DeclaredFeatures(shown, List.of()).on(principal.profile(), release());
  }

  /**
   * Whether upstream's policy for the principal's release has the permission. kops publishes no
   * policy for its operator, so that one can never be outdated.
   */
  boolean releaseGrants(Permission permission) {
    Profile profile = principal.profile();
    Release release = release();
    return !principal.isOperator()
        && Baseline.isUpstreams(permission)
        && permission.comesWith(features())
        && (release == null
            ? permission.provenance().droppedIn() == null
            : DeclaredRelease.of(profile, release).includes(permission));
  }

  /** Whether the release is known, or the profile has none to know. */
  boolean knowsRelease() {
    return release() != null || principal.profile().releases().isEmpty();
  }

  /** The operator's limits that these permissions would lift; none where no policy was read. */
  List<Limit> limitsLiftedBy(List<Permission> permissions, Bindings values) {
    if (comparison == null) {
      return List.of();
    }
    OperatorLimits limits = comparison.operatorLimits();
    return permissions.stream()
        .flatMap(permission -> limits.liftedBy(permission, values).stream())
        .distinct()
        .toList();
  }

  /** What to say where the declared release cannot be right, or is unknown to the catalog. */
  Optional<String> releaseWarning() {
    return Optional.ofNullable(comparison)
        .flatMap(RoleComparison::releaseWarning)
        .or(
            () ->
                Optional.ofNullable(principal.release())
                    .flatMap(
                        declared -> DeclaredRelease.of(principal.profile(), declared).notice()));
  }

  FixRequest fixRequest(
      @Nullable String cluster, List<Permission> permissions, PolicyDocument patch) {
    PrincipalEntry entry = principal.entry();
    return new FixRequest(
        principal.profile(),
        principal.arn(),
        cluster,
        release(),
        features(),
        entry == null ? null : entry.managedBy(),
        evidence,
        permissions,
        patch);
  }
}
