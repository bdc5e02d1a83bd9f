package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import io.iamend.triage.Incident;
import io.iamend.triage.Patch;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A finding in a deployed stack, as people see it.
 *
 * @param account the account that the denials came from
 * @param round rises whenever the finding is closed; an approval that names an earlier one is stale
 * @param approvedBy the people who approved its live grant, or whose approvals wait to be used
 * @param busy whether the writer has a grant or a removal still to finish
 * @param pullRequest its address; only a {@link Channel} is told it
 */
public record TrackedFinding(
    Finding finding,
    String account,
    Status status,
    int round,
    List<String> approvedBy,
    int approvalsNeeded,
    boolean busy,
    @Nullable Instant expiresAt,
    @Nullable Instant mutedUntil,
    @Nullable String pullRequest) {

  public TrackedFinding {
    approvedBy = List.copyOf(approvedBy);
  }

  public TrackedFinding withPullRequest(@Nullable String address) {
    return new TrackedFinding(
        finding,
        account,
        status,
        round,
        approvedBy,
        approvalsNeeded,
        busy,
        expiresAt,
        mutedUntil,
        address);
  }

  public String id() {
    return finding.id();
  }

  public Decision decision() {
    return finding.decision();
  }

  /** The id of the incident that it belongs to. */
  public String incidentId() {
    return Incident.idOf(decision());
  }

  /**
   * Whether this is no finding, but the record of an incident's patch that people have approved or
   * rejected. Such a record has no denied action, and listings of findings leave it out.
   */
  public boolean isIncidentGrant() {
    return decision().action() == null && decision().patch() != null;
  }

  public State state() {
    return status.state();
  }

  public @Nullable String patchHash() {
    Patch patch = decision().patch();
    return patch == null ? null : patch.document().hash();
  }

  /** Whether it only counts denials that arrived after the lasting fix. Listings leave it out. */
  public boolean isLateDenial() {
    return StatusCode.LATE_DENIAL.is(status);
  }

  /** Whether a person could have it applied, for the first time or again. */
  public boolean canApprove() {
    return !busy && decision().scope() != null && state() != State.OPEN && allows(Kind.APPROVED);
  }

  /** Whether it waits, so that a person can reject its patch, or dismiss it where it has none. */
  public boolean canReject() {
    return !busy && Lifecycle.WAITING.contains(state()) && allows(Kind.REJECTED);
  }

  /** Whether it has a grant of its own. One that its incident grants is reverted with that. */
  public boolean canRevert() {
    return state().isGranted() && allows(Kind.REVERTED);
  }

  private boolean allows(Kind command) {
    return Lifecycle.refusal(command, this).isEmpty();
  }

  /** The fields of {@link FindingJson}, and the finding's state. */
  public ObjectNode toJson() {
    ObjectNode node =
        FindingJson.write(finding)
            .put("account", account)
            .put("incident", incidentId())
            .put("state", state().code())
            .put("stateCode", status.code())
            .put("stateDetail", status.detail())
            .put("round", round)
            .put("approvalsNeeded", approvalsNeeded)
            .put("busy", busy)
            .put("expiresAt", Objects.toString(expiresAt, null))
            .put("mutedUntil", Objects.toString(mutedUntil, null));
    return node.set("approvedBy", Json.array(approvedBy));
  }
}
