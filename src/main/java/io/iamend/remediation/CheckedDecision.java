package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialJson;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A case's decision, as it was last computed from IAM and the configuration.
 *
 * @param sampleDenial one denial from which the decision can be computed again
 * @param principalId IAM's RoleId or UserId; null where IAM has never shown the principal
 * @param terms what the scopes ask of an approval
 * @param findings for an incident's grant, the findings that its patch was derived from
 * @param carriedOver whether the patch is one that the first release stored, and this release has
 *     not computed for itself
 */
record CheckedDecision(
    Decision decision,
    Denial sampleDenial,
    String account,
    @Nullable String principalId,
    ApprovalTerms terms,
    List<String> findings,
    boolean carriedOver) {

  /** Built from triage's untrusted record. It has no terms, so it can be shown but not granted. */
  static CheckedDecision unchecked(Observation seen) {
    return new CheckedDecision(
        seen.finding().decision(),
        seen.sampleDenial(),
        seen.account(),
        null,
        ApprovalTerms.NONE,
        List.of(),
        false);
  }

  CheckedDecision withPrincipalId(@Nullable String id) {
    return new CheckedDecision(decision, sampleDenial, account, id, terms, findings, carriedOver);
  }

  /** The same decision, with the terms that the configuration gives its patch. */
  CheckedDecision under(Configuration configuration) {
    ApprovalTerms given =
        decision.patch() == null || decision.scope() == null
            ? ApprovalTerms.NONE
            : ApprovalTerms.of(configuration, principal(), patch());
    return new CheckedDecision(
        decision, sampleDenial, account, principalId, given, findings, carriedOver);
  }

  PrincipalArn principal() {
    return PrincipalArn.of(String.valueOf(decision.principal()));
  }

  PolicyDocument patch() {
    return requireNonNull(decision.patch()).document();
  }

  /** Whether the policies allow all that the patch allows for the denied action itself. */
  boolean isDeniedActionCoveredBy(List<Statement> held) {
    String action = String.valueOf(decision.action());
    List<Statement> needed =
        patch().statements().stream()
            .filter(one -> one.actions().stream().anyMatch(own -> Glob.coversAction(own, action)))
            .map(one -> Statement.allow(List.of(action), one.resources(), one.conditions()))
            .toList();
    return !needed.isEmpty() && Coverage.covers(held, new PolicyDocument(needed));
  }

  ObjectNode toJson() {
    ObjectNode node =
        terms
            .toJson()
            .put("account", account)
            .put("principalId", principalId)
            .put("carriedOver", carriedOver);
    node.set("findings", Json.array(findings));
    node.set("finding", FindingJson.write(Finding.of(decision, sampleDenial)));
    return node.set("witness", DenialJson.write(sampleDenial));
  }

  static CheckedDecision read(JsonNode node) {
    String principalId = Json.text(node, "principalId");
    return new CheckedDecision(
        FindingJson.read(node.path("finding")).decision(),
        DenialJson.read(node.path("witness")),
        node.path("account").asText(),
        principalId,
        ApprovalTerms.read(node),
        Json.strings(node.path("findings")),
        node.path("carriedOver").asBoolean(principalId != null));
  }
}
