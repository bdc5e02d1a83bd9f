package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what GetRequestAuthorizationDetails says about a denial. */
@Internal
public final class RequestEvaluations {
  private static final Map<String, Cause> CAUSE_BY_POLICY_TYPE =
      Map.of(
          "RESOURCE_BASED_POLICY", Cause.RESOURCE_POLICY,
          "PERMISSIONS_BOUNDARY", Cause.BOUNDARY,
          "SESSION_POLICY", Cause.SESSION_POLICY,
          "SERVICE_CONTROL_POLICY", Cause.SCP,
          "RESOURCE_CONTROL_POLICY", Cause.RCP,
          "VPC_ENDPOINT_POLICY", Cause.VPC_ENDPOINT_POLICY);

  private RequestEvaluations() {}

  /**
   * The denial with the request's condition keys, and with the policy whose Deny matched if one
   * did. It is unchanged where the answer is about another action or another principal, since
   * whoever wrote the error could have put any id into it.
   */
  public static Denial enrich(Denial denial, JsonNode answer) {
    JsonNode evaluation = deniedEvaluation(answer, denial.action());
    if (evaluation == null) {
      return denial;
    }
    var keys = new ContextKeys();
    denial.context().keys().forEach(keys::put);
    for (JsonNode context : List.of(answer.path("requestContext"), evaluation.path("context"))) {
      context.properties().stream()
          .filter(key -> !key.getValue().isObject())
          .forEach(
              key -> keys.put(key.getKey().toLowerCase(Locale.ROOT), Json.strings(key.getValue())));
    }
    var context = keys.toContext();
    if (context.lookup("aws:PrincipalArn").stream()
        .flatMap(List::stream)
        .anyMatch(arn -> Callers.differ(Callers.fromArn(arn), denial.caller()))) {
      return denial;
    }
    String policy = denyingPolicy(evaluation);
    String resource = Resources.whole(Json.text(evaluation, "resource"));
    return new Denial(
        denial.caller(),
        denial.action(),
        denial.resource() == null ? resource : denial.resource(),
        policy == null ? denial.cause() : causeOf(answer, policy),
        context,
        policy != null && policy.startsWith("arn:") ? policy : denial.blockingPolicy(),
        denial.encodedMessage(),
        denial.hints(),
        denial.occurrence(),
        denial.details());
  }

  private static @Nullable JsonNode deniedEvaluation(JsonNode answer, @Nullable String action) {
    for (JsonNode evaluation : answer.path("evaluations")) {
      if (evaluation.path("action").asText().equalsIgnoreCase(action)
          && evaluation.path("evaluatedEffect").asText().endsWith("_DENY")) {
        return evaluation;
      }
    }
    return null;
  }

  private static @Nullable String denyingPolicy(JsonNode evaluation) {
    for (JsonNode policy : evaluation.path("matchedPolicies")) {
      if (policy.path("matchedStatements").findValuesAsText("evaluatedEffect").contains("DENY")) {
        return Bounds.shorten(policy.path("uri").asText(), Bounds.ARN);
      }
    }
    return null;
  }

  private static Cause causeOf(JsonNode answer, String policy) {
    Map<String, String> types = new HashMap<>();
    answer
        .path("policies")
        .forEach(one -> types.put(one.path("uri").asText(), one.path("type").asText()));
    return CAUSE_BY_POLICY_TYPE.getOrDefault(types.getOrDefault(policy, ""), Cause.EXPLICIT_DENY);
  }
}
