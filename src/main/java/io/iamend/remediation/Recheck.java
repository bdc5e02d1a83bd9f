package io.iamend.remediation;

import io.iamend.config.Configuration;
import io.iamend.denial.Denial;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incidents;
import io.iamend.triage.Patch;
import io.iamend.triage.Triage;
import io.iamend.triage.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a case's patch again, from IAM as it is now and from today's configuration. Nothing that
 * triage or a command said is believed: a stored denial only selects what to compute, and the
 * result must be the very patch of the case.
 */
final class Recheck {
  /** What a recheck found. */
  sealed interface Result {}

  /**
   * The case still stands.
   *
   * @param iam null where IAM has no such principal, or cannot be read
   * @param unreadable why IAM cannot be read, if it cannot
   * @param conditions to commit with a grant: they fail if another finding gets the same one
   */
  record Current(
      CheckedDecision checked,
      @Nullable IamRecord iam,
      @Nullable Status unreadable,
      List<Store.Write> conditions)
      implements Result {}

  /** The case is no longer about this principal and this patch, so it retires with this status. */
  record Ended(Status status) implements Result {
    private Ended(StatusCode reason, String detail) {
      this(reason.in(State.RETIRED, detail));
    }
  }

  private static final Ended PATCH_CHANGED =
      new Ended(
          StatusCode.PATCH_CHANGED,
          "The policies, catalog or configuration have changed, so this is no longer the patch.");

  private final Ports ports;
  private final PrincipalReads reads;

  Recheck(Ports ports, PrincipalReads reads) {
    this.ports = ports;
    this.reads = reads;
  }

  Result of(Case open, Configuration configuration) {
    CheckedDecision before = open.checked();
    if (PrincipalReads.arnOf(before).isEmpty()) {
      return new Ended(StatusCode.FOREIGN_PRINCIPAL, "It names no principal of its account.");
    }
    IamRecord iam;
    try {
      iam = reads.of(before);
    } catch (RefusedException e) {
      // Even now, a patch that only triage vouches for must not be shown as iamend's.
      CheckedDecision shown =
          before.principalId() == null ? recompute(open, null, configuration) : before;
      Status why = PrincipalReads.unreadable(State.FAILED, before, e);
      return shown == null ? PATCH_CHANGED : new Current(shown, null, why, List.of());
    }
    Optional<Status> gone = principalGone(open, iam);
    if (gone.isPresent()) {
      return new Ended(gone.get());
    }
    if (iam != null && Coverage.supersedes(iam.policies(), before.patch())) {
      return new Ended(
          StatusCode.COVERED, "The principal's own policies now allow all of the patch.");
    }
    CheckedDecision checked = recompute(open, iam, configuration);
    if (checked == null) {
      return iam != null
              && before.isDeniedActionCoveredBy(iam.policies().withoutIamendGrants().statements())
          ? new Ended(
              StatusCode.COVERED, "The principal's own policies now allow the denied action.")
          : PATCH_CHANGED;
    }
    var same = new SamePatchFindings(open, checked, ports);
    return same.granted()
        .<Result>map(Ended::new)
        .orElseGet(() -> new Current(checked, iam, null, same.unchanged()));
  }

  /** Says so if the case's principal was deleted, or has a namesake that has not been denied. */
  static Optional<Status> principalGone(Case open, @Nullable IamRecord iam) {
    String knownId = open.checked().principalId();
    if (knownId == null) {
      return Optional.empty();
    }
    if (iam == null) {
      return Optional.of(
          StatusCode.PRINCIPAL_DELETED.in(State.RETIRED, "The principal has been deleted."));
    }
    Observation seen = open.seen();
    String callerId = seen == null ? null : Observation.uniqueId(seen.witness());
    boolean denied =
        iam.uniqueId().equals(callerId) || (open.newDenials() > 0 && !knownId.equals(callerId));
    String detail =
        "The principal was deleted and re-created. If the new one is denied, this reopens.";
    return knownId.equals(iam.uniqueId()) || denied
        ? Optional.empty()
        : Optional.of(StatusCode.PRINCIPAL_RECREATED.in(State.RETIRED, detail));
  }

  /** The case's decision as it is today; null if that no longer has the case's patch. */
  @Nullable CheckedDecision recompute(
      Case open, @Nullable IamRecord iam, Configuration configuration) {
    CheckedDecision before = open.checked();
    List<CheckedDecision> today = decideAgain(open, iam, configuration);
    // An id is only 64 bits of hash, so consent is tied to the whole document and principal.
    for (CheckedDecision one : today) {
      Patch patch = one.decision().patch();
      if (one.decision().id().equals(open.id())
          && Objects.equals(one.decision().principal(), open.decision().principal())
          && (patch == null
              ? open.decision().patch() == null
              : patch.document().hash().equals(before.patch().hash()))) {
        return one;
      }
    }
    return before.carriedOver()
        ? today.stream()
            .filter(one -> holdsAllOf(one, before))
            .findFirst()
            .map(one -> carryOver(before, one, configuration))
            .orElse(null)
        : null;
  }

  /** Every decision that the case's denials lead to today, whether or not it is the case's. */
  List<CheckedDecision> decideAgain(
      Case open, @Nullable IamRecord iam, Configuration configuration) {
    if (open.isIncidentGrant()) {
      return incidentPatches(open.incidentId(), open.checked().findings(), iam, configuration);
    }
    Stream<Denial> newest = Stream.ofNullable(open.seen()).map(Observation::witness);
    List<CheckedDecision> decisions = new ArrayList<>();
    for (Denial denial :
        Stream.concat(newest, Stream.of(open.checked().sampleDenial())).distinct().toList()) {
      Decision decision = Triage.decide(denial, evidence(iam), configuration);
      decisions.add(
          new CheckedDecision(
                  decision,
                  denial,
                  open.checked().account(),
                  iam == null ? null : iam.uniqueId(),
                  ApprovalTerms.NONE,
                  List.of(),
                  false)
              .under(configuration));
    }
    return decisions;
  }

  /** The patches that these findings of an incident lead to: the whole, then what was denied. */
  List<CheckedDecision> incidentPatches(
      String incidentId,
      List<String> findingIds,
      @Nullable IamRecord iam,
      Configuration configuration) {
    List<Case> members = Cases.load(ports.store(), findingIds, ports::reportDamage);
    return incident(incidentId, members, iam, configuration)
        .map(incident -> patchesOf(incident, members, iam, configuration))
        .orElse(List.of());
  }

  /** The incident that these findings make today, each of them decided again. */
  Optional<Incident> incident(
      String incidentId, List<Case> members, @Nullable IamRecord iam, Configuration configuration) {
    List<Finding> findings = new ArrayList<>();
    for (Case member : members) {
      Decision decision = member.decision();
      if (decision.patch() != null) {
        CheckedDecision today =
            member.isIncidentGrant() ? null : recompute(member, iam, configuration);
        decision = today == null ? null : today.decision();
      }
      if (decision != null && Incident.idOf(decision).equals(incidentId)) {
        Finding counted = member.view().finding();
        findings.add(
            new Finding(
                decision,
                counted.count(),
                counted.resources(),
                counted.firstSeen(),
                counted.lastSeen()));
      }
    }
    findings.sort(Comparator.comparing(Finding::id));
    return findings.isEmpty()
        ? Optional.empty()
        : Incidents.of(findings, evidence(iam), configuration).stream().findFirst();
  }

  static List<CheckedDecision> patchesOf(
      Incident incident, List<Case> members, @Nullable IamRecord iam, Configuration configuration) {
    return IncidentPatches.of(incident, members, iam == null ? null : iam.uniqueId()).stream()
        .map(patch -> patch.under(configuration))
        .toList();
  }

  private static boolean holdsAllOf(CheckedDecision today, CheckedDecision before) {
    return today.decision().patch() != null
        && Objects.equals(today.decision().principal(), before.decision().principal())
        && Objects.equals(today.decision().action(), before.decision().action())
        && Coverage.covers(today.patch().statements(), before.patch());
  }

  /**
   * Keeps a patch that was waiting before an upgrade, where today's patch holds all of it. People
   * can still approve what they were shown, and nothing is written that today's would not write.
   */
  private static CheckedDecision carryOver(
      CheckedDecision before, CheckedDecision today, Configuration configuration) {
    Decision now = today.decision();
    var decision =
        new Decision(
            now.principal(),
            now.profile(),
            now.cluster(),
            now.action(),
            now.cause(),
            now.verdict() == Verdict.AUTO ? Verdict.APPROVAL : now.verdict(),
            now.reason(),
            before.decision().patch(),
            now.scope(),
            now.inferred(),
            now.advice(),
            now.diagnoses());
    return new CheckedDecision(
            decision,
            today.sampleDenial(),
            today.account(),
            today.principalId(),
            ApprovalTerms.NONE,
            List.of(),
            true)
        .under(configuration);
  }

  private static Evidence evidence(@Nullable IamRecord iam) {
    return iam == null ? Evidence.NONE : Evidence.of(iam);
  }
}
