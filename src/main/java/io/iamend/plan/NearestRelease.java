package io.iamend.plan;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The known release that stands for the one that was asked for.
 *
 * @param release null for a profile that has no releases, as an operator's own has none
 * @param notice says so where the two differ
 */
public record NearestRelease(@Nullable Release release, @Nullable String notice) {
  /** With nothing asked for, the newest. */
  public static NearestRelease of(Profile profile, @Nullable String asked) {
    List<Release> known = profile.releases();
    if (asked == null) {
      return new NearestRelease(known.isEmpty() ? null : known.get(known.size() - 1), null);
    }
    List<String> names = known.stream().map(Release::toString).toList();
    Release wanted =
        Release.parse(asked)
            .orElseThrow(() -> new InputException(Spelling.unknown("release", asked, names)));
    if (known.isEmpty() || known.contains(wanted)) {
      return new NearestRelease(wanted, null);
    }
    // Midway, the later one wins: a release that lacks a permission is what breaks clusters.
    Release nearest =
        known.stream()
            .min(
                Comparator.<Release>comparingLong(one -> Math.abs(series(one) - series(wanted)))
                    .thenComparingInt(
                        one ->
                            series(one) == series(wanted)
                                ? Math.abs(one.patch() - wanted.patch())
                                : 0)
                    .thenComparing(one -> one.isBefore(wanted))
                    .thenComparingInt(
                        one -> one.isBefore(wanted) ? -known.indexOf(one) : known.indexOf(one)))
            .orElseThrow();
    return new NearestRelease(
        nearest,
        "The catalog has no release %s of %s; using the nearest, %s. Known releases: %s."
            .formatted(wanted, profile.name(), nearest, String.join(", ", names)));
  }

  private static long series(Release release) {
    return release.major() * 10_000L + release.minor();
  }
}
