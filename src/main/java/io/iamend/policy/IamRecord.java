package io.iamend.policy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What AWS itself says about a principal. Unlike an event's text, a pod cannot choose any of it.
 *
 * @param uniqueId the RoleId or UserId, which changes when a name is re-created
 * @param trust a role's trust policy; null for a user, and where it was not read
 * @param podIdentities the EKS Pod Identity associations that name this role, where they were read
 * @param attachedPolicyArns the managed policies that it holds, directly or through a group
 */
public record IamRecord(
    PrincipalArn arn,
    String uniqueId,
    Map<String, String> tags,
    PrincipalPolicies policies,
    @Nullable TrustPolicy trust,
    List<PodIdentityAssociation> podIdentities,
    List<String> attachedPolicyArns) {
  public IamRecord {
    tags = Map.copyOf(tags);
    podIdentities = List.copyOf(podIdentities);
    attachedPolicyArns = List.copyOf(attachedPolicyArns);
  }

  public IamRecord(
      PrincipalArn arn, String uniqueId, Map<String, String> tags, PrincipalPolicies policies) {
    this(arn, uniqueId, tags, policies, null, List.of(), List.of());
  }

  /** The service accounts that use this role, through IRSA or through Pod Identity. */
  public List<ServiceAccount> serviceAccounts() {
    return Stream.concat(
            trust == null ? Stream.empty() : trust.serviceAccounts().stream(),
            podIdentities.stream().map(PodIdentityAssociation::serviceAccount))
        .distinct()
        .toList();
  }

  public IamRecord withPolicies(PrincipalPolicies other) {
    return new IamRecord(arn, uniqueId, tags, other, trust, podIdentities, attachedPolicyArns);
  }

  public IamRecord withPodIdentities(List<PodIdentityAssociation> associations) {
    return new IamRecord(arn, uniqueId, tags, policies, trust, associations, attachedPolicyArns);
  }
}
