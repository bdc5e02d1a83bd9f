package io.iamend.tight;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.policy.Glob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The price of a tight policy.
 *
 * @param untightened actions that still reach other people's resources, and why
 * @param stopsWorking setups that upstream's policy allows and the tight one does not
 */
public record Caveats(List<String> untightened, List<String> stopsWorking) {
  /** Every resource, or every resource of one type. */
  private static final Pattern OPEN =
      Pattern.compile("\\*|(?:[^:]*:){5}(?:[\\w-]+[/:])?\\*(?:/\\*)*|.*:autoScalingGroupName/\\*");

  private static final String READS =
      "These only read, and look at resources before it is known whose they are.";
  private static final String NO_RESOURCE = "IAM cannot limit these to a resource.";

  /** The first entry whose pattern matches an open action gives the reason. */
  private static final List<Map.Entry<String, String>> REASONS =
      List.of(
          Map.entry(
              "ec2:RunInstances ec2:CreateFleet",
              "A new instance must carry the tag, but the image, snapshots, key pair and network"
                  + " interfaces that it starts with need not be the cluster's."),
          Map.entry("ec2:*Hosts", "CAPA does not put its ownership tags on dedicated hosts."),
          Map.entry(
              "ec2:AuthorizeSecurityGroup*",
              "A security group must carry the tag; the new rule in it need not."),
          Map.entry(
              "ec2:DisassociateAddress",
              "An address must carry the tag; a NAT gateway's interface has none."),
          Map.entry(
              "ec2:Allocate* ec2:Associate*CidrBlock ec2:CreateVpc ec2:CreateSubnet",
              "Addresses may come from any pool, since pools belong to the network's administrator."),
          Map.entry(
              "ec2:CreateSecurityGroup ec2:*NetworkInterface ec2:ModifyNetworkInterfaceAttribute",
              "The VPC, subnets and security groups in use may be shared ones, without the tag."),
          Map.entry(
              "eks:TagResource eks:UntagResource",
              "CAPA tags an EKS cluster only after creating it, so tagging must stay open and can"
                  + " claim another EKS cluster. The tag test on eks:DeleteCluster stops accidents,"
                  + " not an attacker. --cluster holds EKS to one cluster by name; --without eks drops it."),
          Map.entry(
              "eks:*",
              "EKS resources start with kubernetes.io/cluster/NAME alone, and IAM cannot match a"
                  + " resource's tag by part of its key."),
          Map.entry(
              "ecr:*",
              "Images come from repositories that the cluster does not own, AWS's among them."),
          Map.entry("kms:*", "The keys are yours to choose; limit their use in each key's policy."),
          Map.entry(
              "sts:AssumeRole", "The roles are yours to choose; their trust policies limit it."),
          Map.entry(
              "iam:*Role iam:*RolePolicy iam:*OpenIDConnectProvider*",
              "The names are chosen at run time. Where it can write a role's policies, the"
                  + " principal is in effect an administrator."),
          Map.entry(
              "elasticloadbalancing:DeleteListener autoscaling:DeleteLaunchConfiguration",
              "kops creates these without tags."));

  public Caveats {
    untightened = List.copyOf(untightened);
    stopsWorking = List.copyOf(stopsWorking);
  }

  /** The caveats of permissions that {@link Tightener} has narrowed. */
  public static Caveats of(
      Profile profile, @Nullable Release release, List<Permission> tightened, Limits limits) {
    Predicate<String> holds = action -> tightened.stream().anyMatch(one -> one.grants(action));
    List<String> broken =
        new ArrayList<>(
            switch (profile.tool()) {
              case CAPA -> Breakage.ofCapa(profile, release, holds, limits);
              case KOPS -> Breakage.ofKops(profile, holds, limits);
              default -> List.<String>of();
            });
    if (!broken.isEmpty() && !profile.newest().equals(Optional.ofNullable(release))) {
      broken.add(
          "Perhaps more in this release: the limits follow the tags that the newest one sets, and"
              + " older ones tagged some resources only after creating them.");
    }
    return new Caveats(untightened(profile, tightened), broken);
  }

  private static List<String> untightened(Profile profile, List<Permission> tightened) {
    Map<String, TreeSet<String>> actionsByReason = new LinkedHashMap<>();
    for (Permission permission : tightened) {
      if (isOpen(permission)) {
        actionsByReason
            .computeIfAbsent(reason(profile, permission.action()), key -> new TreeSet<>())
            .add(permission.action());
      }
    }
    return actionsByReason.entrySet().stream()
        .sorted(Comparator.comparing(group -> List.of(READS, NO_RESOURCE).indexOf(group.getKey())))
        .map(group -> group.getKey() + " Affects " + String.join(", ", group.getValue()) + ".")
        .toList();
  }

  // A test of the request's tag keys says what is created, and not where.
  private static boolean isOpen(Permission permission) {
    return permission.resources().stream().anyMatch(OPEN.asMatchPredicate())
        && permission.conditions().stream()
            .allMatch(test -> test.equals(CapaRules.TLS_ONLY) || test.key().equals("aws:TagKeys"));
  }

  private static String reason(Profile profile, String action) {
    if (profile.tool() != Tool.KOPS && profile.tool() != Tool.CAPA) {
      return "iamend does not know which resources this profile owns.";
    }
    List<ActionReference.Action> known = ActionReference.matching(action);
    if (!known.isEmpty() && known.stream().allMatch(one -> one.resourceTypes().isEmpty())) {
      return NO_RESOURCE;
    }
    if (!known.isEmpty()
        && !action.startsWith("ecr:")
        && known.stream().allMatch(one -> one.accessLevel().matches("List|Read"))) {
      return READS;
    }
    return REASONS.stream()
        .filter(
            entry ->
                Ec2Call.words(entry.getKey()).stream()
                    .anyMatch(pattern -> Glob.coversAction(pattern, action)))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("The resources carry no tag or name that is known beforehand.");
  }
}
