package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Command;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A message's buttons. Old messages stay clickable, so their ids and values must not change. */
enum Button implements Coded {
  APPROVE("Approve"),
  APPROVE_DENIED_ONLY("Approve only what was denied"),
  REJECT("Reject"),
  MUTE("Mute for 7 days"),
  REVERT("Revert");

  private static final Duration MUTE_FOR = Duration.ofDays(7);

  /** The incident or finding, its round and the hash of the patch that the message shows. */
  private static final Pattern VALUE = Pattern.compile("([\\w-]{1,64}):(\\d{1,9}):([0-9a-f]{64}|)");

  private final String label;

  Button(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }

  /** The command that does the same from a terminal, up to the id. */
  String verb() {
    return this == APPROVE_DENIED_ONLY ? "approve --denied-only" : code();
  }

  ObjectNode render(String text, String id, int round, @Nullable String patchHash) {
    ObjectNode button =
        Json.object()
            .put("type", "button")
            .put("action_id", code())
            .put("value", id + ":" + round + ":" + Objects.toString(patchHash, ""));
    button.set("text", Blocks.plain(text, 75));
    return switch (this) {
      case APPROVE ->
          confirmed(button.put("style", "primary"), "Grant the whole policy in this message?");
      case APPROVE_DENIED_ONLY ->
          confirmed(button, "Grant only the permissions that are listed as denied or needed next?");
      case REVERT ->
          confirmed(
              button.put("style", "danger"), "Remove the grant? Its calls will be denied again.");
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
      case APPROVE, APPROVE_DENIED_ONLY ->
          Command.approve(id, parts.group(3), Integer.parseInt(parts.group(2)));
      case REJECT -> Command.reject(id);
      case MUTE -> Command.mute(id, clickedAt.plus(MUTE_FOR));
      case REVERT -> Command.revert(id);
    };
  }

  private ObjectNode confirmed(ObjectNode button, String question) {
    ObjectNode dialog = button.putObject("confirm");
    dialog.set("title", Blocks.plain(label, 100));
    dialog.set("text", Blocks.plain(question, 300));
    dialog.set("confirm", Blocks.plain(label, 30));
    dialog.set("deny", Blocks.plain("Cancel", 30));
    return button;
  }
}
