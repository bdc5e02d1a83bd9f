package io.iamend.triage;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalPolicies;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the denied principal beyond the denial and the configuration.
 *
 * @param iam its record, where IAM was read
 * @param policies its current policies, from IAM or from files
 * @param assumedProfile the user's {@code --as}, for principals that are not otherwise recognised
 */
public record Evidence(
    @Nullable IamRecord iam,
    @Nullable PrincipalPolicies policies,
    @Nullable String assumedProfile) {
  public static final Evidence NONE = new Evidence(null, null, null);

  public static Evidence of(IamRecord iam) {
    return new Evidence(iam, iam.policies(), null);
  }
}
