package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the audit history of a period, and adds to each line the principal and action that it is
 * about. The history is stored by subject and not by time. But a finding that has a line in the
 * period is either still active or was closed after the period began, and the index lists those.
 */
final class HistoryExport {
  // Each subject takes a request of its own. Past this many, paging through everything is quicker.
  private static final int MOST_SUBJECTS_ASKED_SINGLY = 2_000;

  private final Store store;
  private final Findings findings;
  private final Consumer<InputException> damaged;

  HistoryExport(Store store, Findings findings, Consumer<InputException> damaged) {
    this.store = store;
    this.findings = findings;
    this.damaged = damaged;
  }

  List<HistoryLine> lines(FindingFilter filter, @Nullable Instant since, @Nullable Instant until) {
    Map<String, List<Transition>> bySubject =
        transitions(filter.withClosedSince(since))
            .filter(line -> since == null || !line.at().isBefore(since))
            .filter(line -> until == null || line.at().isBefore(until))
            .collect(Collectors.groupingBy(Transition::subject, TreeMap::new, Collectors.toList()));
    List<HistoryLine> lines = new ArrayList<>();
    Cases.loadEach(
        store,
        List.copyOf(bySubject.keySet()),
        damaged,
        one -> {
          TrackedFinding finding = one.view();
          Decision about = finding.decision();
          for (Transition line : requireNonNull(bySubject.remove(finding.id()))) {
            lines.add(
                new HistoryLine(
                    line, about.principal(), about.action(), finding.account(), about.cluster()));
          }
        });
    bySubject.values().stream()
        .flatMap(List::stream)
        .forEach(line -> lines.add(new HistoryLine(line, null, null, null, null)));
    lines.sort(
        Comparator.comparing(
            HistoryLine::transition,
            Comparator.comparing(Transition::at).thenComparing(Transition::sequence)));
    return lines;
  }

  private Stream<Transition> transitions(FindingFilter filter) {
    Set<String> subjects = new TreeSet<>();
    if (filter.isSelective()) {
      findings.forEachMatching(filter, finding -> subjects.add(finding.id()));
    } else if (filter.closedSince() != null && CaseIndex.isComplete(store)) {
      findings.candidates(filter).forEach(subjects::add);
      subjects.addAll(List.of(Transition.STACK, Deployments.SUBJECT));
    } else {
      return everything();
    }
    return subjects.size() > MOST_SUBJECTS_ASKED_SINGLY
        ? everything().filter(line -> subjects.contains(line.subject()))
        : subjects.stream().flatMap(subject -> findings.history(subject).stream());
  }

  private Stream<Transition> everything() {
    return store
        .range(Store.Table.LEDGER, StoredItems.HISTORY, "", Store.LAST)
        .flatMap(
            item ->
                StoredItems.readEach(
                    List.of(item), one -> StoredItems.read(one, Transition::read), damaged)
                    .stream());
  }
}
