package io.iamend.plan;

import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The known release that stands for the one that was asked for, by {@link DeclaredRelease}'s rule.
 *
 * @param release null for a profile that has no releases, as an operator's own has none
 * @param notice says so where the two differ
 */
public record NearestRelease(@Nullable Release release, @Nullable String notice) {
  /** With nothing asked for, the newest. */
  public static NearestRelease of(Profile profile, @Nullable String asked) {
    Release newest = profile.newest().orElse(null);
    if (asked == null) {
      return new NearestRelease(newest, null);
    }
    Release wanted =
        Release.parse(asked)
            .orElseThrow(
                () ->
                    new InputException(
                        "unknown release \"%s\"; expected a version such as %s"
                            .formatted(asked, newest == null ? "1.30.4" : newest)));
    DeclaredRelease declared = DeclaredRelease.of(profile, wanted);
    return new NearestRelease(declared.nearest(), declared.notice().orElse(null));
  }
}
