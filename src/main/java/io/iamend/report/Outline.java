package io.iamend.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import io.iamend.report.Report.Entry;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How every format arranges a report. An account's trail is mostly other people's denials, so where
 * there are many, each unrecognised principal gets one row and the clusters keep the page.
 *
 * @param sections one for each cluster, the one with the most pressing finding first
 */
record Outline(List<Section> sections, List<Stranger> strangers) {
  static final String STRANGERS_TITLE = "Principals not recognised as kops or CAPA";
  static final String STRANGERS_ADVICE =
      "If one of these runs kops or CAPA, list it in the configuration or pass --as PROFILE."
          + " --format json has each finding in full.";

  private static final int STRANGERS_SHOWN_IN_FULL = 5;
  private static final int ACTIONS_NAMED = 3;

  record Section(String title, List<Entry> entries) {}

  /** All the findings of one unrecognised principal. */
  record Stranger(String principal, long denials, String actions, String verdicts) {}

  static Outline of(Report report) {
    Map<Boolean, List<Entry>> byStrangeness =
        report.entries().stream().collect(partitioningBy(Outline::isStranger, toList()));
    List<Entry> strangers = byStrangeness.getOrDefault(true, List.of());
    if (strangers.size() <= STRANGERS_SHOWN_IN_FULL) {
      return new Outline(sections(report.entries()), List.of());
    }
    return new Outline(
        sections(byStrangeness.getOrDefault(false, List.of())),
        grouped(strangers, Wording::who).entrySet().stream()
            .map(group -> stranger(group.getKey(), group.getValue()))
            .sorted(Comparator.comparingLong(Stranger::denials).reversed())
            .toList());
  }

  private static boolean isStranger(Entry entry) {
    Decision decision = entry.finding().decision();
    return decision.profile() == null && decision.principal() != null;
  }

  private static List<Section> sections(List<Entry> entries) {
    return grouped(entries, Outline::title).entrySet().stream()
        .map(group -> new Section(group.getKey(), group.getValue()))
        .toList();
  }

  private static String title(Decision decision) {
    if (decision.cluster() != null) {
      return "Cluster " + decision.cluster();
    }
    String profile = decision.profile();
    return profile != null && profile.startsWith("capa/")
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

  private static Stranger stranger(String principal, List<Entry> entries) {
    List<Finding> findings = entries.stream().map(Entry::finding).toList();
    List<String> actions =
        findings.stream().map(finding -> Wording.action(finding.decision())).distinct().toList();
    int named = Math.min(ACTIONS_NAMED, actions.size());
    return new Stranger(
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
