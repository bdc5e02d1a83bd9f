package io.iamend.remediation;

import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;

/** Writes IAM. Both calls can be repeated, and throw {@link RefusedException} when IAM says no. */
public interface Grants {
  void put(PrincipalArn principal, String policyName, PolicyDocument document);

  /** Succeeds too if the policy or the principal is already gone. */
  void delete(PrincipalArn principal, String policyName);
}
