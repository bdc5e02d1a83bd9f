package io.iamend.triage;

import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.List;

/** Why a principal is denied. Findings of one principal that share a diagnosis are one incident. */
@Internal
public enum DiagnosisCode implements Coded {
  /** The principal's release grants the action, and its policy does not. */
  OUTDATED_POLICY,
  /** Only a later release, an optional feature or nothing upstream grants the action. */
  MISSING_PERMISSION,
  /** The policy has the action under a condition that the request did not meet. */
  FAILED_CONDITION,
  /** The call was made with other credentials than intended, such as a node's. */
  WRONG_IDENTITY,
  /** A trust policy, IRSA, Pod Identity or a token is at fault. */
  IDENTITY_SETUP,
  /** An SCP, RCP, boundary, session policy, endpoint policy or explicit Deny stops the call. */
  GUARDRAIL,
  /** A bucket's, key's or queue's own policy stops the call. */
  RESOURCE_POLICY,
  /** The account lacks something, such as a service-linked role. */
  ACCOUNT_SETUP;

  /** What a finding's reason code alone implies, as for one that was stored with no diagnosis. */
  static List<DiagnosisCode> impliedBy(Verdict verdict, String reason) {
    if (verdict.hasPatch()) {
      return List.of(MISSING_PERMISSION);
    }
    return switch (reason) {
      case "condition-failed", "outside-conditions" -> List.of(FAILED_CONDITION);
      case "denied-by-resource-policy", "not-a-role-or-user" -> List.of(RESOURCE_POLICY);
      case "denied-by-trust-policy", "bad-credentials" -> List.of(IDENTITY_SETUP);
      case "already-allowed" -> List.of(GUARDRAIL, RESOURCE_POLICY);
      case "action-not-in-profile", "resource-not-in-profile" ->
          List.of(WRONG_IDENTITY, MISSING_PERMISSION);
      case "feature-not-enabled",
          "dropped-by-release",
          "unmodifiable-principal",
          "unrecognised-principal",
          "principal-unknown",
          "value-unknown" ->
          List.of(MISSING_PERMISSION);
      default -> verdict == Verdict.BLOCKED ? List.of(GUARDRAIL) : List.of();
    };
  }
}
