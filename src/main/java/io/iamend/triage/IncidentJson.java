package io.iamend.triage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import org.jspecify.annotations.Nullable;

/**
 * An incident's public JSON form. Scripts and stored items rely on it: add fields, never rename.
 */
@Internal
public final class IncidentJson {
  private IncidentJson() {}

  public static ObjectNode write(Incident incident) {
    DiagnosisCode diagnosis = incident.diagnosis();
    ObjectNode node =
        Json.object()
            .put("id", incident.id())
            .put("principal", incident.principal())
            .put("profile", incident.profile())
            .put("cluster", incident.cluster())
            .put("diagnosis", diagnosis == null ? null : diagnosis.code())
            .put("verdict", incident.verdict().code())
            .put("summary", incident.summary())
            .put("nextStep", incident.nextStep());
    node.set("notes", Json.array(incident.notes()));
    node.set("findings", Json.array(incident.findings()));
    ArrayNode permissions = node.putArray("permissions");
    for (Incident.ListedPermission permission : incident.permissions()) {
      permissions
          .addObject()
          .put("action", permission.action())
          .put("why", permission.why())
          .put("sensitive", permission.sensitive())
          .put("denied", permission.denied());
    }
    Incident.Offer patch = incident.patch();
    Incident.Offer deniedOnly = incident.deniedOnly();
    if (patch == null) {
      node.putNull("patch").putNull("patchHash").putNull("scope");
    } else {
      writeOffer(patch, node);
    }
    node.set("deniedOnly", deniedOnly == null ? null : writeOffer(deniedOnly, Json.object()));
    LastingFix fix = incident.lastingFix();
    node.set("lastingFix", fix == null ? null : FindingJson.writeFix(fix));
    return node.put("unblockCommand", incident.unblockCommand());
  }

  public static Incident read(JsonNode node) {
    String diagnosis = Json.text(node, "diagnosis");
    return new Incident(
        node.path("id").asText(),
        Json.text(node, "principal"),
        Json.text(node, "profile"),
        Json.text(node, "cluster"),
        diagnosis == null ? null : Coded.parse(DiagnosisCode.class, "diagnosis", diagnosis),
        readVerdict(node),
        node.path("summary").asText(),
        node.path("nextStep").asText(),
        Json.strings(node.path("notes")),
        Json.strings(node.path("findings")),
        readOffer(node),
        readOffer(node.path("deniedOnly")),
        node.path("permissions").valueStream().map(IncidentJson::readPermission).toList(),
        node.hasNonNull("lastingFix") ? FindingJson.readFix(node.path("lastingFix")) : null,
        Json.text(node, "unblockCommand"));
  }

  private static ObjectNode writeOffer(Incident.Offer offer, ObjectNode node) {
    node.set("patch", PolicyJson.write(offer.document()));
    return node.put("patchHash", offer.document().hash())
        .put("verdict", offer.verdict().code())
        .put("scope", offer.scope());
  }

  private static Incident.@Nullable Offer readOffer(JsonNode node) {
    return node.hasNonNull("patch")
        ? new Incident.Offer(
            PolicyJson.read(node.path("patch")), readVerdict(node), Json.text(node, "scope"))
        : null;
  }

  private static Verdict readVerdict(JsonNode node) {
    return Coded.parse(Verdict.class, "verdict", node.path("verdict").asText());
  }

  private static Incident.ListedPermission readPermission(JsonNode node) {
    return new Incident.ListedPermission(
        node.path("action").asText(),
        node.path("why").asText(),
        node.path("sensitive").asBoolean(),
        node.path("denied").asBoolean());
  }
}
