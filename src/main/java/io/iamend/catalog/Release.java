package io.iamend.catalog;

import io.iamend.text.InputException;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An upstream release, such as 2.7.0 or 1.8.0-beta.1.
 *
 * @param stage alpha, beta or rc; empty for a final release
 */
public record Release(int major, int minor, int patch, String stage, int stageNumber)
    implements Comparable<Release> {
  private static final Pattern FORM =
      Pattern.compile(
          "v?(\\d{1,4})\\.(\\d{1,4})(?:\\.(\\d{1,4}))?(?:-(alpha|beta|rc)\\.?(\\d{1,4}))?");
  private static final Comparator<Release> ORDER =
      Comparator.comparingInt(Release::major)
          .thenComparingInt(Release::minor)
          .thenComparingInt(Release::patch)
          .thenComparing(release -> release.stage().isEmpty())
          .thenComparing(Release::stage)
          .thenComparingInt(Release::stageNumber);

  public static Optional<Release> parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new Release(
            Integer.parseInt(match.group(1)),
            Integer.parseInt(match.group(2)),
            match.group(3) == null ? 0 : Integer.parseInt(match.group(3)),
            match.group(4) == null ? "" : match.group(4),
            match.group(5) == null ? 0 : Integer.parseInt(match.group(5))));
  }

  public static Release of(String text) {
    return parse(text)
        .orElseThrow(
            () ->
                new InputException(
                    "\"" + text + "\" is not a release; expected one such as 1.30.4 or v2.7.0"));
  }

  public boolean isBefore(Release other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(Release other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return major
        + "."
        + minor
        + "."
        + patch
        + (stage.isEmpty() ? "" : "-" + stage + "." + stageNumber);
  }
}
