package io.iamend.text;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one way to write a length of time, in flags and in the configuration. */
@Internal
public final class Durations {
  /** Examples for an error message. */
  public static final String EXAMPLES = "90m, 12h, 7d or 2w";

  private static final Pattern FORM = Pattern.compile("(\\d{1,5})([smhdw])");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1),
          "w", Duration.ofDays(7));

  private Durations() {}

  /** A whole number, which may be zero, and a unit; empty for any other text. */
  public static Optional<Duration> parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    return form.matches()
        ? Optional.ofNullable(UNITS.get(form.group(2)))
            .map(unit -> unit.multipliedBy(Long.parseLong(form.group(1))))
        : Optional.empty();
  }
}
