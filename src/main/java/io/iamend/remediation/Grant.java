package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A policy that may be in IAM. It is stored before the write, and dropped after the delete. */
final class Grant {
  /** Why the grant is to go, and the status that the case takes once it has. */
  record Closing(Transition.Kind kind, Status status, String actor) {}

  /** The approvers, or the scope, for the history. */
  final String authority;

  final boolean automatic;
  @Nullable Instant appliedAt;

  /** While this lasts, one worker is calling IAM and no other may. */
  @Nullable Instant leasedUntil;

  @Nullable Closing closing;
  @Nullable Instant expiresAt;
  @Nullable Instant warnedAt;

  /** What has been said about this grant and need not be said again. */
  final Set<Transition.Kind> reported = EnumSet.noneOf(Transition.Kind.class);

  Grant(String authority, boolean automatic) {
    this.authority = authority;
    this.automatic = automatic;
  }

  boolean isUnfinished() {
    return closing == null ? appliedAt == null : !reported.contains(Transition.Kind.REMOVAL_FAILED);
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("authority", authority)
            .put("automatic", automatic)
            .put("appliedAt", Objects.toString(appliedAt, null))
            .put("leasedUntil", Objects.toString(leasedUntil, null))
            .put("expiresAt", Objects.toString(expiresAt, null))
            .put("warnedAt", Objects.toString(warnedAt, null));
    if (closing != null) {
      node.set(
          "closing",
          Fields.write(closing.status())
              .put("kind", closing.kind().code())
              .put("actor", closing.actor()));
    }
    return node.set("reported", Json.array(reported.stream().map(kind -> kind.code()).toList()));
  }

  static Grant read(JsonNode node) {
    var grant = new Grant(node.path("authority").asText(), node.path("automatic").asBoolean());
    grant.appliedAt = Fields.instant(node, "appliedAt");
    grant.leasedUntil = Fields.instant(node, "leasedUntil");
    grant.expiresAt = Fields.instant(node, "expiresAt");
    grant.warnedAt = Fields.instant(node, "warnedAt");
    JsonNode closing = node.path("closing");
    if (closing.isObject()) {
      grant.closing =
          new Closing(
              kind(closing.path("kind")), Fields.status(closing), closing.path("actor").asText());
    }
    grant.reported.addAll(Fields.list(node.path("reported"), Grant::kind));
    return grant;
  }

  private static Transition.Kind kind(JsonNode code) {
    return Coded.parse(Transition.Kind.class, "kind of transition", code.asText());
  }
}
