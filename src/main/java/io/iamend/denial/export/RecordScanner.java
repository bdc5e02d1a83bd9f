package io.iamend.denial.export;

import static io.iamend.denial.export.Ascii.skipSpace;
import static io.iamend.denial.export.Ascii.startsWith;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.iamend.denial.ErrorCodes;

/**
 * Checks one JSON value's syntax and tells whether it is a record that can be no denial, building
 * nothing. Jackson reads the few that remain: it takes longer over them all, even as a stream (see
 * RecordScannerBenchmark), and cannot resume after damage. A zero byte and a word of slack must
 * follow the data.
 */
final class RecordScanner {
  /** What a value turned out to be. */
  enum Outcome {
    /** A CloudTrail record, bare or in its envelope, that is certainly no denial. */
    OTHER_RECORD,
    /** Valid JSON that needs a closer look. */
    CANDIDATE,
    /** An object that holds a list of records. Scanning stopped just inside the list. */
    WRAPPER,
    TOO_DEEP,
    MALFORMED
  }

  private static final int LONGEST_LIST_KEY = "logEvents".length();

  // Kinds of key. SOURCE and NAME are also bits of recordKeys.
  private static final int PLAIN = 0;
  private static final int SOURCE = 1;
  private static final int NAME = 2;
  private static final int CODE = 3;
  private static final int MESSAGE = 4;
  private static final int RESPONSE = 5;
  private static final int LIST = 6;

  private final byte[] closers = new byte[ExportLimits.NESTING + 1];
  private final WordAtATimeSearch words;
  private int end;
  private int key;
  private int recordDepth;
  private boolean enveloped;
  private int recordKeys;
  private boolean suspect;
  private boolean escaped;

  /** The words must be a copy of the bytes that are scanned. */
  RecordScanner(WordAtATimeSearch words) {
    this.words = words;
  }

  /** Where the last scan stopped: after the value, or at the fault. */
  int end() {
    return end;
  }

  Outcome scan(byte[] bytes, int from) {
    key = PLAIN;
    recordDepth = 1;
    enveloped = false;
    recordKeys = 0;
    suspect = false;
    int depth = 0;
    int at = from;
    // A negative index is the complement of a fault's.
    while (at >= 0) {
      at = skipSpace(bytes, at);
      byte first = bytes[at];
      if (first == '"') {
        int start = at + 1;
        at = string(bytes, start);
        if (key != PLAIN && at >= 0) {
          noteText(bytes, start, at - 1);
        }
      } else if (first == '{' || first == '[') {
        if (key == LIST && first == '[' && recordKeys == 0) {
          return stop(Outcome.WRAPPER, at + 1);
        }
        if (depth == ExportLimits.NESTING) {
          return stop(Outcome.TOO_DEEP, at);
        }
        suspect |= key == CODE;
        key = PLAIN;
        closers[++depth] = (byte) (first + 2);
        at = skipSpace(bytes, at + 1);
        if (bytes[at] != first + 2) {
          at = first == '{' ? member(bytes, at, depth) : at;
          continue;
        }
      } else {
        at = scalar(bytes, at);
      }
      while (at >= 0) {
        if (depth == 0) {
          boolean isRecord = recordKeys == (SOURCE | NAME);
          return stop(isRecord && !suspect ? Outcome.OTHER_RECORD : Outcome.CANDIDATE, at);
        }
        at = skipSpace(bytes, at);
        if (bytes[at] == ',') {
          key = PLAIN;
          at = closers[depth] == '}' ? member(bytes, skipSpace(bytes, at + 1), depth) : at + 1;
          break;
        }
        at = bytes[at] == closers[depth--] ? at + 1 : ~at;
      }
    }
    return stop(Outcome.MALFORMED, ~at);
  }

  static boolean isListKey(byte[] bytes, int start) {
    return startsWith(bytes, start, "Records\"")
        || startsWith(bytes, start, "Events\"")
        || startsWith(bytes, start, "events\"")
        || startsWith(bytes, start, "logEvents\"")
        || startsWith(bytes, start, "results\"")
        || startsWith(bytes, start, "Messages\"");
  }

  private Outcome stop(Outcome outcome, int at) {
    end = at;
    return outcome;
  }

  /** Reads a key and its colon. */
  private int member(byte[] bytes, int at, int depth) {
    if (bytes[at] != '"') {
      return ~at;
    }
    escaped = false;
    int after = string(bytes, at + 1);
    if (after < 0) {
      return after;
    }
    suspect |= escaped;
    key = classify(bytes, at + 1, after - at - 2, depth);
    int colon = skipSpace(bytes, after);
    return bytes[colon] == ':' ? colon + 1 : ~colon;
  }

  private int classify(byte[] bytes, int start, int length, int depth) {
    if (depth == 1) {
      boolean detail = length == 6 && startsWith(bytes, start, "detail");
      if (detail) {
        enveloped = true;
        recordKeys = 0;
      }
      recordDepth = detail ? 2 : enveloped ? 0 : 1;
      if (recordKeys == 0 && length <= LONGEST_LIST_KEY && isListKey(bytes, start)) {
        return LIST;
      }
    }
    boolean own = depth == recordDepth;
    return switch (length) {
      case 4 -> isEitherCase(bytes, start, "code") ? CODE : PLAIN;
      case 7 -> isEitherCase(bytes, start, "message") ? MESSAGE : PLAIN;
      case 9 ->
          own && startsWith(bytes, start, "eventName")
              ? NAME
              : isEitherCase(bytes, start, "errorCode") ? CODE : PLAIN;
      case 11 -> own && startsWith(bytes, start, "eventSource") ? SOURCE : PLAIN;
      case 12 -> isEitherCase(bytes, start, "errorMessage") ? MESSAGE : PLAIN;
      case 16 -> own && startsWith(bytes, start, "responseElements") ? RESPONSE : PLAIN;
      default -> PLAIN;
    };
  }

  /** Whether the key is this one, with its first letter in either case. */
  private static boolean isEitherCase(byte[] bytes, int start, String name) {
    if ((bytes[start] | 0x20) != name.charAt(0)) {
      return false;
    }
    for (int i = 1; i < name.length(); i++) {
      if (bytes[start + i] != name.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private void noteText(byte[] bytes, int start, int stop) {
    if (key == SOURCE || key == NAME) {
      recordKeys |= stop > start ? key : 0;
      return;
    }
    String text = new String(bytes, start, stop - start, ISO_8859_1);
    suspect |=
        key == RESPONSE
            || text.contains("\\u")
            || (key == CODE && (ErrorCodes.isDenial(text) || ErrorCodes.isBadCredentials(text)))
            || (key == MESSAGE && text.contains("not authorized to perform"));
  }

  /** The index after the closing quote. */
  private int string(byte[] bytes, int from) {
    int at = words.endOfPlainText(from);
    return bytes[at] == '"' ? at + 1 : escapedString(bytes, at);
  }

  private int escapedString(byte[] bytes, int from) {
    escaped = true;
    int at = from;
    while (bytes[at] == '\\') {
      int kind = bytes[++at];
      if (kind == 'u') {
        for (int i = 0; i < 4; i++) {
          if (Character.digit(bytes[++at], 16) < 0) {
            return ~at;
          }
        }
      } else if (kind <= 0 || "\"\\/bfnrt".indexOf(kind) < 0) {
        return ~at;
      }
      at = words.endOfPlainText(at + 1);
    }
    return bytes[at] == '"' ? at + 1 : ~at;
  }

  private static int scalar(byte[] bytes, int from) {
    return switch (bytes[from]) {
      case 'n' -> literal(bytes, from, "null");
      case 't' -> literal(bytes, from, "true");
      case 'f' -> literal(bytes, from, "false");
      default -> number(bytes, from);
    };
  }

  private static int literal(byte[] bytes, int from, String word) {
    for (int i = 1; i < word.length(); i++) {
      if (bytes[from + i] != word.charAt(i)) {
        return ~(from + i);
      }
    }
    return from + word.length();
  }

  private static int number(byte[] bytes, int from) {
    int at = bytes[from] == '-' ? from + 1 : from;
    at = bytes[at] == '0' ? at + 1 : digits(bytes, at);
    if (at >= 0 && bytes[at] == '.') {
      at = digits(bytes, at + 1);
    }
    if (at >= 0 && (bytes[at] | 0x20) == 'e') {
      at = digits(bytes, bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private static int digits(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at > from ? at : ~at;
  }
}
