package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialJson;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import org.jspecify.annotations.Nullable;

/**
 * What a case rests on, as it was last computed from IAM and the configuration.
 *
 * @param principalId IAM's RoleId or UserId; null where IAM has never shown the principal
 * @param scopeFingerprint null where no scope covers the patch
 */
record Basis(
    Decision decision,
    Denial witness,
    String account,
    @Nullable String principalId,
    @Nullable String scopeFingerprint,
    int approvalsNeeded) {

  /** Triage's own word. With no scope behind it, it can be shown and never granted. */
  static Basis unchecked(Observation seen) {
    return new Basis(seen.finding().decision(), seen.witness(), seen.account(), null, null, 0);
  }

  PrincipalArn principal() {
    return PrincipalArn.of(String.valueOf(decision.principal()));
  }

  PolicyDocument patch() {
    return requireNonNull(decision.patch()).document();
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("account", account)
            .put("principalId", principalId)
            .put("scopeFingerprint", scopeFingerprint)
            .put("approvalsNeeded", approvalsNeeded);
    node.set("finding", FindingJson.write(Finding.of(decision, witness)));
    return node.set("witness", DenialJson.write(witness));
  }

  static Basis read(JsonNode node) {
    return new Basis(
        FindingJson.read(node.path("finding")).decision(),
        DenialJson.read(node.path("witness")),
        node.path("account").asText(),
        Json.text(node, "principalId"),
        Json.text(node, "scopeFingerprint"),
        node.path("approvalsNeeded").asInt());
  }
}
