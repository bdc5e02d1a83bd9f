package io.iamend.setup;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code principals}, with what its members have in common.
 *
 * @param match a member's ARN, or the pattern of the members' cluster
 * @param members the principals whose facts it states; the first has the most to tell
 */
record DraftEntry(String match, List<FoundPrincipal> members) {
  DraftEntry {
    // A control plane's policy changes in most releases, and a bastion's in none.
    members =
        members.stream()
            .sorted(Comparator.comparingInt(one -> -one.profile().permissions().size()))
            .toList();
  }

  static DraftEntry of(FoundPrincipal principal) {
    return new DraftEntry(principal.arn().toString(), List.of(principal));
  }

  boolean isPattern() {
    return match.contains("*");
  }

  /** A pattern names no profile, because each role's own name and tags tell it. */
  Optional<Profile> profile() {
    return members.stream()
        .filter(one -> one.arn().toString().equals(match))
        .map(FoundPrincipal::profile)
        .findFirst();
  }

  boolean isFromSpec() {
    return members.stream().anyMatch(one -> one.spec() != null);
  }

  /** The releases that fit the first member, narrowed by each other member that agrees. */
  List<Release> fittingReleases() {
    List<Release> fitting = List.of();
    for (FoundPrincipal member : members) {
      List<Release> both = fitting.stream().filter(member.releases()::contains).toList();
      if (fitting.isEmpty()) {
        fitting = member.releases();
      } else if (!both.isEmpty()) {
        fitting = both;
      }
    }
    return fitting;
  }

  /** The newest release that the policies fit; failing that, kops's for the spec's Kubernetes. */
  Optional<Release> release() {
    return fittingReleases().stream().max(Comparator.naturalOrder()).or(this::releaseForKubernetes);
  }

  /** Null where nothing was learned, because a declared list is closed. */
  @Nullable List<String> features() {
    List<String> listed =
        members.stream().flatMap(one -> one.features().stream()).distinct().toList();
    List<String> features = new ArrayList<>();
    listed.stream()
        .filter(name -> !isOff(name) && !isDefaultForAll(name))
        .sorted()
        .forEach(features::add);
    listed.stream()
        .filter(name -> isOff(name) && isOffForAll(name, listed))
        .sorted()
        .forEach(features::add);
    return features.isEmpty() && !isFromSpec() ? null : features;
  }

  /** The cluster's name, state store and the like, less those that are upstream's defaults. */
  Bindings values() {
    Bindings all =
        members.stream()
            .map(one -> one.arn().toString().equals(match) ? one.values() : one.clusterValues())
            .reduce(Bindings.NONE, Bindings::orElse);
    Bindings defaults = members.get(0).profile().defaults();
    Bindings own = Bindings.NONE;
    for (Variable variable : all.values().keySet()) {
      if (!all.get(variable).equals(defaults.get(variable))) {
        own = own.with(variable, all.get(variable).orElse(null));
      }
    }
    return own;
  }

  PrincipalEntry toEntry() {
    String profile = profile().map(Profile::name).orElse(null);
    return new PrincipalEntry(
        match, profile, release().orElse(null), features(), values(), false, null);
  }

  private Optional<Release> releaseForKubernetes() {
    FoundPrincipal first = members.get(0);
    Release kubernetes = first.spec() == null ? null : first.spec().kubernetes();
    return first.profile().releases().stream()
        .filter(one -> kubernetes != null && one.minor() == kubernetes.minor())
        .max(Comparator.naturalOrder());
  }

  /** A default needs no mention, and a feature that no member has is a switch such as irsa. */
  private boolean isDefaultForAll(String feature) {
    List<FoundPrincipal> concerned =
        members.stream().filter(one -> one.profile().featureNames().contains(feature)).toList();
    return !concerned.isEmpty() && concerned.stream().allMatch(one -> isDefault(one, feature));
  }

  /** A default stays on for the cluster if any of its roles has it. */
  private boolean isOffForAll(String off, List<String> listed) {
    String feature = off.substring(PrincipalEntry.FEATURE_OFF.length());
    List<FoundPrincipal> concerned =
        members.stream().filter(one -> isDefault(one, feature)).toList();
    return !listed.contains(feature)
        && !concerned.isEmpty()
        && concerned.stream().allMatch(one -> one.features().contains(off));
  }

  private boolean isDefault(FoundPrincipal member, String feature) {
    return member
        .profile()
        .featuresOn(release().orElse(null), List.of(), List.of())
        .contains(feature);
  }

  private static boolean isOff(String feature) {
    return feature.startsWith(PrincipalEntry.FEATURE_OFF);
  }
}
