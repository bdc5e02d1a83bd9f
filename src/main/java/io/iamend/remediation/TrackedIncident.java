package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.triage.Incident;
import io.iamend.triage.IncidentJson;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incident in a deployed stack, as people see it. Its status is derived from its findings and
 * its grants each time that it is read.
 *
 * @param members its findings
 * @param grants the incident's patches that people have approved or rejected
 * @param whole the approval of the incident's patch; null where that cannot be given now
 * @param deniedOnly the approval of only what was denied; null where that cannot be given now, or
 *     is no different from {@code whole}
 * @param round rises when an earlier approval must no longer count, as after a revert
 * @param busy whether the writer has a grant or a removal still to finish
 * @param writable whether the stack's parameters let it write this principal
 * @param nextApprovers the names of the approvers who can give the approval that is awaited
 */
@Internal
public record TrackedIncident(
    Incident incident,
    String account,
    Status status,
    List<TrackedFinding> members,
    List<TrackedFinding> grants,
    @Nullable Choice whole,
    @Nullable Choice deniedOnly,
    int round,
    boolean busy,
    boolean writable,
    List<String> nextApprovers,
    @Nullable Instant mutedUntil) {

  /**
   * A patch that a person can approve now. Once somebody has approved it, it stays as they saw it
   * while the incident grows, so it can be smaller than the incident's own.
   *
   * @param awaitedGroups lists of names, from each of which an approval has yet to come
   * @param warnings the earlier rejections and reverts that this approval would override
   * @param command the approval of exactly this patch
   */
  @Internal
  public record Choice(
      PolicyDocument patch,
      List<String> approvedBy,
      int approvalsNeeded,
      List<List<String>> awaitedGroups,
      List<String> warnings,
      Command command) {
    public Choice {
      approvedBy = List.copyOf(approvedBy);
      awaitedGroups = List.copyOf(awaitedGroups);
      warnings = List.copyOf(warnings);
    }
  }

  public TrackedIncident {
    members = List.copyOf(members);
    grants = List.copyOf(grants);
    nextApprovers = List.copyOf(nextApprovers);
  }

  public String id() {
    return incident.id();
  }

  public State state() {
    return status.state();
  }

  /**
   * Whether nothing of it is granted or waiting. It reopens, under the same id, if that changes.
   */
  public boolean isEnded() {
    return !busy && CaseIndex.isClosed(state());
  }

  /** Who has approved its live grants, or a patch that still waits. */
  public List<String> approvedBy() {
    return all().flatMap(one -> one.approvedBy().stream()).distinct().toList();
  }

  /** When the first of its grants expires. */
  public @Nullable Instant expiresAt() {
    return all()
        .flatMap(one -> Stream.ofNullable(one.expiresAt()))
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Whether a person can reject its patch, or dismiss it where it has none. */
  public boolean canReject() {
    return !busy && all().anyMatch(TrackedFinding::canReject);
  }

  public boolean canRevert() {
    return all().anyMatch(TrackedFinding::canRevert);
  }

  public boolean canMute() {
    return !isEnded();
  }

  /** The fields of {@link IncidentJson}, and the incident's state. */
  public ObjectNode toJson() {
    ObjectNode node =
        IncidentJson.write(incident)
            .put("account", account)
            .put("state", state().code())
            .put("stateCode", status.code())
            .put("stateDetail", status.detail())
            .put("round", round)
            .put("busy", busy)
            .put("approvalsNeeded", all().mapToInt(TrackedFinding::approvalsNeeded).max().orElse(0))
            .put("expiresAt", Objects.toString(expiresAt(), null))
            .put("mutedUntil", Objects.toString(mutedUntil, null));
    node.set("approvedBy", Json.array(approvedBy()));
    node.set("nextApprovers", Json.array(nextApprovers));
    if (whole != null) {
      describe(whole, node);
    }
    if (deniedOnly != null) {
      describe(deniedOnly, node.withObjectProperty("deniedOnly"))
          .set("approvedBy", Json.array(deniedOnly.approvedBy()));
    }
    return node;
  }

  // A script must see the very patch that `approve` takes.
  private static ObjectNode describe(Choice choice, ObjectNode node) {
    node.set("patch", PolicyJson.write(choice.patch()));
    node.set("warnings", Json.array(choice.warnings()));
    return node.put("patchHash", choice.patch().hash())
        .put("approvalsNeeded", choice.approvalsNeeded());
  }

  private Stream<TrackedFinding> all() {
    return Stream.concat(grants.stream(), members.stream());
  }
}
