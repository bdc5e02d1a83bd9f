package io.iamend.denial;

import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses the calling program from its user agent, which any caller can set. */
final class UserAgents {
  private record Program(String mark, String profile, String name) {}

  private static final List<Program> PROGRAMS =
      List.of(
          new Program("aws.cluster.x-k8s.io", "capa/controllers", "CAPA's controllers"),
          new Program("karpenter.sh", "kops/karpenter", "Karpenter"),
          new Program("cluster-autoscaler", "kops/cluster-autoscaler", "the cluster autoscaler"),
          new Program(
              "elbv2.k8s.aws",
              "kops/aws-load-balancer-controller",
              "the AWS Load Balancer Controller"),
          new Program("aws-ebs-csi-driver", "kops/ebs-csi-controller", "the EBS CSI driver"),
          new Program("ExternalDNS", "kops/external-dns", "ExternalDNS"));
  private static final Pattern KOPS = Pattern.compile("(?:^|[ \\[/])kops(?:[/# \\]]|$)");
  private static final Pattern CLUSTER_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,252}");

  private UserAgents() {}

  static Hints hints(String userAgent, Caller caller, RequestContext context) {
    for (Program program : PROGRAMS) {
      if (userAgent.contains(program.mark())) {
        return new Hints(
            program.profile(), null, "the user agent is that of " + program.name(), false);
      }
    }
    String cluster = taggedCluster(context);
    if (KOPS.matcher(userAgent).find()) {
      return new Hints("kops/operator", cluster, "the user agent names kops", false);
    }
    // The kops CLI sends the Go SDK's plain user agent unless AWS_SDK_UA_APP_ID is set.
    if (cluster != null && isGoProgramOfAPerson(userAgent, caller)) {
      return new Hints(
          "kops/operator",
          cluster,
          "a Go program set the tag that kops puts on a cluster's resources",
          false);
    }
    return Hints.NONE;
  }

  private static boolean isGoProgramOfAPerson(String userAgent, Caller caller) {
    boolean person =
        userAgent.contains("darwin")
            || userAgent.contains("windows")
            || (caller instanceof Caller.Iam iam && iam.arn().kind() == PrincipalArn.Kind.USER);
    return person && userAgent.contains("aws-sdk-go") && !userAgent.contains("Terraform");
  }

  private static @Nullable String taggedCluster(RequestContext context) {
    return context.lookup("aws:RequestTag/KubernetesCluster").orElse(List.of()).stream()
        .filter(name -> CLUSTER_NAME.matcher(name).matches())
        .findFirst()
        .orElse(null);
  }
}
