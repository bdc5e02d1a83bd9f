package io.iamend.policy;

import io.iamend.text.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A pod's refused request for a role, as far as its CloudTrail record shows it. An IRSA record has
 * a provider, and a Pod Identity record has a cluster.
 *
 * @param role the role that was asked for, which a node's Pod Identity record does not name
 * @param provider the ARN of the IAM OIDC provider that stands for the token's issuer
 * @param subject the token's subject: {@code system:serviceaccount:NAMESPACE:NAME} for a pod
 * @param clusterArn the EKS cluster of a Pod Identity request
 */
@Internal
public record TrustRequest(
    @Nullable PrincipalArn role,
    @Nullable String provider,
    @Nullable String audience,
    @Nullable String subject,
    @Nullable String clusterArn) {

  /** The name of a Pod Identity request's cluster. */
  public @Nullable String cluster() {
    return clusterArn == null ? null : clusterArn.substring(clusterArn.lastIndexOf('/') + 1);
  }
}
