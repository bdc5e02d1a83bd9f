package io.iamend.aws;

import io.iamend.policy.PolicyJson;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Patch;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A change as plain text that reads well as email. */
final class AlertText {
  private static final int LONGEST_SUBJECT = 99;
  // Controls, line separators and direction marks, with which an event could fake lines of ours.
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private AlertText() {}

  static String subject(TrackedFinding tracked, Transition change) {
    Decision decision = tracked.decision();
    String who = String.valueOf(decision.principal());
    return subjectLine(
        "iamend %s: %s for %s"
            .formatted(
                headline(decision, change),
                Objects.requireNonNullElse(decision.action(), "denials"),
                who.substring(who.lastIndexOf('/') + 1)));
  }

  /** SNS takes fewer than 100 characters in a subject, and only ASCII. */
  static String subjectLine(String text) {
    String subject = text.replaceAll("[^ -~]", "?");
    return subject.length() <= LONGEST_SUBJECT
        ? subject
        : subject.substring(0, LONGEST_SUBJECT - 3) + "...";
  }

  static String body(TrackedFinding tracked, Transition change, String stack) {
    Decision decision = tracked.decision();
    var text = new StringBuilder(line(change.detail())).append("\n\n");
    field(text, "Finding", tracked.id());
    field(text, "State", change.state() == null ? null : change.state().code());
    field(text, "Changed", change.at() + " by " + change.actor());
    field(text, "Principal", decision.principal());
    field(text, "Profile", decision.profile());
    field(text, "Cluster", decision.cluster());
    field(text, "Action", decision.action());
    tracked.finding().resources().forEach(resource -> field(text, "Resource", resource));
    field(text, "Cause", decision.cause().code());
    field(text, "Verdict", decision.verdict().code() + " (" + decision.reason() + ")");
    field(text, "Denials", String.valueOf(tracked.finding().count()));
    text.append('\n').append(line(decision.advice().why())).append('\n');
    decision.advice().notes().forEach(note -> text.append("Note: " + line(note) + "\n"));
    Patch patch = decision.patch();
    if (patch != null) {
      text.append("\nPatch:\n").append(Json.pretty(PolicyJson.write(patch.document())));
      text.append("\n\nLasting fix: ").append(line(patch.lastingFix().instructions()));
      text.append("\n\n").append(patch.lastingFix().text().stripTrailing()).append('\n');
    }
    return text.append('\n').append(nextSteps(tracked, stack)).toString();
  }

  static String body(Transition stackChange, String stack) {
    var text = new StringBuilder(stackChange.detail()).append("\n\n");
    field(text, "Stack", stack);
    field(text, "Changed", stackChange.at() + " by " + stackChange.actor());
    return text.toString();
  }

  private static String headline(Decision decision, Transition change) {
    State state = change.state();
    if (state == null
        || (change.kind() != Transition.Kind.OPENED && change.kind() != Transition.Kind.UPDATED)) {
      return change.kind().code();
    }
    return state == State.OPEN && decision.scope() == null
        ? decision.verdict().code()
        : state.code();
  }

  private static String nextSteps(TrackedFinding tracked, String stack) {
    String target = " " + tracked.id() + " --stack " + stack;
    var text = new StringBuilder();
    if (tracked.decision().scope() == null && tracked.state() == State.OPEN) {
      field(text, "Next", tracked.decision().advice().nextStep());
    }
    if (tracked.state() == State.AWAITING_APPROVAL && tracked.canApprove()) {
      field(text, "Approve", "iamend approve" + target);
      field(text, "Reject", "iamend reject" + target);
    }
    field(text, "Undo", tracked.canRevert() ? "iamend revert" + target : null);
    field(text, "Details", "iamend show" + target);
    return text.toString();
  }

  static void field(StringBuilder text, String label, @Nullable String value) {
    if (value != null) {
      text.append("%-11s%s\n".formatted(label + ":", line(value)));
    }
  }

  static String line(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }
}
