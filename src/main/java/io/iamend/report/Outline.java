package io.iamend.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import io.iamend.catalog.CapaRole;
import io.iamend.report.Report.Entry;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How every format arranges a report. Most denials in an account's trail have nothing to do with a
 * cluster, so where there are many, each unrecognised principal gets only one row.
 *
 * @param sections one for each cluster, the one with the most pressing finding first
 */
record Outline(List<Section> sections, List<Unrecognised> unrecognised) {
  static final String UNRECOGNISED_TITLE = "Principals that iamend does not recognise";
  static final String UNRECOGNISED_ADVICE =
      "If one of these belongs to a cluster, list it in the configuration or pass --as PROFILE."
          + " --format json has each finding in full.";

  private static final int UNRECOGNISED_SHOWN_IN_FULL = 5;
  private static final int ACTIONS_NAMED = 3;

  /**
   * One cluster's part of the report.
   *
   * @param ungrouped the findings that belong to no incident
   */
  record Section(String title, List<IncidentView> incidents, List<Entry> ungrouped) {}

  /** All the findings of one unrecognised principal. */
  record Unrecognised(String principal, long denials, String actions, String verdicts) {}

  static Outline of(Report report) {
    Map<Boolean, List<Entry>> byRecognition =
        report.entries().stream().collect(partitioningBy(Outline::isUnrecognised, toList()));
    List<Entry> unrecognised = byRecognition.getOrDefault(true, List.of());
    if (unrecognised.size() <= UNRECOGNISED_SHOWN_IN_FULL) {
      return new Outline(sections(report.entries(), report.incidents()), List.of());
    }
    return new Outline(
        sections(byRecognition.getOrDefault(false, List.of()), report.incidents()),
        grouped(unrecognised, Wording::who).entrySet().stream()
            .map(group -> row(group.getKey(), group.getValue()))
            .sorted(Comparator.comparingLong(Unrecognised::denials).reversed())
            .toList());
  }

  private static boolean isUnrecognised(Entry entry) {
    Decision decision = entry.finding().decision();
    return decision.profile() == null && decision.principal() != null;
  }

  private static List<Section> sections(List<Entry> entries, List<Incident> incidents) {
    Map<String, Incident> byFinding = new HashMap<>();
    incidents.forEach(one -> one.findings().forEach(id -> byFinding.put(id, one)));
    Map<String, IncidentView> views = new HashMap<>();
    Map<String, Section> sections = new LinkedHashMap<>();
    for (Entry entry : entries) {
      Incident incident = byFinding.get(entry.finding().id());
      if (incident == null) {
        sectionOf(entry, sections).ungrouped().add(entry);
        continue;
      }
      IncidentView view =
          views.computeIfAbsent(incident.id(), id -> new IncidentView(incident, new ArrayList<>()));
      if (view.entries().isEmpty()) {
        sectionOf(entry, sections).incidents().add(view);
      }
      view.entries().add(entry);
    }
    return List.copyOf(sections.values());
  }

  private static Section sectionOf(Entry entry, Map<String, Section> sections) {
    return sections.computeIfAbsent(
        title(entry.finding().decision()),
        title -> new Section(title, new ArrayList<>(), new ArrayList<>()));
  }

  private static String title(Decision decision) {
    if (decision.cluster() != null) {
      return "Cluster " + decision.cluster();
    }
    String profile = decision.profile();
    return profile != null && CapaRole.ofProfile(profile).isPresent()
        ? "CAPA (its principals are shared by clusters)"
        : "No cluster identified";
  }

  private static Map<String, List<Entry>> grouped(
      List<Entry> entries, Function<Decision, String> key) {
    return entries.stream()
        .collect(
            groupingBy(
                entry -> key.apply(entry.finding().decision()), LinkedHashMap::new, toList()));
  }

  private static Unrecognised row(String principal, List<Entry> entries) {
    List<Finding> findings = entries.stream().map(Entry::finding).toList();
    List<String> actions =
        findings.stream().map(finding -> Wording.action(finding.decision())).distinct().toList();
    int named = Math.min(ACTIONS_NAMED, actions.size());
    return new Unrecognised(
        principal,
        findings.stream().mapToLong(Finding::count).sum(),
        String.join(", ", actions.subList(0, named))
            + (actions.size() > named ? " and " + (actions.size() - named) + " more" : ""),
        String.join(
            ", ",
            findings.stream()
                .map(finding -> finding.decision().verdict().code())
                .distinct()
                .toList()));
  }
}
