package io.iamend.report;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A finding's timeline as inline SVG bars, on the time axis that the whole page shares. */
final class TimelineChart {
  private static final int HEIGHT = 40;
  private static final int LOWEST_BAR = 3;
  private static final int SLOT = 10;

  /** A short span is centred among this many slots, so that one denial is a bar and not a slab. */
  private static final int FEWEST_SLOTS = 24;

  private TimelineChart() {}

  static String render(Timeline timeline, Timeline whole) {
    if (timeline.isEmpty()) {
      return "<small>The input gives no dates.</small>";
    }
    List<Long> counts = timeline.countsAlong(whole);
    long peak = Collections.max(counts);
    int slots = Math.max(FEWEST_SLOTS, counts.size());
    int lead = (slots - counts.size()) / 2;
    var bars = new StringBuilder();
    for (int i = 0; i < counts.size(); i++) {
      long count = counts.get(i);
      if (count > 0) {
        long height = Math.max(LOWEST_BAR, count * HEIGHT / peak);
        bars.append(
            "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"><title>%s from %s UTC</title></rect>"
                .formatted(
                    (lead + i) * SLOT,
                    HEIGHT - height,
                    SLOT - 2,
                    height,
                    Wording.count(count, "denial"),
                    Wording.time(whole.startOf(i))));
      }
    }
    String scale = "at most " + Wording.number(peak) + " in " + inWords(whole.width());
    return """
        <svg viewBox="0 0 %s %s" preserveAspectRatio="none" role="img" \
        aria-label="Denials over time, %s">%s</svg>
        <div class="axis"><span>%s</span><span>%3$s</span><span>%s UTC</span></div>"""
        .formatted(
            slots * SLOT,
            HEIGHT,
            scale,
            bars,
            Wording.time(whole.startOf(-lead)),
            Wording.time(whole.startOf(slots - lead)));
  }

  private static String inWords(Duration width) {
    if (width.toDays() > 0) {
      return Wording.count(width.toDays(), "day");
    }
    if (width.toHours() > 0) {
      return Wording.count(width.toHours(), "hour");
    }
    return width.toMinutes() > 0
        ? Wording.count(width.toMinutes(), "minute")
        : Wording.count(width.toSeconds(), "second");
  }
}
