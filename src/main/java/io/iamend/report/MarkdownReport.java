package io.iamend.report;

import io.iamend.report.Outline.Stranger;
import io.iamend.report.Wording.Fact;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;

/** Findings for a ticket or a pull request. */
public final class MarkdownReport {
  private MarkdownReport() {}

  public static String render(Report report) {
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
      section.entries().forEach(entry -> out.append('\n').append(finding(entry.finding())));
    }
    if (!outline.strangers().isEmpty()) {
      out.append("\n## " + Outline.STRANGERS_TITLE + "\n\n" + Outline.STRANGERS_ADVICE + "\n\n")
          .append("| Denials | Principal | Actions | Verdicts |\n|--:|---|---|---|\n");
      for (Stranger stranger : outline.strangers()) {
        out.append(
            row(
                Wording.number(stranger.denials()),
                Markdown.cell(stranger.principal()),
                Markdown.text(stranger.actions()),
                stranger.verdicts()));
      }
    }
    if (!report.problems().isEmpty()) {
      out.append("\n## Unreadable input\n\n");
      Wording.problems(report).forEach(line -> out.append("- " + Markdown.text(line) + "\n"));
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
    for (Fact fact : Wording.facts(finding)) {
      String value = fact.literal() ? Markdown.code(fact.value()) : prose(fact.value());
      out.append("- **" + fact.label() + ":** " + value + "\n");
    }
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
    String language =
        switch (fix.kind()) {
          case KOPS_ADDITIONAL_POLICIES, CAPA_EXTRA_STATEMENTS -> "yaml";
          case TERRAFORM -> "hcl";
          case AWS_CLI -> "sh";
        };
    return prose(fix.instructions()) + "\n\n" + Markdown.block(language, fix.text());
  }

  private static String prose(String advice) {
    return Prose.render(advice, Markdown::text, Markdown::code);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
