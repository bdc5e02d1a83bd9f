package io.iamend.denial.export;

import java.io.IOException;
import java.io.InputStream;

/** A stream whose bytes are made a chunk at a time. */
abstract class ChunkedStream extends InputStream {
  private byte[] chunk = new byte[0];
  private int position;
  private int limit;

  /** Calls {@link #serve}, or returns false at the end. */
  abstract boolean nextChunk() throws IOException;

  final void serve(byte[] bytes, int length) {
    chunk = bytes;
    position = 0;
    limit = length;
  }

  @Override
  public final int read() throws IOException {
    return hasMore() ? chunk[position++] & 0xFF : -1;
  }

  @Override
  public final int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !hasMore()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(chunk, position, into, offset, count);
    position += count;
    return count;
  }

  private boolean hasMore() throws IOException {
    while (position == limit) {
      if (!nextChunk()) {
        return false;
      }
    }
    return true;
  }
}
