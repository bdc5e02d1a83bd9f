package io.iamend.denial.log;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which program wrote an entry, by its name, its source files, its kinds or its phrases. */
final class Programs {
  /**
   * A program and the catalog profile that it runs under.
   *
   * @param pod whether it is an add-on, which should have a role of its own
   * @param marks in lower case; plain text, which is searched far faster than a pattern
   */
  record Program(String profile, String name, boolean pod, List<String> marks) {}

  private static final Program CAPA_NODE =
      host("capa/node", "a CAPA machine fetching its user data", "aws.cluster.x-k8s.io encrypted");
  private static final Program NODEUP =
      host(
          "kops/node",
          "nodeup",
          "nodeup[",
          "nodeup:",
          "running nodeup",
          "kops-configuration",
          "error building loader");
  private static final Program CONTROL_PLANE =
      host(
          "kops/control-plane",
          "kops on a control-plane node",
          "protokube",
          "kops-controller",
          "etcd-manager");

  /** The first that matches wins, so programs that quote others' words come first. */
  static final List<Program> ALL =
      List.of(
          CAPA_NODE,
          NODEUP,
          host(
              "kops/operator",
              "the kops CLI",
              "error running task",
              "executor.go:",
              "kops create ",
              "kops update ",
              "kops delete ",
              "kops get ",
              "kops edit ",
              "kops export ",
              "kops replace ",
              "kops validate ",
              "kops rolling-update ",
              "kops reconcile ",
              "error reading cluster configuration",
              "error reading state store",
              "querying for valid regions",
              "error listing sqs queues",
              "error listing eventbridge",
              "error listing iam "),
          CONTROL_PLANE,
          host(
              "kops/node",
              "nodeup",
              "/pki/private/kube-router/",
              "/pki/private/kube-proxy/",
              "/pki/private/kubelet/"),
          host(
              "capa/controllers",
              "CAPA's controllers",
              "awscluster",
              "awsmachine",
              "awsmanagedc",
              "awsmanagedm",
              "awsfargateprofile",
              "infrastructure.cluster.x-k8s.io",
              "controlplane.cluster.x-k8s.io",
              "cluster-api-provider-aws/",
              "capa-controller",
              "capa-system",
              "error reconciling cluster object",
              "to reconcile network",
              "to reconcile load balancer",
              "to reconcile security group",
              "to reconcile bastion",
              "to reconcile control plane",
              "failed to apply security groups to load balancer",
              "-apiserver\": accessdenied",
              "-apiserver\": operation error",
              "targetgroup/apiserver-target"),
          pod(
              "kops/karpenter",
              "Karpenter",
              "karpenter.sh",
              "karpenter.k8s.aws",
              "pod/karpenter",
              "nodeclaim",
              "ec2nodeclass",
              "controller.provision"),
          pod(
              "kops/aws-load-balancer-controller",
              "the AWS Load Balancer Controller",
              "failed deploy model",
              "failed build model",
              "elbv2.k8s.aws",
              "targetgroupbinding",
              "pod/aws-load-balancer-controller",
              "alb-ingress-controller\"",
              "\"controller\":\"ingress\"",
              "controller.ingress\"",
              "controller.service\""),
          pod(
              "kops/cluster-autoscaler",
              "the cluster autoscaler",
              "pod/cluster-autoscaler",
              "aws_manager.go",
              "aws_wrapper.go",
              "auto_scaling_groups.go",
              "autoscaler.go",
              "aws_cloud_provider.go",
              "failed to regenerate asg cache",
              "failed to create aws manager"),
          pod(
              "kops/ebs-csi-controller",
              "the EBS CSI driver",
              "ebs.csi.aws.com",
              "pod/ebs-csi",
              "could not create volume",
              "could not attach volume",
              "could not detach volume",
              "could not delete volume",
              "could not resize volume",
              "could not create snapshot"),
          pod(
              "kops/aws-cloud-controller-manager",
              "the AWS cloud controller manager",
              "pod/aws-cloud-controller",
              "failed to ensure load balancer",
              "syncloadbalancerfailed",
              "aws_loadbalancer.go",
              "tagging_controller.go",
              "node_lifecycle_controller.go"),
          pod("kops/dns-controller", "dns-controller", "pod/dns-controller", "dnscontroller.go"),
          pod("kops/external-dns", "ExternalDNS", "pod/external-dns", "failure in zone "),
          pod(
              "kops/cert-manager",
              "cert-manager",
              "pod/cert-manager",
              "cert-manager/controller",
              "cert-manager/challenges",
              "cert-manager.controller",
              "error presenting challenge"),
          pod("kops/kube-router", "kube-router", "pod/kube-router", "source destination check"),
          pod(
              "kops/aws-node-termination-handler", "the node termination handler",
              "pod/aws-node-termination-handler", "interruption event"));

  /** Where CAPA keeps user data, which only its machines read. */
  private static final Pattern CAPA_USER_DATA =
      Pattern.compile(
          "(?:GetSecretValue|GetParameter) on resource: \\S{0,128}?(?:aws\\.|/)cluster\\.x-k8s\\.io/");

  private Programs() {}

  static @Nullable Program of(String entry) {
    if (entry.contains("cluster.x-k8s.io/") && CAPA_USER_DATA.matcher(entry).find()) {
      return CAPA_NODE;
    }
    String text = entry.toLowerCase(Locale.ROOT);
    Program program =
        ALL.stream()
            .filter(p -> p.marks().stream().anyMatch(text::contains))
            .findFirst()
            .orElse(null);
    // nodeup runs on every machine, and reads the configuration of its own role.
    boolean controlPlane =
        text.contains("/igconfig/master/") || text.contains("/igconfig/control-plane/");
    return NODEUP.equals(program) && controlPlane ? CONTROL_PLANE : program;
  }

  private static Program host(String profile, String name, String... marks) {
    return new Program(profile, name, false, List.of(marks));
  }

  private static Program pod(String profile, String name, String... marks) {
    return new Program(profile, name, true, List.of(marks));
  }
}
