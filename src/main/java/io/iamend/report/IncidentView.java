package io.iamend.report;

import io.iamend.report.Part.Code;
import io.iamend.report.Part.Fact;
import io.iamend.report.Part.Permissions;
import io.iamend.report.Report.Entry;
import io.iamend.triage.Decision;
import io.iamend.triage.DiagnosisCode;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.LastingFix;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** An incident with its findings, and what every format says of it. Nothing is escaped yet. */
record IncidentView(Incident incident, List<Entry> entries) {
  private static final int RESOURCES_SHOWN = 3;
  private static final int NOTES_SHOWN = 2;

  /** How a note begins that gives a second or third diagnosis. */
  private static final String LESS_LIKELY = "Less likely, ";

  /** The diagnosis and whom it concerns. */
  String title() {
    String who = Objects.requireNonNullElse(incident.principal(), "");
    String name =
        who.isEmpty()
            ? Objects.requireNonNullElse(incident.profile(), "an unnamed caller")
            : who.substring(who.lastIndexOf('/') + 1);
    return incident.diagnosis() == null ? name : incident.diagnosis().code() + ": " + name;
  }

  boolean inferred() {
    return findings().stream().anyMatch(finding -> finding.decision().inferred());
  }

  /** The cause first. Where a missing Allow is only the second guess, the patch comes last. */
  List<Part> parts() {
    List<Part> parts = new ArrayList<>(List.of(new Fact("Cause", incident.summary(), false)));
    parts.addAll(facts());
    var nextStep = new Fact("Next step", incident.nextStep(), false);
    DiagnosisCode diagnosis = incident.diagnosis();
    if (diagnosis == null
        || diagnosis == DiagnosisCode.OUTDATED_POLICY
        || diagnosis == DiagnosisCode.MISSING_PERMISSION) {
      parts.addAll(permissions());
      parts.addAll(fixAndPatch());
      parts.add(nextStep);
    } else {
      parts.addAll(incident.patch() == null ? permissions() : List.of());
      parts.add(nextStep);
      parts.addAll(patch("If an Allow is missing after all, this policy gives it."));
    }
    incident.notes().stream()
        .filter(note -> note.startsWith(LESS_LIKELY))
        .map(note -> new Fact("Less likely", note.substring(LESS_LIKELY.length()), false))
        .forEach(parts::add);
    return parts;
  }

  private List<Fact> facts() {
    List<Finding> findings = findings();
    Decision first = findings.get(0).decision();
    List<Fact> facts = new ArrayList<>(Wording.whoFacts(first));
    String what =
        deniedActions() == 1 ? Wording.action(first) : Wording.count(deniedActions(), "action");
    facts.add(new Fact("Denied", what + ", " + Wording.seen(findings), false));
    if (deniedActions() == 1) {
      findings.stream()
          .flatMap(finding -> finding.resources().stream())
          .limit(RESOURCES_SHOWN)
          .forEach(resource -> facts.add(new Fact("Resource", resource, true)));
    }
    // Without a patch, the first finding's reason is all that there is to go on.
    if ((findings.size() == 1 || incident.patch() == null)
        && !incident.summary().contains(first.advice().why())) {
      facts.add(new Fact("Why", first.advice().why(), false));
    }
    incident.notes().stream()
        .filter(note -> !note.startsWith(LESS_LIKELY))
        .limit(NOTES_SHOWN)
        .forEach(note -> facts.add(new Fact("Note", note, false)));
    return facts;
  }

  private List<Part> permissions() {
    boolean repeatsTheAction = incident.patch() == null && deniedActions() == 1;
    return repeatsTheAction || incident.permissions().isEmpty()
        ? List.of()
        : List.of(new Permissions(incident.permissions()));
  }

  /** The statements are shown once: in the lasting fix if it has them, and else as the patch. */
  private List<Part> fixAndPatch() {
    LastingFix fix = incident.lastingFix();
    List<Part> parts = new ArrayList<>();
    if (fix != null) {
      parts.add(Code.of("Lasting fix", fix));
    }
    if (fix == null || !fix.kind().holdsStatements()) {
      parts.addAll(patch("Until then, this policy unblocks the principal."));
    }
    return parts;
  }

  private List<Part> patch(String prose) {
    Incident.Offer patch = incident.patch();
    return patch == null
        ? List.of()
        : List.of(new Code("Patch", prose, "json", Wording.compactJson(patch.document())));
  }

  private long deniedActions() {
    return findings().stream().map(one -> Wording.action(one.decision())).distinct().count();
  }

  private List<Finding> findings() {
    return entries.stream().map(Entry::finding).toList();
  }
}
