package io.iamend.tight;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.CapaRole;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  /** What CAPA calls an EKS cluster that was given no name. It writes a dot as an underscore. */
  private static final Pattern DEFAULT_EKS_NAME = Pattern.compile("[^_]+_(.+)-control-plane");

  private CapaRules() {}

  static List<TightForm> forms(Profile profile, Permission permission, Limits limits) {
    Ownership ownership = ownership(profile, permission.action(), limits);
    List<String> eksResources = eksResources(permission.action(), limits);
    if (!eksResources.isEmpty() && limits.bindings().get(Variable.CLUSTER).isPresent()) {
      return List.of(TightForm.on(eksResources));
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
              TightForm.anywhere(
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
    List<OwnerTag> own = new ArrayList<>(List.of(OwnerTag.CAPA_CLUSTER));
    clusterBehindEksName(limits).map(OwnerTag::capaCluster).ifPresent(own::add);
    List<OwnerTag> either = new ArrayList<>(own);
    either.add(OwnerTag.CLOUD_PROVIDER);
    boolean byProvider =
        profile.name().equals(CapaRole.CONTROL_PLANE.profile())
            && CREATED_BY_THE_CLOUD_PROVIDER.contains(action);
    return new Ownership(profile, either, byProvider ? either : own);
  }

  /**
   * CAPA tags an EKS cluster's workers with the EKS name, and its network with the Cluster's. Given
   * {@code team_prod-control-plane}, this returns {@code prod}, so that both tags count.
   */
  static Optional<String> clusterBehindEksName(Limits limits) {
    return limits
        .bindings()
        .get(Variable.CLUSTER)
        .map(DEFAULT_EKS_NAME::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1).replace('_', '.'));
  }

  /** EKS resources start without CAPA's tags, but their ARNs hold the EKS cluster's name. */
  private static List<String> eksResources(String action, Limits limits) {
    if (!action.startsWith("eks:")) {
      return List.of();
    }
    String cluster = limits.bindings().get(Variable.CLUSTER).orElse("");
    String escaped = cluster.contains(".") ? cluster.replace('.', '_') : "{{cluster}}";
    List<String> names = List.of("{{cluster}}", "*_" + escaped + "-control-plane");
    return ActionReference.find(action).stream()
        .flatMap(known -> known.resourceTypes().stream())
        .map(type -> type.arn().replace("${Partition}", "{{partition}}"))
        .filter(arn -> arn.contains("${ClusterName}"))
        .flatMap(arn -> names.stream().map(name -> arn.replace("${ClusterName}", name)))
        .map(arn -> arn.replaceAll("\\$\\{\\w+}", "*"))
        .toList();
  }

  private static TightForm passRole(Permission permission, Limits limits) {
    boolean toEks =
        permission.conditions().stream()
            .anyMatch(test -> test.values().contains("eks.amazonaws.com"));
    Stream<String> names =
        toEks
            // These three ignore namePrefix and nameSuffix.
            ? Stream.of("eks-controlplane", "eks-fargate", "eks-nodegroup")
                .map(base -> base + CapaRole.DEFAULT_SUFFIX)
            : Stream.of(CapaRole.values())
                .map(role -> "{{name-prefix}}" + role.base() + "{{name-suffix}}");
    // A role's name is unique in its account, so a star for the path admits no other role.
    List<String> roles =
        names.flatMap(name -> Stream.of(Roles.ARN + "/" + name, Roles.ARN + "/*/" + name)).toList();
    return toEks ? TightForm.on(roles) : TightForm.on(roles, Roles.passedToEc2(limits));
  }
}
