package io.iamend.slack;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The address of a message that the app has posted: its channel's id and its timestamp. */
record Posted(String channel, String ts) {
  /** Empty for a webhook's reference, which names no message. */
  static Optional<Posted> parse(@Nullable String reference) {
    String[] parts = Objects.toString(reference, "").split(" ", 2);
    return parts.length == 2 ? Optional.of(new Posted(parts[0], parts[1])) : Optional.empty();
  }

  String reference() {
    return channel + " " + ts;
  }
}
