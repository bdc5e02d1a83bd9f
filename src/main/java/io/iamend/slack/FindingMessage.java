package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A finding as one message, which is how earlier releases announced each. Their messages are still
 * kept up to date. A patch and its warnings are shown whole or not at all, and without them there
 * is no Approve button.
 *
 * @param stack names the stack in the commands that the message offers
 */
record FindingMessage(
    TrackedFinding tracked, boolean buttons, @Nullable String stack, Instant now) {
  private static final int PROSE_LIMIT = 700;

  /** Kept free for the buttons, the footer and a line on what was left out. */
  private static final int RESERVE = 2_200;

  private boolean isMuted() {
    Instant until = tracked.mutedUntil();
    return until != null && until.isAfter(now);
  }

  /** {@code limit} is the room for all blocks; with none, only the finding's facts are given. */
  Message render(int limit) {
    Decision decision = tracked.decision();
    List<ObjectNode> blocks = new ArrayList<>();
    blocks.add(Blocks.header(headline() + ": " + orUnknown(decision.action())));
    blocks.add(Blocks.fields(facts()));
    if (!standing().isEmpty()) {
      blocks.add(Blocks.paragraph(standing(), PROSE_LIMIT));
    }
    blocks.add(Blocks.paragraph(decision.advice().why(), PROSE_LIMIT));
    String pullRequest = tracked.pullRequest();
    if (pullRequest != null) {
      blocks.add(Blocks.section(Blocks.link(pullRequest, "Pull request with the lasting fix")));
    }
    Patch patch = decision.patch();
    boolean reviewable = false;
    if (patch == null) {
      blocks.add(Blocks.paragraph(decision.advice().nextStep(), 2 * PROSE_LIMIT));
      addIfRoom(blocks, warnings(), limit);
    } else if (tracked.state() != State.RETIRED) {
      reviewable = addPatch(blocks, patch, limit);
      if (!reviewable) {
        blocks.add(
            leftOut(
                "The patch is too long for Slack to show whole, so it cannot be approved here."));
      } else if (!addIfRoom(blocks, lastingFix(patch.lastingFix()), limit)) {
        blocks.add(leftOut("The lasting fix is too long for this message."));
      }
    }
    addControls(blocks, reviewable);
    String summary = "%s: %s for %s".formatted(headline(), orUnknown(decision.action()), role());
    return new Message(summary, blocks);
  }

  private void addControls(List<ObjectNode> blocks, boolean reviewable) {
    List<Button> applicable = Arrays.stream(Button.values()).filter(this::applies).toList();
    List<Button> shown =
        applicable.stream()
            .filter(button -> buttons && (reviewable || button != Button.APPROVE))
            .toList();
    String commands =
        applicable.stream()
            .filter(button -> !shown.contains(button))
            .map(button -> command(button.verb()))
            .collect(Collectors.joining("\n"));
    blocks.addAll(Blocks.listing("From a terminal", commands));
    String hash = tracked.patchHash();
    if (!shown.isEmpty()) {
      blocks.add(
          Blocks.actions(
              shown.stream()
                  .map(button -> button.render(label(button), tracked.id(), tracked.round(), hash))
                  .toList()));
    }
    blocks.add(
        Blocks.footer(
            Blocks.code(command("show"), 200)
                + (hash == null ? "" : " · patch " + hash.substring(0, 12))));
  }

  private boolean applies(Button button) {
    return switch (button) {
      case APPROVE -> tracked.canApprove();
      case APPROVE_DENIED_ONLY -> false;
      case REJECT -> tracked.canReject();
      case MUTE -> !tracked.state().isGranted() && !tracked.busy() && !isMuted();
      case REVERT -> tracked.canRevert() && !tracked.busy();
    };
  }

  private String label(Button button) {
    return button == Button.REJECT && tracked.patchHash() == null ? "Dismiss" : button.label();
  }

  private boolean addPatch(List<ObjectNode> blocks, Patch patch, int limit) {
    String roomy =
        patch.document().statements().stream()
            .map(statement -> Json.pretty(PolicyJson.writeStatement(statement)))
            .collect(Collectors.joining(",\n"));
    for (String text : List.of(roomy, patch.document().json())) {
      List<ObjectNode> review = new ArrayList<>(warnings());
      review.addAll(Blocks.listing("Patch", text));
      if (tracked.decision().advice().notes().stream().allMatch(Blocks::fitsAWarning)
          && addIfRoom(blocks, review, limit)) {
        return true;
      }
    }
    return false;
  }

  private static boolean addIfRoom(List<ObjectNode> blocks, List<ObjectNode> more, int limit) {
    return Blocks.size(blocks) + Blocks.size(more) + RESERVE <= limit
        && blocks.size() + more.size() <= Blocks.MOST_BLOCKS - 5
        && blocks.addAll(more);
  }

  private List<ObjectNode> warnings() {
    List<String> notes = new ArrayList<>(tracked.decision().advice().notes());
    if (tracked.decision().inferred()) {
      notes.add("This rests on a hint that the caller could choose, such as its user agent.");
    }
    return notes.stream().map(Blocks::warning).toList();
  }

  private static List<ObjectNode> lastingFix(LastingFix fix) {
    List<ObjectNode> blocks = new ArrayList<>(Blocks.listing("Lasting fix", fix.text()));
    blocks.add(Blocks.paragraph(fix.instructions(), 2 * PROSE_LIMIT));
    return blocks;
  }

  private ObjectNode leftOut(String what) {
    return Blocks.section(what + " Read it with " + Blocks.code(command("show"), 200) + ".");
  }

  private Map<String, String> facts() {
    Decision decision = tracked.decision();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Cluster", orUnknown(decision.cluster()));
    facts.put("Account", tracked.account());
    facts.put("Role", role());
    facts.put("Profile", orUnknown(decision.profile()));
    facts.put("Action", orUnknown(decision.action()));
    facts.put("Cause", decision.cause().code());
    facts.put("Denials", String.valueOf(tracked.finding().count()));
    if (!tracked.finding().resources().isEmpty()) {
      facts.put("Denied on", String.join(", ", tracked.finding().resources()));
    }
    return facts;
  }

  // The account has its own field, and a long path must not push the name out of sight.
  private String role() {
    String principal = orUnknown(tracked.decision().principal());
    return PrincipalArn.parse(principal)
        .map(arn -> arn.kind().code() + "/" + arn.name())
        .orElse(principal);
  }

  private String headline() {
    if (tracked.state() != State.OPEN) {
      return capitalised(tracked.state().code());
    }
    return tracked.decision().patch() != null
        ? "Suggested patch"
        : capitalised(tracked.decision().verdict().code());
  }

  private String standing() {
    List<String> lines = new ArrayList<>();
    if (!tracked.approvedBy().isEmpty()) {
      lines.add(
          "Approved by %s (%d of %d)."
              .formatted(
                  String.join(", ", tracked.approvedBy()),
                  tracked.approvedBy().size(),
                  tracked.approvalsNeeded()));
    } else if (tracked.canApprove() && tracked.approvalsNeeded() > 1) {
      lines.add("Needs approval from " + tracked.approvalsNeeded() + " different people.");
    }
    Instant expiresAt = tracked.expiresAt();
    if (expiresAt != null && tracked.state().isGranted()) {
      lines.add("The grant expires at " + expiresAt.truncatedTo(ChronoUnit.SECONDS) + ".");
    }
    Instant mutedUntil = tracked.mutedUntil();
    if (mutedUntil != null && isMuted()) {
      lines.add("Muted until " + mutedUntil.truncatedTo(ChronoUnit.SECONDS) + ".");
    }
    if (!tracked.status().detail().equals(tracked.decision().advice().why())) {
      lines.add(tracked.status().detail());
    }
    return String.join("\n", lines).strip();
  }

  private String command(String verb) {
    return "iamend " + verb + " " + tracked.id() + (stack == null ? "" : " --stack " + stack);
  }

  private static String capitalised(String code) {
    return Character.toUpperCase(code.charAt(0)) + code.substring(1).replace('-', ' ');
  }

  private static String orUnknown(@Nullable String text) {
    return Objects.requireNonNullElse(text, "unknown");
  }
}
