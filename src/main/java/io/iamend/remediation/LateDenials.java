package io.iamend.remediation;

import io.iamend.policy.IamRecord;
import io.iamend.policy.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognises a denial from before the lasting fix that CloudTrail delivers after it. Triage finds
 * the action allowed by then, and would report a puzzle that no longer exists.
 */
final class LateDenials {
  private static final String ALREADY_ALLOWED = "already-allowed";
  private static final Set<String> ALLOWED_BY_NOW = Set.of(ALREADY_ALLOWED, "condition-failed");

  // No queue keeps a message for longer.
  private static final Duration LATEST = Duration.ofDays(14);

  private LateDenials() {}

  static boolean isAllowedNow(CheckedDecision today) {
    return today.decision().reason().equals(ALREADY_ALLOWED);
  }

  /** The finding whose lasting fix came after all of this case's denials, if there is one. */
  static Optional<Case> original(Case late, IamRecord iam, Ports ports) {
    Instant deniedAt = late.view().finding().lastSeen();
    if (deniedAt == null || !ALLOWED_BY_NOW.contains(late.decision().reason())) {
      return Optional.empty();
    }
    Instant fixedAfter = deniedAt.minus(GrantMonitor.PROPAGATION);
    String principal = iam.arn().toString();
    List<String> ids =
        Stream.concat(
                CaseIndex.activeOf(ports.store(), principal),
                CaseIndex.closed(
                    ports.store(),
                    State.RETIRED,
                    Collections.max(List.of(fixedAfter, ports.now().minus(LATEST)))))
            .filter(row -> row.account().equals(iam.arn().account()))
            .map(CaseIndex.Row::id)
            .toList();
    List<Statement> own = iam.policies().withoutIamendGrants().statements();
    List<Case> fixed =
        Cases.load(ports.store(), ids, ports::reportDamage).stream()
            .filter(one -> !one.isNew() && !one.isIncidentGrant() && one.decision().patch() != null)
            .filter(
                one ->
                    principal.equals(one.decision().principal())
                        && one.checked().isDeniedActionCoveredBy(own))
            // A finding that is not yet retired was fixed at some time up to now.
            .filter(
                one ->
                    !(one.state() == State.RETIRED ? one.changedAt() : ports.now())
                        .isBefore(fixedAfter))
            .toList();
    String action = late.decision().action();
    return fixed.stream()
        .filter(one -> Objects.equals(one.decision().action(), action))
        .findFirst()
        .or(
            () ->
                fixed.stream()
                    .filter(one -> actionsFixedWith(one, ports).contains(action))
                    .findFirst());
  }

  /** The finding's siblings, and the rest of its incident's gap. */
  private static List<String> actionsFixedWith(Case fixed, Ports ports) {
    List<String> actions = new ArrayList<>(fixed.checked().patch().actions());
    IncidentRecord.find(ports.store(), fixed.incidentId())
        .map(record -> record.incident().patch())
        .ifPresent(gap -> actions.addAll(gap.document().actions()));
    return actions;
  }
}
