package io.iamend.denial.export;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. */
final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Words() {}

  /** The first quote, backslash or control byte. There must be one, with seven bytes after it. */
  static int endOfPlainText(byte[] bytes, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      // A byte below n borrows when n is subtracted. Borrows only spoil bytes after the first hit.
      // XOR with 2 moves the quote to 0x20 and the space above it, so one test finds two kinds.
      long hits =
          (((word ^ (ONES * 2)) - ONES * 0x21) | ((word ^ (ONES * '\\')) - ONES))
              & ~word
              & HIGH_BITS;
      if (hits != 0) {
        return at + (Long.numberOfTrailingZeros(hits) >>> 3);
      }
    }
  }

  static int count(byte[] bytes, int from, int to, char wanted) {
    int count = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at) ^ (ONES * wanted);
      count += Long.bitCount(~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS);
    }
    for (; at < to; at++) {
      count += bytes[at] == wanted ? 1 : 0;
    }
    return count;
  }

  /** Whether the ASCII text stands at the index. A window's zero byte ends the comparison. */
  static boolean startsWith(byte[] bytes, int at, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (bytes[at + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  static int skipSpace(byte[] bytes, int from) {
    int at = from;
    byte b = bytes[at];
    while (b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t')) {
      b = bytes[++at];
    }
    return at;
  }
}
