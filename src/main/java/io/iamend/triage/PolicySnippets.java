package io.iamend.triage;

import io.iamend.policy.Packer;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.policy.Terraform;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import io.iamend.text.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One patch for one principal, written in each language that roles are defined in.
 *
 * @param managed whether it becomes managed policies, because an inline one would not fit
 */
record PolicySnippets(
    String profile, @Nullable PrincipalArn principal, PolicyDocument patch, boolean managed) {
  static final String CAPA_HEADER =
      """
      apiVersion: bootstrap.aws.infrastructure.cluster.x-k8s.io/v1beta1
      kind: AWSIAMConfiguration
      """;

  String kopsAdditionalPolicies(String key) {
    String statements =
        patch.statements().stream()
            .map(statement -> "        " + Json.compact(PolicyJson.writeStatement(statement)))
            .collect(Collectors.joining(",\n"));
    return "spec:\n  additionalPolicies:\n    %s: |\n      [\n%s\n      ]\n"
        .formatted(key, statements);
  }

  String capaExtraStatements(String key) {
    return CAPA_HEADER + "spec:\n  " + key + ":\n    extraStatements:\n" + yaml(patch).indent(4);
  }

  String terraform() {
    if (!managed) {
      return """
          resource "aws_iam_%4$s_policy" "%1$s" {
            name = "%2$s"
            %4$s = %3$s

            policy = %5$s
          }
          """
          .formatted(
              name().replace('-', '_'),
              name(),
              Terraform.string(principalName()),
              kind(),
              Terraform.jsonencode(patch));
    }
    return eachManagedPolicy(
        (name, policy) ->
            """
            resource "aws_iam_policy" "%1$s" {
              name = "%2$s"

              policy = %5$s
            }

            resource "aws_iam_%4$s_policy_attachment" "%1$s" {
              %4$s       = %3$s
              policy_arn = aws_iam_policy.%1$s.arn
            }
            """
                .formatted(
                    name.replace('-', '_'),
                    name,
                    Terraform.string(principalName()),
                    kind(),
                    Terraform.jsonencode(policy)));
  }

  String cloudFormation() {
    BiFunction<String, PolicyDocument, String> resource =
        (name, policy) ->
            """
              Policy%s:
                Type: AWS::IAM::%s
                Properties:
                  %s: %s
                  %s: ["%s"]
                  PolicyDocument:
                    Version: "2012-10-17"
                    Statement:
            %s\
            """
                .formatted(
                    policy.hash().substring(0, 8),
                    managed ? "ManagedPolicy" : "Policy",
                    managed ? "ManagedPolicyName" : "PolicyName",
                    name,
                    isUser() ? "Users" : "Roles",
                    principalName(),
                    yaml(policy).indent(8));
    return "Resources:\n" + (managed ? eachManagedPolicy(resource) : resource.apply(name(), patch));
  }

  /** Commands that give the principal the patch. */
  String awsCli() {
    String who = "--%s-name=%s".formatted(kind(), Shell.quote(principalName()));
    if (!managed) {
      return "aws iam put-%s-policy %s --policy-name %s \\\n  --policy-document %s\n"
          .formatted(kind(), who, name(), Shell.quote(patch.json()));
    }
    return eachManagedPolicy(
        (name, policy) ->
            """
            aws iam attach-%s-policy %s --policy-arn "$(
              aws iam create-policy --policy-name %s --query Policy.Arn --output text \\
                --policy-document %s)"
            """
                .formatted(kind(), who, name, Shell.quote(policy.json())));
  }

  /** Commands that create the managed policies, print their ARNs and attach them to nothing. */
  String createManagedPolicies() {
    return eachManagedPolicy(
        (name, policy) ->
            """
            aws iam create-policy --policy-name %s --query Policy.Arn --output text \\
              --policy-document %s
            """
                .formatted(name, Shell.quote(policy.json())));
  }

  /** The policy's name. It must not start as iamend's grants do, or it would not retire them. */
  String name() {
    // A managed policy's name is unique in the account, so it differs for each principal.
    String content = managed ? Sha256.hex(principalName() + patch.json()) : patch.hash();
    return profile.replaceAll("[^A-Za-z0-9]+", "-").replaceFirst("^(iamend-|(?=\\d))", "own-")
        + "-"
        + content.substring(0, 8);
  }

  private String eachManagedPolicy(BiFunction<String, PolicyDocument, String> write) {
    List<PolicyDocument> policies =
        patch.size() <= PolicyDocument.MANAGED_LIMIT
            ? List.of(patch)
            : Packer.pack(patch.statements());
    List<String> parts = new ArrayList<>();
    for (PolicyDocument policy : policies) {
      parts.add(write.apply(parts.isEmpty() ? name() : name() + "-" + (parts.size() + 1), policy));
    }
    return String.join("\n", parts);
  }

  /** A YAML list of statements whose values are JSON, which keeps every one of them text. */
  private static String yaml(PolicyDocument policy) {
    var text = new StringBuilder();
    for (Statement statement : policy.statements()) {
      String lead = "- ";
      for (var field : PolicyJson.writeStatement(statement).properties()) {
        String value =
            field.getKey().equals("Effect")
                ? field.getValue().asText()
                : Json.compact(field.getValue());
        text.append(lead).append(field.getKey()).append(": ").append(value).append('\n');
        lead = "  ";
      }
    }
    return text.toString();
  }

  private boolean isUser() {
    return principal != null && principal.kind() == PrincipalArn.Kind.USER;
  }

  private String kind() {
    return isUser() ? "user" : "role";
  }

  private String principalName() {
    return principal == null ? "ROLE_NAME" : principal.name();
  }
}
