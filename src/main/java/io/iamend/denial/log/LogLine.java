package io.iamend.denial.log;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line, parted from what terminals and log collectors put around it.
 *
 * @param prefix what a collector put first: a time, a pod or a syslog tag
 * @param width the length as it stood on the screen
 * @param partial whether a container runtime split the line here
 */
record LogLine(String prefix, String text, int width, Role role, boolean partial) {
  /** What a line's start says of its place in the log. */
  enum Role {
    /** It begins an entry. */
    HEADER,
    /** It is a shell command, whose output follows with no headers. */
    PROMPT,
    OTHER
  }

  private static final String ISO_TIME =
      "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z|[+-]\\d\\d:?\\d\\d)?";

  /** Frames of k9s and Terraform, and the marks of quoted mail and Markdown. */
  private static final Pattern LEFT_BORDER = Pattern.compile("\\s*+(?:[│┃║|]|>(?= )) ?");

  private static final String RIGHT_BORDERS = "│┃║|";

  private static final Pattern COLLECTOR =
      Pattern.compile(
          // kubectl logs --prefix
          "(?:\\[pod/[^\\s\\]]{1,400}+] )?"
              // syslog and journalctl
              + "(?:(?:[A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?|"
              + ISO_TIME
              + ") (?!caused by|status code)[\\w.-]{1,253}+ [a-z][\\w.@/-]{0,64}+(?:\\[\\d{1,10}])?: "
              // kubectl logs --timestamps, and a container runtime's own files
              + "|"
              + ISO_TIME
              + " (?:std(?:out|err) ([FP]) )?"
              // CI consoles
              + "|\\[?\\d\\d:\\d\\d:\\d\\d]? "
              // Docker's json-file driver
              + "|(\\{\"log\":\"))?");

  private static final Pattern HEADER =
      Pattern.compile(
          // klog
          "\\s{0,8}(?:[IWEF]\\d{4} \\d\\d:\\d\\d:\\d\\d"
              // logrus and logfmt
              + "|(?:time|ts)=\"?\\d{4}|level=[a-z]{4,7} msg=|(?:ERRO|WARN|INFO|FATA|DEBU)\\["
              // Go's log package, and zap's console form
              + "|\\d{4}/\\d\\d/\\d\\d \\d\\d:|\\d\\.\\d{6,18}e\\+09\\s|"
              + ISO_TIME
              + "\\s"
              // JSON logs
              + "|\\{\"(?:level|severity|ts|time|timestamp|@timestamp|msg|message|caller)\": ?"
              // kubectl get events, and kubectl describe
              + "|(?:\\S{1,63}+ ++){0,2}(?:Warning|Normal) ++[A-Z]\\w++ {2})"
              // A JSON or YAML document, or an element of a JSON array
              + "| {0,2}\\{ *+$|--- *+$|\\{\".*},? *+$");

  private static final Pattern PROMPT =
      Pattern.compile(
          "(?:\\[?[\\w.-]{1,32}+@[^#$]{1,128}+)?[$%] [a-z.]|[\\w.-]{1,32}+@[^#\\s]{1,128}+# ");

  /** The later lines of a Go SDK v1 error, which collectors stamp like any other. */
  private static final Pattern CONTINUATION =
      Pattern.compile("\\s|\\\\t|#011|status code: |caused by: |>");

  static LogLine of(String raw) {
    String shown = Escapes.withoutColors(raw).replace('\u00a0', ' ');
    String text = withoutBorders(shown);
    Matcher collector = COLLECTOR.matcher(text);
    String prefix = collector.lookingAt() ? collector.group() : "";
    boolean partial = "P".equals(collector.group(1));
    text = text.substring(prefix.length());
    int dockerFields = collector.group(2) == null ? -1 : text.lastIndexOf("\",\"stream\":\"");
    if (dockerFields >= 0) {
      prefix += text.substring(dockerFields);
      text = text.substring(0, dockerFields);
    }
    boolean opens =
        HEADER.matcher(text).lookingAt()
            || (!prefix.isEmpty() && !CONTINUATION.matcher(text).lookingAt());
    Role other = PROMPT.matcher(text).lookingAt() ? Role.PROMPT : Role.OTHER;
    return new LogLine(prefix, text, shown.length(), opens ? Role.HEADER : other, partial);
  }

  boolean isIndented() {
    return text.isEmpty() || Character.isWhitespace(text.charAt(0));
  }

  private static String withoutBorders(String line) {
    Matcher left = LEFT_BORDER.matcher(line);
    boolean framed = left.lookingAt();
    String text = framed ? line.substring(left.end()) : line;
    String trimmed = text.stripTrailing();
    int border =
        trimmed.isEmpty() ? -1 : RIGHT_BORDERS.indexOf(trimmed.charAt(trimmed.length() - 1));
    // A bar that no left one matches is YAML's, or the text's own.
    if (border < 0 || (trimmed.endsWith("|") && !framed)) {
      return text;
    }
    return trimmed.substring(
        0, trimmed.length() - (trimmed.endsWith(" " + RIGHT_BORDERS.charAt(border)) ? 2 : 1));
  }
}
