package io.iamend.plan;

import io.iamend.catalog.Bindings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a profile's permissions are wanted.
 *
 * @param release as the user wrote it; null for the newest
 * @param with features that are on, beside upstream's defaults
 * @param without features that are off, whether or not they are defaults
 */
public record Selection(
    @Nullable String release, List<String> with, List<String> without, Bindings bindings) {
  public static final Selection DEFAULTS = new Selection(null, List.of(), List.of(), Bindings.NONE);

  public Selection {
    with = List.copyOf(with);
    without = List.copyOf(without);
  }

  /** This selection, with {@code fallback} deciding all that it leaves open. */
  public Selection orElse(Selection fallback) {
    return new Selection(
        release == null ? fallback.release : release,
        joined(with, fallback.with, without),
        joined(without, fallback.without, with),
        bindings.orElse(fallback.bindings));
  }

  private static List<String> joined(List<String> own, List<String> more, List<String> overruled) {
    return Stream.concat(own.stream(), more.stream().filter(name -> !overruled.contains(name)))
        .distinct()
        .toList();
  }
}
