package io.iamend.report;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Advice is plain text in which a command stands in backticks or on an indented line. */
final class Prose {
  private static final Pattern COMMAND = Pattern.compile("(?m)`([^`\\n]++)`|^ ++(.++)$");

  private Prose() {}

  /** The advice with its words and its commands each put in a format's own form. */
  static String render(String advice, UnaryOperator<String> words, UnaryOperator<String> command) {
    var out = new StringBuilder();
    Matcher match = COMMAND.matcher(advice);
    int done = 0;
    while (match.find()) {
      out.append(spaced(advice.substring(done, match.start()), words));
      out.append(command.apply(match.group(match.group(1) == null ? 2 : 1)));
      done = match.end();
    }
    return out.append(spaced(advice.substring(done), words)).toString().strip();
  }

  private static String spaced(String text, UnaryOperator<String> words) {
    if (text.isBlank()) {
      // Two code spans that touched would merge their fences.
      return " ";
    }
    String before = Character.isWhitespace(text.charAt(0)) ? " " : "";
    String after = Character.isWhitespace(text.charAt(text.length() - 1)) ? " " : "";
    String rendered = words.apply(text.strip());
    return (rendered.startsWith("`") ? " " : before)
        + rendered
        + (rendered.endsWith("`") ? " " : after);
  }
}
