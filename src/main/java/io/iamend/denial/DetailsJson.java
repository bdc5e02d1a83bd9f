package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.TrustRequest;
import io.iamend.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The stored form of a denial's details. A denial that was stored without them has none. */
final class DetailsJson {
  private DetailsJson() {}

  static ObjectNode write(Details details) {
    ObjectNode node =
        Json.object()
            .put("authorizationId", details.authorizationId())
            .put("program", details.program());
    node.set(
        "symptoms", Json.array(details.symptoms().stream().sorted().map(Symptom::code).toList()));
    TrustRequest request = details.trustRequest();
    if (request != null) {
      node.putObject("trustRequest")
          .put("role", Objects.toString(request.role(), null))
          .put("provider", request.provider())
          .put("audience", request.audience())
          .put("subject", request.subject())
          .put("clusterArn", request.clusterArn());
    }
    List<String> faults = details.podIdentityFaults();
    return faults == null ? node : node.set("podIdentityFaults", Json.array(faults));
  }

  /** A symptom that this release does not know is left out, so that a rollback can read on. */
  static Details read(JsonNode node) {
    List<String> symptoms = Json.strings(node.path("symptoms"));
    JsonNode request = node.path("trustRequest");
    return new Details(
        Json.text(node, "authorizationId"),
        Json.text(node, "program"),
        Arrays.stream(Symptom.values())
            .filter(symptom -> symptoms.contains(symptom.code()))
            .collect(Collectors.toSet()),
        request.isObject()
            ? new TrustRequest(
                PrincipalArn.parse(request.path("role").asText()).orElse(null),
                Json.text(request, "provider"),
                Json.text(request, "audience"),
                Json.text(request, "subject"),
                Json.text(request, "clusterArn"))
            : null,
        node.has("podIdentityFaults") ? Json.strings(node.path("podIdentityFaults")) : null);
  }
}
