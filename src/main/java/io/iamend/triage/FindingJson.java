package io.iamend.triage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Cause;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A finding's public JSON form. Scripts and stored items rely on it: add fields, never rename. */
public final class FindingJson {
  private FindingJson() {}

  public static ObjectNode write(Finding finding) {
    Decision decision = finding.decision();
    ObjectNode node =
        Json.object()
            .put("id", decision.id())
            .put("principal", decision.principal())
            .put("profile", decision.profile())
            .put("cluster", decision.cluster())
            .put("action", decision.action());
    node.set("resources", Json.array(finding.resources()));
    node.put("count", finding.count())
        .put("firstSeen", Objects.toString(finding.firstSeen(), null))
        .put("lastSeen", Objects.toString(finding.lastSeen(), null))
        .put("cause", decision.cause().code())
        .put("verdict", decision.verdict().code())
        .put("reason", decision.reason())
        .put("scope", decision.scope())
        .put("inferred", decision.inferred())
        .put("why", decision.advice().why())
        .put("nextStep", decision.advice().nextStep());
    node.set(
        "diagnoses", Json.array(decision.diagnoses().stream().map(DiagnosisCode::code).toList()));
    node.set("notes", Json.array(decision.advice().notes()));
    node.set("holders", Json.array(decision.advice().holders()));
    Patch patch = decision.patch();
    if (patch == null) {
      return node.putNull("patch").putNull("patchHash").putNull("lastingFix").putNull("upstream");
    }
    node.set("patch", PolicyJson.write(patch.document()));
    node.put("patchHash", patch.document().hash());
    node.set("lastingFix", writeFix(patch.lastingFix()));
    node.putObject("upstream").put("since", patch.since()).put("source", patch.source());
    return node;
  }

  public static Finding read(JsonNode node) {
    var decision =
        new Decision(
            Json.text(node, "principal"),
            Json.text(node, "profile"),
            Json.text(node, "cluster"),
            Json.text(node, "action"),
            Coded.parse(Cause.class, "cause", node.path("cause").asText()),
            Coded.parse(Verdict.class, "verdict", node.path("verdict").asText()),
            node.path("reason").asText(),
            node.hasNonNull("patch") ? readPatch(node) : null,
            Json.text(node, "scope"),
            node.path("inferred").asBoolean(),
            new Decision.Advice(
                node.path("why").asText(),
                node.path("nextStep").asText(),
                Json.strings(node.path("notes")),
                Json.strings(node.path("holders"))));
    List<DiagnosisCode> diagnoses =
        Json.strings(node.path("diagnoses")).stream()
            .map(code -> Coded.parse(DiagnosisCode.class, "diagnosis", code))
            .toList();
    return new Finding(
        node.has("diagnoses") ? decision.withDiagnoses(diagnoses, decision.advice()) : decision,
        node.path("count").asLong(),
        Json.strings(node.path("resources")),
        instant(node, "firstSeen"),
        instant(node, "lastSeen"));
  }

  private static Patch readPatch(JsonNode finding) {
    return new Patch(
        PolicyJson.read(finding.path("patch")),
        readFix(finding.path("lastingFix")),
        Json.text(finding.path("upstream"), "since"),
        finding.path("upstream").path("source").asText());
  }

  public static ObjectNode writeFix(LastingFix fix) {
    ObjectNode node =
        Json.object()
            .put("kind", fix.kind().code())
            .put("target", fix.target())
            .put("text", fix.text())
            .put("instructions", fix.instructions());
    ArrayNode alternatives = node.putArray("alternatives");
    fix.alternatives().forEach(alternative -> alternatives.add(writeFix(alternative)));
    return node;
  }

  static LastingFix readFix(JsonNode node) {
    List<LastingFix> alternatives = new ArrayList<>();
    node.path("alternatives").forEach(alternative -> alternatives.add(readFix(alternative)));
    return new LastingFix(
        Coded.parse(LastingFix.Kind.class, "kind of fix", node.path("kind").asText()),
        Json.text(node, "target"),
        node.path("text").asText(),
        node.path("instructions").asText(),
        alternatives);
  }

  private static @Nullable Instant instant(JsonNode node, String field) {
    String text = Json.text(node, field);
    return text == null ? null : Instant.parse(text);
  }
}
