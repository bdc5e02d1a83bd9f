package io.iamend.denial;

import io.iamend.text.Internal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An event's time as CloudTrail writes it, or as SQL and forwarders rewrite it. */
@Internal
public final class EventTimes {
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "(\\d{4})[-/.](\\d\\d)[-/.](\\d\\d)[T ](\\d\\d):(\\d\\d):(\\d\\d)(?:[.,]\\d{1,9})?"
              + " ?(?:Z|UTC|([+-]\\d\\d(?::?\\d\\d)?))?");

  private EventTimes() {}

  /** To the second, in UTC unless the text has an offset; null where it would be a guess. */
  public static @Nullable Instant parse(String text) {
    Matcher time = YEAR_FIRST.matcher(text);
    if (!time.matches()) {
      return null;
    }
    int[] fields = new int[6];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = Integer.parseInt(time.group(i + 1));
    }
    try {
      return LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5])
          .toInstant(time.group(7) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(7)));
    } catch (DateTimeException e) {
      return null;
    }
  }
}
