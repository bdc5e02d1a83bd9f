package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One principal's own policies, set against the release and features that it runs. What the
 * configuration declares comes first, and the policies themselves tell the rest. No event has a
 * say, and iamend's own grants are left out, so the result stays the same while denials arrive.
 */
@Internal
public final class RoleComparison {
  private final Profile profile;
  private final @Nullable Release declared;
  private final PolicyOrigin origin;
  private final List<String> features;
  private final Comparison comparison;
  private final List<Shortfall> missing;

  private RoleComparison(
      Profile profile,
      @Nullable PrincipalEntry entry,
      @Nullable PrincipalArn principal,
      Bindings known,
      PrincipalPolicies policies) {
    this.profile = profile;
    this.declared = entry == null ? null : entry.release();
    this.origin = PolicyOrigin.of(profile, policies, known);
    List<String> listed = entry == null ? null : entry.features();
    this.features = listed == null ? origin.features() : listed;
    Release release = release().or(profile::newest).orElse(null);
    Bindings values = origin.valuesOrDefaults();
    List<String> on = new ArrayList<>(DeclaredFeatures.of(features).on(profile, release));
    if (Baseline.usesGossip(values)) {
      on.removeAll(profile.turnedOffBy("gossip"));
    }
    Baseline loose = Baseline.of(profile, release, on, values);
    Baseline baseline = entry != null && entry.tight() ? loose.tightened() : loose;
    this.comparison = new Comparison(baseline, known, policies.withoutIamendGrants(), principal);
    this.missing = comparison.shortfalls(baseline.required());
  }

  /**
   * Compares them.
   *
   * @param entry the principal's entry in the configuration, if it has one
   * @param known values from the principal's name and tags; the entry's own come first
   */
  public static RoleComparison of(
      Profile profile,
      @Nullable PrincipalEntry entry,
      @Nullable PrincipalArn principal,
      Bindings known,
      PrincipalPolicies policies) {
    Bindings values = entry == null ? known : entry.bindings().orElse(known);
    if (principal != null) {
      values =
          values
              .with(Variable.PARTITION, principal.partition())
              .with(Variable.ACCOUNT, principal.account());
    }
    return new RoleComparison(profile, entry, principal, values, policies);
  }

  public PolicyOrigin origin() {
    return origin;
  }

  /**
   * The declared release, or else the one that the policies were made for. With neither, the
   * baseline is the newest release's.
   */
  public Optional<Release> release() {
    return Optional.ofNullable(declared).or(origin::release);
  }

  /** The declared features, or else those that the policies show, as a configuration lists them. */
  public List<String> features() {
    return features;
  }

  public Baseline baseline() {
    return comparison.baseline();
  }

  /** What the baseline grants and the policies do not, or what a Deny or the boundary stops. */
  public List<Shortfall> missing() {
    return missing;
  }

  public List<Excess> excess() {
    return comparison.excess();
  }

  /** Whether the identity policies' Allows suffice, whatever denies or bounds them. */
  public boolean isAllowed(Statement needed) {
    return comparison.isAllowed(needed);
  }

  public OperatorLimits operatorLimits() {
    return new OperatorLimits(profile, declared == null ? null : baseline().release(), comparison);
  }

  /** A sentence that says why the declared release cannot be right, if it cannot. */
  public Optional<String> releaseWarning() {
    return Optional.ofNullable(declared)
        .filter(origin::isLaterThan)
        .map(
            stale ->
                "The declared release, %s, cannot be right: the policy was made for %s or later. Correct `release` in the configuration."
                    .formatted(stale, origin.releases().get(0)));
  }
}
