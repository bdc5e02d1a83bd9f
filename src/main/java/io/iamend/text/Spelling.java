package io.iamend.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Errors for a mistyped name: the nearest match, then the valid ones. */
public final class Spelling {
  private static final int LONGEST_COMPARED = 100;

  private Spelling() {}

  /** As in {@code unknown profile "kops/nod"; did you mean "kops/node"? Valid: …}. */
  public static String unknown(String kind, String found, Collection<String> valid) {
    return "unknown %s \"%s\"%s Valid: %s"
        .formatted(
            kind,
            found,
            nearest(found, valid).map(name -> "; did you mean \"" + name + "\"?").orElse("."),
            valid.isEmpty() ? "none" : String.join(", ", valid));
  }

  /** The valid name that was probably meant, if any is close. */
  public static Optional<String> nearest(String found, Collection<String> valid) {
    if (found.isEmpty() || found.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    String typed = found.toLowerCase(Locale.ROOT);
    return valid.stream()
        .filter(name -> isClose(typed, name.toLowerCase(Locale.ROOT)))
        .min(Comparator.comparingInt(name -> distance(typed, name.toLowerCase(Locale.ROOT))));
  }

  private static boolean isClose(String typed, String name) {
    return name.contains(typed)
        || typed.contains(name)
        || distance(typed, name) <= Math.max(2, name.length() / 2);
  }

  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
