package io.iamend.remediation;

import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.triage.Incident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a deployed stack's incidents. It changes nothing, and needs neither IAM nor the
 * configuration. An incident has no state of its own: it is in the state of whichever of its grants
 * and findings most needs attention.
 */
@Internal
public final class TrackedIncidents {
  private final Store store;
  private final Consumer<InputException> damaged;

  /** Reports each item that it cannot read, and carries on. */
  public TrackedIncidents(Store store, Consumer<InputException> damaged) {
    this.store = store;
    this.damaged = damaged;
  }

  /** The incident, whether or not it has ended. */
  public Optional<TrackedIncident> find(String id) {
    return IncidentRecord.find(store, id).map(record -> view(record, record.cases(store, damaged)));
  }

  /** The incidents that have not ended, by principal. */
  public List<TrackedIncident> open() {
    List<TrackedIncident> open = new ArrayList<>();
    for (String id :
        Cases.active(store, damaged).stream().map(Case::incidentId).distinct().toList()) {
      try {
        find(id).filter(incident -> !incident.isEnded()).ifPresent(open::add);
      } catch (InputException e) {
        damaged.accept(e);
      }
    }
    open.sort(
        Comparator.comparing((TrackedIncident one) -> String.valueOf(one.incident().principal()))
            .thenComparing(TrackedIncident::id));
    return open;
  }

  /** The findings among an incident's cases that have yet to follow its grants. */
  static List<Case> behind(List<Case> cases) {
    List<Case> grants = cases.stream().filter(Case::isIncidentGrant).toList();
    return cases.stream()
        .filter(one -> !one.isNew() && one.state() != State.RETIRED)
        .filter(one -> IncidentGrants.stepFor(one, grants).isPresent())
        .toList();
  }

  static TrackedIncident view(IncidentRecord record, List<Case> cases) {
    List<TrackedFinding> views = cases.stream().map(Case::view).toList();
    List<TrackedFinding> grants = views.stream().filter(TrackedFinding::isIncidentGrant).toList();
    List<TrackedFinding> members = views.stream().filter(one -> !one.isIncidentGrant()).toList();
    boolean busy = views.stream().anyMatch(TrackedFinding::busy) || !behind(cases).isEmpty();
    Incident incident = record.incident();
    boolean unmet =
        members.stream().anyMatch(one -> !one.state().isGranted() && one.state() != State.RETIRED);
    boolean hasGap =
        incident.offersMoreThanDenied()
            && members.stream().anyMatch(one -> one.state() != State.RETIRED);
    TrackedIncident.Choice whole = null;
    TrackedIncident.Choice deniedOnly = null;
    if (!busy && (unmet || hasGap)) {
      Case pinned = partlyApproved(cases);
      whole =
          choice(record, cases, incident.patch(), incident.offersMoreThanDenied() ? null : pinned);
      deniedOnly = unmet && hasGap ? choice(record, cases, incident.deniedOnly(), pinned) : null;
    }
    TrackedIncident.Choice offered = whole != null ? whole : deniedOnly;
    Status status = status(record, grants, members, offered);
    TrackedIncident.Choice awaited =
        deniedOnly != null && !deniedOnly.approvedBy().isEmpty() ? deniedOnly : offered;
    return new TrackedIncident(
        incident,
        record.account(),
        status,
        members,
        grants,
        whole,
        deniedOnly,
        record.round(cases),
        busy,
        record.writable(),
        awaited == null || !Lifecycle.WAITING.contains(status.state())
            ? List.of()
            : nextApprovers(record, awaited),
        members.stream()
            .flatMap(one -> Stream.ofNullable(one.mutedUntil()))
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  /** A patch of denied actions that somebody has approved, and that the next approver must see. */
  private static @Nullable Case partlyApproved(List<Case> cases) {
    return cases.stream()
        .filter(one -> one.isIncidentGrant() && !one.approvals().isEmpty())
        .filter(one -> !IncidentPatches.isWholeGap(one))
        .max(Comparator.comparing(Case::changedAt))
        .orElse(null);
  }

  private static TrackedIncident.@Nullable Choice choice(
      IncidentRecord record,
      List<Case> cases,
      Incident.@Nullable Offer latest,
      @Nullable Case pinned) {
    if (latest == null) {
      return null;
    }
    PolicyDocument patch = pinned == null ? latest.document() : pinned.checked().patch();
    IncidentRecord.Offer offer = record.offer(patch.hash()).orElse(null);
    List<Statement> granted =
        cases.stream()
            .filter(one -> one.grant() != null)
            .flatMap(one -> one.checked().patch().statements().stream())
            .toList();
    if (offer == null || offer.obstacle() != null || Coverage.covers(granted, patch)) {
      return null;
    }
    List<String> approvedBy =
        cases.stream()
            .filter(one -> one.isIncidentGrant() && one.checked().patch().equals(patch))
            .flatMap(one -> one.approvers().stream())
            .toList();
    if (offer.terms().areMetBy(approvedBy)) {
      return null;
    }
    Command command = Command.approve(record.incident().id(), patch.hash(), record.round(cases));
    return new TrackedIncident.Choice(patch, approvedBy, offer.terms().needed(), command);
  }

  /** Where a named approver is still missing, the people who can be that one. */
  private static List<String> nextApprovers(IncidentRecord record, TrackedIncident.Choice awaited) {
    List<List<String>> groups =
        record
            .offer(awaited.patch().hash())
            .orElseThrow()
            .terms()
            .groupsWithout(awaited.approvedBy());
    return record.approvers().stream()
        .filter(name -> !awaited.approvedBy().contains(name))
        .filter(name -> groups.isEmpty() || groups.stream().anyMatch(group -> group.contains(name)))
        .toList();
  }

  private static Status status(
      IncidentRecord record,
      List<TrackedFinding> grants,
      List<TrackedFinding> members,
      TrackedIncident.@Nullable Choice offered) {
    List<TrackedFinding> all = Stream.concat(grants.stream(), members.stream()).toList();
    List<TrackedFinding> waiting =
        members.stream().filter(one -> Lifecycle.WAITING.contains(one.state())).toList();
    return first(all, TrackedFinding::busy)
        .or(
            () ->
                first(
                    grants,
                    one -> one.state() == State.AWAITING_APPROVAL && !one.approvedBy().isEmpty()))
        .or(
            () ->
                first(
                    grants, one -> !waiting.isEmpty() && StatusCode.WRITE_REFUSED.is(one.status())))
        .or(
            () ->
                first(
                        waiting,
                        one ->
                            one.state() != State.OPEN
                                || (offered != null && one.patchHash() == null))
                    .map(status -> awaiting(record, offered, status)))
        .or(() -> first(waiting, one -> true))
        .or(() -> first(all, one -> StatusCode.NO_LONGER_JUSTIFIED.is(one.status())))
        .or(
            () ->
                first(
                    all,
                    one ->
                        one.state() == State.APPLIED
                            && !StatusCode.INCIDENT_GRANT.is(one.status())))
        .or(() -> first(all, one -> one.state().isGranted()))
        .or(() -> first(members, one -> Lifecycle.HELD.contains(one.state())))
        .or(() -> first(members, one -> !StatusCode.SAME_GRANT.is(one.status())))
        .orElse(
            StatusCode.PATCH_CHANGED.in(
                State.RETIRED, "Its findings now belong to another incident."));
  }

  /** The status while findings wait for a person: whether the incident can be approved as one. */
  private static Status awaiting(
      IncidentRecord record, TrackedIncident.@Nullable Choice offered, Status ofFinding) {
    if (offered != null) {
      return StatusCode.HELD.is(ofFinding) || StatusCode.BUDGET_SPENT.is(ofFinding)
          ? ofFinding
          : record.offer(offered.patch().hash()).orElseThrow().terms().status(List.of());
    }
    Status obstacle = record.offers().isEmpty() ? null : record.offers().get(0).obstacle();
    return obstacle == null || ofFinding.state() == State.FAILED
        ? ofFinding
        : new Status(
            obstacle.state(),
            obstacle.code(),
            obstacle.detail() + " Some of its findings can be approved one by one.");
  }

  private static Optional<Status> first(
      List<TrackedFinding> findings, Predicate<TrackedFinding> chosen) {
    return findings.stream().filter(chosen).findFirst().map(TrackedFinding::status);
  }
}
