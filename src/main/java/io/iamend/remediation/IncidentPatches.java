package io.iamend.remediation;

import io.iamend.triage.Decision;
import io.iamend.triage.Incident;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an incident's patches into decisions that have no denied action and are never automatic. An
 * incident's grant can then be a {@link Case}, with the state machine and the rules of a finding's.
 */
final class IncidentPatches {
  private static final String WHOLE_GAP = "whole-gap";
  private static final String DENIED_ONLY = "denied-only";

  private IncidentPatches() {}

  static boolean isWholeGap(Case grant) {
    return grant.decision().reason().equals(WHOLE_GAP);
  }

  /** The whole patch, then what was denied if that differs. They have no terms yet. */
  static List<CheckedDecision> of(
      Incident incident, List<Case> members, @Nullable String principalId) {
    Case sample =
        members.stream()
            .filter(one -> incident.findings().contains(one.id()))
            .findFirst()
            .orElse(null);
    LastingFix fix = incident.lastingFix();
    if (sample == null || fix == null) {
      return List.of();
    }
    List<CheckedDecision> patches = new ArrayList<>();
    for (Incident.Offer offer :
        Stream.of(incident.patch(), incident.deniedOnly()).filter(Objects::nonNull).toList()) {
      if (patches.stream().anyMatch(earlier -> earlier.patch().equals(offer.document()))) {
        continue;
      }
      boolean whole =
          patches.isEmpty() && (incident.deniedOnly() == null || incident.offersMoreThanDenied());
      boolean writable = offer.verdict() != Verdict.SUGGEST;
      var decision =
          new Decision(
              incident.principal(),
              incident.profile(),
              incident.cluster(),
              null,
              sample.decision().cause(),
              writable ? Verdict.APPROVAL : Verdict.SUGGEST,
              whole ? WHOLE_GAP : DENIED_ONLY,
              new Patch(offer.document(), fix, null, "incident " + incident.id()),
              writable ? offer.scope() : null,
              false,
              new Decision.Advice(
                  incident.summary(), incident.nextStep(), incident.notes(), List.of()),
              Stream.ofNullable(incident.diagnosis()).toList());
      CheckedDecision from = sample.checked();
      patches.add(
          new CheckedDecision(
              decision,
              from.sampleDenial(),
              from.account(),
              principalId,
              ApprovalTerms.NONE,
              incident.findings(),
              false));
    }
    return patches;
  }
}
