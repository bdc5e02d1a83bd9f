package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.iamend.denial.EventTimes;
import io.iamend.text.InputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the CSV of the CloudTrail console, Athena, CloudTrail Lake and Logs Insights. Rows are
 * framed here and parsed one by one, so that a stray quote costs one row and not the rest.
 */
final class CsvExport {
  /**
   * The row that names the columns.
   *
   * @param end the index after its line, from the start of the text
   */
  record Header(List<String> columns, char separator, int end) {
    private static final int MOST_TITLE_LINES = 10;
    private static final int LONGEST = 8_192;

    static @Nullable Header find(String head) {
      int start = 0;
      for (int i = 0; i <= MOST_TITLE_LINES && start < head.length(); i++) {
        int end = start;
        while (end < head.length() && head.charAt(end) != '\n' && head.charAt(end) != '\r') {
          end++;
        }
        Header header = end - start > LONGEST ? null : of(head.substring(start, end), end);
        if (header != null) {
          return header;
        }
        start = head.startsWith("\r\n", end) ? end + 2 : end + 1;
      }
      return null;
    }

    private static @Nullable Header of(String line, int end) {
      for (char separator : new char[] {',', ';', '\t', '|'}) {
        List<String> columns =
            Arrays.stream(line.split(Pattern.quote(String.valueOf(separator)), -1))
                .map(Columns::key)
                .toList();
        if (Columns.areCloudTrails(columns)
            || (columns.contains("message") && line.contains("@message") && !line.contains("{"))) {
          return new Header(columns, separator, end);
        }
      }
      return null;
    }
  }

  private final InputBuffer buffer;
  private final SourceResults results;
  private final Header header;
  private final CsvFactory factory = new CsvFactory();
  private final CsvSchema schema;
  private long unclosedUntil;
  private boolean reportedTime;

  private CsvExport(InputBuffer buffer, SourceResults results, Header header) {
    this.buffer = buffer;
    this.results = results;
    this.header = header;
    schema = CsvSchema.emptySchema().withColumnSeparator(header.separator());
  }

  static void read(InputBuffer buffer, SourceResults results) throws IOException {
    int start = Ascii.skipSpace(buffer.bytes, buffer.position);
    Header header =
        Objects.requireNonNull(
            Header.find(new String(buffer.bytes, start, buffer.limit - start, ISO_8859_1)));
    List<String> columns = header.columns();
    if (!columns.contains("errorcode") && !columns.contains("message")) {
      results.problem("the CSV has no error code column, so its denials cannot be told apart");
      return;
    }
    String lacking = Columns.lackingToTellTheCall(columns);
    if (lacking != null) {
      results.problem(
          "the CSV has no "
              + lacking
              + " column, so the denied calls cannot be told; export it again with that column");
      return;
    }
    buffer.position = start + header.end();
    new CsvExport(buffer, results, header).readRows();
  }

  private void readRows() throws IOException {
    while (buffer.has(1)) {
      int length = lineLength(buffer.offset() >= unclosedUntil);
      boolean taken = length >= 0 && take(length, false);
      if (!taken) {
        // Quotes may have joined lines that are rows of their own: take those one line at a time.
        unclosedUntil =
            Math.max(
                unclosedUntil,
                buffer.offset() + (length < 0 ? buffer.limit - buffer.position : length));
        length = lineLength(false);
        if (length >= 0) {
          take(length, true);
        } else {
          results.problem(
              "line " + buffer.line() + ": longer than " + ExportLimits.RECORD_MIB + " MiB");
          length = skipLongLine();
        }
      }
      buffer.position = Math.min(buffer.position + length + 1, buffer.limit);
    }
  }

  private int skipLongLine() {
    int length;
    do {
      buffer.position = buffer.limit;
      length = lineLength(false);
    } while (length < 0);
    return length;
  }

  /** The distance to the next line break, or -1 if that is more than a record may hold. */
  private int lineLength(boolean outsideQuotesOnly) {
    boolean quoted = false;
    for (int length = 0; ; length++) {
      if (!buffer.has(length + 1)) {
        return buffer.ended() ? length : -1;
      }
      byte next = buffer.bytes[buffer.position + length];
      quoted ^= outsideQuotesOnly && next == '"';
      if (!quoted && (next == '\n' || next == '\r')) {
        return length;
      }
    }
  }

  /** False if the bytes are no row; that is a problem only on the last try. */
  private boolean take(int length, boolean lastTry) throws IOException {
    List<String> cells = cells(new String(buffer.bytes, buffer.position, length, UTF_8));
    int expected = header.columns().size();
    if (cells != null && (cells.stream().allMatch(String::isBlank) || isHeaderAgain(cells))) {
      return true;
    }
    if (cells == null
        || cells.size() < expected
        || !cells.subList(expected, cells.size()).stream().allMatch(String::isBlank)) {
      if (lastTry) {
        String cause =
            cells == null
                ? "a quote is misplaced or never closed"
                : "expected " + expected + " columns, found " + cells.size();
        results.problem("line " + buffer.line() + ": " + cause);
      }
      return false;
    }
    Map<String, String> row = new HashMap<>();
    for (int i = 0; i < expected; i++) {
      row.put(header.columns().get(i), cells.get(i).strip());
    }
    try {
      if (row.containsKey("message")) {
        Envelopes.openPayload(row.getOrDefault("message", ""), results);
      } else if (Columns.mayBeDenial(row)) {
        results.record(Columns.toRecord(row));
        checkTime(row.getOrDefault("eventtime", ""));
      } else {
        results.countRecord();
      }
    } catch (InputException e) {
      results.problem("line " + buffer.line() + ": " + e.getMessage());
    }
    return true;
  }

  /** A spreadsheet rewrites times with the day or the month first, and nothing tells which. */
  private void checkTime(String time) {
    if (!reportedTime
        && time.chars().anyMatch(Character::isDigit)
        && EventTimes.parse(time) == null) {
      reportedTime = true;
      results.problem(
          "line %d: the time \"%s\" is not of the form 2026-01-31T08:00:00Z, so such rows are reported with no time, and --since keeps them"
              .formatted(buffer.line(), time));
    }
  }

  /** Joining exports with {@code cat} repeats it. */
  private boolean isHeaderAgain(List<String> cells) {
    return Columns.key(cells.get(0)).equals(header.columns().get(0))
        && cells.stream().map(Columns::key).toList().equals(header.columns());
  }

  private @Nullable List<String> cells(String row) throws IOException {
    List<String> cells = new ArrayList<>();
    if (row.isBlank() || row.equals("```")) {
      return cells;
    }
    try (CsvParser parser = factory.createParser(row)) {
      parser.setSchema(schema);
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          cells.add(parser.getText());
        }
      }
      return cells;
    } catch (JsonProcessingException e) {
      return null;
    }
  }
}
