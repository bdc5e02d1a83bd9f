package io.iamend.report;

import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import java.util.List;

/** One labelled part of an incident or a finding, which each format draws in its own way. */
sealed interface Part {
  /**
   * One line.
   *
   * @param literal whether the value is a name to show as it is, rather than prose
   */
  record Fact(String label, String value, boolean literal) implements Part {}

  record Permissions(List<ListedPermission> permissions) implements Part {
    static String marks(ListedPermission permission) {
      String sensitive = permission.sensitive() ? "sensitive" : "";
      if (!permission.denied()) {
        return sensitive;
      }
      return sensitive.isEmpty() ? "denied" : "sensitive, denied";
    }
  }

  /** Text to paste or to run, after the prose that says what to do with it. */
  record Code(String label, String prose, String language, String text) implements Part {
    static Code of(String label, LastingFix fix) {
      return new Code(label, fix.instructions(), fix.kind().language(), fix.text());
    }
  }
}
