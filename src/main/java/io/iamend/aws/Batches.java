package io.iamend.aws;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Cuts a list to the size that an AWS batch call takes. */
final class Batches {
  private Batches() {}

  static <T> List<List<T>> of(Collection<T> values, int size) {
    List<T> all = List.copyOf(values);
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      batches.add(all.subList(from, Math.min(all.size(), from + size)));
    }
    return batches;
  }
}
