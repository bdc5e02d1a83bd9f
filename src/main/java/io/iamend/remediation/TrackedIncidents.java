package io.iamend.remediation;

import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a deployed stack's incidents. It changes nothing, and needs neither IAM nor the
 * configuration. An incident has no state of its own: it is in the state of whichever of its grants
 * and findings most needs attention.
 */
@Internal
public final class TrackedIncidents {
  private static final int MOST_IDS_NAMED = 10;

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

  TrackedIncident view(IncidentRecord record, List<Case> stored) {
    // A finding joins the record a moment before the writer saves its state. Until then it would
    // seem to wait for a person, even if it is about to be granted.
    List<Case> cases = stored.stream().filter(one -> !one.isNew()).toList();
    List<TrackedFinding> views = cases.stream().map(Case::view).toList();
    List<TrackedFinding> grants = views.stream().filter(TrackedFinding::isIncidentGrant).toList();
    List<TrackedFinding> members = views.stream().filter(one -> !one.isIncidentGrant()).toList();
    Optional<Status> lastHeld =
        cases.stream()
            .filter(one -> !one.isIncidentGrant() && Lifecycle.HELD.contains(one.state()))
            .max(Comparator.comparing(Case::changedAt))
            .map(Case::status);
    boolean busy = views.stream().anyMatch(TrackedFinding::busy) || !behind(cases).isEmpty();
    IncidentChoices choices =
        busy ? IncidentChoices.NONE : IncidentChoices.of(record, cases, store);
    Status status = status(record, grants, members, choices.first(), lastHeld);
    return new TrackedIncident(
        record.incident(),
        record.account(),
        status,
        members,
        grants,
        choices.whole(),
        choices.deniedOnly(),
        record.round(cases),
        busy,
        record.writable(),
        Lifecycle.WAITING.contains(status.state())
            ? choices.nextApprovers(record.approvers())
            : List.of(),
        mutedUntil(members));
  }

  /** An incident is muted only while all of its findings that could alert people are. */
  private static @Nullable Instant mutedUntil(List<TrackedFinding> members) {
    boolean anyWaits = members.stream().anyMatch(one -> Lifecycle.WAITING.contains(one.state()));
    List<TrackedFinding> current =
        members.stream()
            .filter(
                one ->
                    anyWaits
                        ? Lifecycle.WAITING.contains(one.state())
                        : one.state() != State.RETIRED)
            .toList();
    List<Instant> ends =
        current.stream().flatMap(one -> Stream.ofNullable(one.mutedUntil())).sorted().toList();
    return ends.isEmpty() || ends.size() < current.size() ? null : ends.get(0);
  }

  private static Status status(
      IncidentRecord record,
      List<TrackedFinding> grants,
      List<TrackedFinding> members,
      TrackedIncident.@Nullable Choice offered,
      Optional<Status> lastHeld) {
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
                    .map(status -> awaiting(record, offered, status, waiting)))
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
        .or(() -> lastHeld)
        .or(() -> first(members, one -> !StatusCode.SAME_GRANT.is(one.status())))
        .orElse(
            StatusCode.PATCH_CHANGED.in(
                State.RETIRED, "Its findings now belong to another incident."));
  }

  /** The status while findings wait for a person: whether the incident can be approved as one. */
  private static Status awaiting(
      IncidentRecord record,
      TrackedIncident.@Nullable Choice offered,
      Status ofFinding,
      List<TrackedFinding> waiting) {
    if (offered != null) {
      return StatusCode.HELD.is(ofFinding) || StatusCode.BUDGET_SPENT.is(ofFinding)
          ? ofFinding
          : record.offer(offered.patch().hash()).orElseThrow().terms().status(List.of());
    }
    Status obstacle = record.offers().isEmpty() ? null : record.offers().get(0).obstacle();
    if (obstacle == null || ofFinding.state() == State.FAILED) {
      return ofFinding;
    }
    String ids =
        waiting.stream()
            .filter(one -> one.state() == State.AWAITING_APPROVAL)
            .limit(MOST_IDS_NAMED)
            .map(TrackedFinding::id)
            .collect(Collectors.joining(" "));
    return new Status(
        obstacle.state(),
        obstacle.code(),
        obstacle.detail()
            + " Some of its findings can be approved singly: `iamend approve "
            + ids
            + "`.");
  }

  private static Optional<Status> first(
      List<TrackedFinding> findings, Predicate<TrackedFinding> chosen) {
    return findings.stream().filter(chosen).findFirst().map(TrackedFinding::status);
  }
}
