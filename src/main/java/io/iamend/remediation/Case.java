package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A working copy of the ledger's record of one finding. A worker loads it, changes it, and saves it
 * with {@link Ledger#save}, which fails if anyone else has saved it meanwhile.
 */
final class Case {
  static final Status NEW = new Status(State.OPEN, "new", "iamend is still looking at it.");

  final String id;
  Basis basis;
  Status status = NEW;
  int round;
  final List<Approval> approvals = new ArrayList<>();
  @Nullable Grant grant;

  /** Once set, only a person can have the patch applied; until then, this is the status. */
  @Nullable Status needsPerson;

  @Nullable Instant mutedUntil;
  Instant changedAt;

  /** The count when it was last closed. A higher one means that the denial is back. */
  long countAtClose;

  /** Triage's side, which is not saved with the case. */
  @Nullable Observation seen;

  long revision;
  private int sequence;
  private @Nullable JsonNode saved;
  private final List<Transition> unsaved = new ArrayList<>();

  private Case(Basis basis, Instant changedAt) {
    this.id = basis.decision().id();
    this.basis = basis;
    this.changedAt = changedAt;
  }

  static Case of(Observation seen) {
    var opened = new Case(Basis.unchecked(seen), seen.forwardedAt());
    opened.seen = seen;
    return opened;
  }

  String id() {
    return id;
  }

  Decision decision() {
    return basis.decision();
  }

  @Nullable Observation seen() {
    return seen;
  }

  void see(Observation observation) {
    seen = observation;
  }

  CaseIndex.Entry indexEntry(Instant now) {
    Instant active =
        seen == null || seen.forwardedAt().isBefore(changedAt) ? changedAt : seen.forwardedAt();
    Instant due = null;
    if (grant != null || !approvals.isEmpty()) {
      due = changedAt;
    } else if (!CaseIndex.isClosed(state())) {
      due = CaseIndex.nextLook(id, active, now, mutedUntil);
    } else if (state() == State.RETIRED && now.isBefore(active.plusSeconds(1800))) {
      due = active;
    }
    return new CaseIndex.Entry(
        id, decision().principal(), basis.account(), decision().cluster(), state(), changedAt, due);
  }

  State state() {
    return status.state();
  }

  boolean isNew() {
    return sequence == 0;
  }

  boolean deniedAgain() {
    return seen != null && seen.finding().count() > countAtClose;
  }

  /** Takes a new status, and adds it to the history. */
  void move(Kind kind, Status next, String actor, Instant now) {
    status = next;
    note(kind, next.code(), next.detail(), actor, now);
  }

  /** Takes a status that iamend has computed, unless it says nothing new. */
  void settle(Status next, Instant now) {
    if (next.state() != state() || !next.code().equals(status.code())) {
      Kind kind = next.state() == State.FAILED ? Kind.FAILED : Kind.UPDATED;
      move(isNew() ? Kind.OPENED : kind, next, Transition.SYSTEM, now);
    }
  }

  /** Speaks up once if the denial outlasts its mute, under which it may never have been told. */
  void remindAfterMute(Instant now) {
    if (mutedUntil != null
        && seen != null
        && !seen.forwardedAt().isBefore(mutedUntil)
        && !now.isBefore(mutedUntil)
        && state() != State.RETIRED
        && unsaved.isEmpty()) {
      String detail = "The mute has ended, and the denials go on.";
      note(Kind.UPDATED, "mute-ended", detail, Transition.SYSTEM, now);
    }
  }

  /** Ends this round: approvals given in it, or still on their way, no longer count. */
  void close(Kind kind, Status next, String actor, Instant now) {
    round++;
    approvals.clear();
    grant = null;
    countAtClose = seen == null ? countAtClose : seen.finding().count();
    move(kind, next, actor, now);
  }

  /** Adds to the history, and leaves the status. */
  void note(Kind kind, String code, String detail, String actor, Instant now) {
    PolicyDocument patch = basis.decision().patch() == null ? null : basis.patch();
    changedAt = now;
    unsaved.add(new Transition(id, ++sequence, now, actor, kind, state(), code, detail, patch));
  }

  List<Transition> unsaved() {
    return List.copyOf(unsaved);
  }

  boolean isChanged() {
    return !toJson().equals(saved);
  }

  void markSaved(long newRevision) {
    revision = newRevision;
    saved = toJson();
    unsaved.clear();
  }

  TrackedFinding view() {
    Finding counted = seen == null ? Finding.of(basis.decision(), basis.witness()) : seen.finding();
    return new TrackedFinding(
        new Finding(
            basis.decision(),
            counted.count(),
            counted.resources(),
            counted.firstSeen(),
            counted.lastSeen()),
        basis.account(),
        isNew() && decision().verdict() != Verdict.AUTO
            ? (decision().verdict() == Verdict.APPROVAL
                ? Gate.waiting(this)
                : Gate.unscoped(decision()))
            : status,
        round,
        approvals.stream().map(Approval::person).toList(),
        basis.approvalsNeeded(),
        grant == null ? status.code().equals(Gate.APPROVED) : grant.isUnfinished(),
        grant == null ? null : grant.expiresAt,
        mutedUntil,
        null);
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("sequence", sequence)
            .put("round", round)
            .put("changedAt", changedAt.toString())
            .put("countAtClose", countAtClose)
            .put("mutedUntil", Objects.toString(mutedUntil, null));
    node.set("status", Fields.write(status));
    node.set("needsPerson", needsPerson == null ? null : Fields.write(needsPerson));
    node.set("grant", grant == null ? null : grant.toJson());
    node.putArray("approvals").addAll(approvals.stream().map(Approval::toJson).toList());
    return node.set("basis", basis.toJson());
  }

  static Case read(Store.Item item) {
    return Items.read(
        item,
        node -> {
          var read =
              new Case(Basis.read(node.path("basis")), Fields.requiredInstant(node, "changedAt"));
          read.sequence = node.path("sequence").asInt();
          read.round = node.path("round").asInt();
          read.countAtClose = node.path("countAtClose").asLong();
          read.mutedUntil = Fields.instant(node, "mutedUntil");
          read.status = Fields.status(node.path("status"));
          read.needsPerson =
              node.hasNonNull("needsPerson") ? Fields.status(node.path("needsPerson")) : null;
          read.grant = node.hasNonNull("grant") ? Grant.read(node.path("grant")) : null;
          read.approvals.addAll(Fields.list(node.path("approvals"), Approval::read));
          read.markSaved(item.revision());
          return read;
        });
  }
}
