package io.iamend.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Release;
import io.iamend.check.CheckJson;
import io.iamend.text.Json;
import java.util.Objects;

/** {@code audit --format json}, whose field names scripts rely on. */
final class AuditJson {
  private AuditJson() {}

  static String write(Audit audit) {
    ObjectNode root = Json.object().put("time", audit.time().toString());
    root.set("accounts", Json.array(audit.accounts()));
    ArrayNode principals = root.putArray("principals");
    audit.principals().forEach(one -> write(one, principals.addObject()));
    ArrayNode grants = root.putArray("grants");
    audit.grants().forEach(one -> write(one, grants.addObject()));
    ArrayNode unreadable = root.putArray("unreadable");
    audit
        .unreadable()
        .forEach(
            one ->
                unreadable.addObject().put("subject", one.subject()).put("reason", one.reason()));
    root.set("notes", Json.array(audit.notes()));
    return Json.pretty(root) + "\n";
  }

  private static void write(AuditedPrincipal principal, ObjectNode node) {
    node.put("principal", principal.arn().toString())
        .put("profile", principal.profile().name())
        .put("release", Objects.toString(principal.release(), null))
        .put("releaseSource", principal.releaseSource().code());
    node.set(
        "policiesFit",
        Json.array(principal.policiesFit().stream().map(Release::toString).toList()));
    node.set("features", Json.array(principal.features()));
    node.set("missing", CheckJson.shortfalls(principal.missing(), principal.profile()));
    node.set("grantedOnly", CheckJson.shortfalls(principal.grantedOnly(), principal.profile()));
    ArrayNode excess = node.putArray("excess");
    principal.excess().forEach(one -> excess.add(CheckJson.excess(one)));
    if (principal.unused() == null) {
      node.putNull("unused");
    } else {
      ArrayNode unused = node.putArray("unused");
      for (LastAccessed.Unused one : principal.unused()) {
        unused.addObject().put("action", one.action()).put("evidence", one.evidence().code());
      }
    }
    node.set("notes", Json.array(principal.notes()));
  }

  private static void write(AuditedGrant grant, ObjectNode node) {
    node.put("principal", grant.principal().toString()).put("policyName", grant.policyName());
    node.set("actions", Json.array(grant.actions()));
    node.set("approvedBy", grant.approvedBy() == null ? null : Json.array(grant.approvedBy()));
    node.put("why", grant.why())
        .put("appliedAt", Objects.toString(grant.appliedAt(), null))
        .put("expiresAt", Objects.toString(grant.expiresAt(), null))
        .put("warning", grant.warning());
  }
}
