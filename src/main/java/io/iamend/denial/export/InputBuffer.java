package io.iamend.denial.export;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A sliding view of a stream, reused from one source to the next. A zero byte and some slack follow
 * the data, so that a scanner can read a word at a time and need not check for the end.
 */
final class InputBuffer {
  static final int INITIAL_SIZE = 256 << 10;
  private static final int SLACK = 16;

  byte[] bytes = new byte[INITIAL_SIZE + SLACK];
  int position;
  int limit;
  final WordAtATimeSearch words = new WordAtATimeSearch();

  private InputStream in = InputStream.nullInputStream();
  private boolean ended;
  private @Nullable IOException failure;
  private long offset;
  private long line;
  private int linesCountedTo;

  void open(InputStream stream) {
    in = stream;
    position = 0;
    limit = 0;
    ended = false;
    failure = null;
    offset = 0;
    line = 1;
    linesCountedTo = 0;
    advance();
  }

  /**
   * Drops what lies before the position and reads on. False if nothing was added, because the
   * stream has ended or the buffer is as large as a record may be.
   */
  boolean advance() {
    if (ended) {
      return false;
    }
    if (position > 0) {
      line();
      System.arraycopy(bytes, position, bytes, 0, limit - position);
      offset += position;
      limit -= position;
      position = 0;
      linesCountedTo = 0;
    } else if (limit == bytes.length - SLACK) {
      if (limit >= ExportLimits.RECORD_BYTES) {
        return false;
      }
      bytes = Arrays.copyOf(bytes, 2 * limit + SLACK);
    }
    int before = limit;
    fill();
    return limit > before;
  }

  // Always filling the buffer keeps the rescans of an incomplete record linear.
  private void fill() {
    try {
      while (!ended && limit < bytes.length - SLACK) {
        int count = in.read(bytes, limit, bytes.length - SLACK - limit);
        ended = count < 0;
        limit += Math.max(count, 0);
      }
    } catch (IOException e) {
      // What came before the damage is still worth reading.
      failure = e;
      ended = true;
    }
    bytes[limit] = 0;
    words.load(bytes, limit);
  }

  /** Reads on until that many bytes follow the position, or the stream ends. */
  boolean has(int count) {
    return limit - position >= count || (advance() && limit - position >= count);
  }

  boolean ended() {
    return ended;
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** The position's distance from the start of the stream. */
  long offset() {
    return offset + position;
  }

  /** The position's line, from 1. The position must never move back past an earlier call's. */
  long line() {
    line += words.countLineFeeds(linesCountedTo, position);
    linesCountedTo = position;
    return line;
  }

  /** All that is unread, for a reader that does its own buffering. */
  InputStream rest() {
    var buffered = new ByteArrayInputStream(bytes, position, limit - position);
    return ended ? buffered : new SequenceInputStream(buffered, in);
  }
}
