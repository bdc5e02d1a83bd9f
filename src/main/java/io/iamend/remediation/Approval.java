package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.Optional;

/** One person's consent to the patch, principal and scope of the case that holds it. */
record Approval(String person, Identity identity, Instant at) {
  String actor() {
    return Approvers.actor(person, identity);
  }

  ObjectNode toJson() {
    ObjectNode node = Json.object().put("person", person).put("at", at.toString());
    if (identity instanceof Identity.Aws aws) {
      return node.put("iam", aws.arn());
    }
    if (identity instanceof Identity.Slack slack) {
      return node.put("slack", slack.memberId());
    }
    throw new IllegalStateException(identity.label() + " is an unknown kind of identity");
  }

  /** Empty for an unknown kind of identity, whose approval must not count. */
  static Optional<Approval> read(JsonNode node) {
    return Optional.ofNullable(Json.text(node, "iam"))
        .<Identity>map(Identity.Aws::new)
        .or(() -> Optional.ofNullable(Json.text(node, "slack")).map(Identity.Slack::new))
        .map(
            who ->
                new Approval(
                    node.path("person").asText(), who, StoredFields.requiredInstant(node, "at")));
  }
}
