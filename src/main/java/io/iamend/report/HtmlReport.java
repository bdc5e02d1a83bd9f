package io.iamend.report;

import static io.iamend.report.Html.escape;

import io.iamend.report.Outline.Section;
import io.iamend.report.Outline.Unrecognised;
import io.iamend.report.Part.Code;
import io.iamend.report.Part.Fact;
import io.iamend.report.Part.Permissions;
import io.iamend.report.Report.Entry;
import io.iamend.triage.Decision;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.Verdict;
import java.util.List;
import java.util.stream.Stream;

/** Incidents and their findings as one page that needs no script, font or network. */
public final class HtmlReport {
  private HtmlReport() {}

  public static String render(Report report) {
    Outline outline = Outline.of(report);
    List<IncidentView> incidents =
        outline.sections().stream().flatMap(section -> section.incidents().stream()).toList();
    Timeline whole =
        timeline(
            Stream.concat(
                incidents.stream().flatMap(view -> view.entries().stream()),
                outline.sections().stream().flatMap(section -> section.ungrouped().stream())));
    var body = new StringBuilder("<h1>AWS denials</h1>\n<p>" + Wording.totals(report) + "</p>\n");
    body.append(incidents.size() > 1 ? index(incidents) : "").append(tally(report));
    for (Section section : outline.sections()) {
      body.append("<h2>" + escape(section.title()) + "</h2>\n");
      section.incidents().forEach(view -> body.append(article(view, whole)));
      section.ungrouped().forEach(entry -> body.append(article(entry, whole)));
    }
    body.append(outline.unrecognised().isEmpty() ? "" : unrecognised(outline.unrecognised()));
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

  private static Timeline timeline(Stream<Entry> entries) {
    return entries.map(Entry::timeline).reduce(Timeline.EMPTY, Timeline::plus);
  }

  private static String index(List<IncidentView> incidents) {
    var rows = new StringBuilder();
    for (IncidentView view : incidents) {
      Incident incident = view.incident();
      rows.append(
          row(
              view.entries().stream().mapToLong(entry -> entry.finding().count()).sum(),
              badge(incident.verdict()),
              "<a href=\"#%s\">%s</a>".formatted(incident.id(), escape(view.title())),
              prose(incident.summary())));
    }
    return table(rows, "Verdict", "Incident", "Cause");
  }

  private static String article(IncidentView view, Timeline whole) {
    Incident incident = view.incident();
    var out =
        new StringBuilder(
            opening(
                incident.id(), incident.id(), incident.verdict(), view.title(), view.inferred()));
    out.append(draw(view.parts()))
        .append(term("Timeline", TimelineChart.render(timeline(view.entries().stream()), whole)))
        .append("</dl>\n<details><summary>")
        .append(Wording.count(view.entries().size(), "finding") + " in full</summary>\n");
    view.entries().forEach(entry -> out.append(article(entry, whole)));
    return out + "</details>\n</article>\n";
  }

  private static String permissions(List<ListedPermission> permissions) {
    var out = new StringBuilder("<ul class=\"permissions\">\n");
    for (ListedPermission one : permissions) {
      out.append(
          "<li>%s <small>%s</small> %s</li>\n"
              .formatted(code(one.action()), Permissions.marks(one), escape(one.why())));
    }
    return out + "</ul>";
  }

  private static String opening(
      String anchor, String id, Verdict verdict, String title, boolean inferred) {
    return "<article id=\"%s\" class=\"%s\">\n<h3>%s %s%s <small>%s</small></h3>\n<dl>\n"
        .formatted(
            anchor,
            verdict.code(),
            badge(verdict),
            escape(title),
            inferred ? " <em>inferred</em>" : "",
            id);
  }

  private static String draw(List<Part> parts) {
    var out = new StringBuilder();
    for (Part part : parts) {
      if (part instanceof Fact fact) {
        out.append(term(fact.label(), fact.literal() ? code(fact.value()) : prose(fact.value())));
      } else if (part instanceof Code code) {
        out.append(term(code.label(), prose(code.prose()) + pre(code.text())));
      } else if (part instanceof Permissions list) {
        out.append(term("Permissions", permissions(list.permissions())));
      }
    }
    return out.toString();
  }

  private static String article(Entry entry, Timeline whole) {
    String id = entry.finding().id();
    Decision decision = entry.finding().decision();
    return opening("f-" + id, id, decision.verdict(), Wording.action(decision), decision.inferred())
        + draw(Wording.parts(entry.finding()))
        + term("Timeline", TimelineChart.render(entry.timeline(), whole))
        + "</dl>\n</article>\n";
  }

  private static String unrecognised(List<Unrecognised> unrecognised) {
    var rows = new StringBuilder();
    for (Unrecognised who : unrecognised) {
      rows.append(
          row(who.denials(), escape(who.principal()), escape(who.actions()), who.verdicts()));
    }
    return "<h2>%s</h2>\n<p>%s</p>\n%s"
        .formatted(
            Outline.UNRECOGNISED_TITLE,
            Outline.UNRECOGNISED_ADVICE,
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
