package io.iamend.tight;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.policy.Condition;
import java.util.List;
import java.util.Map;

/**
 * Tight forms for what kops grants with no condition. Upstream's own conditions stay as they are.
 */
final class KopsRules {
  static final String KARPENTER = "kops/karpenter";

  // Clusters often run in a shared VPC, and kops's own conditions allow for that.
  private static final Map<String, List<String>> SHARED_NETWORK =
      Map.of(
          "ec2:CreateFleet", List.of("subnet"),
          "ec2:CreateNetworkInterface", List.of("security-group", "subnet"),
          "ec2:CreateSecurityGroup", List.of("vpc"),
          "ec2:ModifyNetworkInterfaceAttribute", List.of("security-group"),
          "ec2:RunInstances", List.of("security-group", "subnet"));

  private KopsRules() {}

  static List<TightForm> forms(Profile profile, Permission permission, Limits limits) {
    if (!permission.conditions().isEmpty()) {
      return List.of();
    }
    boolean karpenter = profile.name().equals(KARPENTER);
    List<OwnerTag> tag = List.of(karpenter ? OwnerTag.CLOUD_PROVIDER : OwnerTag.KOPS);
    Ownership ownership = new Ownership(profile, tag, tag);
    String action = permission.action();
    List<String> shared = SHARED_NETWORK.get(action);
    if (shared != null) {
      return ownership.forms(Ec2Call.of(action).orElseThrow().borrowing(shared));
    }
    return switch (action) {
      case "iam:CreateServiceLinkedRole" ->
          List.of(
              Roles.serviceLinked(
                  karpenter ? "spot.amazonaws.com" : "elasticloadbalancing.amazonaws.com"));
      case "iam:PassRole" ->
          karpenter
              ? List.of(
                  TightForm.on(List.of(Roles.ARN + "/{{node-role}}"), Roles.passedToEc2(limits)))
              : List.of();
      case "iam:AddRoleToInstanceProfile",
          "iam:DeleteInstanceProfile",
          "iam:RemoveRoleFromInstanceProfile",
          "iam:TagInstanceProfile" ->
          karpenter ? ownership.owned() : List.of();
      case "ssm:GetParameter" ->
          karpenter
              ? List.of(TightForm.on(List.of("arn:{{partition}}:ssm:*:*:parameter/aws/service/*")))
              : List.of();
      case "sqs:DeleteMessage", "sqs:ReceiveMessage" -> ownership.owned();
      case "kms:CreateGrant" ->
          List.of(TightForm.anywhere(Condition.of("Bool", "kms:GrantIsForAWSResource", "true")));
      // The kops CLI does not tag the listeners that it creates.
      case "elasticloadbalancing:DeleteListener" ->
          profile.name().equals(Profile.KOPS_OPERATOR) ? List.of() : ownership.owned();
      default -> ownership.forms(action);
    };
  }
}
