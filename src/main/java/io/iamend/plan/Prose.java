package io.iamend.plan;

import java.util.List;

/** Lists and counts as a sentence has them. */
final class Prose {
  private Prose() {}

  /** As in {@code a, b and c}. */
  static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  static String count(long number, String one, String many) {
    return number + " " + (number == 1 ? one : many);
  }
}
