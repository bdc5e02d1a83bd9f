package io.iamend.triage;

import io.iamend.denial.Cause;
import io.iamend.denial.Symptom;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Shell;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everyday faults of setup that look like a principal reaching beyond its profile.
 *
 * <p>A finding with one of these causes is {@code blocked} instead of {@code unexpected}, and so
 * stays out of security's channel. Each is therefore tied to the action that was denied: words or a
 * user agent alone, which the caller chooses, cannot make any other call look ordinary.
 */
record OrdinaryCauses(DeniedCall call) {
  private static final String SPOT = "spot.amazonaws.com";

  /** The services whose linked roles a cluster needs. */
  private static final Set<String> CLUSTER_SERVICES =
      Set.of(
          "spot",
          "spotfleet",
          "ec2fleet",
          "autoscaling",
          "elasticloadbalancing",
          "elasticfilesystem",
          "eks",
          "eks-nodegroup",
          "eks-fargate");

  private static final Pattern LINKED_ROLE_PATH =
      Pattern.compile(":role/aws-service-role/([a-z0-9.-]+)/");
  private static final Pattern CNI_ACTION =
      Pattern.compile(
          "ec2:(?:(?:Create|Attach|Detach|Delete|Describe)NetworkInterfaces?"
              + "|ModifyNetworkInterfaceAttribute|(?:Assign|Unassign)(?:PrivateIp|Ipv6)Addresses)");
  private static final Set<String> OTHER_CNI_ACTIONS =
      Set.of(
          "ec2:CreateTags",
          "ec2:DescribeInstances",
          "ec2:DescribeInstanceTypes",
          "ec2:DescribeSecurityGroups",
          "ec2:DescribeSubnets",
          "ec2:DescribeTags");

  Optional<PossibleCause> find() {
    return assumesItself().or(this::roleRefusesCaller).or(this::noLinkedRole).or(this::cniOnNode);
  }

  private Optional<PossibleCause> assumesItself() {
    PrincipalArn caller = call.principal();
    PrincipalArn target = target();
    boolean itself =
        (caller == null || target == null)
            ? call.shows(Symptom.ASSUMES_ITSELF)
            : caller.uniqueName().equals(target.uniqueName());
    if (!itself || !call.is("sts:AssumeRole")) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.IDENTITY_SETUP,
            "The role tried to assume itself. The program already has this role, and is also"
                + " configured to assume it.",
            "Remove the role from the program's own settings, such as an Issuer's or a"
                + " SecretStore's `role`, `--aws-assume-role` or `role_arn`.",
            null));
  }

  private Optional<PossibleCause> roleRefusesCaller() {
    boolean tagging = call.is("sts:TagSession");
    boolean ofCapa = "capa/controllers".equals(call.decision().profile());
    if (!(tagging || call.is("sts:AssumeRole")) || (call.isOnInstanceRole() && !ofCapa)) {
      return Optional.empty();
    }
    // AWS has then named the caller's own policies, and the decision has what they lack.
    if (call.denial().cause() == Cause.MISSING_ALLOW && call.decision().patch() != null) {
      return Optional.empty();
    }
    String why =
        tagging
            ? "The caller's session has tags, as Pod Identity's do, and may not pass them on to the"
                + " role that it assumes."
            : "The caller could not assume another role%s."
                .formatted(ofCapa ? ", as CAPA does for an AWSClusterRoleIdentity" : "");
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.IDENTITY_SETUP,
            why,
            "That role must exist, and its trust policy must allow this caller %s, with any external id that the caller sends. The caller's own policy may need the same action on that role."
                .formatted(call.action()),
            CredentialCauses.showTrust(target()) + " in that role's account."));
  }

  private Optional<PossibleCause> noLinkedRole() {
    String service = call.is("iam:CreateServiceLinkedRole") ? linkedService() : null;
    if (service == null || !CLUSTER_SERVICES.contains(service.replace(".amazonaws.com", ""))) {
      return Optional.empty();
    }
    String name = Shell.quote(service);
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.ACCOUNT_SETUP,
            "The account has no service-linked role for %s yet, and this caller may not create it."
                .formatted(service),
            "Create it once, as an administrator: `aws iam create-service-linked-role"
                + " --aws-service-name %s`.".formatted(name),
            "`aws iam list-roles --path-prefix /aws-service-role/%s/` lists none."
                .formatted(name)));
  }

  private @Nullable String linkedService() {
    List<String> named = call.denial().context().lookup("iam:AWSServiceName").orElse(List.of());
    if (!named.isEmpty()) {
      return named.get(0);
    }
    // A report often blanks out the ARN's account, which leaves the path only in the message.
    Matcher path =
        LINKED_ROLE_PATH.matcher(
            Objects.toString(
                call.denial().resource(), String.valueOf(call.denial().occurrence().message())));
    if (path.find()) {
      return path.group(1);
    }
    if (call.shows(Symptom.NO_NODE_GROUP_ROLE)) {
      return "eks-nodegroup.amazonaws.com";
    }
    return call.shows(Symptom.NO_SPOT_ROLE) ? SPOT : null;
  }

  private Optional<PossibleCause> cniOnNode() {
    String action = String.valueOf(call.action());
    boolean ofCni =
        CNI_ACTION.matcher(action).matches()
            || (OTHER_CNI_ACTIONS.contains(action)
                && "addon/amazon-vpc-cni-k8s".equals(call.denial().details().program()));
    if (!ofCni || !call.isOnInstanceRole() || !call.isOutsideProfile()) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.MISSING_PERMISSION,
            "The VPC CNI needs %s. It uses the node's role unless it has its own, and this role's profile does not include the CNI's policy."
                .formatted(action),
            "Give the service account kube-system/aws-node a role with AmazonEKS_CNI_Policy, or"
                + " attach that policy to the node's role where that role is defined.",
            "`kubectl get daemonset aws-node -n kube-system` shows whether the cluster runs the CNI."));
  }

  private @Nullable PrincipalArn target() {
    return PrincipalArn.parse(String.valueOf(call.denial().resource())).orElse(null);
  }
}
