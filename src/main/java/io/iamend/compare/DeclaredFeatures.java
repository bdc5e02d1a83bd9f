package io.iamend.compare;

import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.config.PrincipalEntry;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a {@code features} list as the configuration writes it, with a minus sign for "off". */
@Internal
public record DeclaredFeatures(List<String> with, List<String> without) {
  public DeclaredFeatures {
    with = List.copyOf(with);
    without = List.copyOf(without);
  }

  public static DeclaredFeatures of(@Nullable List<String> listed) {
    List<String> with = new ArrayList<>();
    List<String> without = new ArrayList<>();
    for (String name : Objects.requireNonNullElse(listed, List.<String>of())) {
      if (name.startsWith(PrincipalEntry.FEATURE_OFF)) {
        without.add(name.substring(PrincipalEntry.FEATURE_OFF.length()));
      } else {
        with.add(name);
      }
    }
    return new DeclaredFeatures(with, without);
  }

  /** The profile's features that are on in this release, or with none in the newest. */
  public List<String> on(Profile profile, @Nullable Release release) {
    Release known = release == null ? null : DeclaredRelease.of(profile, release).nearest();
    return profile.featuresOn(known, with, without);
  }
}
