package io.iamend.report;

import static io.iamend.report.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final long SEED = 7;

  @Test
  void staysBoundedAndKeepsEveryDenialInAnyOrder() {
    var random = new Random(SEED);
    for (int round = 0; round < 200; round++) {
      long span = 1L << random.nextInt(36);
      List<Instant> times = new ArrayList<>();
      random.longs(100, -span, span).forEach(offset -> times.add(NOON.plusSeconds(offset)));
      Timeline timeline = of(times);
      Collections.shuffle(times, random);
      Timeline halves = of(times.subList(0, 40)).plus(of(times.subList(40, 100)));

      List<Long> counts = timeline.countsAlong(timeline);
      assertThat(counts).as("seed %d", SEED).hasSizeLessThanOrEqualTo(Timeline.MOST_INTERVALS);
      assertThat(counts.stream().mapToLong(count -> count).sum())
          .as("seed %d", SEED)
          .isEqualTo(100);
      assertThat(halves.countsAlong(halves)).as("seed %d", SEED).isEqualTo(counts);
    }
  }

  @Test
  void chartsShareThePagesAxis() {
    Timeline early = of(List.of(NOON, NOON.plusSeconds(1)));
    Timeline whole = early.plus(Timeline.of(NOON.plus(Duration.ofDays(3))));

    assertThat(whole.width()).isEqualTo(Duration.ofHours(1));
    assertThat(early.countsAlong(whole)).hasSize(73).startsWith(2L, 0L).endsWith(0L);
    assertThat(TimelineChart.render(early, whole))
        .containsOnlyOnce("<rect")
        .contains("2 denials from 2025-03-01 12:00:00 UTC", "2025-03-04 13:00:00 UTC");
  }

  @Test
  void aFindingWithNoDatesSaysSo() {
    assertThat(TimelineChart.render(Timeline.of(null), Timeline.EMPTY)).contains("no dates");
  }

  private static Timeline of(List<Instant> times) {
    return times.stream().map(Timeline::of).reduce(Timeline.EMPTY, Timeline::plus);
  }
}
