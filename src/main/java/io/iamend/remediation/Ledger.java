package io.iamend.remediation;

import io.iamend.remediation.Transition.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads and saves cases. A change, its history and its announcement are one transaction. */
final class Ledger {
  // Steps whose result is announced a moment later.
  private static final Set<Kind> SILENT = EnumSet.of(Kind.GRANTING, Kind.REMOVING);
  // A mute quiets what denials cause. Changes to IAM, and what people do, are always announced.
  private static final Set<Kind> MUTABLE = EnumSet.of(Kind.OPENED, Kind.UPDATED, Kind.INEFFECTIVE);

  private final Ports ports;

  Ledger(Ports ports) {
    this.ports = ports;
  }

  /** The finding's case, which is new and unsaved if only triage has seen it. */
  Optional<Case> find(String id) {
    return Cases.find(ports.store(), id, ports::reportDamage);
  }

  Holds holds(Case about) {
    return Holds.on(about.basis.decision(), ports.store(), ports.now());
  }

  /** Saves the case with the other writes, or throws {@link Conflict}. */
  void save(Case changed, List<Store.Write> others) {
    List<Store.Write> index = CaseIndex.update(ports.store(), changed.indexEntry(ports.now()));
    if (!changed.isChanged()) {
      if (!index.isEmpty()) {
        List<Store.Write> writes = new ArrayList<>(index);
        writes.add(new Store.Check(Items.caseOf(changed.id), changed.revision));
        Conflict.commit(ports.store(), writes);
      }
      return;
    }
    List<Transition> transitions = changed.unsaved();
    boolean muted = transitions.stream().anyMatch(t -> MUTABLE.contains(t.kind())) && mute(changed);
    List<Store.Write> writes = new ArrayList<>(others);
    writes.addAll(index);
    writes.add(Items.put(Items.caseOf(changed.id), changed.revision, changed.toJson()));
    commit(writes, transitions, muted);
    changed.markSaved(changed.revision + 1);
  }

  void save(Case changed) {
    save(changed, List.of());
  }

  void commit(List<Store.Write> changes, List<Transition> transitions, boolean muted) {
    List<Store.Write> writes = new ArrayList<>(changes);
    Set<String> announced = new HashSet<>();
    for (Transition transition : transitions) {
      writes.add(Items.put(Items.history(transition), 0, transition.toJson()));
      if (!SILENT.contains(transition.kind()) && !(muted && MUTABLE.contains(transition.kind()))) {
        writes.add(Notice.of(transition).write());
        announced.add(transition.subject());
      }
    }
    Conflict.commit(ports.store(), writes);
    transitions.forEach(this::log);
    ports.nudge(ports.notifierQueue(), announced);
  }

  /** Copies onto the case a mute of its principal and action, and says whether there is one. */
  private boolean mute(Case changed) {
    changed.mutedUntil = holds(changed).mutedUntil(changed.basis.decision()).orElse(null);
    return changed.mutedUntil != null;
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
