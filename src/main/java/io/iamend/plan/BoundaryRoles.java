package io.iamend.plan;

import static java.util.Map.entry;

import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The roles on which a tool puts one and the same boundary, and their names. */
final class BoundaryRoles {
  private static final Map<String, String> INSTANCE_ROLES =
      Map.of(
          "kops/control-plane", "{{control-plane-role}}",
          "kops/node", "{{node-role}}",
          "kops/apiserver", "{{apiserver-role}}",
          "kops/bastion", "{{bastion-role}}",
          // A CAPA role may have a path.
          "capa/control-plane", "*{{name-prefix}}control-plane{{name-suffix}}",
          "capa/controllers", "*{{name-prefix}}controllers{{name-suffix}}",
          "capa/node", "*{{name-prefix}}nodes{{name-suffix}}");
  private static final Map<String, String> ADD_ON_ROLES =
      Map.ofEntries(
          entry("kops/aws-cloud-controller-manager", "{{cloud-controller-manager-role}}"),
          entry("kops/aws-load-balancer-controller", "{{load-balancer-controller-role}}"),
          entry("kops/aws-node-termination-handler", "{{termination-handler-role}}"),
          entry("kops/cert-manager", "{{cert-manager-role}}"),
          entry("kops/cluster-autoscaler", "{{cluster-autoscaler-role}}"),
          entry("kops/dns-controller", "{{dns-controller-role}}"),
          entry("kops/ebs-csi-controller", "{{ebs-csi-controller-role}}"),
          entry("kops/external-dns", "{{external-dns-role}}"),
          entry("kops/karpenter", "{{karpenter-role}}"),
          entry("kops/kube-router", "{{kube-router-role}}"));

  private BoundaryRoles() {}

  /** The profile, and the others that get its boundary. */
  static List<Profile> sharingWith(Profile profile, Catalog catalog) {
    if (!isShared(profile.name())) {
      return List.of(profile);
    }
    Tool tool = profile.tool();
    return catalog.profileNames().stream()
        .filter(BoundaryRoles::isShared)
        .map(catalog::profile)
        .filter(other -> other.tool() == tool)
        .toList();
  }

  static boolean isShared(String profile) {
    return INSTANCE_ROLES.containsKey(profile) || ADD_ON_ROLES.containsKey(profile);
  }

  /** The role's name, with placeholders. */
  static String nameOf(String profile) {
    return Objects.requireNonNull(INSTANCE_ROLES.getOrDefault(profile, ADD_ON_ROLES.get(profile)));
  }

  /** The add-on's short name, if the profile is one's service-account role. */
  static Optional<String> addOn(Profile profile) {
    return Optional.of(profile.name())
        .filter(BoundaryRoles::isAddOn)
        .map(name -> name.substring("kops/".length()));
  }

  static boolean isAddOn(String profile) {
    return ADD_ON_ROLES.containsKey(profile);
  }

  static boolean needsRoute53(Profile profile) {
    return Set.of("kops/cert-manager", "kops/dns-controller", "kops/external-dns")
        .contains(profile.name());
  }
}
