package io.iamend.fix;

import io.iamend.text.InputException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a file with Go, Helm, Jinja or ERB template expressions be read as YAML, so that it can be
 * edited wherever no expression is in the way.
 *
 * <p>Each expression is replaced by a filler of the same length, which keeps every position in the
 * text. {@code version: {{ .k8s }}} becomes a plain value, and a line that holds only {@code {{ if
 * .x }}} becomes a comment.
 */
final class Templates {
  /** A private-use character, which no real spec holds and YAML accepts in a plain value. */
  private static final String FILLER = "\uF000";

  private static final Pattern EXPRESSION = Pattern.compile("\\{\\{.*?}}|\\{%.*?%}|<%=.*?%>");
  private static final Pattern MARKER = Pattern.compile("\\{\\{|\\{%|%\\{|<%|" + FILLER);
  private static final Pattern OPENS_BLOCK =
      Pattern.compile("\\{[{%]-?\\s*(if|range|with|define|block|for|macro)\\b.*");
  private static final Pattern CLOSES_BLOCK = Pattern.compile("\\{[{%]-?\\s*end\\w*\\s*-?[%}]}");
  private static final Pattern PRINTS_NOTHING =
      Pattern.compile("\\{[{%]-?\\s*(else\\b|elif\\b|set\\b|/\\*|\\$\\w+\\s*:?=).*");

  private Templates() {}

  static String masked(String text) {
    var source = new SourceText(text);
    return EXPRESSION
        .matcher(text)
        .replaceAll(
            match -> {
              boolean comment = source.beginsLine(match.start()) && printsNothing(match.group());
              boolean alone = text.substring(match.end(), source.lineEnd(match.end())).isBlank();
              return (comment && alone ? "#" : FILLER) + FILLER.repeat(match.group().length() - 1);
            });
  }

  /** Whether the text holds a template's expression, masked or not. */
  static boolean appearIn(String text) {
    return MARKER.matcher(text).find();
  }

  /** Whether the position lies inside a block that the template may leave out or repeat. */
  static boolean isConditional(String text, int position) {
    Matcher expressions = EXPRESSION.matcher(text).region(0, position);
    return expressions.results().map(MatchResult::group).mapToInt(Templates::depthChange).sum() > 0;
  }

  static InputException refusal(String what) {
    return new InputException(
        what + " is a template, which cannot be edited safely; paste the lasting fix by hand");
  }

  private static boolean printsNothing(String expression) {
    return depthChange(expression) != 0 || PRINTS_NOTHING.matcher(expression).matches();
  }

  private static int depthChange(String expression) {
    if (CLOSES_BLOCK.matcher(expression).matches()) {
      return -1;
    }
    return OPENS_BLOCK.matcher(expression).matches() ? 1 : 0;
  }
}
