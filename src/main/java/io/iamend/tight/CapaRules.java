package io.iamend.tight;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** CAPA's tight forms, after the tags that its controllers set and when they set them. */
final class CapaRules {
  /** AWS hides the key when one service calls another for the principal, hence IfExists. */
  static final Condition TLS_ONLY = Condition.of("BoolIfExists", "aws:SecureTransport", "true");

  private static final Set<String> CREATED_BY_THE_CLOUD_PROVIDER =
      Set.of(
          "ec2:CreateSecurityGroup",
          "ec2:CreateSnapshot",
          "ec2:CreateVolume",
          "elasticloadbalancing:CreateLoadBalancer",
          "elasticloadbalancing:CreateTargetGroup");

  /** The name that people choose, and the one that CAPA's templates lead to. */
  private static final List<String> EKS_NAMES =
      List.of("{{cluster}}", "*_{{cluster}}-control-plane");

  private CapaRules() {}

  static List<Form> forms(Profile profile, Permission permission, Limits limits) {
    Ownership ownership = ownership(profile, permission.action(), limits);
    List<String> eksResources = eksResources(permission.action());
    if (!eksResources.isEmpty() && limits.bindings().get(Variable.CLUSTER).isPresent()) {
      return List.of(Form.on(eksResources));
    }
    return switch (permission.action()) {
      case "iam:PassRole" -> List.of(passRole(permission, limits));
      case "iam:CreateServiceLinkedRole" ->
          permission.conditions().isEmpty()
              ? List.of(Roles.serviceLinked("elasticloadbalancing.amazonaws.com"))
              : List.of();
      // Deletes stay limited by name alone. Node and controller both delete the secret, and a tag
      // condition would turn the second call's "not found" into a denial.
      case "secretsmanager:CreateSecret" -> ownership.created(List.of("*"));
      case "eks:CreateCluster",
          "eks:CreateNodegroup",
          "eks:CreateFargateProfile",
          "eks:CreateAddon" ->
          List.of(
              Form.anywhere(
                  Condition.of(
                      "ForAnyValue:StringLike", "aws:TagKeys", "kubernetes.io/cluster/*")));
      case "eks:DeleteCluster" -> ownership.owned();
      default -> ownership.forms(permission.action());
    };
  }

  private static Ownership ownership(Profile profile, String action, Limits limits) {
    if (limits.bindings().get(Variable.CLUSTER).isEmpty()) {
      return new Ownership(profile, List.of(OwnerTag.CAPA_ROLE), List.of(OwnerTag.CAPA_ROLE));
    }
    List<OwnerTag> either = List.of(OwnerTag.CAPA_CLUSTER, OwnerTag.CLOUD_PROVIDER);
    boolean byProvider =
        profile.name().equals("capa/control-plane")
            && CREATED_BY_THE_CLOUD_PROVIDER.contains(action);
    return new Ownership(profile, either, byProvider ? either : List.of(OwnerTag.CAPA_CLUSTER));
  }

  /** EKS resources start without CAPA's tags, but their ARNs hold the EKS cluster's name. */
  private static List<String> eksResources(String action) {
    if (!action.startsWith("eks:")) {
      return List.of();
    }
    return ActionReference.find(action).stream()
        .flatMap(known -> known.resourceTypes().stream())
        .map(type -> type.arn().replace("${Partition}", "{{partition}}"))
        .filter(arn -> arn.contains("${ClusterName}"))
        .flatMap(arn -> EKS_NAMES.stream().map(name -> arn.replace("${ClusterName}", name)))
        .map(arn -> arn.replaceAll("\\$\\{\\w+}", "*"))
        .toList();
  }

  private static Form passRole(Permission permission, Limits limits) {
    boolean toEks =
        permission.conditions().stream()
            .anyMatch(test -> test.values().contains("eks.amazonaws.com"));
    Stream<String> names =
        toEks
            // These three ignore namePrefix and nameSuffix.
            ? Stream.of("eks-controlplane", "eks-fargate", "eks-nodegroup")
                .map(base -> base + ".cluster-api-provider-aws.sigs.k8s.io")
            : Stream.of("control-plane", "controllers", "nodes")
                .map(base -> "{{name-prefix}}" + base + "{{name-suffix}}");
    // A role's name is unique in its account, so a star for the path admits no other role.
    List<String> roles =
        names.flatMap(name -> Stream.of(Roles.ARN + "/" + name, Roles.ARN + "/*/" + name)).toList();
    return toEks ? Form.on(roles) : Form.on(roles, Roles.passedToEc2(limits));
  }
}
