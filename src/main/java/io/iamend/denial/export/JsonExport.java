package io.iamend.denial.export;

import static io.iamend.denial.export.Ascii.startsWith;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.denial.export.Skimmer.Outcome;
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

  private final Window window;
  private final Harvest harvest;
  private final Skimmer skimmer;
  private final StringBuilder containers = new StringBuilder();
  private boolean damaged;
  private long furthestFault;
  private int rescans;

  JsonExport(Window window, Harvest harvest) {
    this.window = window;
    this.harvest = harvest;
    skimmer = new Skimmer(window.words);
  }

  /** Reads a stream that should hold nothing but JSON. */
  void read() {
    while (skipSpace()) {
      window.has(LOOKAHEAD);
      byte next = window.bytes[window.position];
      if (next == '{' || (next == '"' && startsWith(window.bytes, window.position, "\"{"))) {
        value();
      } else if (next == ',') {
        window.position++;
      } else if (next == '[') {
        open("[", window.position + 1);
      } else if ((next == ']' || next == '}') && (damaged || !containers.isEmpty())) {
        containers.setLength(Math.max(0, containers.length() - 1));
        window.position++;
      } else if (next == '"' && isInside('{')) {
        wrapperMember();
      } else if (startsWith(window.bytes, window.position, "```")) {
        skipFence();
      } else if (isByteOrderMark()) {
        window.position += 3;
      } else {
        fault("expected a JSON object", window.position + 1);
      }
    }
    if (!containers.isEmpty() && !damaged && window.failure() == null) {
      harvest.problem("line " + window.line() + ": the JSON ends early, so records may be missing");
    }
  }

  /** Reads records that stand among other text, as in the output of {@code aws logs tail}. */
  void readAmongText() {
    var text = new ByteArrayOutputStream();
    while (window.has(LOOKAHEAD) || window.position < window.limit) {
      byte next = window.bytes[window.position];
      if (next == '{' && startsLikeRecord(window.bytes, window.position)) {
        Outcome outcome = skim();
        if (outcome == Outcome.OTHER_RECORD || outcome == Outcome.CANDIDATE) {
          accept(outcome);
          continue;
        }
        // A record that was edited by hand is still worth reading as text.
        int end = Math.min(skimmer.end(), window.limit);
        text.write(window.bytes, window.position, end - window.position);
        window.position = end;
      } else {
        text.write(next);
        window.position++;
      }
      if (text.size() > (next == '\n' ? TEXT_BATCH : Limits.RECORD_BYTES)) {
        harvest.embeddedLog(text.toString(UTF_8));
        text.reset();
      }
    }
    harvest.embeddedLog(text.toString(UTF_8));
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
    Outcome outcome = skim();
    switch (outcome) {
      case OTHER_RECORD, CANDIDATE -> accept(outcome);
      case WRAPPER -> open("{[", skimmer.end());
      case TOO_DEEP, MALFORMED -> reject(outcome);
    }
  }

  private Outcome skim() {
    Outcome outcome = skimmer.skim(window.bytes, window.position);
    while (skimmer.end() >= window.limit && !window.ended()) {
      int before = window.position;
      if (!window.advance() && window.position == before) {
        break;
      }
      outcome = skimmer.skim(window.bytes, window.position);
    }
    return outcome;
  }

  private void accept(Outcome outcome) {
    if (outcome == Outcome.OTHER_RECORD) {
      harvest.countRecord();
    } else {
      try {
        String text =
            new String(window.bytes, window.position, skimmer.end() - window.position, UTF_8);
        if (text.length() < LARGE_RECORD) {
          Envelopes.open(Json.parse(text), harvest);
        } else {
          Envelopes.openLarge(text, harvest);
        }
      } catch (InputException e) {
        harvest.problem(position() + ": " + e.getMessage());
      }
    }
    window.position = skimmer.end();
  }

  private void reject(Outcome outcome) {
    int end = skimmer.end();
    if (outcome == Outcome.TOO_DEEP) {
      fault("nested more than " + Limits.NESTING + " levels deep", end);
    } else if (end < window.limit) {
      // A cut record swallows the start of the next, so go back; but not often, to stay linear.
      rescans = window.offset() < furthestFault ? rescans + 1 : 0;
      furthestFault = Math.max(furthestFault, window.offset() + end - window.position);
      fault(
          "not valid JSON after " + (end - window.position) + " bytes",
          rescans < MOST_RESCANS ? window.position + 1 : Math.max(end, window.position + 1));
    } else if (!window.ended()) {
      fault("larger than " + Limits.RECORD_MIB + " MiB", end);
    } else if (window.failure() == null) {
      fault("the JSON ends early", ++rescans < MOST_RESCANS ? window.position + 1 : end);
    } else {
      // The stream's own failure is the cause, and is reported once.
      window.position = window.limit;
    }
  }

  private void open(String brackets, int inside) {
    if (containers.length() >= MOST_CONTAINERS) {
      fault("lists nested more than " + MOST_CONTAINERS + " levels deep", inside);
      containers.setLength(0);
    } else {
      containers.append(brackets);
      window.position = inside;
    }
  }

  /** Passes a wrapper's other members, such as NextToken. */
  private void wrapperMember() {
    Outcome outcome = skim();
    if (outcome == Outcome.CANDIDATE) {
      boolean holdsRecords = Skimmer.isListKey(window.bytes, window.position + 1);
      window.position = skimmer.end();
      if (!skipSpace() || window.bytes[window.position] != ':') {
        fault("not valid JSON: expected a colon", window.position);
        return;
      }
      window.position++;
      if (holdsRecords || !skipSpace()) {
        return;
      }
      outcome = skim();
    }
    if (outcome == Outcome.MALFORMED || outcome == Outcome.TOO_DEEP) {
      reject(outcome);
    } else if (outcome == Outcome.WRAPPER) {
      open("{[", skimmer.end());
    } else {
      window.position = skimmer.end();
    }
  }

  private void fault(String cause, int resumeFrom) {
    harvest.problem(position() + ": " + cause);
    damaged = true;
    boolean indented = window.position > 0 && window.bytes[window.position - 1] == ' ';
    int indent = indented ? indentOf(window.position) : 0;
    // After a stray number or word in a list, the very next object is a record.
    boolean adjacent = isInside('[') && Character.isLetterOrDigit(window.bytes[window.position]);
    window.position = resumeFrom;
    int column = resumeFrom > 0 && window.bytes[resumeFrom - 1] == '\n' ? 0 : -1;
    while (window.has(LOOKAHEAD) || window.position < window.limit) {
      byte next = window.bytes[window.position];
      boolean resumes =
          next == '{'
              ? column == 0
                  || column == indent
                  || adjacent
                  || startsLikeRecord(window.bytes, window.position)
              : column == 0 && containers.isEmpty() && next > ' ' && "\"]},".indexOf(next) < 0;
      if (resumes) {
        return;
      }
      adjacent &= next == ',' || next == ' ' || Character.isLetterOrDigit(next);
      column = next == '\n' ? 0 : column >= 0 && next == ' ' ? column + 1 : -1;
      window.position++;
    }
  }

  private int indentOf(int at) {
    int indent = 0;
    while (indent < at && indent < LOOKAHEAD && window.bytes[at - indent - 1] == ' ') {
      indent++;
    }
    return indent;
  }

  private String position() {
    return "line "
        + window.line()
        + ", record "
        + harvest.nextRecordNumber()
        + " (byte "
        + window.offset()
        + ")";
  }

  private boolean isInside(char bracket) {
    return !containers.isEmpty() && containers.charAt(containers.length() - 1) == bracket;
  }

  /** Markdown's fence and the language after it, copied from a ticket with the JSON. */
  private void skipFence() {
    while (window.bytes[window.position] >= '`' && window.bytes[window.position] <= 'z') {
      window.position++;
    }
  }

  /** Joining files with {@code cat} leaves their marks in the middle. */
  private boolean isByteOrderMark() {
    return Decoding.isByteOrderMark(window.bytes, window.position);
  }

  private boolean skipSpace() {
    do {
      window.position = Ascii.skipSpace(window.bytes, window.position);
    } while (window.position == window.limit && window.advance());
    return window.position < window.limit;
  }
}
