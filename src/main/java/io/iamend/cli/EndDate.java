package io.iamend.cli;

import io.iamend.text.Durations;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A moment in the future, given as a day, a time or a duration. */
final class EndDate {
  private EndDate() {}

  static Instant parse(String text, Instant now) {
    Instant end = read(text.strip(), now).truncatedTo(ChronoUnit.SECONDS);
    if (!end.isAfter(now)) {
      throw new InputException("\"" + text + "\" is not in the future");
    }
    return end;
  }

  private static Instant read(String text, Instant now) {
    Optional<Duration> duration = Durations.parse(text);
    if (duration.isPresent()) {
      return now.plus(duration.get());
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
