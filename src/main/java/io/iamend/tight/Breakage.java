package io.iamend.tight;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The setups that a tight policy refuses, each named only where the policy holds the action. */
final class Breakage {
  private static final Release CAPA_TAGS_INTERFACES_LATE = Release.of("2.1.0");
  private static final Release CAPA_TAGS_INTERFACES_AT_LAUNCH = Release.of("2.6.0");

  private final Predicate<String> holds;
  private final List<String> points = new ArrayList<>();

  private Breakage(Predicate<String> holds) {
    this.holds = holds;
  }

  static List<String> ofCapa(
      Profile profile, @Nullable Release release, Predicate<String> holds, Limits limits) {
    Breakage list = new Breakage(holds);
    boolean oneCluster = limits.bindings().get(Variable.CLUSTER).isPresent();
    if (release != null
        && !release.isBefore(CAPA_TAGS_INTERFACES_LATE)
        && release.isBefore(CAPA_TAGS_INTERFACES_AT_LAUNCH)) {
      list.add(
          "ec2:RunInstances",
          "Creating any AWSMachine. CAPA 2.1 to 2.5 tags a machine's network interfaces only after"
              + " the launch, and fails when that is denied. Upgrade to 2.6 or later first.");
    }
    if (oneCluster && CapaRules.clusterBehindEksName(limits).isEmpty()) {
      String name = limits.bindings().fill("NAMESPACE_{{cluster}}-control-plane").replace('.', '_');
      list.add(
          "eks:CreateCluster",
          "The workers (machines, launch templates and Auto Scaling groups) of an EKS cluster with"
              + " CAPA's default name, because they are tagged %s. Pass that name as --cluster, which"
                  .formatted(name)
              + " allows both tags.");
    }
    list.add(
        "ec2:CreateVpc",
        "A VPC that CAPA does not own (network.vpc.id), and any other existing subnet, security"
            + " group, network interface or load balancer, unless you give it CAPA's tag yourself."
            + " That includes additionalSecurityGroups and the security group that EKS creates.");
    list.add(
        "ec2:RevokeSecurityGroupEgress",
        "emptyRoutesDefaultVPCSecurityGroup, because a VPC's default group has no tags.");
    list.add(
        "ec2:CreateTags",
        "Tagging a resource that was created without the ownership tag, as the Amazon VPC CNI tags"
            + " interfaces, and restoring an ownership tag that somebody removed.");
    if (oneCluster) {
      list.add("ec2:CreateTags", "Every other cluster that shares this role.");
    } else {
      list.add(
          "ec2:CreateVpc",
          "Garbage collection of the load balancers that Services leave behind, which lack CAPA's"
              + " tag. With --cluster, the cloud provider's tag counts too.");
    }
    if (profile.name().equals("capa/control-plane")) {
      list.add(
          "ec2:CreateVolume",
          oneCluster
              ? "EBS volumes, unless the CSI driver runs with --k8s-tag-cluster-id."
              : "Services of type LoadBalancer and EBS volumes, which lack CAPA's tag. With"
                  + " --cluster, the cloud provider's tag counts too.");
    }
    list.add(
        "iam:PassRole",
        limits.passRolePath() == null
            ? "Machines and EKS clusters with roles other than those that clusterawsadm creates. Put"
                + " such roles under one path and pass --pass-role-path."
            : "Machines and EKS clusters whose roles are outside " + limits.passRolePath() + ".");
    list.add(
        "eks:DeleteCluster",
        oneCluster
            ? "An EKS cluster whose name is neither that of --cluster nor CAPA's default for it."
            : "Deleting an EKS cluster that failed before CAPA could tag it.");
    return list.points;
  }

  static List<String> ofKops(Profile profile, Predicate<String> holds, Limits limits) {
    Breakage list = new Breakage(holds);
    if (profile.name().equals(Profile.KOPS_OPERATOR)) {
      list.add(
          "ec2:CreateTags",
          "A shared VPC, and shared subnets, security groups, gateways and load balancers: kops can"
              + " neither tag nor change them.");
      list.add(
          "elasticloadbalancing:CreateLoadBalancer",
          "Creating a Classic load balancer (spec.api.loadBalancer.class), which kops tags only after"
              + " creating it. Use a Network load balancer.");
      list.add(
          "ec2:DeleteVolume",
          "Deleting what add-ons created without the KubernetesCluster tag, such as Karpenter's"
              + " launch templates.");
    } else if (profile.name().equals(KopsRules.KARPENTER)) {
      list.add(
          "iam:PassRole",
          limits.passRolePath() == null
              ? "An EC2NodeClass with a role other than the cluster's nodes role."
              : "An EC2NodeClass whose role is outside " + limits.passRolePath() + ".");
      list.add("ssm:GetParameter", "Choosing images through SSM parameters of your own.");
    } else {
      list.add(
          "ec2:ModifyNetworkInterfaceAttribute",
          "Changing network interfaces without the KubernetesCluster tag, such as those of instances"
              + " that an older kops launched. Roll the nodes first.");
      list.add("ec2:CreateSnapshot", "Snapshots of volumes that lack the KubernetesCluster tag.");
      list.add("sqs:ReceiveMessage", "A termination queue that kops did not create.");
    }
    list.add(
        "kms:CreateGrant",
        "KMS grants that no AWS service asks for. Those for EBS volumes still work.");
    return list.points;
  }

  private void add(String action, String point) {
    if (holds.test(action)) {
      points.add(point);
    }
  }
}
