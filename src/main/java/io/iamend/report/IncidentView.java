package io.iamend.report;

import io.iamend.policy.PolicyDocument;
import io.iamend.report.Report.Entry;
import io.iamend.report.Wording.Fact;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** An incident with its findings, and what every format says of it. Nothing is escaped yet. */
record IncidentView(Incident incident, List<Entry> entries) {
  private static final int RESOURCES_SHOWN = 3;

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

  /** Who was denied what, and the warning that matters most. */
  List<Fact> facts() {
    List<Finding> findings = findings();
    Decision first = findings.get(0).decision();
    List<Fact> facts = new ArrayList<>(Wording.whoFacts(first));
    String what =
        findings.size() == 1 ? Wording.action(first) : Wording.count(deniedActions(), "action");
    facts.add(new Fact("Denied", what + ", " + Wording.seen(findings), false));
    if (findings.size() == 1) {
      findings.get(0).resources().stream()
          .limit(RESOURCES_SHOWN)
          .forEach(resource -> facts.add(new Fact("Resource", resource, true)));
      if (!incident.summary().contains(first.advice().why())) {
        facts.add(new Fact("Why", first.advice().why(), false));
      }
    }
    incident.notes().stream().limit(1).forEach(note -> facts.add(new Fact("Note", note, false)));
    return facts;
  }

  /** Empty where the list would only repeat the one denied action. */
  List<ListedPermission> permissions() {
    List<ListedPermission> all = incident.permissions();
    return all.size() == 1 && incident.patch() == null ? List.of() : all;
  }

  /** The patch, unless the lasting fix already shows its statements. */
  Optional<PolicyDocument> patch() {
    LastingFix fix = incident.lastingFix();
    return Optional.ofNullable(incident.patch())
        .map(Incident.Offer::document)
        .filter(patch -> fix == null || !fix.kind().holdsStatements());
  }

  static String marks(ListedPermission permission) {
    String sensitive = permission.sensitive() ? "sensitive" : "";
    if (!permission.denied()) {
      return sensitive;
    }
    return sensitive.isEmpty() ? "denied" : "sensitive, denied";
  }

  private long deniedActions() {
    return findings().stream().map(one -> Wording.action(one.decision())).distinct().count();
  }

  private List<Finding> findings() {
    return entries.stream().map(Entry::finding).toList();
  }
}
