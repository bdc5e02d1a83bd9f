package io.iamend.triage;

import io.iamend.catalog.ManagedPolicy;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Tool;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Shell;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lasting fix for an add-on or an EKS role whose permissions AWS publishes as a policy. */
final class ManagedPolicyFixes {
  private ManagedPolicyFixes() {}

  /** Empty unless policies that the principal lacks give every action of the patch. */
  static Optional<LastingFix> of(FixRequest request) {
    Profile profile = request.profile();
    if (profile.tool() != Tool.ADDON && profile.tool() != Tool.EKS) {
      return Optional.empty();
    }
    List<String> actions = request.patch().actions();
    List<String> held =
        Stream.ofNullable(request.evidence().policies())
            .flatMap(policies -> policies.identity().stream().map(NamedPolicy::name))
            .toList();
    List<ManagedPolicy> useful =
        profile.tool().facts().managedPolicies(profile.name(), request.featuresNeeded()).stream()
            .filter(policy -> !held.contains(policy.name()))
            .filter(policy -> actions.stream().anyMatch(action -> grants(policy, action)))
            .toList();
    boolean enough =
        actions.stream().allMatch(action -> useful.stream().anyMatch(one -> grants(one, action)));
    return enough ? Optional.of(attach(useful, request)) : Optional.empty();
  }

  private static LastingFix attach(List<ManagedPolicy> policies, FixRequest request) {
    PrincipalArn principal = request.principal();
    String partition = principal == null ? "aws" : principal.partition();
    String kind = principal == null ? "role" : principal.kind().code();
    String name = principal == null ? "ROLE_NAME" : principal.name();
    String commands =
        policies.stream()
            .map(
                policy ->
                    "aws iam attach-%s-policy --%1$s-name=%s --policy-arn %s\n"
                        .formatted(kind, Shell.quote(name), policy.arn(partition)))
            .collect(Collectors.joining());
    String how =
        "Attach %s, which AWS keeps up to date."
            .formatted(Refusals.list(policies.stream().map(ManagedPolicy::name)));
    if (Recognizer.isCapaEksRole(name, request.evidence().iam())) {
      how +=
          " CAPA detaches what it does not list, so add the ARN to `roleAdditionalPolicies` too.";
    }
    return LastingFix.of(LastingFix.Kind.COPY_POLICY, commands, how);
  }

  private static boolean grants(ManagedPolicy policy, String action) {
    return policy.permissions().stream().anyMatch(permission -> permission.grants(action));
  }
}
