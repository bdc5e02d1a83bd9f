package io.iamend.fix;

import java.util.List;
import java.util.stream.Collectors;

/** A file's text, addressed by position, with its own line ending. */
record SourceText(String text) {
  int lineStart(int position) {
    int start = position;
    while (start > 0 && !isBreak(start - 1)) {
      start--;
    }
    return start;
  }

  /** The position of the line's ending, or of the text's. */
  int lineEnd(int position) {
    int end = position;
    while (end < text.length() && !isBreak(end)) {
      end++;
    }
    return end;
  }

  /** The white space that begins the position's line. */
  String indentAt(int position) {
    String line = text.substring(lineStart(position), lineEnd(position));
    return line.substring(0, line.length() - line.stripLeading().length());
  }

  boolean beginsLine(int position) {
    return text.substring(lineStart(position), position).isBlank();
  }

  /** Each line preceded by the ending used near the position, so a last line needs none. */
  String newLines(int position, String indent, List<String> lines) {
    int end = lineEnd(position);
    if (end == text.length()) {
      end = lineEnd(0);
    }
    String ending =
        text.startsWith("\r\n", end) ? "\r\n" : text.startsWith("\r", end) ? "\r" : "\n";
    return lines.stream().map(line -> ending + indent + line).collect(Collectors.joining());
  }

  SourceText insertLinesAfter(int position, int indent, List<String> lines) {
    return insert(lineEnd(position), newLines(position, " ".repeat(indent), lines));
  }

  SourceText insert(int position, String added) {
    return replace(position, position, added);
  }

  SourceText replace(int start, int end, String added) {
    return new SourceText(text.substring(0, start) + added + text.substring(end));
  }

  private boolean isBreak(int position) {
    return text.charAt(position) == '\n' || text.charAt(position) == '\r';
  }
}
