package io.iamend.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import io.iamend.text.Internal;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Verdict;
import java.util.Comparator;
import java.util.List;

/**
 * What one run of {@code explain} found.
 *
 * @param entries kept in the order of what needs a person most
 * @param problems a bounded sample of what could not be read, each with its position and cause
 * @param incidents the findings, grouped by principal and cause
 */
public record Report(
    List<Entry> entries,
    Summary summary,
    List<String> problems,
    @Internal List<Incident> incidents) {
  /** Decisions to take, then things to look into, then what needs nobody. */
  static final List<Verdict> BY_NEED =
      List.of(
          Verdict.APPROVAL,
          Verdict.SUGGEST,
          Verdict.UNEXPECTED,
          Verdict.BLOCKED,
          Verdict.INCOMPLETE,
          Verdict.AUTO,
          Verdict.UNKNOWN_PRINCIPAL);

  private static final Comparator<Finding> ORDER =
      Comparator.<Finding>comparingInt(finding -> BY_NEED.indexOf(finding.decision().verdict()))
          .thenComparingLong(finding -> -finding.count())
          .thenComparing(finding -> finding.decision().principal(), nullsLast(naturalOrder()))
          .thenComparing(finding -> finding.decision().action(), nullsLast(naturalOrder()))
          .thenComparing(Finding::id);

  /** A finding, and when its denials happened. */
  public record Entry(Finding finding, Timeline timeline) {
    /** The entry for a finding of one denial. */
    public static Entry of(Finding finding) {
      return new Entry(finding, Timeline.of(finding.firstSeen()));
    }

    public Entry plus(Entry repeats) {
      return new Entry(finding.plus(repeats.finding), timeline.plus(repeats.timeline));
    }
  }

  /** How many records or log entries were read, were denials, and could not be read. */
  public record Summary(long records, long denials, long unreadable) {}

  public Report {
    entries = entries.stream().sorted(comparing(Entry::finding, ORDER)).toList();
    problems = List.copyOf(problems);
    incidents = List.copyOf(incidents);
  }

  /** A report whose findings have not been grouped, and so are shown one by one. */
  public Report(List<Entry> entries, Summary summary, List<String> problems) {
    this(entries, summary, problems, List.of());
  }

  @Internal
  public Report withIncidents(List<Incident> grouped) {
    return new Report(entries, summary, problems, grouped);
  }
}
