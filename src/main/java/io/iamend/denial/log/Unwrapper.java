package io.iamend.denial.log;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes one plain line of an entry. A line break may stand for a space or for nothing, and nothing
 * in the text says which. AWS's fixed phrases settle the breaks in and around them, what follows an
 * action or a resource settles those, and elsewhere a line as wide as the widest may have been cut
 * mid-word or between words, which gives two readings.
 */
final class Unwrapper {
  /** A break after a line that filled the screen. */
  static final char FULL = '\r';

  /** Any other break. */
  private static final char SHORT = '\n';

  private static final List<String> PHRASES =
      List.of(
          "User:",
          "You are not authorized to perform this operation",
          "is not authorized to perform",
          "not authorized to perform",
          "Not authorized to perform",
          "on resource",
          "because no identity-based policy allows the",
          "because no",
          "with an explicit deny in an",
          "with an explicit deny in a",
          "with an explicit deny",
          "transitively through a",
          "identity-based policy",
          "resource-based policy",
          "service control policy",
          "resource control policy",
          "permissions boundary",
          "session policy",
          "VPC endpoint policy",
          "role trust policy",
          "Encoded authorization failure message:",
          "status code:",
          "request id:",
          "operation error",
          "https response error",
          "api error",
          "when calling the",
          // This comes first, or a break after "Access" would be read as one inside the error code.
          "Access Denied for",
          "AccessDenied",
          "Access Denied",
          "UnauthorizedOperation");

  /**
   * These patterns are compiled at their first use, since they are large and most errors are one
   * line.
   */
  private static final class Wrapped {
    static final Pattern PHRASE =
        Pattern.compile(
            "([\\r\\n]?)(?=[UYinNobwtrspVEhaA])(?:"
                + PHRASES.stream().map(Unwrapper::breakable).collect(joining("|"))
                + ")");

    static final Pattern NAME =
        Pattern.compile(
            "(to perform[\\r\\n]?:?|on resource[\\r\\n]?:|failure message:)\\s*+"
                + "(\"?[\\r\\n]?[^\\s\";]++(?:[\\r\\n][^\\s\";]++){0,400}+)");
  }

  /** What AWS and its SDKs put after an action or a resource. */
  private static final Pattern AFTER_NAME =
      Pattern.compile("\\s*+(?:on resource|because|with an|status code|Encoded|\\(Service|[\">;])");

  private static final Pattern SPACES = Pattern.compile("[ \\n]++");

  private final KnownActions actions;

  Unwrapper(KnownActions actions) {
    this.actions = actions;
  }

  /** The entry with its unsettled breaks inside words, and then between words if it has any. */
  List<String> readings(List<LogLine> entry) {
    String text = Escapes.resolve(join(entry));
    if (entry.size() > 1) {
      String phrased = Wrapped.PHRASE.matcher(text).replaceAll(Unwrapper::wholePhrase);
      text = Wrapped.NAME.matcher(phrased).replaceAll(name -> wholeName(name, phrased));
    }
    String midWord = spaced(text.replace(String.valueOf(FULL), ""));
    return text.indexOf(FULL) < 0
        ? List.of(midWord)
        : List.of(midWord, spaced(text.replace(FULL, ' ')));
  }

  private static String spaced(String text) {
    return SPACES.matcher(text).replaceAll(" ").strip();
  }

  private static String join(List<LogLine> entry) {
    int widest = entry.stream().mapToInt(LogLine::width).max().orElse(0);
    var text = new StringBuilder(entry.get(0).text());
    for (int i = 1; i < entry.size(); i++) {
      LogLine above = entry.get(i - 1);
      LogLine line = entry.get(i);
      if (above.partial()) {
        text.append(line.text());
      } else if (above.text().endsWith("\\") && line.text().startsWith("  ")) {
        // YAML's escaped line break.
        text.setLength(text.length() - 1);
        text.append(line.text().stripLeading());
      } else {
        text.append(above.width() == widest ? FULL : SHORT).append(line.text());
      }
    }
    return text.toString();
  }

  /** A pattern for the phrase, broken anywhere. */
  private static String breakable(String phrase) {
    var pattern = new StringBuilder("(");
    for (int i = 0; i < phrase.length(); i++) {
      char c = phrase.charAt(i);
      boolean inWord = i > 0 && c != ' ' && phrase.charAt(i - 1) != ' ';
      pattern.append(inWord ? "(?: ?[\\r\\n] {0,40}+)?" : "");
      pattern.append(c == ' ' ? "\\s{1,400}+" : String.valueOf(c));
    }
    return pattern + ")";
  }

  private static String wholePhrase(MatchResult match) {
    int group = 2;
    while (match.group(group) == null) {
      group++;
    }
    String phrase = PHRASES.get(group - 2);
    // An error code can be the end of a longer one; every other phrase begins a word.
    boolean code = Character.isUpperCase(phrase.charAt(0)) && phrase.matches("\\w+");
    return (code || match.group(1).isEmpty() ? match.group(1) : " ") + phrase;
  }

  private String wholeName(MatchResult match, String text) {
    String label = match.group(1).replaceAll("[\\r\\n]", "");
    String[] pieces = match.group(2).split("[\\r\\n]", -1);
    int taken = label.startsWith("to") ? piecesOfKnownAction(pieces) : 0;
    if (taken == 0) {
      String name = match.group(2);
      boolean filledLines = name.indexOf(SHORT) < 0;
      boolean closed = AFTER_NAME.matcher(text).region(match.end(), text.length()).lookingAt();
      boolean mayEnd = match.end() == text.length() || name.endsWith(".") || name.endsWith(",");
      taken = closed || (filledLines && mayEnd) ? pieces.length : 1;
    }
    List<String> all = List.of(pieces);
    String rest = String.join(" ", all.subList(taken, all.size()));
    return Matcher.quoteReplacement(
        label + " " + String.join("", all.subList(0, taken)) + (rest.isEmpty() ? "" : " " + rest));
  }

  private int piecesOfKnownAction(String[] pieces) {
    int taken = 0;
    var joined = new StringBuilder();
    for (int i = 0; i < pieces.length && joined.length() < KnownActions.LONGEST; i++) {
      joined.append(pieces[i]);
      if (actions.contains(joined.toString().replaceFirst("[.,;]$", ""))) {
        taken = i + 1;
      }
    }
    return taken;
  }
}
