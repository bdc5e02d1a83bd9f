package io.iamend.remediation;

import static io.iamend.remediation.State.APPLIED;
import static io.iamend.remediation.State.AWAITING_APPROVAL;
import static io.iamend.remediation.State.EXPIRED;
import static io.iamend.remediation.State.FAILED;
import static io.iamend.remediation.State.OPEN;
import static io.iamend.remediation.State.REJECTED;
import static io.iamend.remediation.State.RETIRED;
import static io.iamend.remediation.State.REVERTED;
import static io.iamend.remediation.State.VERIFIED;

import io.iamend.remediation.Transition.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The state machine of a finding: one table of the legal transitions. {@link Case} checks every
 * change against it. The commands and the buttons ask it too, through {@link #refusal}, so a button
 * is never shown for a command that the state forbids.
 */
final class Lifecycle {
  /** Nothing is granted, and the finding is not closed. */
  static final Set<State> WAITING = Set.of(OPEN, AWAITING_APPROVAL, FAILED);

  /** Closed under a hold, so that only a person can have the patch applied. */
  static final Set<State> HELD = Set.of(REJECTED, REVERTED, EXPIRED);

  private static final Set<State> GRANTED = Set.of(APPLIED, VERIFIED);
  private static final Set<State> UNGRANTED = plus(WAITING, plus(HELD, Set.of(RETIRED)));

  private record Row(Kind kind, Set<State> from, Set<State> to) {}

  private static final List<Row> TABLE =
      List.of(
          new Row(Kind.OPENED, Set.of(OPEN), WAITING),
          new Row(Kind.UPDATED, UNGRANTED, Set.of(OPEN, AWAITING_APPROVAL)),
          new Row(Kind.APPROVED, plus(WAITING, HELD), Set.of(AWAITING_APPROVAL)),
          new Row(
              Kind.REJECTED, plus(WAITING, Set.of(REVERTED, EXPIRED, RETIRED)), Set.of(REJECTED)),
          // A held finding must pass through an approval before it is written.
          new Row(Kind.GRANTING, plus(WAITING, Set.of(RETIRED)), Set.of(OPEN, AWAITING_APPROVAL)),
          // A closed finding is applied when its incident's grant covers it.
          new Row(Kind.APPLIED, UNGRANTED, Set.of(APPLIED)),
          new Row(Kind.FAILED, plus(UNGRANTED, Set.of(APPLIED)), Set.of(FAILED)),
          new Row(Kind.VERIFIED, Set.of(APPLIED), Set.of(VERIFIED)),
          new Row(Kind.UPDATED, GRANTED, GRANTED),
          new Row(Kind.INEFFECTIVE, GRANTED, Set.of(APPLIED)),
          new Row(Kind.ALTERED, GRANTED, Set.of(APPLIED)),
          new Row(Kind.REMOVAL_FAILED, plus(WAITING, GRANTED), Set.of(APPLIED)),
          // A rollback that IAM refused ends here, once someone has removed the policy by hand.
          new Row(Kind.UPDATED, Set.of(APPLIED), Set.of(OPEN)),
          new Row(Kind.REVERTED, plus(GRANTED, plus(WAITING, Set.of(RETIRED))), Set.of(REVERTED)),
          new Row(Kind.EXPIRED, GRANTED, Set.of(EXPIRED)),
          new Row(Kind.RETIRED, plus(GRANTED, plus(WAITING, HELD)), Set.of(RETIRED)));

  private Lifecycle() {}

  static boolean allows(Kind kind, State from, State to) {
    return TABLE.stream()
        .anyMatch(row -> row.kind() == kind && row.from().contains(from) && row.to().contains(to));
  }

  /** Why a person cannot approve, reject or revert the finding as it stands, if they cannot. */
  static Optional<Outcome> refusal(Kind command, TrackedFinding finding) {
    Status status = finding.status();
    State state = finding.state();
    boolean writing = finding.busy() && !StatusCode.APPROVED.is(status);
    if (StatusCode.INCIDENT_GRANT.is(status)) {
      return refuse(command == Kind.APPROVED ? "already-applied" : "same-grant", status.detail());
    }
    switch (command) {
      case APPROVED -> {
        if (finding.decision().patch() == null) {
          return refuse("no-patch", "This finding has no patch to approve.");
        }
        if (writing && state.isGranted()) {
          return refuse("being-removed", "The grant is being removed.");
        }
        return writing || state.isGranted()
            ? refuse("already-applied", "The patch is already applied, or about to be.")
            : unless(allows(command, state, AWAITING_APPROVAL), status.code(), status.detail());
      }
      case REJECTED -> {
        return writing || state.isGranted()
            ? refuse("already-applied", "The patch is applied; revert it instead.")
            : unless(
                allows(command, state, REJECTED), "already-rejected", "It is already rejected.");
      }
      case REVERTED -> {
        // An approval that the writer has not used yet is a grant on its way.
        boolean granted = writing || state.isGranted() || !finding.approvedBy().isEmpty();
        return unless(
            granted && allows(command, state, REVERTED),
            "not-applied",
            "There is no grant to revert: the finding is " + state.code() + ".");
      }
      default -> throw new IllegalArgumentException(command.code() + " is not a person's command");
    }
  }

  private static Optional<Outcome> unless(boolean allowed, String code, String message) {
    return allowed ? Optional.empty() : refuse(code, message);
  }

  private static Optional<Outcome> refuse(String code, String message) {
    return Optional.of(Outcome.refused(code, message));
  }

  private static Set<State> plus(Set<State> some, Set<State> more) {
    return Stream.concat(some.stream(), more.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
