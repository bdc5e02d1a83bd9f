package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An inline policy that may be in IAM. It is stored before the write, and dropped after the delete.
 *
 * @param authority the approvers or the scope, in words, for the history
 * @param approvedBy the approvers' names; empty for an automatic grant
 * @param appliedAt null until IAM is known to have taken the policy
 * @param leasedUntil while this lasts, one worker is calling IAM and no other may
 * @param closing set once the grant is to be removed
 */
record Grant(
    String authority,
    List<String> approvedBy,
    @Nullable Instant appliedAt,
    @Nullable Instant leasedUntil,
    Expiry expiry,
    @Nullable Closing closing) {
  private static final String APPROVED_BY = "approved by ";

  /**
   * Why the grant is to go, and the status that the case takes once it has.
   *
   * @param refused whether IAM refused the delete, so that a person has to do it
   */
  record Closing(Kind kind, Status status, String actor, boolean refused) {
    Closing(Kind kind, Status status, String actor) {
      this(kind, status, actor, false);
    }
  }

  /** When the grant ends, and when people were warned of that. */
  record Expiry(@Nullable Instant at, @Nullable Instant warnedAt) {
    static final Expiry NEVER = new Expiry(null, null);
  }

  static Grant automatic(String scope) {
    return new Grant("automatic under scope " + scope, List.of(), null, null, Expiry.NEVER, null);
  }

  static Grant approved(List<Approval> approvals) {
    String people = approvals.stream().map(Approval::actor).collect(Collectors.joining(", "));
    List<String> names = approvals.stream().map(Approval::person).toList();
    return new Grant(APPROVED_BY + people, names, null, null, Expiry.NEVER, null);
  }

  boolean isAutomatic() {
    return approvedBy.isEmpty();
  }

  boolean isUnfinished() {
    return closing == null ? appliedAt == null : !closing.refused();
  }

  Grant leased(@Nullable Instant until) {
    return new Grant(authority, approvedBy, appliedAt, until, expiry, closing);
  }

  Grant applied(Instant at) {
    return new Grant(authority, approvedBy, at, null, expiry, closing);
  }

  Grant with(Expiry next) {
    return new Grant(authority, approvedBy, appliedAt, leasedUntil, next, closing);
  }

  Grant with(Closing next) {
    return new Grant(authority, approvedBy, appliedAt, leasedUntil, expiry, next);
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("authority", authority)
            .put("automatic", isAutomatic())
            .put("appliedAt", Objects.toString(appliedAt, null))
            .put("leasedUntil", Objects.toString(leasedUntil, null))
            .put("expiresAt", Objects.toString(expiry.at(), null))
            .put("warnedAt", Objects.toString(expiry.warnedAt(), null));
    ArrayNode reported = node.putArray("reported");
    if (closing != null) {
      node.set(
          "closing",
          StoredFields.write(closing.status())
              .put("kind", closing.kind().code())
              .put("actor", closing.actor()));
      if (closing.refused()) {
        reported.add(Kind.REMOVAL_FAILED.code());
      }
    }
    return node.set("approvedBy", Json.array(approvedBy));
  }

  static Grant read(JsonNode node) {
    JsonNode closing = node.path("closing");
    return new Grant(
        node.path("authority").asText(),
        approvers(node),
        StoredFields.instant(node, "appliedAt"),
        StoredFields.instant(node, "leasedUntil"),
        new Expiry(StoredFields.instant(node, "expiresAt"), StoredFields.instant(node, "warnedAt")),
        closing.isObject()
            ? new Closing(
                Coded.parse(Kind.class, "kind of transition", closing.path("kind").asText()),
                StoredFields.status(closing),
                closing.path("actor").asText(),
                Json.strings(node.path("reported")).contains(Kind.REMOVAL_FAILED.code()))
            : null);
  }

  // The first release kept the names only in the sentence "approved by NAME (IDENTITY), ...".
  private static List<String> approvers(JsonNode node) {
    if (node.has("approvedBy") || node.path("automatic").asBoolean()) {
      return Json.strings(node.path("approvedBy"));
    }
    String people = node.path("authority").asText().substring(APPROVED_BY.length());
    return List.of(people.split(" \\((arn|slack):[^)]*\\)(, |$)"));
  }
}
