package io.iamend.denial.log;

import io.iamend.denial.Caller;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which program wrote an entry, by its name, its source files, its kinds or its phrases. */
final class Programs {
  /**
   * A program and the catalog profile that it runs under.
   *
   * @param pod whether it runs in a pod, and so should have a role of its own
   */
  record Program(String profile, String name, boolean pod, Pattern marks) {}

  private static final Program CAPA_NODE =
      host(
          "capa/node",
          "a CAPA machine fetching its user data",
          "aws\\.cluster\\.x-k8s\\.io encrypted cloud-init");

  /** The first that matches wins, so programs that quote others' words come first. */
  private static final List<Program> PROGRAMS =
      List.of(
          CAPA_NODE,
          host(
              "kops/control-plane",
              "nodeup on a control-plane node",
              "(?:running nodeup|nodeup\\[).{0,400}?/igconfig/(?i:master|control-?plane)"),
          host(
              "kops/node",
              "nodeup",
              "nodeup[\\[:]|running nodeup|kops-configuration|error building loader"),
          host(
              "kops/operator",
              "the kops CLI",
              "error running task|executor\\.go:|kops (?:create|update|delete|get|edit|export|replace"
                  + "|validate|rolling-update|upgrade|toolbox|reconcile) |error reading cluster configuration"
                  + "|error reading state store|querying for valid regions"
                  + "|error listing (?:SQS queues|EventBridge rules|IAM (?:instance profiles|roles))"
                  + "|(?:create|update|delete)_cluster\\.go"),
          host(
              "kops/control-plane",
              "kops on a control-plane node",
              "protokube|kops-controller|etcd-manager"),
          host("kops/node", "nodeup", "/pki/private/(?:kube-router|kube-proxy|kubelet)/"),
          host(
              "capa/controllers",
              "CAPA's controllers",
              "(?i:aws(?:managed)?(?:cluster|machine|controlplane))|AWSFargateProfile"
                  + "|(?:infrastructure|controlplane)\\.cluster\\.x-k8s\\.io|cluster-api-provider-aws[/@]"
                  + "|capa-(?:controller|system)|Error reconciling (?:cluster|machine) object"
                  + "|(?:failed|unable) to reconcile (?:network|load balancer|security group|bastion"
                  + "|control plane)|failed to apply security groups to load balancer"
                  + "|load balancer \"[\\w.-]{1,64}-apiserver\"|targetgroup/apiserver-target"),
          pod(
              "kops/karpenter",
              "Karpenter",
              "karpenter\\.(?:sh|k8s\\.aws)|pod/karpenter|(?i:nodeclaim|ec2nodeclass)"
                  + "|controller\\.provision"),
          pod(
              "kops/aws-load-balancer-controller",
              "the AWS Load Balancer Controller",
              "Failed ?(?:[Dd]eploy|[Bb]uild) ?[Mm]odel|elbv2\\.k8s\\.aws|(?i:targetgroupbinding)"
                  + "|pod/aws-load-balancer-controller|alb-ingress-controller"
                  + "|\"controller\": ?\"ingress\"|controllers?\\.(?:ingress|service)\""),
          pod(
              "kops/cluster-autoscaler",
              "the cluster autoscaler",
              "pod/cluster-autoscaler|(?:aws_manager|aws_wrapper|auto_scaling_groups|static_autoscaler"
                  + "|aws_cloud_provider)\\.go|Failed to (?:regenerate ASG cache|create AWS Manager)"),
          pod(
              "kops/ebs-csi-driver",
              "the EBS CSI driver",
              "ebs\\.csi\\.aws\\.com|pod/ebs-csi|Could not (?:create|attach|detach|delete|resize) "
                  + "(?:volume|snapshot)"),
          pod(
              "kops/aws-cloud-controller-manager",
              "the AWS cloud controller manager",
              "pod/aws-cloud-controller|failed to ensure load balancer|SyncLoadBalancerFailed"
                  + "|(?:aws_loadbalancer|tagging_controller|node_lifecycle_controller)\\.go"),
          pod("kops/dns-controller", "dns-controller", "pod/dns-controller|dnscontroller\\.go"),
          pod("kops/external-dns", "ExternalDNS", "pod/external-dns|Failure in zone "),
          pod(
              "kops/cert-manager",
              "cert-manager",
              "pod/cert-manager|cert-manager[/.](?:controller|challenges)|Error presenting challenge"),
          pod(
              "kops/aws-node-termination-handler",
              "the node termination handler",
              "pod/aws-node-termination-handler|interruption event"));

  /** Where CAPA keeps user data, which only its machines read. */
  private static final Pattern CAPA_USER_DATA =
      Pattern.compile(
          "(?:GetSecretValue|GetParameter) on resource: \\S{0,128}?(?:aws\\.|/)cluster\\.x-k8s\\.io/");

  private Programs() {}

  static @Nullable Program of(String entry) {
    if (CAPA_USER_DATA.matcher(entry).find()) {
      return CAPA_NODE;
    }
    return PROGRAMS.stream().filter(p -> p.marks().matcher(entry).find()).findFirst().orElse(null);
  }

  /**
   * Whether the program's profile can be this caller's. A pod on an instance's role has fallen back
   * from its own, and an add-on under a role of EKS's is not kops's.
   */
  static boolean fits(Program program, Caller caller) {
    if (caller instanceof Caller.Iam iam && program.pod()) {
      return iam.credentials() != Caller.Credentials.INSTANCE_PROFILE
          && !iam.arn().name().toLowerCase(Locale.ROOT).contains("eks");
    }
    return true;
  }

  private static Program host(String profile, String name, String marks) {
    return new Program(profile, name, false, Pattern.compile(marks));
  }

  private static Program pod(String profile, String name, String marks) {
    return new Program(profile, name, true, Pattern.compile(marks));
  }
}
