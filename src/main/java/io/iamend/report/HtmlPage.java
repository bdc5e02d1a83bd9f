package io.iamend.report;

import static java.util.stream.Collectors.joining;

import io.iamend.text.Internal;
import java.util.List;

/** A self-contained HTML page. */
@Internal
public final class HtmlPage implements Page {
  private static final String CSS =
      """
      body { max-width: 96rem; }
      p, ul, table.narrow { max-width: 60rem; }
      li { margin: .3rem 0; }
      .scroll { overflow-x: auto; }
      .narrow td:first-child { white-space: nowrap; }
      .wide { table-layout: fixed; min-width: 68rem; font-size: 13px; }
      .wide code { padding: 0; background: none; font-size: 12px; }
      td div + div { margin-top: .2rem; }
      tr { break-inside: avoid; }
      strong { color: light-dark(#b3261e, #ff9b93); }
      @page { size: landscape; }
      @media print { .wide { min-width: 0; } }
      """;
  private static final int WIDE = 5;

  private final StringBuilder body = new StringBuilder();
  private final String ownCss;

  /** {@code ownCss} can size the columns of a table with five or more, whose class is "wide". */
  public HtmlPage(String ownCss) {
    this.ownCss = ownCss;
  }

  @Override
  public void heading(int level, String text) {
    body.append(element("h" + level, text)).append('\n');
  }

  @Override
  public void paragraph(String text) {
    body.append(element("p", text)).append('\n');
  }

  @Override
  public void bullets(List<String> items) {
    body.append(
        items.stream()
            .map(item -> element("li", item))
            .collect(joining("\n", "<ul>\n", "\n</ul>\n")));
  }

  @Override
  public void code(String language, String text) {
    body.append(element("pre", text)).append('\n');
  }

  @Override
  public void table(List<String> columns, List<List<List<Line>>> rows) {
    body.append("<div class=\"scroll\"><table class=\"")
        .append(columns.size() >= WIDE ? "wide" : "narrow")
        .append("\">\n<thead><tr>");
    columns.forEach(column -> body.append(element("th", column)));
    body.append("</tr></thead>\n<tbody>\n");
    for (List<List<Line>> row : rows) {
      body.append(row.stream().map(HtmlPage::cell).collect(joining("", "<tr>", "</tr>\n")));
    }
    body.append("</tbody></table></div>\n");
  }

  @Override
  public String finish(String title) {
    return Html.page(title, CSS + ownCss, body.toString());
  }

  private static String cell(List<Line> lines) {
    return lines.stream()
        .map(
            line ->
                switch (line.style()) {
                  case PLAIN -> Html.escape(line.text());
                  case CODE -> element("code", line.text());
                  case ALERT -> element("strong", line.text());
                })
        .map(markup -> "<div>" + markup + "</div>")
        .collect(joining("", "<td>", "</td>"));
  }

  private static String element(String tag, String text) {
    return "<" + tag + ">" + Html.escape(text) + "</" + tag + ">";
  }
}
