package io.iamend.browse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * An answer about the catalog, in both of its formats.
 *
 * @param notices such as which release stands in for an unknown one
 */
public record Answer(List<String> lines, ObjectNode json, List<String> notices) {
  public Answer {
    lines = List.copyOf(lines);
    notices = List.copyOf(notices);
  }
}
