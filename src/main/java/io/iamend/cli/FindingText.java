package io.iamend.cli;

import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.LiveGrant;
import io.iamend.remediation.Status;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.report.Terminal;
import io.iamend.report.TextReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stack's findings and history for a terminal. Whatever came from an event is escaped. */
final class FindingText {
  private static final String GAP = "  ";
  private static final String NONE = "-";

  private FindingText() {}

  /** The finding as {@code explain} prints it, and where it stands. */
  static String details(TrackedFinding finding) {
    var out = new StringBuilder(new TextReport(Terminal.wantsColor()).finding(finding.finding()));
    out.append(row("Incident", finding.incidentId()))
        .append(row("State", status(finding.status(), finding.busy())));
    if (finding.state().isGranted()) {
      out.append(
          finding.approvedBy().isEmpty()
              ? ""
              : row("Approved by", String.join(", ", finding.approvedBy())));
    } else if (finding.approvalsNeeded() > 1 || !finding.approvedBy().isEmpty()) {
      String people = String.join(", ", finding.approvedBy());
      String tally = finding.approvedBy().size() + " of " + finding.approvalsNeeded();
      out.append(row("Approvals", people.isEmpty() ? tally : tally + ": " + people));
    }
    return out.append(times(finding.expiresAt(), finding.mutedUntil())).toString();
  }

  static String times(@Nullable Instant expiresAt, @Nullable Instant mutedUntil) {
    return (expiresAt == null ? "" : row("Expires", time(expiresAt)))
        + (mutedUntil == null ? "" : row("Muted until", time(mutedUntil)));
  }

  static String status(Status status, boolean busy) {
    return Terminal.line(
        status.state().code()
            + (busy ? ", with a write under way" : "")
            + (status.detail().isEmpty() ? "" : ". " + status.detail()));
  }

  static String grants(List<LiveGrant> grants) {
    return columns(
        List.of("ID", "POLICY", "ACTIONS", "PRINCIPAL"),
        grants.stream()
            .map(
                grant ->
                    List.of(
                        grant.id(),
                        grant.policyName(),
                        grant.actions().size() == 1
                            ? grant.actions().get(0)
                            : grant.actions().size() + " actions",
                        grant.principal())));
  }

  static String table(List<TrackedFinding> findings) {
    return columns(
        List.of("ID", "STATE", "VERDICT", "COUNT", "LAST SEEN", "ACTION", "ACCOUNT", "PRINCIPAL"),
        findings.stream()
            .map(
                finding ->
                    List.of(
                        finding.id(),
                        finding.state().code(),
                        finding.decision().verdict().code(),
                        String.valueOf(finding.finding().count()),
                        time(finding.finding().lastSeen()),
                        Objects.toString(finding.decision().action(), NONE),
                        finding.account(),
                        shortName(Objects.toString(finding.decision().principal(), NONE)))));
  }

  static String history(List<Transition> transitions) {
    return columns(
        List.of("TIME", "SUBJECT", "EVENT", "BY", "DETAIL"),
        transitions.stream()
            .map(t -> List.of(time(t.at()), t.subject(), t.kind().code(), t.actor(), t.detail())));
  }

  static String shortName(String principal) {
    return PrincipalArn.parse(principal)
        .map(arn -> arn.kind().code() + "/" + arn.name())
        .orElse(principal);
  }

  static String time(@Nullable Instant instant) {
    return instant == null ? NONE : instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static String row(String label, String value) {
    return "  %-13s%s\n".formatted(label, Terminal.line(value));
  }

  static String columns(List<String> heading, Stream<List<String>> body) {
    List<List<String>> rows = new ArrayList<>(List.of(heading));
    body.forEach(row -> rows.add(row.stream().map(Terminal::line).toList()));
    int[] widths = new int[heading.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    var out = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length - 1; i++) {
        out.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length())).append(GAP);
      }
      out.append(row.get(widths.length - 1)).append('\n');
    }
    return out.toString();
  }
}
