package io.iamend.aws;

import static io.iamend.aws.AlertText.field;
import static io.iamend.aws.AlertText.line;

import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.report.Terminal;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An alert about an incident as plain text, in the same order as its Slack message. */
record IncidentEmail(IncidentUpdate update, Alert alert, IncidentText words, String stack) {
  private static final int MOST_PERMISSIONS = 100;

  /** SNS takes 256 KB in a message. Longer code is left to {@code iamend show}. */
  private static final int LONGEST_CODE = 25_000;

  String subject() {
    return AlertText.subjectLine("iamend: " + words.headline() + " - " + words.title());
  }

  String body() {
    Incident incident = update.tracked().incident();
    var text = new StringBuilder(line(incident.summary())).append("\n\n");
    text.append(words.headline()).append(".\n");
    Stream.concat(words.status().stream(), alert.details().stream())
        .distinct()
        .forEach(sentence -> text.append(line(sentence)).append('\n'));
    if (!words.awaited().isEmpty()) {
      text.append("Waiting for ").append(line(String.join(", ", words.awaited()))).append(".\n");
    }
    if (!words.isOver()) {
      appendPermissions(text, incident.permissions());
      words.warnings().forEach(note -> text.append("\nWarning: " + line(note) + "\n"));
      appendRemedy(text, incident);
    }
    text.append('\n');
    field(text, "Review", update.pullRequest());
    update.failures().forEach(failure -> field(text, "Failed", failure.describe()));
    appendCommands(text, update.tracked());
    text.append('\n');
    field(text, "Principal", incident.principal());
    field(text, "Profile", incident.profile());
    field(text, "Cluster", incident.cluster());
    field(text, "Denials", String.valueOf(words.denials()));
    return text.toString();
  }

  private void appendPermissions(StringBuilder text, List<ListedPermission> permissions) {
    words
        .grouped(permissions.stream().limit(MOST_PERMISSIONS).toList())
        .forEach(
            (heading, groups) -> {
              text.append('\n').append(heading).append(":\n");
              for (List<ListedPermission> group : groups) {
                String actions = group.stream().map(this::marked).collect(Collectors.joining(", "));
                text.append("- ")
                    .append(line(group.get(0).why() + " " + actions).strip())
                    .append('\n');
              }
            });
    if (permissions.size() > MOST_PERMISSIONS) {
      text.append("and ").append(permissions.size() - MOST_PERMISSIONS).append(" more.\n");
    }
  }

  private String marked(ListedPermission permission) {
    String mark = words.markOf(permission);
    List<String> resources = words.resourcesOf(permission);
    return permission.action()
        + (mark.isEmpty() ? "" : " (" + mark + ")")
        + (resources.isEmpty() ? "" : " on " + String.join(" and ", resources));
  }

  private void appendRemedy(StringBuilder text, Incident incident) {
    String unblock = words.unblockCommand();
    PolicyDocument policy = words.policy();
    if (unblock != null) {
      text.append("\nTo unblock it now, run:\n").append(code(unblock));
    } else if (policy != null) {
      text.append("\n" + words.policyTitle() + ":\n").append(code(IncidentText.compactly(policy)));
    }
    LastingFix fix = incident.lastingFix();
    String fixText = words.lastingFixText();
    if (fix == null) {
      text.append("\nWhat to do: ").append(line(incident.nextStep())).append('\n');
    } else {
      text.append("\nLasting fix: ").append(line(fix.instructions())).append('\n');
      text.append(fixText == null ? "`iamend show` prints it in full.\n" : code(fixText));
    }
  }

  private void appendCommands(StringBuilder text, TrackedIncident tracked) {
    String target = " " + tracked.id() + " --stack " + stack;
    for (Choice choice : words.choices()) {
      String flag = choice.equals(tracked.whole()) ? "" : " --denied-only";
      field(text, "Approve", "iamend approve" + target + flag);
    }
    String reject = tracked.incident().patch() == null ? "Dismiss" : "Reject";
    field(text, reject, tracked.canReject() ? "iamend reject" + target : null);
    field(text, "Undo", tracked.canRevert() ? "iamend revert" + target : null);
    field(text, "Details", "iamend show" + target);
  }

  private static String code(String code) {
    return code.length() > LONGEST_CODE
        ? "It is too long for an email. `iamend show` prints it.\n"
        : "\n" + Terminal.lines(code).stripTrailing() + "\n";
  }
}
