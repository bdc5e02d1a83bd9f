package io.iamend.denial.export;

import static io.iamend.denial.export.Ascii.startsWith;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.denial.export.RecordScanner.Outcome;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.io.ByteArrayOutputStream;

/**
 * Walks a stream of JSON values, arrays and wrapper objects such as {@code {"Records": […]}}, one
 * record at a time. After damage it resumes at the next thing that starts like a record.
 */
final class JsonExport {
  private static final int MOST_CONTAINERS = 32;
  private static final int MOST_RESCANS = 3;
  private static final int LOOKAHEAD = 128;
  private static final int LARGE_RECORD = 128 << 10;
  private static final int TEXT_BATCH = 256 << 10;

  private final InputBuffer buffer;
  private final SourceResults results;
  private final RecordScanner scanner;
  private final StringBuilder containers = new StringBuilder();
  private boolean damaged;
  private long furthestFault;
  private int rescans;

  JsonExport(InputBuffer buffer, SourceResults results) {
    this.buffer = buffer;
    this.results = results;
    scanner = new RecordScanner(buffer.words);
  }

  /** Reads a stream that should hold nothing but JSON. */
  void read() {
    while (skipSpace()) {
      buffer.has(LOOKAHEAD);
      byte next = buffer.bytes[buffer.position];
      if (next == '{' || (next == '"' && startsWith(buffer.bytes, buffer.position, "\"{"))) {
        value();
      } else if (next == ',') {
        buffer.position++;
      } else if (next == '[') {
        open("[", buffer.position + 1);
      } else if ((next == ']' || next == '}') && (damaged || !containers.isEmpty())) {
        containers.setLength(Math.max(0, containers.length() - 1));
        buffer.position++;
      } else if (next == '"' && isInside('{')) {
        wrapperMember();
      } else if (startsWith(buffer.bytes, buffer.position, "```")) {
        skipFence();
      } else if (isByteOrderMark()) {
        buffer.position += 3;
      } else {
        fault("expected a JSON object", buffer.position + 1);
      }
    }
    if (!containers.isEmpty() && !damaged && buffer.failure() == null) {
      results.problem("line " + buffer.line() + ": the JSON ends early, so records may be missing");
    }
  }

  /** Reads records that stand among other text, as in the output of {@code aws logs tail}. */
  void readAmongText() {
    var text = new ByteArrayOutputStream();
    while (buffer.has(LOOKAHEAD) || buffer.position < buffer.limit) {
      byte next = buffer.bytes[buffer.position];
      if (next == '{' && startsLikeRecord(buffer.bytes, buffer.position)) {
        Outcome outcome = scan();
        if (outcome == Outcome.OTHER_RECORD || outcome == Outcome.CANDIDATE) {
          accept(outcome);
          continue;
        }
        // A record that was edited by hand is still worth reading as text.
        int end = Math.min(scanner.end(), buffer.limit);
        text.write(buffer.bytes, buffer.position, end - buffer.position);
        buffer.position = end;
      } else {
        text.write(next);
        buffer.position++;
      }
      if (text.size() > (next == '\n' ? TEXT_BATCH : ExportLimits.RECORD_BYTES)) {
        results.embeddedLog(text.toString(UTF_8));
        text.reset();
      }
    }
    results.embeddedLog(text.toString(UTF_8));
  }

  /** Whether the brace at the index opens a record, an EventBridge event or a listed event. */
  static boolean startsLikeRecord(byte[] bytes, int brace) {
    int key = brace + 1;
    while (key - brace < LOOKAHEAD / 2 && bytes[key] > 0 && bytes[key] <= ' ') {
      key++;
    }
    return startsWith(bytes, key, "\"eventVersion\"")
        || startsWith(bytes, key, "\"version\":\"0\"")
        || startsWith(bytes, key, "\"version\": \"0\"")
        || startsWith(bytes, key, "\"EventId\"")
        || startsWith(bytes, key, "\"logStreamName\"");
  }

  private void value() {
    Outcome outcome = scan();
    switch (outcome) {
      case OTHER_RECORD, CANDIDATE -> accept(outcome);
      case WRAPPER -> open("{[", scanner.end());
      case TOO_DEEP, MALFORMED -> reject(outcome);
    }
  }

  private Outcome scan() {
    Outcome outcome = scanner.scan(buffer.bytes, buffer.position);
    while (scanner.end() >= buffer.limit && !buffer.ended()) {
      int before = buffer.position;
      if (!buffer.advance() && buffer.position == before) {
        break;
      }
      outcome = scanner.scan(buffer.bytes, buffer.position);
    }
    return outcome;
  }

  private void accept(Outcome outcome) {
    if (outcome == Outcome.OTHER_RECORD) {
      results.countRecord();
    } else {
      try {
        String text =
            new String(buffer.bytes, buffer.position, scanner.end() - buffer.position, UTF_8);
        if (text.length() < LARGE_RECORD) {
          Envelopes.open(Json.parse(text), results);
        } else {
          Envelopes.openLarge(text, results);
        }
      } catch (InputException e) {
        results.problem(position() + ": " + e.getMessage());
      }
    }
    buffer.position = scanner.end();
  }

  private void reject(Outcome outcome) {
    int end = scanner.end();
    if (outcome == Outcome.TOO_DEEP) {
      fault("nested more than " + ExportLimits.NESTING + " levels deep", end);
    } else if (end < buffer.limit) {
      // A cut record swallows the start of the next, so go back; but not often, to stay linear.
      rescans = buffer.offset() < furthestFault ? rescans + 1 : 0;
      furthestFault = Math.max(furthestFault, buffer.offset() + end - buffer.position);
      fault(
          "not valid JSON after " + (end - buffer.position) + " bytes",
          rescans < MOST_RESCANS ? buffer.position + 1 : Math.max(end, buffer.position + 1));
    } else if (!buffer.ended()) {
      fault("larger than " + ExportLimits.RECORD_MIB + " MiB", end);
    } else if (buffer.failure() == null) {
      fault("the JSON ends early", ++rescans < MOST_RESCANS ? buffer.position + 1 : end);
    } else {
      // The stream's own failure is the cause, and is reported once.
      buffer.position = buffer.limit;
    }
  }

  private void open(String brackets, int inside) {
    if (containers.length() >= MOST_CONTAINERS) {
      fault("lists nested more than " + MOST_CONTAINERS + " levels deep", inside);
      containers.setLength(0);
    } else {
      containers.append(brackets);
      buffer.position = inside;
    }
  }

  /** Passes a wrapper's other members, such as NextToken. */
  private void wrapperMember() {
    Outcome outcome = scan();
    if (outcome == Outcome.CANDIDATE) {
      boolean holdsRecords = RecordScanner.isListKey(buffer.bytes, buffer.position + 1);
      buffer.position = scanner.end();
      if (!skipSpace() || buffer.bytes[buffer.position] != ':') {
        fault("not valid JSON: expected a colon", buffer.position);
        return;
      }
      buffer.position++;
      if (holdsRecords || !skipSpace()) {
        return;
      }
      outcome = scan();
    }
    if (outcome == Outcome.MALFORMED || outcome == Outcome.TOO_DEEP) {
      reject(outcome);
    } else if (outcome == Outcome.WRAPPER) {
      open("{[", scanner.end());
    } else {
      buffer.position = scanner.end();
    }
  }

  private void fault(String cause, int resumeFrom) {
    results.problem(position() + ": " + cause);
    damaged = true;
    boolean indented = buffer.position > 0 && buffer.bytes[buffer.position - 1] == ' ';
    int indent = indented ? indentOf(buffer.position) : 0;
    // After a stray number or word in a list, the very next object is a record.
    boolean adjacent = isInside('[') && Character.isLetterOrDigit(buffer.bytes[buffer.position]);
    buffer.position = resumeFrom;
    int column = resumeFrom > 0 && buffer.bytes[resumeFrom - 1] == '\n' ? 0 : -1;
    while (buffer.has(LOOKAHEAD) || buffer.position < buffer.limit) {
      byte next = buffer.bytes[buffer.position];
      boolean resumes =
          next == '{'
              ? column == 0
                  || column == indent
                  || adjacent
                  || startsLikeRecord(buffer.bytes, buffer.position)
              : column == 0 && containers.isEmpty() && next > ' ' && "\"]},".indexOf(next) < 0;
      if (resumes) {
        return;
      }
      adjacent &= next == ',' || next == ' ' || Character.isLetterOrDigit(next);
      column = next == '\n' ? 0 : column >= 0 && next == ' ' ? column + 1 : -1;
      buffer.position++;
    }
  }

  private int indentOf(int at) {
    int indent = 0;
    while (indent < at && indent < LOOKAHEAD && buffer.bytes[at - indent - 1] == ' ') {
      indent++;
    }
    return indent;
  }

  private String position() {
    return "line "
        + buffer.line()
        + ", record "
        + results.nextRecordNumber()
        + " (byte "
        + buffer.offset()
        + ")";
  }

  private boolean isInside(char bracket) {
    return !containers.isEmpty() && containers.charAt(containers.length() - 1) == bracket;
  }

  /** Markdown's fence and the language after it, copied from a ticket with the JSON. */
  private void skipFence() {
    while (buffer.bytes[buffer.position] >= '`' && buffer.bytes[buffer.position] <= 'z') {
      buffer.position++;
    }
  }

  /** Joining files with {@code cat} leaves their marks in the middle. */
  private boolean isByteOrderMark() {
    return Decoding.isByteOrderMark(buffer.bytes, buffer.position);
  }

  private boolean skipSpace() {
    do {
      buffer.position = Ascii.skipSpace(buffer.bytes, buffer.position);
    } while (buffer.position == buffer.limit && buffer.advance());
    return buffer.position < buffer.limit;
  }
}
