package io.iamend.cli;

import io.iamend.text.InputException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A moment in the future, given as a day, a time or a duration. */
final class EndDate {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,5})([mhd])");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of("m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS, "d", ChronoUnit.DAYS);

  private EndDate() {}

  static Instant parse(String text, Instant now) {
    Instant end = read(text.strip(), now).truncatedTo(ChronoUnit.SECONDS);
    if (!end.isAfter(now)) {
      throw new InputException("\"" + text + "\" is not in the future");
    }
    return end;
  }

  private static Instant read(String text, Instant now) {
    Matcher duration = DURATION.matcher(text);
    if (duration.matches()) {
      return now.plus(Long.parseLong(duration.group(1)), UNITS.get(duration.group(2)));
    }
    try {
      return text.contains("T")
          ? OffsetDateTime.parse(text).toInstant()
          : LocalDate.parse(text).atTime(23, 59, 59).toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw new InputException(
          "\"%s\" is not an end date; expected 2027-01-31, 2027-01-31T09:00:00Z, 12h or 7d"
              .formatted(text),
          e);
    }
  }
}
