package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a source holds, judged by its first bytes and never by its name. */
enum InputFormat {
  JSON,
  RECORDS_AMONG_TEXT,
  CSV,
  /** Rows of CloudTrail's columns, with no row that names them. */
  CSV_WITHOUT_HEADER,
  YAML,
  TAR,
  ZIP,
  LOG,
  BINARY;

  private static final int HEAD_BYTES = 64 << 10;
  private static final int TAR_MAGIC_AT = 257;

  /** How Parquet, bzip2, xz, Zstandard and 7z files begin. */
  private static final List<String> OTHER_MAGICS =
      List.of("PAR1", "BZh9", "\u00fd7zXZ", "(\u00b5/\u00fd", "7z\u00bc\u00af");

  /** Compiled only when needed: most sources are settled by their first few bytes. */
  private static final class Wrappers {
    static final Pattern START =
        Pattern.compile(
            "\\[\\s*+]\\s*+$|\\{\\s*+\"(?:Events|events|results|Messages)\"\\s*+:\\s*+\\["
                + "|\\{\\s*+\"(?:Records|awslogs)\""
                + "|\\{\\s*+\"messageType\"\\s*+:\\s*+\"(?:DATA|CONTROL)_MESSAGE\"");
  }

  private static final class Others {
    static final Pattern YAML_ROOT =
        Pattern.compile(
            "(?:(?:#[^\\r\\n]*+|---[ \\r]*+|```\\w*+)\\s*+)*+(?:- )?(?:(?:Events|events|Records|Messages|results): *+[\\r\\n]"
                + "|(?:eventVersion|awsRegion|additionalEventData|AccessKeyId|CloudTrailEvent): |(?<=- )['\"]\\{)");
    static final Pattern YAML_KEY =
        Pattern.compile("(?m)^[ -]*+(?:eventVersion|CloudTrailEvent): ");
    static final Pattern ROW_OF_AN_EVENT =
        Pattern.compile(".*?([,;\\t])\"?[\\w-]{1,64}+\\.amazonaws\\.com\"?\\1\"?[A-Z]\\w++\"?\\1");
  }

  static InputFormat of(InputBuffer buffer) {
    int start = Ascii.skipSpace(buffer.bytes, buffer.position);
    if (Ascii.startsWith(buffer.bytes, start, "{\"Records\":[")) {
      return JSON;
    }
    String head =
        new String(buffer.bytes, start, Math.min(buffer.limit - start, HEAD_BYTES), ISO_8859_1);
    if (head.startsWith("PK\3\4")) {
      return ZIP;
    }
    if (head.startsWith("ustar", TAR_MAGIC_AT)) {
      return TAR;
    }
    if (isBinary(head)) {
      return BINARY;
    }
    // Over-nested input is treated as JSON, so that it is reported as an error.
    if (new RecordScanner(buffer.words).scan(buffer.bytes, start)
        == RecordScanner.Outcome.TOO_DEEP) {
      return JSON;
    }
    boolean mentionsRecord = mentionsRecord(head);
    if (startsAsJson(head)) {
      return mentionsRecord || isPartOfARecord(head) || Wrappers.START.matcher(head).lookingAt()
          ? JSON
          : LOG;
    }
    if (CsvExport.Header.find(head) != null) {
      return CSV;
    }
    if (Others.YAML_ROOT.matcher(head).lookingAt()
        && (mentionsRecord || Others.YAML_KEY.matcher(head).find())) {
      return YAML;
    }
    if (!mentionsRecord) {
      return Others.ROW_OF_AN_EVENT.matcher(head).lookingAt() ? CSV_WITHOUT_HEADER : LOG;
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

  /** A projection that lacks the fields to tell a call is reported, and is not read as a log. */
  private static boolean isPartOfARecord(String head) {
    String lower = head.toLowerCase(Locale.ROOT);
    return hasKey(lower, "errorcode")
        && !hasKey(lower, "errormessage")
        && (hasKey(lower, "eventname") || hasKey(lower, "eventsource"));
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
    return OTHER_MAGICS.stream().anyMatch(head::startsWith) || controls > 2 + head.length() / 25;
  }
}
