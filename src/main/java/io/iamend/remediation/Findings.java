package io.iamend.remediation;

import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a deployed stack's findings and their history. It changes nothing. */
public final class Findings {
  private static final Comparator<TrackedFinding> LATEST_FIRST =
      Comparator.comparing(Findings::lastSeen).reversed().thenComparing(TrackedFinding::id);

  private final Store store;
  private final Consumer<InputException> damaged;

  /** Fails on an item that it cannot read. */
  public Findings(Store store) {
    this(
        store,
        damage -> {
          throw damage;
        });
  }

  /** Reports each item that it cannot read, and carries on. */
  public Findings(Store store, Consumer<InputException> damaged) {
    this.store = store;
    this.damaged = damaged;
  }

  /** Every finding, the most recently seen first. */
  public List<TrackedFinding> all() {
    return Cases.all(store, damaged).stream()
        .map(Case::view)
        .filter(Findings::isListed)
        .sorted(LATEST_FIRST)
        .toList();
  }

  /** The findings that the filter admits, the most recently seen first. Only those are read. */
  @Internal
  public List<TrackedFinding> matching(FindingFilter filter) {
    if (!filter.isSelective() && filter.closedSince() == null) {
      return all();
    }
    List<TrackedFinding> found = new ArrayList<>();
    forEachMatching(filter, found::add);
    return found.stream().filter(Findings::isListed).sorted(LATEST_FIRST).toList();
  }

  /** Incidents' grants are among them. */
  void forEachMatching(FindingFilter filter, Consumer<TrackedFinding> action) {
    Cases.loadEach(
        store,
        candidates(filter).toList(),
        damaged,
        one -> {
          TrackedFinding finding = one.view();
          if (filter.admits(finding, one.indexEntry(Instant.EPOCH).changedAt())) {
            action.accept(finding);
          }
        });
  }

  /** Whether a listing of what was closed since this time could leave something out. */
  @Internal
  public boolean anyClosedBefore(Instant time) {
    return CaseIndex.anyClosedBefore(store, time);
  }

  /** The ids that the filter may admit. Until the index is complete, that is all of them. */
  Stream<String> candidates(FindingFilter filter) {
    if (!CaseIndex.isComplete(store)) {
      return Stream.concat(
              store.range(Store.Table.LEDGER, StoredItems.CASES, "", Store.LAST),
              store.range(Store.Table.FINDINGS, StoredItems.OBSERVATIONS, "", Store.LAST))
          .map(item -> item.key().sort())
          .distinct();
    }
    Instant since = Objects.requireNonNullElse(filter.closedSince(), Instant.EPOCH);
    Stream<CaseIndex.Row> closed =
        Stream.of(State.values())
            .filter(state -> CaseIndex.isClosed(state) && filter.admits(state))
            .flatMap(state -> CaseIndex.closed(store, state, since));
    Stream<String> cases =
        Stream.concat(CaseIndex.active(store), closed)
            .filter(filter::admits)
            .map(CaseIndex.Row::id);
    if (!filter.admits(State.OPEN) && !filter.admits(State.AWAITING_APPROVAL)) {
      return cases.distinct();
    }
    Stream<String> withoutCase =
        Stream.concat(
            ObservationIndex.heard(store).map(ObservationIndex::idOf),
            filter.admits(State.OPEN)
                ? ObservationIndex.unknownSince(store, Instant.EPOCH)
                : Stream.empty());
    return Stream.concat(cases, withoutCase).distinct();
  }

  /**
   * The audit history from {@code since} up to {@code until}, oldest first. A filter that names
   * states, clusters or accounts keeps only those findings' lines.
   */
  @Internal
  public List<HistoryLine> history(
      FindingFilter filter, @Nullable Instant since, @Nullable Instant until) {
    return new HistoryExport(store, this, damaged).lines(filter, since, until);
  }

  public Optional<TrackedFinding> find(String id) {
    return Cases.find(store, id, damaged).map(Case::view);
  }

  /** The history of one finding, or of {@link Transition#STACK}, oldest first. */
  public List<Transition> history(String subject) {
    return transitions(subject + "#");
  }

  /** The whole audit history, oldest first. */
  public List<Transition> history() {
    return transitions("").stream().sorted(Comparator.comparing(Transition::at)).toList();
  }

  public boolean paused() {
    return Pause.in(store).on();
  }

  private List<Transition> transitions(String prefix) {
    return StoredItems.readEach(
        store.list(Store.Table.LEDGER, StoredItems.HISTORY, prefix),
        item -> StoredItems.read(item, Transition::read),
        damaged);
  }

  private static boolean isListed(TrackedFinding finding) {
    return !finding.isIncidentGrant() && !finding.isLateDenial();
  }

  private static Instant lastSeen(TrackedFinding tracked) {
    return Objects.requireNonNullElse(tracked.finding().lastSeen(), Instant.EPOCH);
  }
}
