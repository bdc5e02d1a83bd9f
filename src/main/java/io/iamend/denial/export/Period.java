package io.iamend.denial.export;

import io.iamend.text.Durations;
import io.iamend.text.InputException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The time that a user asks about. A null end is open; {@code until} itself lies outside. */
public record Period(@Nullable Instant since, @Nullable Instant until) {
  public static final Period ALWAYS = new Period(null, null);

  public Period {
    if (since != null && until != null && !since.isBefore(until)) {
      throw new InputException("--since (" + since + ") must lie before --until (" + until + ")");
    }
  }

  /** Each end is an age such as {@code 7d}, a date or a time, in UTC unless it says otherwise. */
  public static Period parse(@Nullable String since, @Nullable String until, Instant now) {
    return new Period(
        since == null ? null : instant("--since", since, now),
        until == null ? null : instant("--until", until, now));
  }

  /** An unknown time counts as inside, so that a log line with no date is not lost. */
  public boolean includes(@Nullable Instant time) {
    return time == null || overlaps(time, time);
  }

  public boolean overlaps(Instant first, Instant last) {
    return (since == null || !last.isBefore(since)) && (until == null || first.isBefore(until));
  }

  private static Instant instant(String flag, String text, Instant now) {
    Optional<Duration> age = Durations.parse(text);
    if (age.isPresent()) {
      return now.minus(age.get());
    }
    String iso = text.replace(' ', 'T');
    try {
      if (!iso.contains("T")) {
        return LocalDate.parse(iso).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      return iso.matches(".*T[\\d:.]+")
          ? LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC)
          : OffsetDateTime.parse(iso).toInstant();
    } catch (DateTimeException e) {
      throw new InputException(
          flag
              + ": \""
              + text
              + "\" is not an age (90m, 12h, 7d, 2w), a date (2026-01-31) or a time (2026-01-31T08:00:00Z)",
          e);
    }
  }
}
