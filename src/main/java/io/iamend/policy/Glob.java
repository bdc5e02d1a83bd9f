package io.iamend.policy;

import io.iamend.text.Internal;
import java.util.Locale;

/** IAM's wildcards: {@code *} is any run of characters and {@code ?} is one. */
public final class Glob {
  private Glob() {}

  public static boolean matches(String pattern, String text) {
    return walk(pattern, text, false);
  }

  /**
   * Whether {@code wide} matches all that the pattern {@code narrow} matches. It may say no to an
   * exotic pair for which that holds, and never says yes wrongly.
   */
  public static boolean covers(String wide, String narrow) {
    return walk(wide, narrow, true);
  }

  /** As {@link #covers}, for action names, whose case IAM ignores. */
  public static boolean coversAction(String wide, String narrow) {
    // Nearly every action in a policy is a plain name, and a comparison tries each with each.
    return hasWildcard(wide)
        ? covers(wide.toLowerCase(Locale.ROOT), narrow.toLowerCase(Locale.ROOT))
        : wide.equalsIgnoreCase(narrow);
  }

  /** As {@link #overlaps}, for action names. */
  @Internal
  public static boolean overlapsAction(String first, String second) {
    return (hasWildcard(first) && hasWildcard(second))
        ? overlaps(first.toLowerCase(Locale.ROOT), second.toLowerCase(Locale.ROOT))
        : coversAction(first, second) || coversAction(second, first);
  }

  /** Whether some text matches both patterns. */
  public static boolean overlaps(String first, String second) {
    boolean[] previous = new boolean[second.length() + 1];
    for (int i = 0; i <= first.length(); i++) {
      boolean[] row = new boolean[second.length() + 1];
      char a = i > 0 ? first.charAt(i - 1) : 0;
      row[0] = i == 0 || (previous[0] && a == '*');
      for (int j = 1; j < row.length; j++) {
        char b = second.charAt(j - 1);
        row[j] =
            (a == '*' || b == '*')
                ? previous[j] || row[j - 1]
                : previous[j - 1] && (a == b || a == '?' || b == '?');
      }
      previous = row;
    }
    return previous[second.length()];
  }

  public static boolean hasWildcard(String text) {
    return text.indexOf('*') >= 0 || text.indexOf('?') >= 0;
  }

  // Only the last star is ever retried, so hostile text cannot cause exponential backtracking.
  private static boolean walk(String pattern, String text, boolean textIsPattern) {
    int p = 0;
    int t = 0;
    int star = -1;
    int resume = 0;
    while (t < text.length()) {
      boolean more = p < pattern.length();
      if (more && pattern.charAt(p) == '*') {
        star = p++;
        resume = t;
      } else if (more && accepts(pattern.charAt(p), text.charAt(t), textIsPattern)) {
        p++;
        t++;
      } else if (star >= 0) {
        p = star + 1;
        t = ++resume;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }

  private static boolean accepts(char wanted, char found, boolean textIsPattern) {
    return wanted == found || (wanted == '?' && !(textIsPattern && found == '*'));
  }
}
