package io.iamend.remediation;

import io.iamend.config.Configuration;
import io.iamend.policy.IamRecord;
import io.iamend.text.InputException;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incidents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each {@link IncidentRecord} up to date. A finding joins its incident's record before the
 * finding is announced, and the facts are derived again after each batch that read the principal.
 */
final class IncidentKeeper {
  // This is far more than can be offered while one person reads a message.
  private static final int REMEMBERED_OFFERS = 40;
  private static final int MOST_ENDED_FINDINGS = 50;
  private static final int MOST_FINDINGS_OF_AN_ACTION = 20;
  private static final Comparator<Case> LATEST_FIRST =
      Comparator.comparing(
              (Case one) ->
                  Objects.requireNonNullElse(one.view().finding().firstSeen(), Instant.EPOCH))
          .reversed()
          .thenComparing(Case::id);

  private final Ports ports;
  private final PrincipalReads reads;
  private final Recomputation recomputation;
  private final Set<String> touched = new LinkedHashSet<>();

  IncidentKeeper(Ports ports, PrincipalReads reads) {
    this.ports = ports;
    this.reads = reads;
    this.recomputation = new Recomputation(ports);
  }

  /**
   * Adds a finding to its incident's record. The record is also derived again if the finding is
   * about to be announced, so that the announcement shows current facts.
   */
  void include(Case member) {
    if (member.isIncidentGrant() || member.state() == State.RETIRED) {
      return;
    }
    boolean known =
        find(member.incidentId()).filter(r -> r.findingIds().contains(member.id())).isPresent();
    boolean news = !member.unsaved().isEmpty() && Lifecycle.WAITING.contains(member.state());
    if (known ? news : !CaseIndex.isClosed(member.state()) || !member.unsaved().isEmpty()) {
      try {
        refresh(member.incidentId(), member);
      } catch (InputException e) {
        // The finding is announced by itself, and joins once the configuration can be read.
        ports.telemetry().failure("incident-failed", member.id(), e);
      }
    }
  }

  /**
   * Notes that a case was looked at. Its incident may have changed if IAM was read for it, or if
   * its patch has just been declined or removed.
   */
  void touch(Case one, String incidentBefore, State stateBefore) {
    if (reads.hasRead(one.checked())
        || (one.state() != stateBefore && isDeclined(one))
        || isBeingRemoved(one)) {
      touched.addAll(List.of(incidentBefore, one.incidentId()));
    }
    // A finding whose diagnosis changes leaves one incident for another, with no notice of its own.
    if (!incidentBefore.equals(one.incidentId())) {
      ports.wake(ports.notifierQueue(), List.of(incidentBefore, one.incidentId()));
    }
  }

  void refreshTouched() {
    touched.forEach(this::tryToRefresh);
  }

  void tryToRefresh(String id) {
    try {
      refresh(id, null);
    } catch (RuntimeException e) {
      // The cases are saved, and the next look at any of them derives the facts again.
      ports.telemetry().failure("incident-failed", id, e);
    }
  }

  /** The cases of the incident's patches that people have decided on. */
  List<Case> grantsOf(Case member) {
    List<String> ids = find(member.incidentId()).map(IncidentRecord::grantIds).orElse(List.of());
    return Cases.load(ports.store(), ids, ports::reportDamage);
  }

  /** The findings that have yet to follow a change of their incident's grants. */
  List<String> membersBehind(String incidentId) {
    return TrackedIncidents.behind(cases(incidentId)).stream().map(Case::id).toList();
  }

  /** The latest denial of any finding that an incident's grant mends. */
  Optional<Instant> lastDenialUnder(Case grant) {
    return cases(grant.incidentId()).stream()
        .filter(one -> !one.isIncidentGrant() && IncidentGrants.mends(grant, one))
        .flatMap(one -> Stream.ofNullable(one.view().finding().lastSeen()))
        .max(Comparator.naturalOrder());
  }

  /**
   * Derives the incident's facts again, and stores them if they have changed.
   *
   * @param unsaved a finding as it is about to be saved, if there is one
   */
  void refresh(String id, @Nullable Case unsaved) {
    WriteConflictException.retrying(
        () -> {
          IncidentRecord before = find(id).orElse(null);
          IncidentRecord after = derive(id, before, unsaved).orElse(null);
          if (after != null && (before == null || !after.toJson().equals(before.toJson()))) {
            WriteConflictException.commit(ports.store(), List.of(after.write()));
            if (unsaved == null) {
              ports.wake(ports.notifierQueue(), List.of(id));
            }
          }
          return after != null;
        });
  }

  /** Returns nothing where the record should stay as it is, as when all its findings have ended. */
  private Optional<IncidentRecord> derive(
      String id, @Nullable IncidentRecord before, @Nullable Case unsaved) {
    List<Case> stored =
        before == null ? List.of() : before.cases(ports.store(), ports::reportDamage);
    List<Case> cases = new ArrayList<>(stored);
    boolean reopened =
        unsaved != null && stored.stream().allMatch(one -> one.isIncidentGrant() || isOver(one));
    if (unsaved != null) {
      cases.removeIf(one -> one.id().equals(unsaved.id()));
      cases.add(unsaved);
    }
    if (reopened || cases.stream().filter(IncidentKeeper::isOver).count() > MOST_ENDED_FINDINGS) {
      cases.removeIf(one -> !one.isIncidentGrant() && isOver(one));
    }
    List<Case> members = described(cases);
    if (members.isEmpty()) {
      return Optional.empty();
    }
    Configuration configuration = ports.configuration().get();
    CheckedDecision sample = (unsaved == null ? members.get(0) : unsaved).checked();
    IamRecord iam = readable(sample);
    Incident incident =
        iam == null && before != null && before.principalId() != null
            ? null
            : recomputation.incident(id, members, iam, configuration).orElse(null);
    if (incident == null && before != null) {
      return Optional.ofNullable(unsaved).map(before::with);
    }
    List<IncidentRecord.Offer> offers = new ArrayList<>();
    if (incident == null) {
      // Its grants would no longer be made, so it is described as it was, and offers nothing.
      List<Finding> findings = members.stream().map(one -> one.view().finding()).toList();
      incident = Incidents.of(findings, Evidence.NONE, configuration).get(0);
    } else {
      for (CheckedDecision patch : Recomputation.patchesOf(incident, members, iam, configuration)) {
        offers.add(
            new IncidentRecord.Offer(
                patch.patch().hash(),
                patch.findings(),
                patch.terms(),
                obstacle(patch, iam).orElse(null)));
      }
    }
    String principalId = iam == null ? null : iam.uniqueId();
    int epoch = 0;
    if (before != null) {
      boolean voided =
          reopened
              || !Objects.equals(before.principalId(), principalId)
              || isRescoped(before, offers);
      // Findings that were dropped take their holds with them, and the round must never fall.
      epoch =
          before.round(stored)
              - cases.stream().mapToInt(Case::holdsPlaced).sum()
              + (voided ? 1 : 0);
      if (!voided) {
        offers.addAll(earlier(before, offers));
      }
    }
    return Optional.of(
        new IncidentRecord(
            incident,
            sample.account(),
            principalId,
            cases.stream().filter(one -> !one.isIncidentGrant()).map(Case::id).sorted().toList(),
            before == null ? List.of() : before.grantIds(),
            offers,
            epoch,
            Approvers.eligible(configuration, incident.principal()),
            iam != null && ports.fence().obstacle(iam).isEmpty(),
            before == null ? 0 : before.revision()));
  }

  /**
   * The findings that the incident's patches are made from. What a person has declined is not
   * offered again together with another denial, though it can still be approved by its own id. A
   * pod can invent resources without end and an item holds 400 KB, so only each action's latest
   * count.
   */
  private static List<Case> described(List<Case> cases) {
    List<Case> members =
        cases.stream().filter(one -> !one.isIncidentGrant() && !isOver(one)).toList();
    boolean anyOpen = members.stream().anyMatch(one -> !CaseIndex.isClosed(one.state()));
    Map<String, Integer> perAction = new HashMap<>();
    List<Case> described = new ArrayList<>();
    for (Case one : members.stream().sorted(LATEST_FIRST).toList()) {
      if (!(anyOpen && isDeclined(one))
          && perAction.merge(String.valueOf(one.decision().action()), 1, Integer::sum)
              <= MOST_FINDINGS_OF_AN_ACTION) {
        described.add(one);
      }
    }
    return described;
  }

  private static boolean isBeingRemoved(Case one) {
    Grant grant = one.grant();
    return grant != null && grant.closing() != null;
  }

  private static boolean isDeclined(Case one) {
    return one.state() == State.REJECTED || one.state() == State.REVERTED;
  }

  /** Why no approval could get a patch written, if none could. It is for display only. */
  private Optional<Status> obstacle(CheckedDecision patch, @Nullable IamRecord iam) {
    Instant now = ports.now();
    var facts =
        new GrantRule.Facts(
            new Case(patch, now),
            new Recheck.Current(patch, iam, null, List.of()),
            ports.fence(),
            new Holds(patch.decision(), null, now),
            Pause.of(null),
            Budget.of(null, 0, now));
    for (GrantRule rule : GrantRule.BEYOND_APPROVAL) {
      Optional<Status> unmet = rule.check(facts);
      if (unmet.isPresent()) {
        return unmet;
      }
    }
    return Optional.empty();
  }

  private @Nullable IamRecord readable(CheckedDecision sample) {
    try {
      return reads.of(sample);
    } catch (RefusedException e) {
      return null;
    }
  }

  /** The offers that a message or a terminal may still be showing. */
  private static List<IncidentRecord.Offer> earlier(
      IncidentRecord before, List<IncidentRecord.Offer> current) {
    return before.offers().stream()
        .filter(old -> current.stream().noneMatch(one -> one.patchHash().equals(old.patchHash())))
        .limit(REMEMBERED_OFFERS)
        .toList();
  }

  private static boolean isRescoped(IncidentRecord before, List<IncidentRecord.Offer> offers) {
    return offers.stream()
        .anyMatch(
            now ->
                before
                    .offer(now.patchHash())
                    .filter(old -> !old.terms().equals(now.terms()))
                    .isPresent());
  }

  /** Whether a finding no longer says anything about the incident. */
  private static boolean isOver(Case one) {
    return (one.state() == State.RETIRED && !StatusCode.SAME_GRANT.is(one.status()))
        || StatusCode.DISMISSED.is(one.status());
  }

  private Optional<IncidentRecord> find(String id) {
    return IncidentRecord.find(ports.store(), id);
  }

  private List<Case> cases(String id) {
    return find(id)
        .map(record -> record.cases(ports.store(), ports::reportDamage))
        .orElse(List.of());
  }
}
