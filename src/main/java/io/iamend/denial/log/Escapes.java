package io.iamend.denial.log;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Undoes colouring and quoting, however many times a text was quoted. */
final class Escapes {
  private static final char ESCAPE = 0x1b;

  /** A colour code, with its escape character as it is, spelled out, or lost in pasting. */
  private static final Pattern COLOR =
      Pattern.compile(
          "(?:[\\e␛\\uFFFD]|\\\\{1,8}(?:u001[bB]|x1[bB]|033|e)|#033|\\^\\[)\\[[0-9;?]{0,32}+[A-Za-z]"
              + "|\\[\\d{1,2}(?:;\\d{1,3}){0,5}m(?![\\]\\d])");

  private static final Pattern HYPERLINK = Pattern.compile("\\e][^\\a\\e]{0,2048}+(?:\\a|\\e\\\\)");
  private static final Pattern WHITE_SPACE_CODES = Pattern.compile("#01[125]|&nbsp;|\\t");

  private Escapes() {}

  static String withoutColors(String text) {
    if (text.indexOf(ESCAPE) < 0 && !text.contains("[0m")) {
      return text;
    }
    return COLOR.matcher(HYPERLINK.matcher(text).replaceAll("")).replaceAll("");
  }

  /** The text with backslash escapes, syslog's octal codes and common HTML entities resolved. */
  static String resolve(String quoted) {
    String text = COLOR.matcher(quoted).replaceAll("");
    var plain = new StringBuilder(text.length());
    int at = 0;
    while (at < text.length()) {
      if (text.charAt(at) == '\\') {
        at = resolveBackslashes(text, at, plain);
      } else {
        plain.append(text.charAt(at++));
      }
    }
    return WHITE_SPACE_CODES
        .matcher(plain)
        .replaceAll(" ")
        .replace("&quot;", "\"")
        .replace("&#34;", "\"")
        .replace("&#39;", "'")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace('“', '"')
        .replace('”', '"');
  }

  /** A line can wrap between a backslash and its letter. Returns where to go on. */
  private static int resolveBackslashes(String text, int start, StringBuilder plain) {
    int at = start;
    while (at < text.length() && (text.charAt(at) == '\\' || text.charAt(at) == Unwrapper.FULL)) {
      at++;
    }
    if (at == text.length()) {
      return at;
    }
    char letter = text.charAt(at);
    if (letter == 'u' && at + 5 <= text.length()) {
      String digits = text.substring(at + 1, at + 5);
      if (digits.chars().allMatch(HexFormat::isHexDigit)) {
        char coded = (char) HexFormat.fromHexDigits(digits);
        plain.append(coded < ' ' ? ' ' : coded);
        return at + 5;
      }
    }
    plain.append(letter == 'n' || letter == 'r' || letter == 't' ? ' ' : letter);
    return at + 1;
  }
}
