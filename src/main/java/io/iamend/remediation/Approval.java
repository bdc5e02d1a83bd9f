package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Instant;

/** One person's consent to the patch, principal and scope of the case that holds it. */
record Approval(String person, Identity identity, Instant at) {
  String actor() {
    return Approvers.actor(person, identity);
  }

  ObjectNode toJson() {
    ObjectNode node = Json.object().put("person", person).put("at", at.toString());
    return identity instanceof Identity.Slack slack
        ? node.put("slack", slack.memberId())
        : node.put("iam", identity.label());
  }

  static Approval read(JsonNode node) {
    return new Approval(
        node.path("person").asText(),
        node.has("slack")
            ? new Identity.Slack(node.path("slack").asText())
            : new Identity.Aws(node.path("iam").asText()),
        Fields.requiredInstant(node, "at"));
  }
}
