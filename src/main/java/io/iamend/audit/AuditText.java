package io.iamend.audit;

import io.iamend.compare.Shortfall;
import io.iamend.report.Terminal;
import java.util.List;
import java.util.stream.Stream;

/** The audit for a terminal. It names actions, and leaves their details to the other formats. */
final class AuditText {
  private static final int WIDTH = 100;

  private final StringBuilder out = new StringBuilder();

  private AuditText() {}

  static String write(Audit audit) {
    var text = new AuditText();
    text.line(0, AuditWording.summary(audit));
    text.heading("Could not be read", audit.unreadable());
    audit.unreadable().forEach(one -> text.line(2, one.subject() + ": " + one.reason()));
    text.heading("Live grants", audit.grants());
    audit.grants().forEach(text::grant);
    text.heading("Principals", audit.principals());
    audit.principals().forEach(text::principal);
    text.heading("Notes", audit.notes());
    audit.notes().forEach(note -> text.line(2, note));
    return text.out.toString();
  }

  private void grant(AuditedGrant grant) {
    line(2, grant.principal() + " " + grant.policyName());
    actions("Allows", grant.actions());
    line(
        4,
        "Approved by: %s. Expires: %s."
            .formatted(AuditWording.approvers(grant), AuditWording.expiry(grant)));
    Stream.ofNullable(grant.why()).forEach(why -> line(4, "Why: " + why));
    Stream.ofNullable(grant.warning()).forEach(warning -> line(4, "Warning: " + warning));
  }

  private void principal(AuditedPrincipal principal) {
    line(2, principal.arn().toString());
    boolean matches =
        principal.missing().isEmpty()
            && principal.excess().isEmpty()
            && principal.grantedOnly().isEmpty();
    line(
        4,
        (matches ? "Matches " : "Compared with ")
            + principal.profile().name()
            + (principal.release() == null ? "" : ", release " + AuditWording.release(principal)));
    for (Shortfall.Kind kind : Shortfall.Kind.values()) {
      actions(
          switch (kind) {
            case ABSENT -> "Lacks";
            case TOO_NARROW -> "Holds too narrowly";
            case DENIED -> "Is explicitly denied";
            case OUTSIDE_BOUNDARY -> "Its boundary cuts off";
          },
          AuditWording.actionsOf(
              principal.missing().stream().filter(one -> one.kind() == kind).toList()));
    }
    actions("Holds only through a grant", AuditWording.actionsOf(principal.grantedOnly()));
    actions("Holds beyond its release", AuditWording.excessActions(principal));
    if (principal.unused() != null) {
      actions("Unused", principal.unused().stream().map(LastAccessed.Unused::action).toList());
    }
    principal.notes().forEach(note -> line(4, note));
  }

  private void heading(String title, List<?> items) {
    if (!items.isEmpty()) {
      out.append('\n').append(title).append('\n');
    }
  }

  private void actions(String label, List<String> actions) {
    if (!actions.isEmpty()) {
      line(4, "%s (%d): %s".formatted(label, actions.size(), String.join(", ", actions)));
    }
  }

  /** Wraps between words, and indents the later lines a little more. */
  private void line(int indent, String text) {
    var current = new StringBuilder(" ".repeat(indent));
    String separator = "";
    for (String word : Terminal.line(text).split(" ", -1)) {
      if (!separator.isEmpty() && current.length() + word.length() >= WIDTH) {
        out.append(current).append('\n');
        current = new StringBuilder(" ".repeat(indent + 2));
        separator = "";
      }
      current.append(separator).append(word);
      separator = " ";
    }
    out.append(current).append('\n');
  }
}
