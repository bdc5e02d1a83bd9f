package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the governing scopes ask of an approval. It is stored with a case, so that a reader needs no
 * configuration, and it is computed again before every approval and every write.
 *
 * @param fingerprint changes when a governing scope does; null where no scope covers the patch
 * @param groups lists of approvers' names, from each of which one approval must come
 */
record ApprovalTerms(@Nullable String fingerprint, int needed, List<List<String>> groups) {
  static final ApprovalTerms NONE = new ApprovalTerms(null, 0, List.of());

  static ApprovalTerms of(
      Configuration configuration, PrincipalArn principal, PolicyDocument patch) {
    return configuration
        .termsFor(principal, patch.actions())
        .map(
            t ->
                new ApprovalTerms(
                    t.fingerprint(), Math.max(1, t.approvals()), t.requiredApprovers()))
        .orElse(NONE);
  }

  boolean areMetBy(List<String> people) {
    return fingerprint != null && people.size() >= needed && groupsWithout(people).isEmpty();
  }

  List<List<String>> groupsWithout(List<String> people) {
    return groups.stream().filter(group -> Collections.disjoint(group, people)).toList();
  }

  /** The status of a case that waits for nothing but approvals, of which these people gave one. */
  Status status(List<String> people) {
    String from =
        groupsWithout(people).stream()
            .map(group -> " " + requirement(group))
            .collect(Collectors.joining());
    if (people.isEmpty()) {
      return StatusCode.NEEDS_APPROVAL.in(State.AWAITING_APPROVAL, "It waits for approval." + from);
    }
    String given = "Approved by " + String.join(", ", people);
    int missing = Math.max(1, needed - people.size());
    return areMetBy(people)
        ? StatusCode.APPROVED.in(State.AWAITING_APPROVAL, given + ".")
        : StatusCode.PARTLY_APPROVED.in(
            State.AWAITING_APPROVAL, given + "; it needs " + missing + " more." + from);
  }

  static String requirement(List<String> group) {
    return "One approval must come from " + String.join(" or ", group) + ".";
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object().put("scopeFingerprint", fingerprint).put("approvalsNeeded", needed);
    node.putArray("approverGroups").addAll(groups.stream().map(Json::array).toList());
    return node;
  }

  static ApprovalTerms read(JsonNode node) {
    return new ApprovalTerms(
        Json.text(node, "scopeFingerprint"),
        node.path("approvalsNeeded").asInt(),
        StoredFields.list(node.path("approverGroups"), Json::strings));
  }
}
