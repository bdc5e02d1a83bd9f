package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** What a source holds, judged by its first bytes and never by its name. */
enum Format {
  JSON,
  RECORDS_AMONG_TEXT,
  CSV,
  LOG,
  BINARY;

  private static final int HEAD_BYTES = 64 << 10;

  /** Compiled only when needed: most sources are settled by their first few bytes. */
  private static final class Wrappers {
    static final Pattern START =
        Pattern.compile(
            "\\[\\s*+]\\s*+$|\\{\\s*+\"(?:Events|events|results|Messages)\"\\s*+:\\s*+\\["
                + "|\\{\\s*+\"(?:Records|awslogs)\""
                + "|\\{\\s*+\"messageType\"\\s*+:\\s*+\"(?:DATA|CONTROL)_MESSAGE\"");
  }

  static Format of(Window window) {
    int start = Ascii.skipSpace(window.bytes, window.position);
    if (Ascii.startsWith(window.bytes, start, "{\"Records\":[")) {
      return JSON;
    }
    String head =
        new String(window.bytes, start, Math.min(window.limit - start, HEAD_BYTES), ISO_8859_1);
    if (isBinary(head)) {
      return BINARY;
    }
    // No log starts so, and as one it would be reported to hold no denials.
    if (new Skimmer(window.words).skim(window.bytes, start) == Skimmer.Outcome.TOO_DEEP) {
      return JSON;
    }
    boolean mentionsRecord = mentionsRecord(head);
    if (startsAsJson(head)) {
      return mentionsRecord || Wrappers.START.matcher(head).lookingAt() ? JSON : LOG;
    }
    if (CsvExport.Header.find(head) != null) {
      return CSV;
    }
    if (!mentionsRecord) {
      return LOG;
    }
    // JSON Lines whose first line is damaged.
    long lines = head.lines().filter(line -> !line.isBlank()).count();
    long records =
        head.lines().filter(line -> line.startsWith("{\"") && mentionsRecord(line)).count();
    return 2 * records >= lines ? JSON : RECORDS_AMONG_TEXT;
  }

  /** Whether keys that only CloudTrail uses stand in the text, even inside a JSON string. */
  static boolean mentionsRecord(String text) {
    return hasKey(text, "eventVersion")
        || hasKey(text, "CloudTrailEvent")
        || hasKey(text, "digestStartTime")
        || (hasKey(text, "eventSource") && hasKey(text, "eventName"))
        || (hasKey(text, "eventsource") && hasKey(text, "eventname"));
  }

  private static boolean hasKey(String text, String key) {
    return text.contains('"' + key + '"') || text.contains('"' + key + "\\\"");
  }

  /** A log line can start with a bracket too, as in {@code [pod/name] …}. */
  private static boolean startsAsJson(String head) {
    int at = 0;
    while (at < head.length() && (head.charAt(at) == '[' || head.charAt(at) <= ' ')) {
      at++;
    }
    return at < head.length()
        && (head.charAt(at) == '{'
            || head.startsWith("\"{", at)
            || (at > 0 && head.charAt(at) == ']'));
  }

  /** A log can hold a stray control byte, or a run of zeros after a crash, but not this many. */
  private static boolean isBinary(String head) {
    int controls = 0;
    for (int i = 0; i < head.length(); i++) {
      char c = head.charAt(i);
      boolean repeated = i > 0 && c == head.charAt(i - 1);
      controls += !repeated && (c < 7 || (c > '\r' && c < ' ' && c != '\u001b')) ? 1 : 0;
    }
    return head.startsWith("PK\3\4")
        || head.startsWith("PAR1")
        || controls > 2 + head.length() / 25;
  }
}
