package io.iamend.compare;

import io.iamend.catalog.Release;
import java.util.Comparator;
import java.util.List;

/**
 * How well one release explains a policy, with the features that explain it best.
 *
 * @param features those that the policy shows to be on
 * @param usesIrsa whether the defaults that IRSA moves to other roles are absent together
 * @param absentDefaults the release's other default features whose permissions the policy lacks
 * @param needed how many permissions the release grants with those features
 * @param missing how many of them the policy lacks
 * @param explained how many of the policy's grants, each one action on one resource, they cover
 */
record ReleaseFit(
    Release release,
    List<String> features,
    boolean usesIrsa,
    List<String> absentDefaults,
    int needed,
    int missing,
    int explained) {
  static final String IRSA = "irsa";
  static final Comparator<ReleaseFit> BEST_FIRST =
      Comparator.comparingInt((ReleaseFit fit) -> -fit.score())
          .thenComparingInt(ReleaseFit::missing)
          .thenComparingInt(fit -> fit.absentDefaults().size());

  int score() {
    return explained - missing;
  }

  /** Whether the policy is recognisably this release's: it holds three quarters of it. */
  boolean isClose() {
    return explained > missing && missing * 4 <= needed;
  }

  ReleaseFit sameFor(Release other) {
    return new ReleaseFit(other, features, usesIrsa, absentDefaults, needed, missing, explained);
  }
}
