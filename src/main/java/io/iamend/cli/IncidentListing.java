package io.iamend.cli;

import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stack's incidents for a terminal. Whatever came from an event is escaped. */
final class IncidentListing {
  private IncidentListing() {}

  /** Each incident's state and diagnosis, and what to do about it. */
  static String list(List<TrackedIncident> incidents) {
    return incidents.stream()
        .map(
            one ->
                title(one)
                    + FindingText.row("State", FindingText.status(one.status(), one.busy()))
                    + commands(one))
        .collect(Collectors.joining("\n"));
  }

  /** The diagnosis, the permissions, the patch that the choice would grant, and the lasting fix. */
  static String details(TrackedIncident tracked, @Nullable Choice choice) {
    Incident incident = tracked.incident();
    var out = new StringBuilder(title(tracked));
    out.append(FindingText.row("Principal", Objects.toString(incident.principal(), "unknown")));
    incident.notes().forEach(note -> out.append(FindingText.row("Warning", note)));
    Incident.Offer offer = incident.patch();
    PolicyDocument patch =
        choice != null ? choice.patch() : offer == null ? null : offer.document();
    String label = "Permissions";
    for (ListedPermission one : incident.permissions()) {
      if (choice == null || choice.patch().actions().contains(one.action())) {
        out.append(FindingText.row(label, describe(one)));
        label = "";
      }
    }
    if (choice != null) {
      choice.warnings().forEach(warning -> out.append(FindingText.row("Warning", warning)));
    }
    if (patch != null) {
      boolean isRest = choice != null && tracked.canRevert();
      out.append(isRest ? "  Patch, not yet granted in full\n" : "  Patch\n")
          .append(block(Json.pretty(PolicyJson.write(patch))));
    }
    LastingFix fix = incident.lastingFix();
    if (fix == null) {
      out.append(FindingText.row("Next step", incident.nextStep()));
    } else {
      out.append(FindingText.row("Lasting fix", fix.instructions())).append(block(fix.text()));
    }
    String unblock = new IncidentText(tracked, Instant.now()).unblockCommand();
    if (unblock != null) {
      out.append(FindingText.row("Unblock now", "Run this as an IAM administrator."))
          .append(block(unblock));
    }
    out.append(FindingText.row("Findings", String.join(" ", incident.findings())));
    out.append(FindingText.row("State", FindingText.status(tracked.status(), tracked.busy())));
    out.append(granted(tracked)).append(approvals(tracked));
    if (!tracked.nextApprovers().isEmpty()) {
      out.append(FindingText.row("Waits for", String.join(" or ", tracked.nextApprovers())));
    }
    return out.append(FindingText.times(tracked.expiresAt(), tracked.mutedUntil())).toString();
  }

  /** What its live grants allow, which can be less than its patch, and who approved them. */
  private static String granted(TrackedIncident tracked) {
    List<TrackedFinding> live =
        Stream.concat(tracked.grants().stream(), tracked.members().stream())
            .filter(TrackedFinding::canRevert)
            .toList();
    return listRow(
            "Granted",
            live.stream()
                .flatMap(one -> Stream.ofNullable(one.decision().patch()))
                .flatMap(patch -> patch.document().actions().stream()))
        + listRow("Approved by", live.stream().flatMap(one -> one.approvedBy().stream()));
  }

  private static String listRow(String label, Stream<String> values) {
    String text = values.distinct().collect(Collectors.joining(", "));
    return text.isEmpty() ? "" : FindingText.row(label, text);
  }

  /** Each approval with the patch that it is for, since the one shown may be another. */
  private static String approvals(TrackedIncident tracked) {
    var out = new StringBuilder();
    List<Choice> choices =
        Stream.of(tracked.whole(), tracked.deniedOnly()).filter(Objects::nonNull).toList();

    for (Choice choice : choices) {
      if (choice.approvalsNeeded() > 1) {
        List<String> people = choice.approvedBy();
        out.append(
            FindingText.row(
                "Approvals",
                "%d of %d for %s%s"
                    .formatted(
                        people.size(),
                        choice.approvalsNeeded(),
                        choice.equals(tracked.whole()) ? "the whole patch" : "--denied-only",
                        people.isEmpty() ? "" : ": " + String.join(", ", people))));
      }
    }
    return out.toString();
  }

  private static String title(TrackedIncident tracked) {
    Incident incident = tracked.incident();
    String kind =
        incident.diagnosis() == null ? incident.verdict().code() : incident.diagnosis().code();
    return "%s  %s  account %s\n  %s\n"
        .formatted(
            tracked.id(),
            kind,
            Terminal.line(tracked.account()),
            Terminal.line(incident.summary()));
  }

  private static String commands(TrackedIncident tracked) {
    String next = "iamend show " + tracked.id();
    Choice deniedOnly = tracked.deniedOnly();
    if (tracked.whole() != null && (deniedOnly == null || deniedOnly.approvedBy().isEmpty())) {
      next = "iamend approve " + tracked.id() + (deniedOnly == null ? "" : " [--denied-only]");
    } else if (deniedOnly != null) {
      next = "iamend approve " + tracked.id() + " --denied-only";
    }
    return FindingText.row("Next step", next);
  }

  private static String describe(ListedPermission one) {
    List<String> marks = new ArrayList<>();
    if (one.sensitive()) {
      marks.add("sensitive");
    }
    if (one.denied()) {
      marks.add("denied");
    }
    return one.action()
        + (marks.isEmpty() ? "" : " (" + String.join(", ", marks) + ")")
        + (one.why().isEmpty() ? "" : ": " + one.why());
  }

  private static String block(String text) {
    return text.isBlank()
        ? ""
        : "\n" + Terminal.lines(text).indent(6).replaceAll("(?m)^ +$", "") + "\n";
  }
}
