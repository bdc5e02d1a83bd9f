package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Command;
import io.iamend.remediation.TrackedFinding;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A message's buttons. Old messages stay clickable, so their ids and values must not change. */
enum Button implements Coded {
  APPROVE("Approve"),
  REJECT("Reject"),
  MUTE("Mute for 7 days"),
  REVERT("Revert");

  private static final Duration MUTE_FOR = Duration.ofDays(7);

  /** The finding, its round and the hash of the patch that the message shows. */
  private static final Pattern VALUE = Pattern.compile("([\\w-]{1,64}):(\\d{1,9}):([0-9a-f]{64}|)");

  private final String label;

  Button(String label) {
    this.label = label;
  }

  boolean appliesTo(TrackedFinding finding, Instant now) {
    return switch (this) {
      case APPROVE -> finding.canApprove();
      case REJECT -> finding.canReject();
      case MUTE ->
          !finding.state().isGranted() && !finding.busy() && !FindingMessage.isMuted(finding, now);
      case REVERT -> finding.canRevert() && !finding.busy();
    };
  }

  ObjectNode render(TrackedFinding finding) {
    String hash = finding.patchHash();
    ObjectNode button =
        Json.object()
            .put("type", "button")
            .put("action_id", code())
            .put("value", finding.id() + ":" + finding.round() + ":" + (hash == null ? "" : hash));
    button.set("text", Blocks.plain(label, 75));
    return switch (this) {
      case APPROVE -> confirmed(button, "primary", "Grant the whole patch in this message?");
      case REVERT ->
          confirmed(button, "danger", "Remove the grant? Its calls will be denied again.");
      case REJECT, MUTE -> button;
    };
  }

  Command command(String value, Instant clickedAt) {
    Matcher parts = VALUE.matcher(value);
    if (!parts.matches()) {
      throw new InputException("the button's value is not one of iamend's");
    }
    String id = parts.group(1);
    return switch (this) {
      case APPROVE -> Command.approve(id, parts.group(3), Integer.parseInt(parts.group(2)));
      case REJECT -> Command.reject(id);
      case MUTE -> Command.mute(id, clickedAt.plus(MUTE_FOR));
      case REVERT -> Command.revert(id);
    };
  }

  private ObjectNode confirmed(ObjectNode button, String style, String question) {
    ObjectNode dialog = button.put("style", style).putObject("confirm");
    dialog.set("title", Blocks.plain(label, 100));
    dialog.set("text", Blocks.plain(question, 300));
    dialog.set("confirm", Blocks.plain(label, 30));
    dialog.set("deny", Blocks.plain("Cancel", 30));
    return button;
  }
}
