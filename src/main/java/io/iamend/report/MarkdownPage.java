package io.iamend.report;

import static java.util.stream.Collectors.joining;

import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A page in GitHub-flavoured Markdown. */
@Internal
public final class MarkdownPage implements Page {
  private final List<String> blocks = new ArrayList<>();

  @Override
  public void heading(int level, String text) {
    blocks.add("#".repeat(level) + " " + Markdown.text(text) + "\n");
  }

  @Override
  public void paragraph(String text) {
    blocks.add(Markdown.text(text) + "\n");
  }

  @Override
  public void bullets(List<String> items) {
    blocks.add(items.stream().map(item -> "- " + Markdown.text(item) + "\n").collect(joining()));
  }

  @Override
  public void code(String language, String text) {
    blocks.add(Markdown.block(language, text));
  }

  @Override
  public void table(List<String> columns, List<List<List<Line>>> rows) {
    blocks.add(
        row(columns.stream().map(Markdown::text))
            + row(columns.stream().map(column -> "---"))
            + rows.stream()
                .map(row -> row(row.stream().map(MarkdownPage::cell)))
                .collect(joining()));
  }

  @Override
  public String finish(String title) {
    return String.join("\n", blocks);
  }

  private static String row(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }

  private static String cell(List<Line> lines) {
    return lines.stream()
        .map(
            line ->
                switch (line.style()) {
                  case PLAIN -> Markdown.text(line.text());
                  case CODE -> Markdown.cell(line.text());
                  case ALERT -> "**" + Markdown.text(line.text()) + "**";
                })
        .collect(joining("<br>"));
  }
}
