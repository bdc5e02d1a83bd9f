package io.iamend.catalog;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of principal, such as {@code kops/node}, with all that any known release grants it.
 *
 * @param releases the releases that the catalog was built from, oldest first
 * @param defaults values that upstream uses unless told otherwise, such as CAPA's name suffix
 */
public record Profile(
    String name,
    Tool tool,
    String description,
    List<Release> releases,
    List<Feature> features,
    Bindings defaults,
    List<Permission> permissions) {
  /** The kops CLI's own profile, which is never patched without a person. */
  public static final String KOPS_OPERATOR = "kops/operator";

  public Profile {
    releases = List.copyOf(releases);
    features = List.copyOf(features);
    permissions = List.copyOf(permissions);
  }

  /** Every form of the action, in any release and under any feature. */
  public List<Permission> forms(String action) {
    return permissions.stream().filter(permission -> permission.grants(action)).toList();
  }

  public List<String> featureNames() {
    return features.stream().map(Feature::name).toList();
  }

  public List<String> defaultFeatures() {
    return features.stream().filter(Feature::onByDefault).map(Feature::name).toList();
  }

  /** The features that upstream turned on by itself in that release. */
  public List<String> defaultFeatures(Release release) {
    return features.stream()
        .filter(feature -> feature.onByDefaultIn(release))
        .map(Feature::name)
        .toList();
  }

  /** This profile's features that are off while {@code feature} is on. */
  public List<String> turnedOffBy(String feature) {
    return tool.facts().turnedOffBy(feature, name).stream()
        .filter(featureNames()::contains)
        .toList();
  }

  /**
   * The features that are on: the release's defaults and those in {@code with}, less those in
   * {@code without} and those that one in {@code with} turns off. Names of other profiles' features
   * are allowed, since one list describes a whole cluster: {@code irsa} is no feature of kops's
   * control plane, and still moves the add-ons' permissions away from it.
   *
   * @param release a known release; null for the newest
   */
  public List<String> featuresOn(
      @Nullable Release release, Collection<String> with, Collection<String> without) {
    List<String> defaults = release == null ? defaultFeatures() : defaultFeatures(release);
    Set<String> off = new HashSet<>(without);
    for (String feature : with) {
      List<String> others = turnedOffBy(feature);
      if (!featureNames().contains(feature)) {
        off.addAll(others);
      } else if (!others.isEmpty() && grantsSomething(feature, release)) {
        // An alternative policy replaces the main one, unless the user asks for both.
        others.stream().filter(other -> !with.contains(other)).forEach(off::add);
      }
    }
    return featureNames().stream()
        .filter(feature -> defaults.contains(feature) || with.contains(feature))
        .filter(feature -> !off.contains(feature))
        .toList();
  }

  private boolean grantsSomething(String feature, @Nullable Release release) {
    return permissions.stream()
        .filter(permission -> permission.features().contains(feature))
        .map(Permission::provenance)
        .anyMatch(when -> release == null ? when.droppedIn() == null : when.includes(release));
  }

  public Optional<Feature> feature(String featureName) {
    return features.stream().filter(feature -> feature.name().equals(featureName)).findFirst();
  }

  /** The newest known release; an operator's own profile has none. */
  public Optional<Release> newest() {
    return releases.stream().max(Comparator.naturalOrder());
  }

  /** The earliest release known to have the form, looking back past changes of its features. */
  public @Nullable Release firstRelease(Permission permission) {
    Release since = permission.provenance().since();
    return permissions.stream()
        .filter(other -> since != null && since.equals(other.provenance().droppedIn()))
        .filter(permission::hasFormOf)
        .findFirst()
        .map(this::firstRelease)
        .orElse(since);
  }
}
