package io.iamend.report;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * When a finding's denials happened, as counts in a bounded number of equal intervals. The
 * intervals widen as the span grows, and the result is the same in whatever order denials arrive.
 */
public final class Timeline {
  public static final Timeline EMPTY = new Timeline(1, new TreeMap<>());

  static final int MOST_INTERVALS = 96;

  /** Round widths in seconds. Each divides the next, so that widening loses nothing. */
  private static final List<Long> WIDTHS =
      List.of(1L, 5L, 15L, 60L, 300L, 900L, 1_800L, 3_600L, 10_800L, 21_600L, 43_200L, 86_400L);

  private final long width;

  /** Keyed by the interval's number, counted from the epoch. */
  private final NavigableMap<Long, Long> counts;

  private Timeline(long width, NavigableMap<Long, Long> counts) {
    this.width = width;
    this.counts = counts;
  }

  /** One denial's timeline, which is empty where its time is unknown. */
  public static Timeline of(@Nullable Instant time) {
    if (time == null) {
      return EMPTY;
    }
    var counts = new TreeMap<Long, Long>();
    counts.put(time.getEpochSecond(), 1L);
    return new Timeline(1, counts);
  }

  public Timeline plus(Timeline other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    long first = Math.min(firstSecond(), other.firstSecond());
    long last = Math.max(lastSecond(), other.lastSecond());
    long wide = Math.max(width, other.width);
    while (Math.floorDiv(last, wide) - Math.floorDiv(first, wide) >= MOST_INTERVALS) {
      int step = WIDTHS.indexOf(wide) + 1;
      wide = step > 0 && step < WIDTHS.size() ? WIDTHS.get(step) : wide * 2;
    }
    NavigableMap<Long, Long> merged = countsAt(wide);
    other.countsAt(wide).forEach((interval, count) -> merged.merge(interval, count, Long::sum));
    return new Timeline(wide, merged);
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  Duration width() {
    return Duration.ofSeconds(width);
  }

  /** How many intervals lie from the first denial to the last. */
  int length() {
    return isEmpty() ? 0 : (int) (counts.lastKey() - counts.firstKey() + 1);
  }

  Instant startOf(int interval) {
    return Instant.ofEpochSecond(firstSecond() + interval * width);
  }

  /** This timeline's counts in the intervals of one that includes it, so that charts line up. */
  List<Long> countsAlong(Timeline whole) {
    Long[] along = Collections.nCopies(whole.length(), 0L).toArray(Long[]::new);
    countsAt(whole.width)
        .forEach((interval, count) -> along[(int) (interval - whole.counts.firstKey())] = count);
    return List.of(along);
  }

  private long firstSecond() {
    return counts.firstKey() * width;
  }

  private long lastSecond() {
    return counts.lastKey() * width;
  }

  private NavigableMap<Long, Long> countsAt(long wide) {
    if (wide == width) {
      return new TreeMap<>(counts);
    }
    var widened = new TreeMap<Long, Long>();
    counts.forEach(
        (interval, count) ->
            widened.merge(Math.floorDiv(interval * width, wide), count, Long::sum));
    return widened;
  }
}
