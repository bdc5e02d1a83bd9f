package io.iamend.text;

import java.util.List;

/** Writes lists and counts as an English sentence has them. */
@Internal
public final class Sentences {
  private Sentences() {}

  /** As in {@code a, b and c}. */
  public static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  public static String count(long number, String one, String many) {
    return number + " " + (number == 1 ? one : many);
  }
}
