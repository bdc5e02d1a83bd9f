package io.iamend.plan;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Sensitivity;
import java.util.List;
import java.util.stream.Stream;

/** The AWS managed policies that clusterawsadm attaches to nodes, which a boundary caps too. */
final class ManagedAttachments {
  static final String NOTICE =
      "Unless EKS is disabled, clusterawsadm also attaches AWS's AmazonEKSWorkerNodePolicy and"
          + " AmazonEKS_CNI_Policy to this role. They are not repeated here.";

  private ManagedAttachments() {}

  static boolean areOn(Profile role, ToolSpec spec, Selection flags) {
    return role.name().equals("capa/node")
        && !flags.without().contains("eks")
        && (flags.with().contains("eks") || spec.switches().getOrDefault("eks", true));
  }

  static List<Permission> permissions() {
    return Stream.of(
            of(
                "AmazonEKSWorkerNodePolicy",
                "*",
                """
                ec2:DescribeRouteTables ec2:DescribeSecurityGroups ec2:DescribeSubnets
                ec2:DescribeVolumes ec2:DescribeVolumesModifications ec2:DescribeVpcs
                eks:DescribeCluster eks-auth:AssumeRoleForPodIdentity
                """),
            of(
                "AmazonEKS_CNI_Policy",
                "*",
                """
                ec2:AssignPrivateIpAddresses ec2:AttachNetworkInterface ec2:CreateNetworkInterface
                ec2:DeleteNetworkInterface ec2:DetachNetworkInterface
                ec2:ModifyNetworkInterfaceAttribute ec2:UnassignPrivateIpAddresses
                """),
            of(
                "AmazonEKS_CNI_Policy",
                "arn:{{partition}}:ec2:*:*:network-interface/*",
                "ec2:CreateTags"),
            of(
                "AmazonEC2ContainerRegistryReadOnly",
                "*",
                """
                ecr:DescribeImages ecr:DescribeImageScanFindings ecr:GetLifecyclePolicy
                ecr:GetLifecyclePolicyPreview ecr:ListTagsForResource
                """))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Permission> of(String policy, String resource, String actions) {
    return Stream.of(actions.strip().split("\\s+"))
        .map(
            action ->
                new Permission(
                    action,
                    List.of(resource),
                    List.of(),
                    List.of("eks"),
                    Sensitivity.isSensitive(action, List.of(resource), List.of()),
                    List.of(),
                    new Permission.Provenance(null, null, "AWS managed policy " + policy, false),
                    "clusterawsadm attaches it to the nodes' role for EKS.",
                    List.of()))
        .toList();
  }
}
