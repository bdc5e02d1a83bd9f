package io.iamend.plan;

import io.iamend.catalog.CapaRole;
import io.iamend.catalog.ManagedPolicy;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import java.util.List;
import java.util.stream.Stream;

/** The AWS managed policies that clusterawsadm attaches to nodes, which a boundary caps too. */
final class ManagedAttachments {
  static final String NOTICE =
      "Unless EKS is disabled, clusterawsadm also attaches AWS's AmazonEKSWorkerNodePolicy and"
          + " AmazonEKS_CNI_Policy to this role. They are not repeated here.";

  private ManagedAttachments() {}

  static boolean areOn(Profile role, ToolSpec spec, Selection flags) {
    return role.name().equals(CapaRole.NODE.profile())
        && !flags.without().contains("eks")
        && (flags.with().contains("eks") || spec.switches().getOrDefault("eks", true));
  }

  /** With ECR's read-only policy, which clusterawsadm attaches on request. */
  static List<Permission> permissions(Profile role) {
    return Stream.concat(
            role.tool().facts().managedPolicies(role.name(), List.of("eks")).stream(),
            ManagedPolicy.find("AmazonEC2ContainerRegistryReadOnly").stream())
        .flatMap(policy -> policy.permissions().stream())
        .toList();
  }
}
