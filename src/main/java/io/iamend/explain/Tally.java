package io.iamend.explain;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Sink;
import io.iamend.policy.PrincipalArn;
import io.iamend.report.Report;
import io.iamend.report.Report.Entry;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Folds denials into findings as they are read. */
public final class Tally implements Sink {
  static final int MOST_FINDINGS = 20_000;
  static final int MOST_UNREADABLE = 100_000;
  static final int PROBLEMS_SHOWN = 100;
  private static final int LONGEST_PROBLEM = 1_000;
  private static final Comparator<Decision.Advice> BY_WORDS =
      Comparator.comparing(Decision.Advice::why)
          .thenComparing(Decision.Advice::nextStep)
          .thenComparing(advice -> String.join("", advice.notes()));

  /** Ends the reading when a limit is passed. What was read until then can still be reported. */
  public static final class LimitReached extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LimitReached(String message) {
      super(message);
    }
  }

  /** A finding whose caller's path is unknown, with one of its denials to decide again. */
  private record Provisional(Entry entry, Denial sample) {}

  private final Period period;
  private final UnaryOperator<Denial> prepare;
  private final DecisionCache decisions;
  private final SeenEventIds seen = new SeenEventIds();
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Provisional> provisional = new HashMap<>();
  private final Map<PrincipalArn, PrincipalArn> byPathlessArn = new HashMap<>();
  private final List<String> problems = new ArrayList<>();
  private final AtomicLong records = new AtomicLong();
  private long denials;
  private long duplicates;
  private long unreadable;

  /**
   * @param prepare adds what can be learned about a denial before it is decided
   */
  public Tally(Period period, UnaryOperator<Denial> prepare, Function<Denial, Decision> decide) {
    this.period = period;
    this.prepare = prepare;
    this.decisions = new DecisionCache(decide);
  }

  @Override
  public synchronized void denial(Denial read) {
    if (!period.includes(read.occurrence().time())) {
      return;
    }
    String eventId = read.occurrence().eventId();
    if (eventId != null && !seen.add(eventId)) {
      duplicates++;
      return;
    }
    Denial denial = prepare.apply(read);
    DecisionCache.Known known = decisions.of(denial);
    if (entries.size() + provisional.size() >= MOST_FINDINGS
        && !entries.containsKey(known.id())
        && !provisional.containsKey(known.id())) {
      throw new LimitReached(
          "stopped at "
              + MOST_FINDINGS
              + " distinct findings; explain a part of the input at a time");
    }
    denials++;
    Entry entry = Entry.of(Finding.of(known.decision(), denial));
    if (denial.caller() instanceof Caller.Iam iam && !iam.pathKnown()) {
      provisional.merge(
          known.id(),
          new Provisional(entry, denial),
          (kept, more) -> new Provisional(merge(kept.entry, more.entry), kept.sample));
      return;
    }
    if (entries.merge(known.id(), entry, Tally::merge).finding().count() == 1
        && denial.caller() instanceof Caller.Iam iam) {
      byPathlessArn.put(withoutPath(iam.arn()), iam.arn());
    }
  }

  @Override
  public void records(long count) {
    records.addAndGet(count);
  }

  @Override
  public synchronized void unreadable(String problem) {
    if (++unreadable <= PROBLEMS_SHOWN) {
      problems.add(
          problem.length() > LONGEST_PROBLEM
              ? problem.substring(0, LONGEST_PROBLEM) + "…"
              : problem);
    }
    if (unreadable >= MOST_UNREADABLE) {
      throw new LimitReached("stopped at " + MOST_UNREADABLE + " unreadable records");
    }
  }

  public long recordsSoFar() {
    return records.get();
  }

  /** How many denials were left out because their event id had been seen. */
  public synchronized long duplicates() {
    return duplicates;
  }

  /**
   * The findings so far.
   *
   * @param stop why the reading ended early, if it did
   */
  public synchronized Report report(@Nullable LimitReached stop) {
    Map<String, Entry> all = new HashMap<>(entries);
    for (Provisional finding : provisional.values()) {
      Entry entry = withTruePath(finding);
      all.merge(entry.finding().id(), entry, Tally::merge);
    }
    List<String> shown = new ArrayList<>(problems);
    // Files are read in parallel; a stable sort by source keeps each one's problems in order.
    shown.sort(Comparator.comparing(Tally::sourceOf));
    if (stop != null) {
      shown.add(0, String.valueOf(stop.getMessage()));
    }
    return new Report(
        List.copyOf(all.values()),
        new Report.Summary(
            Math.max(records.get(), denials), denials, unreadable + (stop == null ? 0 : 1)),
        shown);
  }

  /** Files are read in no fixed order, so equally good decisions are ranked by their words. */
  private static Entry merge(Entry one, Entry other) {
    return BY_WORDS.compare(one.finding().decision().advice(), other.finding().decision().advice())
            <= 0
        ? one.plus(other)
        : other.plus(one);
  }

  /** A log names a session, whose ARN drops the role's path; a trail may have shown that path. */
  private Entry withTruePath(Provisional provisional) {
    Denial sample = provisional.sample();
    Caller.Iam caller = (Caller.Iam) sample.caller();
    PrincipalArn arn = byPathlessArn.get(caller.arn());
    if (arn == null || arn.equals(caller.arn())) {
      return provisional.entry();
    }
    Decision decision =
        decisions
            .of(
                sample.withCaller(
                    new Caller.Iam(arn, true, caller.uniqueId(), caller.credentials())))
            .decision();
    Finding old = provisional.entry().finding();
    return new Entry(
        new Finding(decision, old.count(), old.resources(), old.firstSeen(), old.lastSeen()),
        provisional.entry().timeline());
  }

  private static PrincipalArn withoutPath(PrincipalArn arn) {
    return new PrincipalArn(arn.partition(), arn.account(), arn.kind(), "/", arn.name());
  }

  private static String sourceOf(String problem) {
    return problem.substring(0, Math.max(0, problem.indexOf(": ")));
  }
}
