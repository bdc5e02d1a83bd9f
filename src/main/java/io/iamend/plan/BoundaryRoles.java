package io.iamend.plan;

import io.iamend.boundary.BoundaryRequest;
import io.iamend.boundary.BoundaryRequest.Role;
import io.iamend.boundary.BoundaryRequest.Sharing;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.CapaRole;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The roles on which a tool puts one and the same boundary, and what they may share. */
final class BoundaryRoles {
  static final String CONTROL_PLANE = KopsRole.CONTROL_PLANE.profile();

  /** Roles whose credentials any workload or guest may reach. A boundary never widens them. */
  private static final Set<String> WORKERS =
      Set.of("kops/node", "kops/bastion", "capa/node", "eks/node", "eks/fargate");

  private BoundaryRoles() {}

  /** The profile, and the others that get its boundary. */
  static List<Profile> sharingWith(Profile profile, Catalog catalog) {
    if (!isShared(profile.name())) {
      return List.of(profile);
    }
    List<String> names = catalog.profileNames();
    return Stream.concat(
            Stream.of(KopsRole.values()).map(KopsRole::profile),
            Stream.of(CapaRole.values()).map(CapaRole::profile))
        .filter(name -> name.startsWith(profile.tool().code() + "/") && names.contains(name))
        .map(catalog::profile)
        .toList();
  }

  static boolean isShared(String profile) {
    return KopsRole.ofProfile(profile).isPresent() || CapaRole.ofProfile(profile).isPresent();
  }

  /** Whose boundary it is: a tool's, where the roles share one, or else the profile's own. */
  static String owner(Profile subject) {
    return isShared(subject.name()) ? subject.tool().code() : subject.name();
  }

  /** A role that shares its boundary with no other is never tested by name, so any name will do. */
  static Role role(Profile profile, Bindings bindings, List<Statement> statements) {
    String label = profile.name();
    Optional<String> name = profile.tool().facts().roleName(label, bindings);
    if (isShared(label) && name.isEmpty()) {
      throw new InputException("the boundary for " + owner(profile) + " needs --cluster");
    }
    return new Role(label, name.orElse("any"), !WORKERS.contains(label), statements);
  }

  static BoundaryRequest request(Profile subject, List<Role> roles) {
    // kops puts the boundary on its workloads' roles too. CAPA's controllers may run as anybody.
    boolean kops = isShared(subject.name()) && subject.tool() == Tool.KOPS;
    List<String> labels = roles.stream().map(Role::label).toList();
    return new BoundaryRequest(
        roles,
        kops ? null : subject.name(),
        sharings(labels).stream()
            .filter(one -> labels.containsAll(one.givers()) && labels.containsAll(one.takers()))
            .filter(one -> !one.givers().isEmpty() && !one.takers().isEmpty())
            .toList(),
        subject.name().equals(Profile.KOPS_OPERATOR));
  }

  // Karpenter can pass any role, so it may take from the others and never gives.
  private static List<Sharing> sharings(List<String> labels) {
    List<String> addOns = labels.stream().filter(BoundaryRoles::isAddOn).toList();
    List<String> givers = addOns.stream().filter(role -> !role.equals("kops/karpenter")).toList();
    List<String> controlPlane = List.of(CONTROL_PLANE);
    return List.of(
        new Sharing(
            List.of("capa/control-plane"),
            List.of("capa/controllers"),
            "capa/controllers may be given all that capa/control-plane may. It can pass that role"
                + " to a machine in any case."),
        new Sharing(
            givers,
            Stream.concat(addOns.stream(), controlPlane.stream()).toList(),
            "The control plane and each add-on may be given what any add-on but Karpenter may."),
        new Sharing(
            controlPlane,
            List.of("kops/apiserver"),
            "Outside S3, an API server may be given what the control plane may. It holds the"
                + " cluster's keys in any case."),
        new Sharing(
            controlPlane,
            addOns,
            "Outside S3, each add-on may be given what the control plane may."));
  }

  /** The add-on's short name, if the profile is one's service-account role. */
  static Optional<String> addOn(Profile profile) {
    return Optional.of(profile.name())
        .filter(BoundaryRoles::isAddOn)
        .map(name -> name.substring("kops/".length()));
  }

  static boolean isAddOn(String profile) {
    return KopsRole.ofProfile(profile).flatMap(KopsRole::serviceAccount).isPresent();
  }

  static boolean needsRoute53(Profile profile) {
    return Set.of("kops/cert-manager", "kops/dns-controller", "kops/external-dns")
        .contains(profile.name());
  }
}
