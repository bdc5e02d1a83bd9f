package io.iamend.remediation;

import io.iamend.text.InputException;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a deployed stack's findings and their history. It changes nothing. */
public final class Findings {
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
        .map(Findings::view)
        .sorted(Comparator.comparing(Findings::lastSeen).reversed())
        .toList();
  }

  public Optional<TrackedFinding> find(String id) {
    return Cases.find(store, id, damaged).map(Findings::view);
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
    return Items.readEach(
        store.list(Store.Table.LEDGER, Items.HISTORY, prefix),
        item -> Items.read(item, Transition::read),
        damaged);
  }

  // The writer has not reached a new case yet, and never reaches an unknown principal's.
  private static TrackedFinding view(Case found) {
    Decision decision = found.basis.decision();
    if (found.isNew() && decision.verdict() != Verdict.AUTO) {
      found.status =
          decision.verdict() == Verdict.APPROVAL ? Gate.waiting(found) : Gate.unscoped(decision);
    }
    return found.view();
  }

  private static Instant lastSeen(TrackedFinding tracked) {
    return Objects.requireNonNullElse(tracked.finding().lastSeen(), Instant.EPOCH);
  }
}
