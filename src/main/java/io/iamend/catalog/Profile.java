package io.iamend.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
