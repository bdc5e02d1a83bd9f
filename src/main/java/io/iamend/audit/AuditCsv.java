package io.iamend.audit;

import io.iamend.compare.Shortfall;
import io.iamend.report.Csv;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The audit as one table with a row for each fact, to be filtered by its first column. */
final class AuditCsv {
  private static final List<String> COLUMNS =
      List.of(
          "kind",
          "principal",
          "profile",
          "release",
          "action",
          "resources",
          "detail",
          "policy",
          "approvedBy",
          "appliedAt",
          "expiresAt");

  private final StringBuilder out = new StringBuilder(Csv.row(COLUMNS));

  private AuditCsv() {}

  static String write(Audit audit) {
    var csv = new AuditCsv();
    audit.grants().forEach(csv::grant);
    audit.principals().forEach(csv::principal);
    for (Audit.Unreadable one : audit.unreadable()) {
      csv.row("unreadable", "", "", "", "", "", one.subject() + ": " + one.reason());
    }
    audit.notes().forEach(note -> csv.row("note", "", "", "", "", "", note));
    return csv.out.toString();
  }

  private void grant(AuditedGrant grant) {
    String detail =
        Stream.of(grant.why(), grant.warning())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    for (String action : grant.actions()) {
      row(
          "grant",
          grant.principal().toString(),
          "",
          "",
          action,
          "",
          detail,
          grant.policyName(),
          AuditWording.approvers(grant),
          grant.appliedAt() == null ? "" : AuditWording.time(grant.appliedAt()),
          AuditWording.expiry(grant));
    }
  }

  private void principal(AuditedPrincipal one) {
    String release = one.release() == null ? "" : "Release " + AuditWording.release(one) + ".";
    fact("principal", one, "", List.of(), release);
    for (Shortfall gap : one.missing()) {
      fact(
          "missing",
          one,
          gap.permission().action(),
          gap.needed().resources(),
          AuditWording.problem(gap));
    }
    for (Shortfall gap : one.grantedOnly()) {
      fact(
          "granted-only",
          one,
          gap.permission().action(),
          gap.needed().resources(),
          gap.permission().why());
    }
    one.excess()
        .forEach(
            more ->
                fact("excess", one, more.action(), more.resources(), AuditWording.problem(more)));
    Objects.requireNonNullElse(one.unused(), List.<LastAccessed.Unused>of())
        .forEach(
            idle -> fact("unused", one, idle.action(), List.of(), AuditWording.evidence(idle)));
    one.notes().forEach(note -> fact("note", one, "", List.of(), note));
  }

  private void fact(
      String kind, AuditedPrincipal one, String action, List<String> resources, String detail) {
    row(
        kind,
        one.arn().toString(),
        one.profile().name(),
        Objects.toString(one.release(), ""),
        action,
        String.join(" ", resources),
        detail);
  }

  /** The columns after the given cells stay empty. */
  private void row(String... cells) {
    out.append(
        Csv.row(
            Stream.concat(Stream.of(cells), Stream.generate(() -> ""))
                .limit(COLUMNS.size())
                .toList()));
  }
}
