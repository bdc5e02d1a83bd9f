package io.iamend.report;

import io.iamend.report.Outline.Unrecognised;
import io.iamend.report.Wording.Fact;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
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
    var out =
        new StringBuilder("### " + Markdown.text(view.title()))
            .append(view.inferred() ? " (inferred)\n\n" : "\n\n")
            .append(prose(incident.summary()) + "\n\n")
            .append("- **Incident:** " + Markdown.code(incident.id()))
            .append(" (" + incident.verdict().code() + ")\n")
            .append(facts(view.facts()));
    if (!view.permissions().isEmpty()) {
      out.append("\n| Permission | What it is for | |\n|---|---|---|\n");
      for (ListedPermission one : view.permissions()) {
        out.append(
            row(Markdown.cell(one.action()), Markdown.text(one.why()), IncidentView.marks(one)));
      }
    }
    if (incident.lastingFix() != null) {
      out.append("\n**Lasting fix.** " + fix(incident.lastingFix()));
    }
    view.patch()
        .ifPresent(
            patch ->
                out.append("\n**Patch.** Until then, this policy unblocks the principal.\n\n")
                    .append(Markdown.block("json", Wording.compactJson(patch))));
    return out + "\n**Next step.** " + prose(incident.nextStep()) + "\n";
  }

  private static String facts(List<Fact> facts) {
    var out = new StringBuilder();
    for (Fact fact : facts) {
      String value = fact.literal() ? Markdown.code(fact.value()) : prose(fact.value());
      out.append("- **" + fact.label() + ":** " + value + "\n");
    }
    return out.toString();
  }

  private static String finding(Finding finding) {
    Decision decision = finding.decision();
    var out =
        new StringBuilder(
            "### %s: %s%s\n\n"
                .formatted(
                    decision.verdict().code(),
                    Markdown.text(Wording.action(decision)),
                    decision.inferred() ? " (inferred)" : ""));
    out.append("- **Finding:** " + Markdown.code(finding.id()) + "\n");
    out.append(facts(Wording.facts(finding)));
    Patch patch = decision.patch();
    if (patch != null) {
      out.append("\n**Patch.** " + Markdown.text(Wording.upstream(patch)) + "\n\n")
          .append(Markdown.block("json", Wording.json(patch)))
          .append("\n**Lasting fix.** " + fix(patch.lastingFix()));
      for (LastingFix other : patch.lastingFix().alternatives()) {
        out.append("\n**Or with " + Wording.name(other) + ".** " + fix(other));
      }
    }
    return out + "\n**Next step.** " + prose(decision.advice().nextStep()) + "\n";
  }

  private static String fix(LastingFix fix) {
    return prose(fix.instructions()) + "\n\n" + Markdown.block(fix.kind().language(), fix.text());
  }

  private static String prose(String advice) {
    return Prose.render(advice, Markdown::text, Markdown::code);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
