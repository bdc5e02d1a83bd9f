package io.iamend.catalog;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is particular to kops. {@link KopsRole} lists its roles. */
final class KopsFacts implements ToolFacts {
  /** With service-account roles, these leave the control plane for the add-ons' own roles. */
  private static final List<String> MOVED_BY_IRSA =
      List.of(
          "aws-cloud-controller-manager",
          "aws-load-balancer-controller",
          "cluster-autoscaler",
          "ebs-csi-driver",
          "kubenet",
          "nlb-security-groups",
          "node-termination-handler",
          "shield",
          "snapshot-controller",
          "waf",
          "wafv2");

  @Override
  public String title(String profile) {
    return "kops";
  }

  @Override
  public List<Recognition> evidence(String name, @Nullable IamRecord record) {
    return KopsPrincipals.evidence(name, record);
  }

  @Override
  public Optional<String> roleName(String profile, Bindings values) {
    return KopsRole.ofProfile(profile)
        .flatMap(role -> values.get(Variable.CLUSTER).map(role::nameIn));
  }

  @Override
  public List<String> turnedOffBy(String feature, String profile) {
    if (feature.equals("gossip")) {
      return List.of("route53");
    }
    boolean moved = feature.equals("irsa") && profile.equals(KopsRole.CONTROL_PLANE.profile());
    return moved ? MOVED_BY_IRSA : List.of();
  }

  @Override
  public Optional<String> specKey(String profile, @Nullable PrincipalArn principal) {
    return KopsRole.ofProfile(profile)
        .filter(
            role ->
                principal == null
                    || (principal.kind() == PrincipalArn.Kind.ROLE
                        && principal.name().startsWith(role.base() + ".")))
        .flatMap(KopsRole::specKey);
  }
}
