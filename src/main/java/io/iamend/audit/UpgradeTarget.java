package io.iamend.audit;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import java.util.List;
import java.util.function.Predicate;

/**
 * Decides whose release {@code --release} names, since a fleet mixes projects and their numbers
 * overlap. For example, 1.34.3 is kops's although the cluster autoscaler has a 1.34 too, and 2.7.0
 * is CAPA's although the load balancer controller has one. An add-on is meant only where the audit
 * holds no kops or CAPA principal that the number fits.
 */
final class UpgradeTarget {
  private UpgradeTarget() {}

  /** Those of the audited profiles to which the release applies. */
  static List<Profile> among(List<Profile> audited, Release release) {
    Predicate<Profile> clusterTool = one -> one.tool() == Tool.KOPS || one.tool() == Tool.CAPA;
    Predicate<Profile> addOn = one -> one.tool() == Tool.ADDON;
    // A tool's profiles go together, although some of them know fewer releases than others.
    List<Tool> tools =
        audited.stream()
            .filter(clusterTool.and(one -> fits(one, release)))
            .map(Profile::tool)
            .toList();
    return audited.stream()
        .filter(
            tools.isEmpty()
                ? addOn.and(one -> fits(one, release))
                : one -> tools.contains(one.tool()))
        .toList();
  }

  /** Whether it lies among the profile's releases of that major version, or follows the newest. */
  private static boolean fits(Profile profile, Release release) {
    List<Integer> minors =
        profile.releases().stream()
            .filter(known -> known.major() == release.major())
            .map(Release::minor)
            .toList();
    boolean newestMajor =
        profile.newest().filter(one -> one.major() == release.major()).isPresent();
    return minors.stream().anyMatch(minor -> minor <= release.minor())
        && (newestMajor || minors.stream().anyMatch(minor -> minor >= release.minor()));
  }
}
