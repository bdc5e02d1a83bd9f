package io.iamend.report;

import static io.iamend.report.Html.escape;

import io.iamend.report.Outline.Section;
import io.iamend.report.Outline.Stranger;
import io.iamend.report.Report.Entry;
import io.iamend.report.Wording.Fact;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.util.List;

/** Findings as one page that needs no script, font or network. */
public final class HtmlReport {
  private HtmlReport() {}

  public static String render(Report report) {
    Outline outline = Outline.of(report);
    List<Entry> shown =
        outline.sections().stream().flatMap(section -> section.entries().stream()).toList();
    Timeline whole = shown.stream().map(Entry::timeline).reduce(Timeline.EMPTY, Timeline::plus);
    var body = new StringBuilder("<h1>AWS denials</h1>\n<p>" + Wording.totals(report) + "</p>\n");
    body.append(tally(report)).append(shown.size() > 1 ? index(shown) : "");
    for (Section section : outline.sections()) {
      body.append("<h2>" + escape(section.title()) + "</h2>\n");
      section.entries().forEach(entry -> body.append(article(entry, whole)));
    }
    body.append(outline.strangers().isEmpty() ? "" : strangers(outline.strangers()));
    if (!report.problems().isEmpty()) {
      body.append("<h2>Unreadable input</h2>\n<ul>\n");
      Wording.problems(report).forEach(line -> body.append("<li>" + escape(line) + "</li>\n"));
      body.append("</ul>\n");
    }
    return Html.page("iamend: AWS denials", Html.stylesheet("findings.css"), body.toString());
  }

  private static String tally(Report report) {
    var out = new StringBuilder("<ul class=\"tally\">\n");
    Wording.tally(report)
        .forEach(
            (verdict, count) ->
                out.append(
                    "<li><b>%s</b> %s<small>%s</small></li>\n"
                        .formatted(
                            Wording.number(count),
                            badge(verdict),
                            escape(Wording.meaning(verdict)))));
    return out + "</ul>\n";
  }

  private static String index(List<Entry> entries) {
    var rows = new StringBuilder();
    for (Entry entry : entries) {
      Finding finding = entry.finding();
      Decision decision = finding.decision();
      rows.append(
          row(
              finding.count(),
              badge(decision.verdict()),
              "<a href=\"#f-%s\">%s</a>".formatted(finding.id(), escape(Wording.action(decision))),
              escape(Wording.who(decision))));
    }
    return table(rows, "Verdict", "Action", "Principal");
  }

  private static String article(Entry entry, Timeline whole) {
    Finding finding = entry.finding();
    Decision decision = finding.decision();
    var out =
        new StringBuilder(
            "<article id=\"f-%s\" class=\"%s\">\n<h3>%s %s%s <small>%1$s</small></h3>\n<dl>\n"
                .formatted(
                    finding.id(),
                    decision.verdict().code(),
                    badge(decision.verdict()),
                    escape(Wording.action(decision)),
                    decision.inferred() ? " <em>inferred</em>" : ""));
    for (Fact fact : Wording.facts(finding)) {
      out.append(term(fact.label(), fact.literal() ? code(fact.value()) : prose(fact.value())));
    }
    out.append(term("Timeline", TimelineChart.render(entry.timeline(), whole)));
    Patch patch = decision.patch();
    if (patch != null) {
      out.append(term("Patch", escape(Wording.upstream(patch)) + pre(Wording.json(patch))))
          .append(term("Lasting fix", fix(patch.lastingFix())));
    }
    return out + term("Next step", prose(decision.advice().nextStep())) + "</dl>\n</article>\n";
  }

  private static String fix(LastingFix fix) {
    var out = new StringBuilder(prose(fix.instructions()) + pre(fix.text()));
    for (LastingFix other : fix.alternatives()) {
      out.append(
          "<details><summary>Or with %s</summary>%s</details>"
              .formatted(Wording.name(other), fix(other)));
    }
    return out.toString();
  }

  private static String strangers(List<Stranger> strangers) {
    var rows = new StringBuilder();
    for (Stranger who : strangers) {
      rows.append(
          row(who.denials(), escape(who.principal()), escape(who.actions()), who.verdicts()));
    }
    return "<h2>%s</h2>\n<p>%s</p>\n%s"
        .formatted(
            Outline.STRANGERS_TITLE,
            Outline.STRANGERS_ADVICE,
            table(rows, "Principal", "Actions", "Verdicts"));
  }

  private static String table(CharSequence rows, String... headings) {
    return "<table>\n<tr><th>Denials</th><th>%s</th></tr>\n%s</table>\n"
        .formatted(String.join("</th><th>", headings), rows);
  }

  private static String row(long denials, String... cells) {
    return "<tr><td>%s</td><td>%s</td></tr>\n"
        .formatted(Wording.number(denials), String.join("</td><td>", cells));
  }

  private static String badge(Verdict verdict) {
    return "<span class=\"badge %1$s\">%1$s</span>".formatted(verdict.code());
  }

  private static String term(String label, String markup) {
    return "<dt>" + label + "</dt><dd>" + markup + "</dd>\n";
  }

  private static String prose(String advice) {
    return Prose.render(advice, Html::escape, HtmlReport::code);
  }

  private static String code(String text) {
    return "<code>" + escape(Terminal.line(text)) + "</code>";
  }

  private static String pre(String text) {
    return "<pre>" + escape(text) + "</pre>";
  }
}
