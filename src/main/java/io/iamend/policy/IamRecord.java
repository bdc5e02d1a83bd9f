package io.iamend.policy;

import java.util.Map;

/**
 * What IAM itself says about a principal. Unlike an event's text, a pod cannot choose any of it.
 *
 * @param uniqueId the RoleId or UserId, which changes when a name is re-created
 */
public record IamRecord(
    PrincipalArn arn, String uniqueId, Map<String, String> tags, PrincipalPolicies policies) {
  public IamRecord {
    tags = Map.copyOf(tags);
  }
}
