package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.Transition.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a finding follows the grants of its incident. A finding that such a grant mends gets no
 * policy of its own: it is applied, verified, reverted and retired when that grant is. That holds
 * for a denial that arrives after the approval too.
 */
final class IncidentGrants {
  /** The transition that a finding is due to take. */
  record Step(Kind kind, Status status, List<String> approvedBy) {}

  private IncidentGrants() {}

  static Optional<Step> stepFor(Case member, List<Case> grants) {
    if (member.isIncidentGrant() || member.grant() != null) {
      return Optional.empty();
    }
    List<Case> mending = grants.stream().filter(grant -> mends(grant, member)).toList();
    Optional<Case> live = mending.stream().filter(grant -> grant.state().isGranted()).findFirst();
    if (live.isPresent()) {
      return whileGranted(member, live.get());
    }
    Stream<Case> closed =
        mending.stream()
            .filter(grant -> CaseIndex.isClosed(grant.state()))
            .sorted(Comparator.comparing(Case::changedAt).reversed());
    if (member.state().isGranted()) {
      Status gone =
          StatusCode.PATCH_CHANGED.in(State.RETIRED, "Its incident's grant has been removed.");
      return Optional.of(
          closing(
              closed
                  .filter(grant -> grant.state() != State.REJECTED)
                  .findFirst()
                  .map(Case::status)
                  .orElse(gone)));
    }
    // People have said no to the whole patch, so a new denial inside it does not ask them again,
    // unless it comes so much later that it is news.
    return closed
        .findFirst()
        .filter(grant -> grant.state() == State.REJECTED || grant.state() == State.REVERTED)
        .filter(grant -> member.isNew())
        .filter(grant -> member.changedAt().isBefore(grant.changedAt().plus(CaseReview.QUIET)))
        .map(grant -> closing(grant.status()));
  }

  /** The whole gap mends each of its actions, even where it holds another form than the finding. */
  static boolean mends(Case grant, Case member) {
    if (!Objects.equals(grant.checked().principalId(), member.checked().principalId())) {
      return false;
    }
    PolicyDocument patch = grant.checked().patch();
    String action = String.valueOf(member.decision().action());
    return IncidentPatches.isWholeGap(grant)
        ? patch.actions().stream().anyMatch(own -> Glob.coversAction(own, action))
        : member.decision().patch() != null
            && member.checked().isDeniedActionCoveredBy(patch.statements());
  }

  private static Optional<Step> whileGranted(Case member, Case live) {
    Grant grant = requireNonNull(live.grant());
    State next = member.state().isGranted() ? live.state() : State.APPLIED;
    if (next == member.state()) {
      return Optional.empty();
    }
    Kind kind =
        next == State.VERIFIED
            ? Kind.VERIFIED
            : member.state().isGranted() ? Kind.UPDATED : Kind.APPLIED;
    String detail =
        "Incident %s grants it, as inline policy %s: %s. Follow or revert that incident."
            .formatted(live.incidentId(), live.decision().policyName(), grant.authority());
    return Optional.of(
        new Step(kind, StatusCode.INCIDENT_GRANT.in(next, detail), grant.approvedBy()));
  }

  private static Step closing(Status status) {
    Kind kind =
        switch (status.state()) {
          case REJECTED -> Kind.REJECTED;
          case REVERTED -> Kind.REVERTED;
          case EXPIRED -> Kind.EXPIRED;
          default -> Kind.RETIRED;
        };
    return new Step(kind, status, List.of());
  }
}
