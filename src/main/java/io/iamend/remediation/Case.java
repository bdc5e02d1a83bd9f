package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of one finding, or of one patch of an incident that a person has decided on.
 *
 * <p>A worker loads a case, changes it through the named transitions here, and saves it with {@link
 * Ledger#save}, which fails if anyone else has saved it meanwhile. Every change of state is checked
 * against {@link Lifecycle} and added to the history. A typical life is {@link #settle} (it waits),
 * {@link #approve}, {@link #beginGrant}, {@link #markApplied}, {@link #beginRemoval} and {@link
 * #markRemoved}.
 */
final class Case {
  private static final Status NEW = StatusCode.NEW.in(State.OPEN, "iamend is still looking at it.");

  // A closed case is looked at for this long, in case its closing rested on a stale read of IAM.
  private static final Duration RECHECKED_FOR = Duration.ofMinutes(30);

  private final String id;
  private CheckedDecision checked;
  private Status status = NEW;
  private int round;
  private int holdsPlaced;
  private final List<Approval> approvals = new ArrayList<>();
  private @Nullable Grant grant;
  private List<String> incidentApprovers = List.of();
  private @Nullable Status needsPerson;
  private @Nullable Instant mutedUntil;
  private Instant changedAt;
  private long denialsSeen;
  private @Nullable Instant lastDenialSeen;
  private long lateDenials;
  private @Nullable Observation seen;

  private long revision;
  private int sequence;
  private @Nullable JsonNode saved;
  private final List<Transition> unsaved = new ArrayList<>();

  Case(CheckedDecision checked, Instant changedAt) {
    this.id = checked.decision().id();
    this.checked = checked;
    this.changedAt = changedAt;
  }

  static Case of(Observation seen) {
    var opened = new Case(CheckedDecision.unchecked(seen), seen.forwardedAt());
    opened.see(seen);
    return opened;
  }

  String id() {
    return id;
  }

  CheckedDecision checked() {
    return checked;
  }

  Decision decision() {
    return checked.decision();
  }

  String incidentId() {
    return Incident.idOf(decision());
  }

  boolean isIncidentGrant() {
    return !checked.findings().isEmpty();
  }

  Status status() {
    return status;
  }

  State state() {
    return status.state();
  }

  boolean isNew() {
    return sequence == 0;
  }

  int round() {
    return round;
  }

  /** How often it has been rejected, reverted or let expire. */
  int holdsPlaced() {
    return holdsPlaced;
  }

  List<Approval> approvals() {
    return List.copyOf(approvals);
  }

  List<String> approvers() {
    return approvals.stream().map(Approval::person).toList();
  }

  @Nullable Grant grant() {
    return grant;
  }

  /** The status to wait in while only an approval may have the patch applied; otherwise null. */
  @Nullable Status needsPerson() {
    return needsPerson;
  }

  Instant changedAt() {
    return changedAt;
  }

  /** Triage's record of the denials, which is not saved with the case. */
  @Nullable Observation seen() {
    return seen;
  }

  void see(Observation observation) {
    seen = observation;
  }

  /** How many denials triage has counted since {@link #markDenialsSeen}. */
  long newDenials() {
    return seen == null ? 0 : Math.max(0, seen.finding().count() - denialsSeen);
  }

  /** How long the principal had gone without this denial before the newest one. */
  Duration quietBeforeNewDenials() {
    Instant newest = seen == null ? null : seen.finding().lastSeen();
    // The first release did not store the time of the last denial that it had looked at.
    Instant previous =
        lastDenialSeen == null && CaseIndex.isClosed(state()) ? changedAt : lastDenialSeen;
    return newest == null || previous == null || newDenials() == 0
        ? Duration.ZERO
        : Duration.between(previous, newest);
  }

  void markDenialsSeen() {
    if (seen != null) {
      denialsSeen = seen.finding().count();
      lastDenialSeen = seen.finding().lastSeen();
    }
  }

  void addLateDenials(long count) {
    lateDenials += count;
  }

  /** Takes a newer decision. Another principal or other terms void the approvals given so far. */
  void recheck(CheckedDecision next, Instant now) {
    boolean recreated = differ(checked.principalId(), next.principalId());
    boolean rescoped = differ(checked.terms().fingerprint(), next.terms().fingerprint());
    checked = next;
    if (!state().isGranted() && (recreated || rescoped)) {
      Kind kind = approvals.isEmpty() ? Kind.UPDATED : Kind.APPROVAL_VOIDED;
      round++;
      approvals.clear();
      // A closed case says what has changed when it reopens.
      boolean waiting = Lifecycle.WAITING.contains(state());
      if (recreated && waiting) {
        note(kind, "principal-recreated", "The principal was deleted and re-created.", now);
      } else if (waiting) {
        note(kind, "scope-changed", "The scope that covers this patch has changed.", now);
      }
    }
  }

  /** Takes a status that iamend has computed, unless it says nothing new. */
  void settle(Status next, Instant now) {
    if (StatusCode.BUDGET_SPENT.is(next)) {
      needsPerson = next;
    }
    if (next.state() == state() && next.code().equals(status.code())) {
      status = next;
    } else if (isNew()) {
      move(Kind.OPENED, next, now);
    } else {
      move(next.state() == State.FAILED ? Kind.FAILED : Kind.UPDATED, next, now);
    }
  }

  void approve(Approval approval) {
    approvals.add(approval);
    move(Kind.APPROVED, checked.terms().status(approvers()), approval.actor(), approval.at());
  }

  void voidApproval(Approval approval, String code, String why, Instant now) {
    approvals.remove(approval);
    note(
        Kind.APPROVAL_VOIDED,
        code,
        "The approval by " + approval.person() + " is void: " + why + ".",
        now);
  }

  void dropApprovals() {
    approvals.clear();
  }

  void beginGrant(Grant authorized, Instant now) {
    grant = authorized;
    needsPerson = null;
    State meanwhile = authorized.isAutomatic() ? State.OPEN : State.AWAITING_APPROVAL;
    String detail = "Being applied: " + authorized.authority() + ".";
    move(Kind.GRANTING, StatusCode.GRANTING.in(meanwhile, detail), now);
  }

  /** Takes the right to call IAM until a time, or with null gives it up. */
  void lease(@Nullable Instant until) {
    grant = requireNonNull(grant).leased(until);
  }

  void markApplied(@Nullable Duration lifetime, Instant now) {
    approvals.clear();
    grant = requireNonNull(grant).applied(now);
    setExpiry(new Grant.Expiry(lifetime == null ? null : now.plus(lifetime), null));
    move(Kind.APPLIED, appliedStatus(), now);
  }

  Status appliedStatus() {
    Grant live = requireNonNull(grant);
    String detail =
        "Applied as inline policy " + decision().policyName() + ": " + live.authority() + ".";
    return (live.isAutomatic() ? StatusCode.AUTOMATIC : StatusCode.BY_APPROVAL)
        .in(State.APPLIED, detail);
  }

  void setExpiry(Grant.Expiry expiry) {
    grant = requireNonNull(grant).with(expiry);
  }

  /** From now on only an approval can have the patch applied. */
  void requirePerson(Status why) {
    needsPerson = why;
  }

  void beginRemoval(Grant.Closing closing, Instant now) {
    grant = requireNonNull(grant).with(closing);
    holdsPlaced += Lifecycle.HELD.contains(closing.status().state()) ? 1 : 0;
    record(Kind.REMOVING, closing.status().code(), "Removing the grant.", closing.actor(), now);
  }

  void markRemovalRefused(String detail, Instant now) {
    Grant.Closing closing = requireNonNull(requireNonNull(grant).closing());
    grant = grant.with(new Grant.Closing(closing.kind(), closing.status(), closing.actor(), true));
    move(Kind.REMOVAL_FAILED, StatusCode.REMOVAL_REFUSED.in(State.APPLIED, detail), now);
  }

  void markRemoved(Instant now) {
    Grant.Closing closing = requireNonNull(requireNonNull(grant).closing());
    markDenialsSeen();
    close(closing.kind(), closing.status(), closing.actor(), now);
  }

  /** Closes a case that has no grant, because a person has rejected or reverted it. */
  void decline(Kind kind, Status next, String actor, Instant now) {
    holdsPlaced++;
    markDenialsSeen();
    close(kind, next, actor, now);
  }

  /** Takes the state of the incident's grant that covers this finding. */
  void follow(Kind kind, Status next, List<String> approvedBy, Instant now) {
    close(kind, next, Transition.SYSTEM, now);
    incidentApprovers = next.state().isGranted() ? approvedBy : List.of();
  }

  /** Ends this round: approvals given in it, or still on their way, no longer count. */
  void close(Kind kind, Status next, String actor, Instant now) {
    round++;
    approvals.clear();
    grant = null;
    move(kind, next, actor, now);
  }

  void mute(Instant until, String detail, String actor, Instant now) {
    mutedUntil = until;
    record(Kind.MUTED, "muted", detail, actor, now);
  }

  void showMute(@Nullable Instant until) {
    mutedUntil = until;
  }

  /** Announces once that denials go on after a mute, which may have hidden their first alert. */
  void remindAfterMute(Instant now) {
    if (mutedUntil != null
        && seen != null
        && !seen.forwardedAt().isBefore(mutedUntil)
        && !now.isBefore(mutedUntil)
        && Lifecycle.WAITING.contains(state())
        && unsaved.isEmpty()) {
      note(Kind.UPDATED, "mute-ended", "The mute has ended, and the denials go on.", now);
    }
  }

  void move(Kind kind, Status next, Instant now) {
    move(kind, next, Transition.SYSTEM, now);
  }

  private void move(Kind kind, Status next, String actor, Instant now) {
    if (!Lifecycle.allows(kind, state(), next.state())) {
      throw new IllegalStateException(
          "finding %s cannot go from %s to %s by being %s"
              .formatted(id, state().code(), next.state().code(), kind.code()));
    }
    status = next;
    record(kind, next.code(), next.detail(), actor, now);
  }

  /** Adds to the history, and leaves the status as it is. */
  void note(Kind kind, String code, String detail, Instant now) {
    record(kind, code, detail, Transition.SYSTEM, now);
  }

  private void record(Kind kind, String code, String detail, String actor, Instant now) {
    Decision decision = decision();
    PolicyDocument patch = decision.patch() == null ? null : checked.patch();
    changedAt = now;
    unsaved.add(
        new Transition(
            id,
            ++sequence,
            now,
            actor,
            kind,
            state(),
            code,
            detail,
            patch,
            decision.principal(),
            decision.action()));
  }

  private static boolean differ(@Nullable String before, @Nullable String after) {
    return before != null && !before.equals(after);
  }

  boolean isRecent(Instant now) {
    return now.isBefore(lastActivity().plus(RECHECKED_FOR));
  }

  /** When a denial was last heard of, or the case last changed. */
  private Instant lastActivity() {
    return seen == null || seen.forwardedAt().isBefore(changedAt) ? changedAt : seen.forwardedAt();
  }

  CaseIndex.Entry indexEntry(Instant now) {
    Instant active = lastActivity();
    Instant due;
    if (NEW.equals(status) || view().busy()) {
      due = changedAt;
    } else if (grant != null) {
      due =
          CaseIndex.nextLook(id, active, now, GrantExpiry.warningTime(grant), grant.expiry().at());
    } else if (CaseIndex.isClosed(state())) {
      due = isRecent(now) ? active : null;
    } else {
      due = CaseIndex.nextLook(id, active, now, mutedUntil);
    }
    return new CaseIndex.Entry(
        id,
        decision().principal(),
        checked.account(),
        decision().cluster(),
        state(),
        changedAt,
        due);
  }

  TrackedFinding view() {
    Decision decision = decision();
    Finding counted = seen == null ? Finding.of(decision, checked.sampleDenial()) : seen.finding();
    List<String> approvedBy = grant == null ? approvers() : grant.approvedBy();
    return new TrackedFinding(
        new Finding(
            decision,
            counted.count() + lateDenials,
            counted.resources(),
            counted.firstSeen(),
            counted.lastSeen()),
        checked.account(),
        shownStatus(),
        round,
        StatusCode.INCIDENT_GRANT.is(status) ? incidentApprovers : approvedBy,
        checked.terms().needed(),
        grant == null ? StatusCode.APPROVED.is(status) : grant.isUnfinished(),
        grant == null ? null : grant.expiry().at(),
        mutedUntil,
        null);
  }

  // The writer has not reached a new case yet, and never reaches an unknown principal's.
  private Status shownStatus() {
    if (!NEW.equals(status) || decision().verdict() == Verdict.AUTO) {
      return status;
    }
    return decision().verdict() == Verdict.APPROVAL
        ? checked.terms().status(List.of())
        : GrantRule.unscoped(decision());
  }

  List<Transition> unsaved() {
    return List.copyOf(unsaved);
  }

  boolean isChanged() {
    return !toJson().equals(saved);
  }

  /** The write that saves it, or that makes sure that it is still as it was read. */
  Store.Write write() {
    Store.Key key = StoredItems.caseOf(id);
    return isChanged() ? StoredItems.put(key, revision, toJson()) : new Store.Check(key, revision);
  }

  void markSaved() {
    revision += isChanged() ? 1 : 0;
    saved = toJson();
    unsaved.clear();
  }

  private ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("sequence", sequence)
            .put("round", round)
            .put("holdsPlaced", holdsPlaced)
            .put("changedAt", changedAt.toString())
            .put("countAtClose", denialsSeen)
            .put("lastDenialSeen", Objects.toString(lastDenialSeen, null))
            .put("lateDenials", lateDenials)
            .put("mutedUntil", Objects.toString(mutedUntil, null));
    node.set("status", StoredFields.write(status));
    node.set("needsPerson", needsPerson == null ? null : StoredFields.write(needsPerson));
    node.set("grant", grant == null ? null : grant.toJson());
    node.set("incidentApprovers", Json.array(incidentApprovers));
    node.putArray("approvals").addAll(approvals.stream().map(Approval::toJson).toList());
    return node.set("basis", checked.toJson());
  }

  static Case read(Store.Item item) {
    return StoredItems.read(
        item,
        node -> {
          var read =
              new Case(
                  CheckedDecision.read(node.path("basis")),
                  StoredFields.requiredInstant(node, "changedAt"));
          read.sequence = node.path("sequence").asInt();
          read.round = node.path("round").asInt();
          read.holdsPlaced = node.path("holdsPlaced").asInt();
          read.denialsSeen = node.path("countAtClose").asLong();
          read.lastDenialSeen = StoredFields.instant(node, "lastDenialSeen");
          read.lateDenials = node.path("lateDenials").asLong();
          read.mutedUntil = StoredFields.instant(node, "mutedUntil");
          read.status = StoredFields.status(node.path("status"));
          read.needsPerson =
              node.hasNonNull("needsPerson") ? StoredFields.status(node.path("needsPerson")) : null;
          read.grant = node.hasNonNull("grant") ? Grant.read(node.path("grant")) : null;
          read.incidentApprovers = Json.strings(node.path("incidentApprovers"));
          node.path("approvals").forEach(one -> Approval.read(one).ifPresent(read.approvals::add));
          read.revision = item.revision();
          read.saved = read.toJson();
          return read;
        });
  }
}
