package io.iamend.fix;

import io.iamend.policy.Statement;
import java.util.List;

/**
 * A file with one patch merged into it.
 *
 * @param location the key that holds the statements, such as {@code spec.additionalPolicies.node}
 * @param added the part of the patch that the file did not already allow
 * @param warnings all that a reviewer should check: the decision's own, and the file's
 */
public record SpecEdit(String text, String location, List<Statement> added, List<String> warnings) {
  public SpecEdit {
    added = List.copyOf(added);
    warnings = List.copyOf(warnings);
  }

  public boolean changed() {
    return !added.isEmpty();
  }
}
