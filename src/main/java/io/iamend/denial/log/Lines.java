package io.iamend.denial.log;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits text into lines. Unlike BufferedReader, it never holds a line beyond a limit. */
final class Lines {
  static final int LONGEST = 1 << 20;

  private final Reader text;
  private final Consumer<String> problems;
  private final char[] buffer = new char[1 << 14];
  private int position;
  private int filled;
  private long number;
  private boolean afterReturn;
  private boolean ended;

  Lines(Reader text, Consumer<String> problems) {
    this.text = text;
    this.problems = problems;
  }

  /** The next line, or null at the end. One that is too long is reported and comes back empty. */
  @Nullable String next() throws IOException {
    var line = new StringBuilder();
    boolean tooLong = false;
    number++;
    while (fill()) {
      if (afterReturn && buffer[position] == '\n') {
        position++;
      }
      afterReturn = false;
      int start = position;
      while (position < filled && !stopsALine(buffer[position])) {
        position++;
      }
      if (!tooLong && line.length() + position - start > LONGEST) {
        tooLong = true;
        line.setLength(0);
        problems.accept("line " + number + ": longer than the limit of " + LONGEST + " characters");
      }
      line.append(buffer, start, tooLong ? 0 : position - start);
      if (position == filled) {
        continue;
      }
      char stop = buffer[position++];
      if (stop != 0) {
        afterReturn = stop == '\r';
        return line.toString();
      }
      // Rotation and crashes leave NULs in real logs, but only a binary file opens with them.
      if (number == 1 && line.chars().anyMatch(c -> c == '\uFFFD' || (c < '\t'))) {
        problems.accept("line 1: this is binary data, not a log or a CloudTrail export");
        ended = true;
        return null;
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  private static boolean stopsALine(char c) {
    return c <= '\r' && (c == '\n' || c == '\r' || c == 0);
  }

  private boolean fill() throws IOException {
    while (!ended && position == filled) {
      int read = text.read(buffer);
      ended = read < 0;
      position = 0;
      filled = Math.max(0, read);
    }
    return !ended;
  }
}
