package io.iamend.explain;

import static io.iamend.testing.TrailRecords.denied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Source;
import io.iamend.report.Report;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  private int decided;
  private final Tally tally = new Tally(Period.ALWAYS, denial -> denial, this::decide);

  private Decision decide(Denial denial) {
    decided++;
    var advice = new Decision.Advice("", "", List.of(), List.of());
    return new Decision(
        null,
        null,
        null,
        denial.action(),
        denial.cause(),
        Verdict.INCOMPLETE,
        "r",
        null,
        null,
        false,
        advice);
  }

  @Test
  void repeatsAreDecidedOnce() {
    IntStream.range(0, 50)
        .forEach(i -> tally.denial(CloudTrailRecords.read(denied("" + i)).orElseThrow()));

    assertThat(tally.report(null).entries())
        .singleElement()
        .satisfies(entry -> assertThat(entry.finding().count()).isEqualTo(50));
    assertThat(decided).isEqualTo(1);
  }

  @Test
  void tooManyFindingsStopTheReaderAndKeepWhatWasFound() {
    Tally.LimitReached stop =
        catchThrowableOfType(
            Tally.LimitReached.class,
            () -> {
              try (var handoff = new Handoff(tally)) {
                for (int i = 0; i < 2 * Tally.MOST_FINDINGS; i++) {
                  handoff.denial(
                      Denial.of(new Caller.Unnamed(null), "ec2:A" + i, null, Cause.UNSTATED));
                }
              }
            });

    Report report = tally.report(stop);
    assertThat(report.entries()).hasSize(Tally.MOST_FINDINGS);
    assertThat(report.problems()).singleElement().asString().contains("distinct findings");
    assertThat(report.summary().unreadable()).isEqualTo(1);
  }

  @Test
  void everyProblemIsCountedAndOnlySomeAreKept() {
    IntStream.range(0, 500).forEach(i -> tally.unreadable("f: line " + i));

    assertThat(tally.report(null).summary().unreadable()).isEqualTo(500);
    assertThat(tally.report(null).problems()).hasSize(Tally.PROBLEMS_SHOWN);
  }

  @Test
  void eventIdsAreRememberedAsTheTableGrows() {
    var seen = new SeenEventIds();

    assertThat(IntStream.range(0, 100_000).filter(i -> seen.add("id" + i)).count())
        .isEqualTo(100_000);
    assertThat(IntStream.range(0, 100_000).filter(i -> seen.add("id" + i)).count()).isZero();
  }

  @Test
  void theBarFollowsTheBytesReadAndErasesItself() throws IOException {
    var screen = new StringWriter();
    try (var bar = new ProgressBar(new PrintWriter(screen), () -> 1_234)) {
      var source = new Source("f", 100, () -> new ByteArrayInputStream(new byte[100]));
      bar.watch(List.of(source)).get(0).opener().open().readNBytes(25);
      bar.draw();
    }

    assertThat(screen.toString())
        .contains("[######------------------]  25%  1,234 records")
        .endsWith("\r\u001b[K");
  }
}
