package io.iamend.policy;

import io.iamend.text.Internal;

/** EKS's record that the pods of one service account in one cluster use a role. */
@Internal
public record PodIdentityAssociation(
    String cluster, ServiceAccount serviceAccount, PrincipalArn role) {}
