package io.iamend.audit;

import io.iamend.compare.Shortfall;
import io.iamend.policy.Condition;
import io.iamend.policy.PrincipalArn;
import io.iamend.report.HtmlPage;
import io.iamend.report.Page;
import io.iamend.report.Page.Line;
import io.iamend.report.Page.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The audit as one self-contained page: the overview first, and then each principal's details. */
final class AuditHtml {
  private static final String TITLE = "iamend audit";
  private static final String CSS =
      """
      .wide th:first-child { width: 28%; }
      table.narrow { max-width: none; table-layout: fixed; min-width: 64rem; }
      .narrow td:first-child { white-space: normal; }
      .narrow th:first-child { width: 9rem; }
      .narrow th:nth-child(2) { width: 28rem; }
      .wide th:nth-child(2), .wide th:nth-child(3) { width: 22%; }
      .wide th { white-space: normal; }
      .narrow code { padding: 0; background: none; }
      h3 { margin: 2rem 0 0; }
      """;

  private final Page page = new HtmlPage(CSS);

  private AuditHtml() {}

  static String write(Audit audit) {
    var html = new AuditHtml();
    html.overview(audit);
    List<AuditedPrincipal> notable =
        audit.principals().stream()
            .filter(one -> !details(one).isEmpty() || !one.notes().isEmpty())
            .toList();
    if (!notable.isEmpty()) {
      html.page.heading(2, "Details");
      notable.forEach(html::principal);
    }
    return html.page.finish(TITLE);
  }

  private void overview(Audit audit) {
    page.heading(1, TITLE);
    page.paragraph(AuditWording.summary(audit));
    page.paragraph(
        "Made at %s. Accounts read: %s."
            .formatted(
                AuditWording.time(audit.time()),
                audit.accounts().isEmpty() ? "none" : String.join(", ", audit.accounts())));
    if (!audit.unreadable().isEmpty()) {
      page.heading(2, "Could not be read");
      page.bullets(
          audit.unreadable().stream().map(one -> one.subject() + ": " + one.reason()).toList());
    }
    if (!audit.grants().isEmpty()) {
      page.heading(2, "Live grants");
      page.table(
          List.of("Principal", "Actions", "Why", "Approved by", "Expires"),
          audit.grants().stream().map(AuditHtml::row).toList());
    }
    if (!audit.principals().isEmpty()) {
      page.heading(2, "Principals");
      page.table(
          List.of("Principal", "Profile", "Release", "Lacks", "Beyond its release", "Unused"),
          audit.principals().stream().map(AuditHtml::row).toList());
    }
    if (!audit.notes().isEmpty()) {
      page.heading(2, "Notes");
      page.bullets(audit.notes());
    }
  }

  private void principal(AuditedPrincipal one) {
    page.heading(3, one.arn().toString());
    page.paragraph(
        "Compared with %s, release %s. Features: %s."
            .formatted(
                one.profile().name(),
                AuditWording.release(one),
                one.features().isEmpty() ? "none" : String.join(", ", one.features())));
    one.notes().forEach(page::paragraph);
    if (!details(one).isEmpty()) {
      page.table(List.of("Kind", "Action", "Limits", "Detail"), details(one));
    }
  }

  private static List<List<List<Line>>> details(AuditedPrincipal one) {
    List<List<List<Line>>> rows = new ArrayList<>();
    for (Shortfall gap : one.missing()) {
      rows.add(row(new Line(Style.ALERT, "Lacks"), gap, AuditWording.problem(gap)));
    }
    for (Shortfall gap : one.grantedOnly()) {
      rows.add(row(new Line(Style.PLAIN, "By a grant only"), gap, "Apply its lasting fix."));
    }
    one.excess()
        .forEach(
            more ->
                rows.add(
                    List.of(
                        plain("Beyond its release"),
                        code(List.of(more.action())),
                        limits(more.resources(), more.conditions()),
                        plain(AuditWording.problem(more)))));
    for (LastAccessed.Unused idle :
        Objects.requireNonNullElse(one.unused(), List.<LastAccessed.Unused>of())) {
      rows.add(
          List.of(
              plain("Unused"),
              code(List.of(idle.action())),
              plain(),
              plain(AuditWording.evidence(idle))));
    }
    return rows;
  }

  private static List<List<Line>> row(Line kind, Shortfall gap, String detail) {
    return List.of(
        List.of(kind),
        code(List.of(gap.permission().action())),
        limits(gap.needed().resources(), gap.needed().conditions()),
        plain(gap.permission().why(), detail));
  }

  private static List<List<Line>> row(AuditedGrant grant) {
    List<Line> why = new ArrayList<>(plain(Objects.toString(grant.why(), AuditWording.UNKNOWN)));
    Stream.ofNullable(grant.warning()).forEach(text -> why.add(new Line(Style.ALERT, text)));
    List<Line> approval = new ArrayList<>(plain(AuditWording.approvers(grant)));
    Stream.ofNullable(grant.appliedAt())
        .forEach(time -> approval.addAll(plain("Applied " + AuditWording.time(time))));
    return List.of(
        Stream.concat(name(grant.principal()).stream(), code(List.of(grant.policyName())).stream())
            .toList(),
        code(grant.actions()),
        why,
        approval,
        plain(AuditWording.expiry(grant)));
  }

  private static List<List<Line>> row(AuditedPrincipal one) {
    int lacking = AuditWording.actionsOf(one.missing()).size();
    return List.of(
        name(one.arn()),
        plain(one.profile().name()),
        plain(AuditWording.release(one)),
        List.of(new Line(lacking == 0 ? Style.PLAIN : Style.ALERT, String.valueOf(lacking))),
        plain(String.valueOf(AuditWording.excessActions(one).size())),
        plain(one.unused() == null ? AuditWording.UNKNOWN : String.valueOf(one.unused().size())));
  }

  private static List<Line> name(PrincipalArn arn) {
    return plain(arn.name(), arn.kind().code() + " in " + arn.account());
  }

  private static List<Line> limits(List<String> resources, List<Condition> conditions) {
    List<Line> lines =
        new ArrayList<>(resources.contains("*") ? plain("any resource") : code(resources));
    lines.addAll(code(conditions.stream().map(test -> "if " + test).toList()));
    return lines;
  }

  private static List<Line> code(List<String> texts) {
    return texts.stream().map(text -> new Line(Style.CODE, text)).toList();
  }

  private static List<Line> plain(String... texts) {
    return Stream.of(texts).map(text -> new Line(Style.PLAIN, text)).toList();
  }
}
