package io.iamend.denial.export;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A copy of some bytes as 64-bit words, to search eight at a time. The launcher uses only the JVM's
 * quick compiler, under which a copy and plain arithmetic beat VarHandles and bit counts.
 */
final class WordAtATimeSearch {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long BYTE_INDEXES = 0x0001020304050607L;

  private long[] words = new long[0];

  /** Copies the bytes up to the limit and the one at it. Seven more must follow. */
  void load(byte[] bytes, int limit) {
    if (words.length < bytes.length / Long.BYTES) {
      words = new long[bytes.length / Long.BYTES];
    }
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words, 0, limit / Long.BYTES + 1);
  }

  /** The index of the next quote, backslash or control byte. There must be one. */
  int endOfPlainText(int from) {
    long[] all = words;
    int index = from >>> 3;
    long word = all[index] | ((1L << (from << 3)) - 1);
    while (true) {
      // A byte below n borrows when n is subtracted, and borrows only spoil bytes after the first.
      // XOR with 2 moves the quote to 0x20 and the space above it, so one test finds two kinds.
      long hits =
          (((word ^ (ONES * 2)) - ONES * 0x21) | ((word ^ (ONES * '\\')) - ONES))
              & ~word
              & HIGH_BITS;
      if (hits != 0) {
        return (index << 3) + (int) ((((hits & -hits) >>> 7) * BYTE_INDEXES) >>> 56);
      }
      word = all[++index];
    }
  }

  int countLineFeeds(int from, int to) {
    long[] all = words;
    int last = to >>> 3;
    long ignored = (1L << (from << 3)) - 1;
    int count = 0;
    for (int index = from >>> 3; index <= last; index++) {
      long word = (all[index] ^ (ONES * '\n')) | ignored;
      if (index == last) {
        word |= -1L << (to << 3);
      }
      ignored = 0;
      long zeros = ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
      if (zeros != 0) {
        count += Long.bitCount(zeros);
      }
    }
    return count;
  }
}
