package io.iamend.report;

import io.iamend.report.Outline.Unrecognised;
import io.iamend.report.Part.Code;
import io.iamend.report.Part.Fact;
import io.iamend.report.Part.Permissions;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.Verdict;
import java.util.List;

/** Incidents and findings for a ticket or a pull request. */
public final class MarkdownReport {
  private MarkdownReport() {}

  public static String render(Report report) {
    return render(report, Detail.INCIDENTS);
  }

  @Internal
  public static String render(Report report, Detail detail) {
    Outline outline = Outline.of(report);
    var out = new StringBuilder("# AWS denials\n\n" + Wording.totals(report) + "\n");
    if (!report.entries().isEmpty()) {
      out.append("\n| Findings | Verdict | Meaning |\n|--:|---|---|\n");
      Wording.tally(report)
          .forEach(
              (verdict, count) ->
                  out.append(row(Wording.number(count), verdict.code(), Wording.meaning(verdict))));
    }
    for (Outline.Section section : outline.sections()) {
      out.append("\n## " + Markdown.text(section.title()) + "\n");
      for (IncidentView view : section.incidents()) {
        out.append('\n').append(incident(view));
        if (detail == Detail.FINDINGS) {
          view.entries().forEach(entry -> out.append("\n#").append(finding(entry.finding())));
        }
      }
      section.ungrouped().forEach(entry -> out.append('\n').append(finding(entry.finding())));
    }
    if (!outline.unrecognised().isEmpty()) {
      out.append(
              "\n## " + Outline.UNRECOGNISED_TITLE + "\n\n" + Outline.UNRECOGNISED_ADVICE + "\n\n")
          .append("| Denials | Principal | Actions | Verdicts |\n|--:|---|---|---|\n");
      for (Unrecognised principal : outline.unrecognised()) {
        out.append(
            row(
                Wording.number(principal.denials()),
                Markdown.cell(principal.principal()),
                Markdown.text(principal.actions()),
                principal.verdicts()));
      }
    }
    if (!report.problems().isEmpty()) {
      out.append("\n## Unreadable input\n\n");
      Wording.problems(report).forEach(line -> out.append("- " + Markdown.text(line) + "\n"));
    }
    return out.toString();
  }

  private static String incident(IncidentView view) {
    Incident incident = view.incident();
    return heading(incident.verdict(), view.title(), view.inferred())
        + draw(new Fact("Incident", incident.id(), true), view.parts());
  }

  private static String finding(Finding finding) {
    Decision decision = finding.decision();
    return heading(decision.verdict(), Wording.action(decision), decision.inferred())
        + draw(new Fact("Finding", finding.id(), true), Wording.parts(finding));
  }

  private static String heading(Verdict verdict, String subject, boolean inferred) {
    return "### %s: %s%s\n"
        .formatted(verdict.code(), Markdown.text(subject), inferred ? " (inferred)" : "");
  }

  private static String draw(Fact id, List<Part> parts) {
    var out = new StringBuilder("\n" + item(id));
    boolean inList = true;
    for (Part part : parts) {
      if (part instanceof Fact fact) {
        out.append(inList ? "" : "\n").append(item(fact));
      } else if (part instanceof Code code) {
        out.append("\n**" + code.label() + ".** " + prose(code.prose()) + "\n\n")
            .append(Markdown.block(code.language(), code.text()));
      } else if (part instanceof Permissions list) {
        out.append("\n| Permission | What it is for | |\n|---|---|---|\n");
        for (ListedPermission one : list.permissions()) {
          out.append(
              row(Markdown.cell(one.action()), Markdown.text(one.why()), Permissions.marks(one)));
        }
      }
      inList = part instanceof Fact;
    }
    return out.toString();
  }

  private static String item(Fact fact) {
    String value = fact.literal() ? Markdown.code(fact.value()) : prose(fact.value());
    return "- **" + fact.label() + ":** " + value + "\n";
  }

  private static String prose(String advice) {
    return Prose.render(advice, Markdown::text, Markdown::code);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
