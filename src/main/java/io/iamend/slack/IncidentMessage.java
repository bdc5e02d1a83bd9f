package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyDocument;
import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.IncidentText;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incident as one message: the diagnosis, the state, the permissions, the policy, the lasting
 * fix and the buttons, in that order.
 *
 * <p>Room is given out in another order. The policy and its warnings come first, because they are
 * shown whole or not at all, and without them there is no Approve button. The list of permissions
 * comes last, and is cut from its least risky end.
 */
final class IncidentMessage {
  private static final int PROSE_LIMIT = 700;
  private static final int MOST_PERMISSIONS = 30;
  private static final int MOST_MENTIONS = 20;

  /** Kept free for the lines that say what was left out. */
  private static final int RESERVE = 800;

  /** Kept free, where possible, for the riskiest permissions. */
  private static final int RESERVE_FOR_PERMISSIONS = 1_200;

  private final IncidentUpdate update;
  private final TrackedIncident tracked;
  private final Incident incident;
  private final IncidentText text;
  private final @Nullable String stack;
  private final boolean buttons;

  IncidentMessage(IncidentUpdate update, boolean buttons, @Nullable String stack, Instant now) {
    this.update = update;
    this.tracked = update.tracked();
    this.incident = tracked.incident();
    this.text = new IncidentText(tracked, now);
    this.stack = stack;
    this.buttons = buttons;
  }

  /**
   * The whole message.
   *
   * @param limit the room for all blocks; with none, only the diagnosis and state are given
   * @param details events that no reply in the thread tells of
   */
  Message render(int limit, List<String> details) {
    List<ObjectNode> top = top(details);
    int room = limit - RESERVE - Blocks.size(top) - Blocks.size(bottom(true));
    List<ObjectNode> policy = text.isOver() ? List.of() : policy();
    boolean reviewable =
        Blocks.size(policy) <= room
            && policy.size() <= Blocks.MOST_BLOCKS / 2
            && text.warnings().stream().allMatch(Blocks::fitsAWarning);
    if (!reviewable && !policy.isEmpty()) {
      policy = List.of(leftOut("The policy and its warnings are too long for Slack to show."));
    }
    room -= Blocks.size(policy);
    List<ObjectNode> fix = text.isOver() ? List.of() : fix();
    if (!fix.isEmpty() && Blocks.size(fix) > room - RESERVE_FOR_PERMISSIONS) {
      fix = List.of(leftOut("What to do next is too long for this message."));
    }
    List<ObjectNode> permissions = text.isOver() ? List.of() : permissions(room - Blocks.size(fix));
    // With no policy to check, the advice matters more than the notes.
    var middle = incident.patch() == null ? Stream.of(fix, policy) : Stream.of(policy, fix);
    return new Message(
        text.headline() + ": " + incident.summary(),
        Stream.of(top, permissions, middle.flatMap(List::stream).toList(), bottom(reviewable))
            .flatMap(List::stream)
            .toList());
  }

  /** A few lines for the thread, which also make sense at the top of a channel. */
  Message reply(List<String> details) {
    List<String> sentences = details.isEmpty() ? text.status() : details;
    String title = text.headline() + ": " + text.name();
    List<ObjectNode> blocks = new ArrayList<>();
    blocks.add(
        Blocks.section(
            "*%s:* %s%s".formatted(text.headline(), Blocks.code(text.name(), 200), mentions())));
    blocks.add(
        Blocks.prose(
            sentences.isEmpty() ? incident.summary() : String.join("\n", sentences),
            Blocks.SECTION_LIMIT));
    blocks.add(Blocks.footer(Blocks.code(command("show"), 200)));
    return new Message(title, blocks);
  }

  private List<ObjectNode> top(List<String> details) {
    List<ObjectNode> blocks = new ArrayList<>();
    blocks.add(Blocks.header(text.title()));
    blocks.add(Blocks.paragraph(incident.summary(), PROSE_LIMIT));
    if (incident.patch() != null || tracked.isEnded()) {
      blocks.add(Blocks.section("*" + text.headline() + "*" + mentions()));
    }
    List<String> status =
        Stream.concat(text.status().stream(), details.stream()).distinct().toList();
    if (!status.isEmpty()) {
      blocks.add(Blocks.prose(String.join("\n", status), 2 * PROSE_LIMIT));
    }
    return blocks;
  }

  private String mentions() {
    List<String> awaited = text.awaited();
    if (awaited.isEmpty()) {
      return "";
    }
    return update.configuration().get().approvers().stream()
        .filter(person -> awaited.contains(person.name()))
        .limit(MOST_MENTIONS)
        .map(
            person ->
                person.slack().isEmpty()
                    ? Blocks.code(person.name(), 60)
                    : Blocks.mention(person.slack().get(0)))
        .collect(Collectors.joining(", ", " · waiting for ", ""));
  }

  private List<ObjectNode> permissions(int room) {
    List<ListedPermission> all = incident.permissions();
    for (int shown = Math.min(all.size(), MOST_PERMISSIONS); shown > 0; shown--) {
      List<String> lines = new ArrayList<>();
      text.grouped(all.subList(0, shown))
          .forEach(
              (heading, groups) -> {
                lines.add("*" + heading + "*");
                groups.forEach(group -> lines.add(line(group)));
              });
      if (shown < all.size()) {
        lines.add("…and " + (all.size() - shown) + " more.");
      }
      List<ObjectNode> blocks = Blocks.sections(lines);
      if (Blocks.size(blocks) <= room) {
        return blocks;
      }
    }
    return List.of();
  }

  private String line(List<ListedPermission> group) {
    String why = group.get(0).why();
    return group.stream()
        .map(this::marked)
        .collect(
            Collectors.joining(
                ", ", why.isBlank() ? "• " : "• " + Blocks.words(why, 250) + " ", ""));
  }

  private String marked(ListedPermission permission) {
    String mark = text.markOf(permission);
    return Blocks.code(permission.action(), 100)
        + (mark.isEmpty() ? "" : " _(" + mark + ")_")
        + text.resourcesOf(permission).stream()
            .map(resource -> Blocks.code(resource, 200))
            .reduce((first, second) -> first + " and " + second)
            .map(resources -> " on " + resources)
            .orElse("");
  }

  private List<ObjectNode> policy() {
    List<ObjectNode> blocks = new ArrayList<>();
    text.warnings().forEach(note -> blocks.add(Blocks.warning(note)));
    String unblock = text.unblockCommand();
    PolicyDocument policy = text.policy();
    if (unblock != null && !Blocks.keepsLinesWhole(unblock)) {
      // A command that is cut in the middle of a line would fail when it is pasted.
      blocks.add(leftOut("The command that unblocks it is too long for Slack."));
    } else if (unblock != null) {
      blocks.addAll(Blocks.listing("To unblock it now, run", unblock));
    } else if (policy != null) {
      blocks.addAll(Blocks.listing(text.policyTitle(), IncidentText.compactly(policy)));
      // A button must never grant what the message does not show.
      var unshown =
          text.choices().stream()
              .skip(1)
              .flatMap(choice -> choice.patch().statements().stream())
              .filter(statement -> !Coverage.covers(policy.statements(), statement))
              .toList();
      if (!unshown.isEmpty()) {
        String statements = IncidentText.compactly(new PolicyDocument(unshown));
        blocks.addAll(Blocks.listing("Approving only what was denied grants these", statements));
      }
    }
    return blocks;
  }

  private List<ObjectNode> fix() {
    LastingFix fix = incident.lastingFix();
    String advice = fix == null ? incident.nextStep() : fix.instructions();
    if (advice.isBlank()) {
      return List.of();
    }
    List<ObjectNode> blocks = new ArrayList<>();
    blocks.add(Blocks.section(fix == null ? "*What to do*" : "*Lasting fix*"));
    blocks.add(Blocks.prose(advice, Blocks.SECTION_LIMIT));
    String fixText = text.lastingFixText();
    if (fixText != null) {
      blocks.addAll(Blocks.listing("", fixText));
    } else if (fix != null) {
      blocks.add(Blocks.section(Blocks.code(command("show"), 200) + " prints the text to use."));
    }
    return blocks;
  }

  private List<ObjectNode> bottom(boolean reviewable) {
    List<ObjectNode> blocks = new ArrayList<>();
    String pullRequest = update.pullRequest();
    if (pullRequest != null) {
      blocks.add(Blocks.section(Blocks.link(pullRequest, "Pull request with the lasting fix")));
    }
    for (DeliveryFailure failure : update.failures()) {
      blocks.add(Blocks.warning(failure.channel() + " failed: " + failure.reason()));
    }
    List<ObjectNode> shown = new ArrayList<>();
    List<String> commands = new ArrayList<>();
    controls()
        .forEach(
            (button, rendered) -> {
              boolean approves = button == Button.APPROVE || button == Button.APPROVE_DENIED_ONLY;
              if (buttons && (reviewable || !approves)) {
                shown.add(rendered);
              } else {
                commands.add(command(button.verb()));
              }
            });
    blocks.addAll(Blocks.listing("From a terminal", String.join("\n", commands)));
    if (!shown.isEmpty()) {
      blocks.add(Blocks.actions(shown));
    }
    blocks.add(Blocks.footer(footer()));
    return blocks;
  }

  /** The buttons that the ledger says are legal now. */
  private Map<Button, ObjectNode> controls() {
    Map<Button, ObjectNode> controls = new EnumMap<>(Button.class);
    for (Choice choice : text.choices()) {
      Button button = choice.equals(tracked.whole()) ? Button.APPROVE : Button.APPROVE_DENIED_ONLY;
      int actions = choice.patch().actions().size();
      String label =
          button == Button.APPROVE
              ? (actions == 1 ? "Approve" : "Approve all " + actions)
              : button.label() + " (" + actions + ")";
      var approval = choice.command();
      controls.put(
          button, button.render(label, approval.target(), approval.round(), approval.patchHash()));
    }
    if (tracked.canReject()) {
      add(controls, Button.REJECT, incident.patch() == null ? "Dismiss" : Button.REJECT.label());
    }
    if (tracked.canMute() && !text.isMuted() && !tracked.state().isGranted()) {
      add(controls, Button.MUTE, Button.MUTE.label());
    }
    if (tracked.canRevert()) {
      add(controls, Button.REVERT, Button.REVERT.label());
    }
    return controls;
  }

  private void add(Map<Button, ObjectNode> controls, Button button, String label) {
    controls.put(button, button.render(label, tracked.id(), tracked.round(), null));
  }

  private String footer() {
    long denials = text.denials();
    return Stream.of(incident.principal(), incident.profile(), incident.cluster())
            .filter(Objects::nonNull)
            .map(fact -> Blocks.code(fact, 200) + " · ")
            .collect(Collectors.joining())
        + (denials == 1 ? "1 denial · " : denials + " denials · ")
        + Blocks.code(command("show"), 200);
  }

  private ObjectNode leftOut(String what) {
    return Blocks.section(what + " Read it with " + Blocks.code(command("show"), 200) + ".");
  }

  private String command(String verb) {
    return "iamend " + verb + " " + tracked.id() + (stack == null ? "" : " --stack " + stack);
  }
}
