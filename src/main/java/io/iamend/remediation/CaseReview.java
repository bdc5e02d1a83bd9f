package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.policy.IamRecord;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Brings up to date a case that has no grant. It may close, reopen, follow its incident's grant or
 * go on waiting. Where {@link GrantAuthorizer} permits a write, the review hands that permit on.
 */
final class CaseReview {
  /** A finding with no patch closes after this long. A denial that returns after it is news. */
  static final Duration QUIET = Duration.ofDays(14);

  private final Ports ports;
  private final PrincipalReads reads;
  private final IncidentKeeper incidents;
  private final Consumer<String> affected;
  private final Ledger ledger;
  private final Recheck recheck;
  private final Recomputation recomputation;

  /** The ids of the cases that the writer should look at next go to {@code affected}. */
  CaseReview(
      Ports ports, PrincipalReads reads, IncidentKeeper incidents, Consumer<String> affected) {
    this.ports = ports;
    this.reads = reads;
    this.incidents = incidents;
    this.affected = affected;
    this.ledger = new Ledger(ports);
    this.recheck = new Recheck(ports, reads);
    this.recomputation = new Recomputation(ports);
  }

  /** Returns a permit and leaves the case unsaved, or else saves it. */
  Optional<GrantAuthorizer.Permit> review(Case open) {
    Instant now = ports.now();
    Duration quiet = open.quietBeforeNewDenials();
    List<Store.Write> others = new ArrayList<>();
    Optional<GrantAuthorizer.Permit> permit = Optional.empty();
    if (!followsIncident(open)) {
      if (open.decision().patch() == null) {
        reviewWithoutPatch(open, others);
      } else if (!staysClosed(open)) {
        permit = reviewPatch(open);
      }
    }
    if (permit.isEmpty()) {
      if (quiet.compareTo(QUIET) >= 0
          && open.unsaved().isEmpty()
          && open.state() != State.RETIRED) {
        String detail = "The denial is back after " + quiet.toDays() + " quiet days.";
        open.note(Kind.UPDATED, StatusCode.DENIED_AGAIN.code(), detail, now);
      }
      open.remindAfterMute(now);
    }
    open.markDenialsSeen();
    incidents.include(open);
    if (permit.isEmpty()) {
      ledger.save(open, others);
    }
    return permit;
  }

  private Optional<GrantAuthorizer.Permit> reviewPatch(Case open) {
    Configuration configuration = ports.configuration().get();
    Recheck.Result result = recheck.of(open, configuration);
    if (!(result instanceof Recheck.Current current)) {
      Status ended = ((Recheck.Ended) result).status();
      retire(
          open,
          StatusCode.PATCH_CHANGED.is(ended)
              ? openSuccessor(open, configuration).orElse(ended)
              : ended);
      return Optional.empty();
    }
    if (current.iam() == null && current.unreadable() == null && isQuiet(open)) {
      // The principal was deleted before its denial arrived, so no later look can see it go.
      retire(
          open,
          StatusCode.PRINCIPAL_DELETED.in(
              State.RETIRED, "IAM has no such principal, and its denials have stopped."));
      return Optional.empty();
    }
    open.recheck(current.checked(), ports.now());
    if (follow(open)) {
      return Optional.empty();
    }
    GrantAuthorizer.Answer answer =
        new GrantAuthorizer(ports).authorize(open, current, configuration);
    if (answer instanceof GrantAuthorizer.Refusal refusal) {
      if (GrantRule.BEYOND_APPROVAL.contains(refusal.rule())) {
        open.dropApprovals();
      } else if (refusal.rule() == GrantRule.WITHIN_BUDGET) {
        ports.telemetry().count(Metric.BUDGET_EXHAUSTED, 1);
      }
      Status status = refusal.status();
      if (open.state() == State.REJECTED || open.state() == State.REVERTED) {
        String detail = "The principal was re-created, and is denied again. " + status.detail();
        status = new Status(status.state(), status.code(), detail);
      }
      open.settle(status, ports.now());
      return Optional.empty();
    }
    return Optional.of((GrantAuthorizer.Permit) answer);
  }

  /**
   * Lets a finding follow its incident's grant, and says whether that settles it. This needs
   * neither IAM nor the configuration, so findings follow a revert even while those fail.
   */
  private boolean followsIncident(Case open) {
    if (open.isNew() || open.state() == State.RETIRED) {
      return false;
    }
    boolean follows = follow(open) || open.state().isGranted();
    if (open.state() == State.RETIRED) {
      affected.accept(open.id());
    }
    return follows;
  }

  private boolean follow(Case open) {
    List<Case> grants = incidents.grantsOf(open);
    Optional<IncidentGrants.Step> step = IncidentGrants.stepFor(open, grants);
    step.ifPresent(due -> open.follow(due.kind(), due.status(), due.approvedBy(), ports.now()));
    // A new denial under a live grant may show that the grant did not help, or that it is gone.
    if (open.state().isGranted() && open.newDenials() > 0) {
      grants.stream()
          .filter(one -> one.state().isGranted())
          .forEach(one -> affected.accept(one.id()));
    }
    return step.isPresent();
  }

  /** A person's decision stands for that principal. A re-created one is put to people again. */
  private boolean staysClosed(Case open) {
    if (open.isIncidentGrant()) {
      return CaseIndex.isClosed(open.state());
    }
    return switch (open.state()) {
      case RETIRED -> open.newDenials() == 0 && !open.isRecent(ports.now());
      case EXPIRED -> open.newDenials() == 0;
      case REJECTED, REVERTED -> open.newDenials() == 0 || !isRecreated(open);
      default -> false;
    };
  }

  private boolean isRecreated(Case closed) {
    CheckedDecision checked = closed.checked();
    String knownId =
        checked.principalId() != null
            ? checked.principalId()
            : Observation.uniqueId(checked.sampleDenial());
    if (knownId == null
        || knownId.equals(Observation.uniqueId(requireNonNull(closed.seen()).sampleDenial()))) {
      return false;
    }
    try {
      IamRecord iam = reads.of(checked);
      return iam != null && !iam.uniqueId().equals(knownId);
    } catch (RefusedException e) {
      return false;
    }
  }

  /**
   * Opens the finding that a waiting denial leads to now, since the denial may never be repeated.
   * An automatic grant is made only for a fresh denial.
   */
  private Optional<Status> openSuccessor(Case old, Configuration configuration) {
    if (old.isIncidentGrant()
        || old.checked().principalId() == null
        || !Lifecycle.WAITING.contains(old.state())) {
      return Optional.empty();
    }
    CheckedDecision next =
        recomputation.decideAgain(old, reads.of(old.checked()), configuration).stream()
            .filter(
                one -> one.decision().patch() != null && one.decision().verdict() != Verdict.AUTO)
            .filter(one -> Objects.equals(one.decision().principal(), old.decision().principal()))
            .findFirst()
            .orElse(null);
    if (next == null) {
      return Optional.empty();
    }
    String id = next.decision().id();
    if (ledger.find(id).isEmpty()) {
      ledger.save(new Case(next, ports.now()));
    }
    affected.accept(id);
    String detail =
        "The policies, catalog or configuration have changed. Finding "
            + id
            + " has the new patch.";
    return Optional.of(StatusCode.PATCH_CHANGED.in(State.RETIRED, detail));
  }

  /** Nothing can be granted here, so the finding ends when its denials or its principal do. */
  private void reviewWithoutPatch(Case open, List<Store.Write> others) {
    Instant now = ports.now();
    boolean closed = CaseIndex.isClosed(open.state());
    if (closed && open.newDenials() == 0) {
      return;
    }
    if (!closed && isQuiet(open)) {
      String detail =
          "No denial for " + QUIET.toDays() + " days. If it returns, it is announced again.";
      retire(open, StatusCode.QUIET.in(State.RETIRED, detail));
      return;
    }
    try {
      IamRecord iam = reads.of(open.checked());
      Optional<Status> gone = Recheck.principalGone(open, iam);
      if (gone.isPresent()) {
        retire(open, gone.get());
        return;
      }
      Configuration configuration = ports.configuration().get();
      CheckedDecision today = recomputation.recompute(open, iam, configuration);
      if (today == null
          && !open.isNew()
          && recomputation.decideAgain(open, iam, configuration).stream()
              .allMatch(LateDenials::isAllowedNow)) {
        retire(
            open,
            StatusCode.COVERED.in(State.RETIRED, "The principal's own policies now allow it."));
        return;
      }
      open.recheck(
          today != null
              ? today
              : open.checked().withPrincipalId(iam == null ? null : iam.uniqueId()),
          now);
      boolean unannounced = open.isNew() || StatusCode.LATE_DENIAL.is(open.status());
      if ((iam != null && unannounced && joinLate(open, iam, others)) || follow(open)) {
        return;
      }
    } catch (RefusedException | InputException e) {
      // The alert must go out even where IAM or the configuration cannot be read.
      ports.telemetry().failure("recheck-failed", open.id(), e);
    }
    if (open.isNew() || StatusCode.LATE_DENIAL.is(open.status())) {
      open.settle(GrantRule.unscoped(open.decision()), now);
    } else if (closed) {
      open.settle(StatusCode.DENIED_AGAIN.in(State.OPEN, "The denial is back."), now);
    }
  }

  private boolean isQuiet(Case open) {
    Observation seen = open.seen();
    Instant heardAt = seen == null ? open.changedAt() : seen.forwardedAt();
    return !open.isNew() && open.newDenials() == 0 && !ports.now().isBefore(heardAt.plus(QUIET));
  }

  private boolean joinLate(Case late, IamRecord iam, List<Store.Write> others) {
    Case original = LateDenials.original(late, iam, ports).orElse(null);
    if (original == null) {
      return false;
    }
    if (Objects.equals(original.decision().action(), late.decision().action())) {
      original.addLateDenials(late.newDenials());
      others.add(original.write());
    }
    affected.accept(original.id());
    String detail =
        "It was denied before the lasting fix arrived, and belongs to finding "
            + original.id()
            + ".";
    retire(late, StatusCode.LATE_DENIAL.in(State.RETIRED, detail));
    return true;
  }

  private void retire(Case open, Status why) {
    if (open.state() != State.RETIRED) {
      open.close(Kind.RETIRED, why, Transition.SYSTEM, ports.now());
    }
  }
}
