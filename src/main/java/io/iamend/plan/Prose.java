package io.iamend.plan;

import io.iamend.text.Sentences;
import java.util.List;

/** Forwards to {@link Sentences}. */
final class Prose {
  private Prose() {}

  static String list(List<String> items) {
    return Sentences.list(items);
  }
}
