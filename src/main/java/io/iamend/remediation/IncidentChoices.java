package io.iamend.remediation;

import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.triage.Incident;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The approvals that a person can give for an incident now. A patch that somebody has approved
 * stays on offer while the incident grows, so that the next approver signs the same one.
 */
record IncidentChoices(@Nullable Choice whole, @Nullable Choice deniedOnly) {
  static final IncidentChoices NONE = new IncidentChoices(null, null);

  static IncidentChoices of(IncidentRecord record, List<Case> cases, Store store) {
    Incident incident = record.incident();
    List<State> unretired =
        cases.stream()
            .filter(one -> !one.isIncidentGrant() && one.state() != State.RETIRED)
            .map(Case::state)
            .toList();
    boolean unmet = unretired.stream().anyMatch(state -> !state.isGranted());
    boolean hasGap = incident.offersMoreThanDenied() && !unretired.isEmpty();
    if (incident.patch() == null || !(unmet || hasGap)) {
      return NONE;
    }
    List<Holds.Hold> holds = Holds.stored(store, incident.principal());
    return new IncidentChoices(
        patchOf(incident.patch(), cases, hasGap)
            .flatMap(patch -> choice(record, cases, holds, patch))
            .orElse(null),
        patchOf(incident.deniedOnly(), cases, false)
            .filter(patch -> unmet && hasGap)
            .flatMap(patch -> choice(record, cases, holds, patch))
            .orElse(null));
  }

  @Nullable Choice first() {
    return whole != null ? whole : deniedOnly;
  }

  /** Those of the approvers whose approval would bring a grant nearer. */
  List<String> nextApprovers(List<String> approvers) {
    Choice awaited =
        deniedOnly != null && !deniedOnly.approvedBy().isEmpty() ? deniedOnly : first();
    if (awaited == null) {
      return List.of();
    }
    List<List<String>> groups = awaited.awaitedGroups();
    boolean anyoneCounts = awaited.approvalsNeeded() - awaited.approvedBy().size() > groups.size();
    return approvers.stream()
        .filter(name -> !awaited.approvedBy().contains(name))
        .filter(name -> anyoneCounts || groups.stream().anyMatch(group -> group.contains(name)))
        .toList();
  }

  /** The patch of this kind that somebody has approved, or else the latest. */
  private static Optional<PolicyDocument> patchOf(
      Incident.@Nullable Offer latest, List<Case> cases, boolean wholeGap) {
    return Optional.ofNullable(latest)
        .map(
            offer ->
                cases.stream()
                    .filter(one -> one.isIncidentGrant() && !one.approvals().isEmpty())
                    .filter(one -> IncidentPatches.isWholeGap(one) == wholeGap)
                    .max(Comparator.comparing(Case::changedAt))
                    .map(one -> one.checked().patch())
                    .orElse(offer.document()));
  }

  private static Optional<Choice> choice(
      IncidentRecord record, List<Case> cases, List<Holds.Hold> holds, PolicyDocument patch) {
    IncidentRecord.Offer offer = record.offer(patch.hash()).orElse(null);
    List<Statement> granted =
        cases.stream()
            .filter(one -> one.grant() != null)
            .flatMap(one -> one.checked().patch().statements().stream())
            .toList();
    List<String> approvedBy =
        cases.stream()
            .filter(one -> one.isIncidentGrant() && one.checked().patch().equals(patch))
            .flatMap(one -> one.approvers().stream())
            .toList();
    if (offer == null
        || offer.obstacle() != null
        || Coverage.covers(granted, patch)
        || offer.terms().areMetBy(approvedBy)) {
      return Optional.empty();
    }
    List<String> added =
        patch.actions().stream()
            .filter(action -> granted.stream().noneMatch(one -> one.actions().contains(action)))
            .toList();
    return Optional.of(
        new Choice(
            patch,
            approvedBy,
            // Enough people may have approved, and yet nobody from a group that the scope names.
            Math.max(offer.terms().needed(), approvedBy.size() + 1),
            offer.terms().groupsWithout(approvedBy),
            Holds.overriddenBy(added, holds),
            Command.approve(record.incident().id(), patch.hash(), record.round(cases))));
  }
}
