package io.iamend.denial;

import org.jspecify.annotations.Nullable;

/** Lengths of what a denial keeps, so that no caller can swell a stored item or a report. */
final class Bounds {
  static final int NAME = 256;
  static final int ARN = 2_048;
  static final int MESSAGE = 2_048;
  static final int ENCODED_MESSAGE = 10_240;
  static final int CONTEXT_KEYS = 100;
  static final int CONTEXT_VALUES = 50;
  static final int CONTEXT_CHARACTERS = 32_768;

  private Bounds() {}

  /** For text that is only shown. */
  static @Nullable String shorten(@Nullable String text, int limit) {
    if (text == null || text.length() <= limit) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(limit - 2)) ? limit - 2 : limit - 1;
    return text.substring(0, end) + "…";
  }

  /** For text that is compared, where a part would pass for something else. */
  static @Nullable String wholeOrNull(@Nullable String text, int limit) {
    return text == null || text.length() > limit ? null : text;
  }
}
