package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of the audit history.
 *
 * @param subject a finding's id, or {@link #STACK} for a pause or a resume
 * @param sequence counts from 1 within the subject
 * @param actor the person with the identity that they used, or {@link #SYSTEM}
 * @param state the finding's state afterwards; null for the stack
 * @param principal null for the stack, and in entries that the first release stored
 * @param action the denied action; null likewise, and for an incident's grant
 */
public record Transition(
    String subject,
    int sequence,
    Instant at,
    String actor,
    Kind kind,
    @Nullable State state,
    String code,
    String detail,
    @Nullable PolicyDocument patch,
    @Nullable String principal,
    @Nullable String action) {
  public static final String STACK = "stack";
  public static final String SYSTEM = "iamend";

  /** What happened. */
  public enum Kind implements Coded {
    OPENED,
    UPDATED,
    APPROVED,
    APPROVAL_VOIDED,
    REJECTED,
    MUTED,
    GRANTING,
    APPLIED,
    FAILED,
    VERIFIED,
    INEFFECTIVE,
    ALTERED,
    EXPIRING,
    REMOVING,
    REMOVAL_FAILED,
    REVERTED,
    RETIRED,
    EXPIRED,
    PAUSED,
    RESUMED
  }

  /** An entry that is about no principal. */
  public Transition(
      String subject,
      int sequence,
      Instant at,
      String actor,
      Kind kind,
      @Nullable State state,
      String code,
      String detail,
      @Nullable PolicyDocument patch) {
    this(subject, sequence, at, actor, kind, state, code, detail, patch, null, null);
  }

  /** The public JSON form, which is also the stored one: add fields, never rename. */
  public ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("subject", subject)
            .put("sequence", sequence)
            .put("at", at.toString())
            .put("actor", actor)
            .put("kind", kind.code())
            .put("state", state == null ? null : state.code())
            .put("code", code)
            .put("detail", detail)
            .put("principal", principal)
            .put("action", action)
            .put("patchHash", patch == null ? null : patch.hash());
    return node.set("patch", patch == null ? null : PolicyJson.write(patch));
  }

  static Transition read(JsonNode node) {
    String state = Json.text(node, "state");
    return new Transition(
        node.path("subject").asText(),
        node.path("sequence").asInt(),
        Instant.parse(node.path("at").asText()),
        node.path("actor").asText(),
        Coded.parse(Kind.class, "kind of transition", node.path("kind").asText()),
        state == null ? null : Coded.parse(State.class, "state", state),
        node.path("code").asText(),
        node.path("detail").asText(),
        node.hasNonNull("patch") ? PolicyJson.read(node.path("patch")) : null,
        Json.text(node, "principal"),
        Json.text(node, "action"));
  }
}
