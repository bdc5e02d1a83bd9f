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
 * Decides stored denials again, from IAM's record and today's configuration. A stored denial only
 * selects what to compute: neither its patch nor its verdict is believed.
 */
final class Recomputation {
  private final Ports ports;

  Recomputation(Ports ports) {
    this.ports = ports;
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
    Stream<Denial> newest = Stream.ofNullable(open.seen()).map(Observation::sampleDenial);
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
