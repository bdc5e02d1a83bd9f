package io.iamend.report;

import io.iamend.text.Internal;
import java.util.List;

/** Builds one report in HTML or Markdown. Every argument is plain text, which the page escapes. */
@Internal
public interface Page {
  /** One line of a table cell. */
  record Line(Style style, String text) {}

  /** How a line is set. */
  enum Style {
    PLAIN,
    CODE,
    ALERT
  }

  void heading(int level, String text);

  void paragraph(String text);

  void bullets(List<String> items);

  void code(String language, String text);

  /** Rows of cells of lines. */
  void table(List<String> columns, List<List<List<Line>>> rows);

  String finish(String title);
}
