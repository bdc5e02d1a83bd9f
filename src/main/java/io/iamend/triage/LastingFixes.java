package io.iamend.triage;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.policy.Terraform;
import io.iamend.text.Json;
import io.iamend.text.Shell;
import io.iamend.triage.LastingFix.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a patch in the language of the tool that owns the principal. */
public final class LastingFixes {
  private record Target(String key, String nameMarker) {}

  // Add-on roles are absent: naming one in serviceAccountExternalPermissions makes kops fail.
  private static final Map<String, Target> KOPS_TARGETS =
      Map.of(
          "kops/control-plane", new Target("master", "masters."),
          "kops/node", new Target("node", "nodes."),
          "kops/apiserver", new Target("apiserver", "apiservers."),
          "kops/bastion", new Target("bastion", "bastions."));
  private static final Map<String, Target> CAPA_TARGETS =
      Map.of(
          "capa/controllers", new Target("clusterAPIControllers", "controllers"),
          "capa/control-plane", new Target("controlPlane", "control-plane"),
          "capa/node", new Target("nodes", "nodes"));

  private LastingFixes() {}

  /** The fix for one principal; where that is unknown, for the one that upstream would create. */
  public static LastingFix of(
      Profile profile, @Nullable PrincipalArn principal, PolicyDocument patch) {
    // The name must not start as iamend's own grants do, or the sweep would not count it.
    String policyName =
        profile.name().replaceAll("[^A-Za-z0-9]+", "-").replaceFirst("^iamend-", "own-")
            + "-"
            + patch.hash().substring(0, 8);
    LastingFix cli = awsCli(principal, policyName, patch);
    Optional<LastingFix> own =
        profile.tool() == Tool.KOPS
            ? kopsKey(profile, principal).map(key -> kops(key, patch))
            : capaKey(profile, principal).map(key -> capa(key, patch));
    return own.orElseGet(() -> terraform(principal, policyName, patch, List.of(cli)));
  }

  private static Optional<String> kopsKey(Profile profile, @Nullable PrincipalArn principal) {
    return Optional.ofNullable(KOPS_TARGETS.get(profile.name()))
        .filter(
            target ->
                principal == null
                    || (!isUser(principal) && principal.name().startsWith(target.nameMarker())))
        .map(Target::key);
  }

  private static Optional<String> capaKey(Profile profile, @Nullable PrincipalArn principal) {
    Target own = CAPA_TARGETS.get(profile.name());
    if (own == null || principal == null) {
      return Optional.ofNullable(own).map(Target::key);
    }
    if (isUser(principal)) {
      return Optional.of("bootstrapUser").filter(key -> principal.name().contains("bootstrapper"));
    }
    if (principal.name().contains(own.nameMarker())) {
      return Optional.of(own.key());
    }
    // The control-plane role carries the other two roles' policies as well.
    return Optional.of("controlPlane").filter(key -> principal.name().contains("control-plane"));
  }

  private static LastingFix kops(String key, PolicyDocument patch) {
    String statements =
        patch.statements().stream()
            .map(statement -> "        " + Json.compact(PolicyJson.writeStatement(statement)))
            .collect(Collectors.joining(",\n"));
    return new LastingFix(
        Kind.KOPS_ADDITIONAL_POLICIES,
        key,
        "spec:\n  additionalPolicies:\n    %s: |\n      [\n%s\n      ]\n"
            .formatted(key, statements),
        "Merge this into the cluster spec (`kops edit cluster`, or `iamend fix`), keeping any"
            + " statements already there, then run `kops update cluster --yes`.",
        List.of());
  }

  private static LastingFix capa(String key, PolicyDocument patch) {
    var text =
        new StringBuilder("apiVersion: bootstrap.aws.infrastructure.cluster.x-k8s.io/v1beta1\n")
            .append("kind: AWSIAMConfiguration\nspec:\n  ")
            .append(key)
            .append(":\n    extraStatements:\n");
    for (Statement statement : patch.statements()) {
      String lead = "    - ";
      for (var field : PolicyJson.writeStatement(statement).properties()) {
        String value =
            field.getKey().equals("Effect")
                ? field.getValue().asText()
                : Json.compact(field.getValue());
        text.append(lead).append(field.getKey()).append(": ").append(value).append('\n');
        lead = "      ";
      }
    }
    return new LastingFix(
        Kind.CAPA_EXTRA_STATEMENTS,
        key,
        text.toString(),
        "Merge this into your AWSIAMConfiguration (by hand, or with `iamend fix`), since the file"
            + " replaces the whole configuration. Then run `clusterawsadm bootstrap iam"
            + " create-cloudformation-stack --config FILE`.",
        List.of());
  }

  // A user gets a managed policy, because its inline quota is a fifth of a role's.
  private static LastingFix terraform(
      @Nullable PrincipalArn principal,
      String policyName,
      PolicyDocument patch,
      List<LastingFix> alternatives) {
    String template =
        isUser(principal)
            ? """
            resource "aws_iam_policy" "%1$s" {
              name = "%2$s"
              policy = %4$s
            }

            resource "aws_iam_user_policy_attachment" "%1$s" {
              user       = %3$s
              policy_arn = aws_iam_policy.%1$s.arn
            }
            """
            : """
            resource "aws_iam_role_policy" "%1$s" {
              name = "%2$s"
              role = %3$s
              policy = %4$s
            }
            """;
    return new LastingFix(
        Kind.TERRAFORM,
        null,
        template.formatted(
            policyName.replace('-', '_'),
            policyName,
            Terraform.string(nameOf(principal)),
            Terraform.jsonencode(patch)),
        "Neither a kops cluster spec nor clusterawsadm can add statements to this principal. Add"
            + " this where the principal is defined, then run `terraform apply`.",
        alternatives);
  }

  private static LastingFix awsCli(
      @Nullable PrincipalArn principal, String policyName, PolicyDocument patch) {
    String template =
        isUser(principal)
            ? """
            aws iam attach-user-policy --user-name=%s --policy-arn "$(
              aws iam create-policy --policy-name %s --query Policy.Arn --output text \\
                --policy-document %s)"
            """
            : """
            aws iam put-role-policy --role-name=%s --policy-name %s \\
              --policy-document %s
            """;
    return new LastingFix(
        Kind.AWS_CLI,
        null,
        template.formatted(Shell.quote(nameOf(principal)), policyName, Shell.quote(patch.json())),
        "Run this as an IAM administrator.",
        List.of());
  }

  private static boolean isUser(@Nullable PrincipalArn principal) {
    return principal != null && principal.kind() == PrincipalArn.Kind.USER;
  }

  private static String nameOf(@Nullable PrincipalArn principal) {
    return principal == null ? "ROLE_NAME" : principal.name();
  }
}
