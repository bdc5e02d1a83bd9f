package io.iamend.tight;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.policy.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds EC2, load balancer and Auto Scaling writes to tagged resources.
 *
 * @param owners any one of which marks an existing resource as the principal's to change
 * @param creators any one of which a new resource must carry
 */
record Ownership(Profile profile, List<OwnerTag> owners, List<OwnerTag> creators) {
  private static final String ELB = "elasticloadbalancing:";
  private static final Set<String> CREATES =
      Set.of(
          ELB + "CreateLoadBalancer",
          ELB + "CreateTargetGroup",
          "autoscaling:CreateAutoScalingGroup");
  private static final Set<String> CHANGES =
      Stream.concat(
              prefixed(
                  ELB,
                  """
                  ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets
                  ConfigureHealthCheck CreateListener CreateLoadBalancerListeners
                  CreateLoadBalancerPolicy DeleteListener DeleteLoadBalancer
                  DeleteLoadBalancerListeners DeleteTargetGroup
                  DeregisterInstancesFromLoadBalancer DeregisterTargets
                  DetachLoadBalancerFromSubnets ModifyListener ModifyLoadBalancerAttributes
                  ModifyTargetGroup ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer
                  RegisterTargets RemoveTags SetIpAddressType
                  SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener
                  SetRulePriorities SetSecurityGroups SetSubnets
                  """),
              // Auto Scaling reads a new group's tags as resource tags, so creation passes too.
              prefixed(
                  "autoscaling:",
                  """
                  AttachLoadBalancers AttachLoadBalancerTargetGroups CancelInstanceRefresh
                  CompleteLifecycleAction CreateOrUpdateTags DeleteAutoScalingGroup
                  DeleteLifecycleHook DeleteTags DeleteWarmPool DetachInstances
                  DetachLoadBalancers DetachLoadBalancerTargetGroups EnableMetricsCollection
                  PutLifecycleHook PutWarmPool ResumeProcesses SetDesiredCapacity
                  StartInstanceRefresh SuspendProcesses TerminateInstanceInAutoScalingGroup
                  UpdateAutoScalingGroup
                  """))
          .collect(toUnmodifiableSet());

  /** The action's forms; none where it is not one that tags can hold. */
  List<TightForm> forms(String action) {
    if (action.equals("ec2:CreateTags")) {
      return tagging("ec2:CreateAction", ec2Creations());
    }
    if (action.equals(ELB + "AddTags")) {
      return tagging(
          ELB + "CreateAction",
          List.of("CreateListener", "CreateLoadBalancer", "CreateRule", "CreateTargetGroup")
              .stream()
              .filter(name -> !profile.forms(ELB + name).isEmpty())
              .toList());
    }
    if (CREATES.contains(action)) {
      return created(List.of("*"));
    }
    return CHANGES.contains(action)
        ? owned()
        : Ec2Call.of(action).map(this::forms).orElse(List.of());
  }

  List<TightForm> forms(Ec2Call call) {
    List<TightForm> forms = new ArrayList<>();
    if (call.changes()) {
      forms.addAll(owned());
    }
    if (!call.creates().isEmpty()) {
      forms.addAll(created(Ec2Call.arns(call.creates())));
    }
    if (!call.borrows().isEmpty()) {
      forms.add(TightForm.on(Ec2Call.arns(call.borrows())));
    }
    return forms;
  }

  List<TightForm> owned() {
    return owners.stream().map(tag -> TightForm.anywhere(tag.onResource())).toList();
  }

  List<TightForm> created(List<String> resources) {
    return creators.stream().map(tag -> TightForm.on(resources, tag.inRequest())).toList();
  }

  // Tagging anything else would make it the principal's own.
  private List<TightForm> tagging(String key, List<String> creations) {
    List<TightForm> forms = new ArrayList<>(owned());
    if (!creations.isEmpty()) {
      forms.add(TightForm.anywhere(new Condition("StringEquals", key, creations)));
    }
    return forms;
  }

  private List<String> ec2Creations() {
    return profile.permissions().stream()
        .map(Permission::action)
        .filter(
            action ->
                action.equals("ec2:AllocateHosts")
                    || Ec2Call.of(action).filter(Ec2Call::tagsOnCreation).isPresent())
        .map(action -> action.substring("ec2:".length()))
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<String> prefixed(String prefix, String names) {
    return Ec2Call.words(names).stream().map(name -> prefix + name);
  }
}
