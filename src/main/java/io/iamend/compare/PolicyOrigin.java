package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The release, features and values that a principal's policies were made for, read from the
 * policies themselves. iamend's own grants are left out.
 *
 * <p>Each known release is scored by how many of the policies' grants it explains, less how many of
 * its own permissions the policies lack. Several releases often share one policy, and then they all
 * fit equally. Policies that lack more than a quarter of every release are not taken for any.
 */
@Internal
public final class PolicyOrigin {
  /** A team may add an action or two by hand that a later release happens to grant too. */
  private static final int CLEAR_LEAD = 3;

  private final Profile profile;
  private final Bindings values;
  private final ReleaseFitter fitter;
  private final List<ReleaseFit> best;

  private PolicyOrigin(Profile profile, PrincipalPolicies policies, Bindings known) {
    PrincipalPolicies own = policies.withoutIamendGrants();
    this.profile = profile;
    this.values = ValuesInPolicies.complete(known, profile.permissions(), own.statements());
    var anyRelease = Baseline.of(profile, null, profile.featureNames(), valuesOrDefaults());
    this.fitter = new ReleaseFitter(profile, new Comparison(anyRelease, known, own, null));
    List<ReleaseFit> close = fitter.fitEach().stream().filter(ReleaseFit::isClose).toList();
    this.best =
        close.stream()
            .min(ReleaseFit.BEST_FIRST)
            .map(top -> close.stream().filter(fit -> ReleaseFit.BEST_FIRST.compare(fit, top) == 0))
            .orElse(Stream.empty())
            .toList();
  }

  /** Reads the policies; {@code known} holds the values that need not be looked for. */
  public static PolicyOrigin of(Profile profile, PrincipalPolicies policies, Bindings known) {
    return new PolicyOrigin(profile, policies, known);
  }

  /** The releases that fit best, oldest first; empty if the policies resemble none. */
  public List<Release> releases() {
    return best.stream().map(ReleaseFit::release).toList();
  }

  /** The newest of {@link #releases}. */
  public Optional<Release> release() {
    return newestFit().map(ReleaseFit::release);
  }

  /** Whether the policies hold all that those releases grant. */
  public boolean isComplete() {
    return newestFit().filter(fit -> fit.missing() == 0).isPresent();
  }

  /** The known values, with the cluster, state store, zone and others that the policies name. */
  public Bindings values() {
    return values;
  }

  /**
   * The features as a configuration would declare them: optional ones that are on, switches such as
   * irsa, and with a minus sign the defaults that are off.
   */
  public List<String> features() {
    ReleaseFit fit = newestFit().orElse(null);
    if (fit == null) {
      return List.of();
    }
    List<String> defaults = profile.defaultFeatures(best.get(0).release());
    List<String> declared = new ArrayList<>(fit.features());
    declared.removeAll(defaults);
    if (fit.usesIrsa()) {
      declared.add(ReleaseFit.IRSA);
    }
    fit.absentDefaults().forEach(name -> declared.add(PrincipalEntry.FEATURE_OFF + name));
    return List.copyOf(declared);
  }

  /** Whether the policies were clearly made for a later release than the declared one. */
  public boolean isLaterThan(Release declared) {
    Release release = DeclaredRelease.of(profile, declared).nearest();
    return !best.isEmpty()
        && release.isBefore(best.get(0).release())
        && best.get(0).score() - fitter.fit(release).score() >= CLEAR_LEAD;
  }

  Bindings valuesOrDefaults() {
    return values.orElse(profile.defaults()).orElse(Bindings.NONE.with(Variable.PARTITION, "aws"));
  }

  private Optional<ReleaseFit> newestFit() {
    return best.isEmpty() ? Optional.empty() : Optional.of(best.get(best.size() - 1));
  }
}
