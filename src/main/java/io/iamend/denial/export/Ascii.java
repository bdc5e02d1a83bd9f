package io.iamend.denial.export;

/** Reads ASCII in a buffer's bytes, whose closing zero byte ends every loop here. */
final class Ascii {
  private Ascii() {}

  static boolean startsWith(byte[] bytes, int at, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (bytes[at + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Small enough to be inlined, since CloudTrail's own files hold no white space. */
  static int skipSpace(byte[] bytes, int from) {
    return bytes[from] > ' ' ? from : skipSomeSpace(bytes, from);
  }

  private static int skipSomeSpace(byte[] bytes, int from) {
    int at = from;
    byte b = bytes[at];
    while (b == ' ' || b == '\n' || b == '\r' || b == '\t') {
      b = bytes[++at];
    }
    return at;
  }
}
