package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An inline policy that iamend has written and not removed, for an audit.
 *
 * @param id the finding or incident that {@code iamend revert} takes
 * @param approvedBy the approvers' names; empty for an automatic grant
 * @param why on whose authority it was written, and for which denials
 */
@Internal
public record LiveGrant(
    String id,
    String principal,
    String policyName,
    List<String> actions,
    List<String> approvedBy,
    String why,
    Instant appliedAt,
    @Nullable Instant expiresAt,
    Status status) {

  public LiveGrant {
    actions = List.copyOf(actions);
    approvedBy = List.copyOf(approvedBy);
  }

  /** Every live grant of a stack, by principal. An item that cannot be read goes to damaged. */
  public static List<LiveGrant> all(Store store, Consumer<InputException> damaged) {
    return Cases.active(store, damaged).stream()
        .filter(one -> one.grant() != null && one.state().isGranted())
        .map(LiveGrant::of)
        .sorted(Comparator.comparing(LiveGrant::principal).thenComparing(LiveGrant::appliedAt))
        .toList();
  }

  private static LiveGrant of(Case granted) {
    Grant grant = requireNonNull(granted.grant());
    Decision decision = granted.decision();
    String cause =
        granted.isIncidentGrant() ? decision.advice().why() : decision.action() + " was denied.";
    return new LiveGrant(
        granted.isIncidentGrant() ? granted.incidentId() : granted.id(),
        granted.checked().principal().toString(),
        decision.policyName(),
        granted.checked().patch().actions(),
        grant.approvedBy(),
        cause + " The grant was " + grant.authority() + ".",
        Objects.requireNonNullElse(grant.appliedAt(), granted.changedAt()),
        grant.expiry().at(),
        granted.status());
  }
}
