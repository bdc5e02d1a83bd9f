package io.iamend.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a policy's reader must know about one topic, in plain text.
 *
 * @param snippet a setting or a command that the points lead up to
 */
public record Remarks(String heading, List<String> points, @Nullable String snippet) {
  public Remarks {
    points = List.copyOf(points);
  }

  Remarks(String heading, List<String> points) {
    this(heading, points, null);
  }
}
