package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.remediation.Transition.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Loads and saves cases. A change, its history and its announcement are one transaction. */
final class Ledger {
  // These steps are not announced, because their result is announced a moment later.
  private static final Set<Kind> SILENT = EnumSet.of(Kind.GRANTING, Kind.REMOVING);

  private final Ports ports;

  Ledger(Ports ports) {
    this.ports = ports;
  }

  /** The finding's case, which is new and unsaved if only triage has seen it. */
  Optional<Case> find(String id) {
    return Cases.find(ports.store(), id, ports::reportDamage);
  }

  Holds holds(Case about) {
    Store.Item item = ports.store().get(Holds.keyOf(about.decision().principal())).orElse(null);
    return new Holds(about.decision(), item, ports.now());
  }

  /**
   * Saves the case and its next due time with the other writes, or throws {@link
   * WriteConflictException}.
   */
  void save(Case changed, List<Store.Write> others) {
    List<Transition> transitions = changed.unsaved();
    boolean muted = transitions.stream().anyMatch(Ledger::canBeMuted) && isMuted(changed);
    List<Store.Write> writes = new ArrayList<>(others);
    writes.addAll(CaseIndex.update(ports.store(), changed.indexEntry(ports.now())));
    if (writes.isEmpty() && !changed.isChanged()) {
      return;
    }
    writes.add(changed.write());
    // A late denial is no news: the finding that it belongs to has been announced.
    boolean late = StatusCode.LATE_DENIAL.is(changed.status());
    commit(writes, transitions, one -> !late && !(muted && canBeMuted(one)));
    changed.markSaved();
  }

  void save(Case changed) {
    save(changed, List.of());
  }

  void commit(
      List<Store.Write> changes, List<Transition> transitions, Predicate<Transition> isNews) {
    List<Store.Write> writes = new ArrayList<>(changes);
    Set<String> announced = new HashSet<>();
    for (Transition transition : transitions) {
      writes.add(StoredItems.put(StoredItems.history(transition), 0, transition.toJson()));
      if (!SILENT.contains(transition.kind()) && isNews.test(transition)) {
        writes.add(Notice.of(transition).write());
        announced.add(transition.subject());
      }
    }
    WriteConflictException.commit(ports.store(), writes);
    transitions.forEach(this::log);
    ports.wake(ports.notifierQueue(), announced);
  }

  /** A mute quiets what denials cause. What befalls a grant, and what people do, is announced. */
  private static boolean canBeMuted(Transition transition) {
    return switch (transition.kind()) {
      case OPENED, INEFFECTIVE -> true;
      case UPDATED -> !requireNonNull(transition.state()).isGranted();
      default -> false;
    };
  }

  /** Copies onto the case a mute of its principal and action, and says whether there is one. */
  private boolean isMuted(Case changed) {
    Optional<Instant> until = holds(changed).mutedUntil(changed.decision());
    changed.showMute(until.orElse(null));
    return until.isPresent();
  }

  private void log(Transition transition) {
    ports
        .telemetry()
        .log(
            transition.kind().code(),
            Map.of(
                "subject", transition.subject(),
                "actor", transition.actor(),
                "code", transition.code()));
  }
}
