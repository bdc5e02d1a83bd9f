package io.iamend.audit;

import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An inline policy that iamend wrote and that is still in force.
 *
 * @param approvedBy empty for an automatic grant; null where no stack's records know the grant
 * @param expiresAt null where it never expires, or no stack's records know it
 * @param warning how IAM differs from the stack's records, if it does
 */
@Internal
public record AuditedGrant(
    PrincipalArn principal,
    String policyName,
    List<String> actions,
    @Nullable List<String> approvedBy,
    @Nullable String why,
    @Nullable Instant appliedAt,
    @Nullable Instant expiresAt,
    @Nullable String warning) {

  public AuditedGrant {
    actions = List.copyOf(actions);
    approvedBy = approvedBy == null ? null : List.copyOf(approvedBy);
  }

  /** Tells grants apart as IAM does. */
  String key() {
    return principal.uniqueName() + " " + policyName;
  }

  AuditedGrant warning(List<String> realActions, String text) {
    return new AuditedGrant(
        principal, policyName, realActions, approvedBy, why, appliedAt, expiresAt, text);
  }
}
