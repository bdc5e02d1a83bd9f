package io.iamend.triage;

import io.iamend.catalog.CapaRole;
import io.iamend.catalog.KopsRole;
import io.iamend.config.ManagedBy;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.triage.LastingFix.Kind;
import java.util.List;
import java.util.Optional;

/** Lasting fixes that add the patch's own statements where the principal is defined. */
final class StatementFixes {
  private static final String TOO_LARGE =
      "An inline policy would pass IAM's quota for this principal, so this is a managed policy.";

  private StatementFixes() {}

  static LastingFix of(FixRequest request, ManagedBy manager) {
    Optional<String> key = specKey(request, manager);
    Optional<String> apply = ToolCommands.apply(manager, request.cluster());
    boolean fits = fitsInline(request, manager);
    if (key.isEmpty() || apply.isEmpty()) {
      LastingFix fix = outsideASpec(snippets(request, manager), manager);
      return fits ? fix : fix.introducedBy(TOO_LARGE);
    }
    Kind kind =
        manager == ManagedBy.CLUSTERAWSADM
            ? Kind.CAPA_EXTRA_STATEMENTS
            : Kind.KOPS_ADDITIONAL_POLICIES;
    PolicySnippets snippets =
        new PolicySnippets(request.profile().name(), request.principal(), request.patch(), !fits);
    return fits
        ? inSpec(snippets, kind, key.get(), apply.get())
        : asManagedPolicy(snippets, kind, key.get());
  }

  /** A user always gets a managed policy, because its inline quota is a fifth of a role's. */
  static PolicySnippets snippets(FixRequest request, ManagedBy manager) {
    PrincipalArn principal = request.principal();
    boolean user = principal != null && principal.kind() == PrincipalArn.Kind.USER;
    return new PolicySnippets(
        request.profile().name(),
        principal,
        request.patch(),
        user || !fitsInline(request, manager));
  }

  /** What replaces a spec edit of this kind once the inline quota is spent. */
  static LastingFix asManagedPolicy(PolicySnippets snippets, Kind specEdit, String key) {
    // clusterawsadm ignores extraPolicyAttachments under its other two keys.
    boolean attachedByCapa =
        key.equals(CapaRole.NODE.specKey()) || key.equals(CapaRole.CONTROL_PLANE.specKey());
    if (specEdit == Kind.CAPA_EXTRA_STATEMENTS && !attachedByCapa) {
      String how = " clusterawsadm cannot attach one here, so run this as an IAM administrator.";
      return LastingFix.of(Kind.MANAGED_POLICY, snippets.awsCli(), TOO_LARGE + how);
    }
    String list =
        specEdit == Kind.CAPA_EXTRA_STATEMENTS
            ? "spec." + key + ".extraPolicyAttachments"
            : "spec.externalPolicies." + key;
    return LastingFix.of(
        Kind.MANAGED_POLICY,
        snippets.createManagedPolicies(),
        TOO_LARGE + " Create it, list its ARN under `" + list + "`, and apply the spec.");
  }

  static String unnamedCapaPrincipal(String key) {
    return "The denial does not name its principal, and spec.%s reaches only its own role. For the"
            .formatted(key)
        + " bootstrap user use spec.bootstrapUser, and for the control plane's role"
        + " spec.controlPlane.";
  }

  private static LastingFix inSpec(PolicySnippets snippets, Kind kind, String key, String apply) {
    if (kind == Kind.KOPS_ADDITIONAL_POLICIES) {
      String how =
          "Merge this into the cluster spec (`kops edit cluster`, or `iamend fix`), keeping any"
              + " statements already there, then run `%s`.".formatted(apply);
      return new LastingFix(kind, key, snippets.kopsAdditionalPolicies(key), how, List.of());
    }
    String how =
        "Merge this into your AWSIAMConfiguration (by hand, or with `iamend fix`), then run `%s`.%s"
            .formatted(apply, snippets.principal() == null ? " " + unnamedCapaPrincipal(key) : "");
    return new LastingFix(kind, key, snippets.capaExtraStatements(key), how, List.of());
  }

  private static LastingFix outsideASpec(PolicySnippets snippets, ManagedBy manager) {
    var terraform =
        LastingFix.of(
            Kind.TERRAFORM,
            snippets.terraform(),
            "Add this to the Terraform that defines the principal, then run `terraform apply`.");
    var cli = LastingFix.of(Kind.AWS_CLI, snippets.awsCli(), "Run this as an IAM administrator.");
    return switch (manager) {
      case CLOUDFORMATION ->
          LastingFix.of(
              Kind.CLOUDFORMATION,
              snippets.cloudFormation(),
              "Add this to the template that defines the principal, then update its stack.");
      case TERRAFORM, KOPS_TERRAFORM -> terraform;
      case KOPS, CLUSTERAWSADM ->
          terraform
              .introducedBy("The tool's spec cannot add statements to this principal.")
              .or(cli);
      case MANUAL -> terraform.or(cli);
    };
  }

  private static Optional<String> specKey(FixRequest request, ManagedBy manager) {
    String profile = request.profile().name();
    return switch (manager) {
      case KOPS, KOPS_TERRAFORM -> KopsRole.ofProfile(profile).flatMap(KopsRole::specKey);
      case CLUSTERAWSADM ->
          CapaRole.ofProfile(profile)
              .flatMap(
                  role -> request.profile().tool().facts().specKey(profile, request.principal()));
      case TERRAFORM, CLOUDFORMATION, MANUAL -> Optional.empty();
    };
  }

  /**
   * iamend's own grants do not count, because the writer leaves room for the fix beside them. A
   * file does not say how its policy is attached, but kops's own is always inline.
   */
  private static boolean fitsInline(FixRequest request, ManagedBy manager) {
    boolean ofKops = manager == ManagedBy.KOPS || manager == ManagedBy.KOPS_TERRAFORM;
    PrincipalPolicies policies = request.evidence().policies();
    List<NamedPolicy> held =
        policies == null ? List.of() : policies.withoutIamendGrants().identity();
    int used =
        held.stream()
            .filter(one -> one.origin() == Origin.INLINE || (ofKops && one.origin() == Origin.FILE))
            .mapToInt(one -> one.document().size())
            .sum();
    PrincipalArn principal = request.principal();
    int quota = (principal == null ? PrincipalArn.Kind.ROLE : principal.kind()).inlineQuota();
    return used + request.patch().size() <= quota;
  }
}
