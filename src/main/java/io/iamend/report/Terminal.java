package io.iamend.report;

import java.io.Console;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps untrusted text from moving the cursor, reordering a line or hiding in it. */
public final class Terminal {
  private Terminal() {}

  /** The text on one line, with control, bidirectional and invisible characters spelled out. */
  public static String line(String text) {
    var safe = new StringBuilder(text.length());
    text.codePoints().forEach(point -> append(safe, point));
    return safe.toString();
  }

  /** As {@link #line}, but line feeds stay. */
  public static String lines(String text) {
    return text.lines().map(Terminal::line).collect(Collectors.joining("\n"));
  }

  /** Whether standard output is a terminal whose user has not turned colour off. */
  public static boolean wantsColor() {
    return wantsColor(System.getenv(), outputIsTerminal());
  }

  static boolean wantsColor(Map<String, String> environment, boolean terminal) {
    return terminal
        && environment.getOrDefault("NO_COLOR", "").isEmpty()
        && !environment.getOrDefault("TERM", "").equals("dumb");
  }

  @SuppressWarnings("SystemConsoleNull") // It can be null on Java 17 and 21.
  private static boolean outputIsTerminal() {
    // Java has no console when the input is a pipe, so the launcher says what the shell sees.
    String told = System.getProperty("iamend.stdout.tty");
    if (told != null) {
      return Boolean.parseBoolean(told);
    }
    Console console = System.console();
    try {
      // From Java 22 there can be a console even when output is redirected.
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }

  private static void append(StringBuilder safe, int point) {
    switch (Character.getType(point)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE -> {
        for (char unit : Character.toChars(point)) {
          safe.append(String.format("\\u%04x", (int) unit));
        }
      }
      default -> safe.appendCodePoint(point);
    }
  }
}
