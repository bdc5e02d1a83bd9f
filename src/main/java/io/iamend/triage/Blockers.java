package io.iamend.triage;

import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Denials that no Allow on the principal can mend, each with the place to look. */
final class Blockers {
  private Blockers() {}

  static Optional<Refusal> stated(Denial denial) {
    return Optional.ofNullable(of(denial.cause(), denial.blockingPolicy()));
  }

  static Refusal unmodifiable(PrincipalArn arn, String profile) {
    return blocked(
        Reason.UNMODIFIABLE_PRINCIPAL,
        "Only AWS can change this role's policies.",
        arn.name().startsWith("AWSReservedSSO_")
            ? "Change its permission set in IAM Identity Center; `iamend policy %s` prints what it needs."
                .formatted(profile)
            : "A service-linked role gets further access from the resource's policy, such as a"
                + " KMS key's.");
  }

  static Refusal boundary(@Nullable String policy) {
    return blocked(
        Reason.DENIED_BY_BOUNDARY,
        "The principal's permissions boundary%s does not allow the call.".formatted(named(policy)),
        "Ask the boundary's owner to allow the action; `iamend policy PROFILE --boundary` prints"
            + " one that covers upstream's needs.");
  }

  static Refusal explicitDeny(@Nullable String policy) {
    return blocked(
        Reason.EXPLICIT_DENY,
        "An explicit Deny%s matches the call, and a Deny beats every Allow."
            .formatted(named(policy)),
        "Look for the Deny in the principal's policies, then in its boundary, the organization's"
            + " policies and the resource's. Ask its owner why it is there.");
  }

  static Refusal blocked(Reason reason, String why, String nextStep) {
    return new Refusal(Verdict.BLOCKED, reason, why, nextStep);
  }

  private static @Nullable Refusal of(Cause cause, @Nullable String policy) {
    String named = named(policy);
    return switch (cause) {
      case MISSING_ALLOW, UNSTATED -> null;
      case EXPLICIT_DENY -> explicitDeny(policy);
      case BOUNDARY -> boundary(policy);
      case SCP ->
          blocked(
              Reason.DENIED_BY_SCP,
              "A service control policy%s stops the call, whatever the principal's own policies say."
                  .formatted(named),
              askTheOrganization("SERVICE_CONTROL_POLICY"));
      case RCP ->
          blocked(
              Reason.DENIED_BY_RCP,
              "A resource control policy%s on the resource's account stops the call."
                  .formatted(named),
              askTheOrganization("RESOURCE_CONTROL_POLICY"));
      case SESSION_POLICY ->
          blocked(
              Reason.DENIED_BY_SESSION_POLICY,
              "A session policy%s limits these credentials.".formatted(named),
              "Look at the Policy and PolicyArns that are passed when the role is assumed.");
      case VPC_ENDPOINT_POLICY ->
          blocked(
              Reason.DENIED_BY_ENDPOINT_POLICY,
              "The policy of a VPC endpoint%s stops the call.".formatted(named),
              "Look at the endpoint's policy: `aws ec2 describe-vpc-endpoints`.");
      case RESOURCE_POLICY ->
          blocked(
              Reason.DENIED_BY_RESOURCE_POLICY,
              "The resource's own policy%s does not let this principal in.".formatted(named),
              "Look at the policy on the bucket, key, queue or secret.");
      case TRUST_POLICY ->
          blocked(
              Reason.DENIED_BY_TRUST_POLICY,
              "The role's trust policy does not let this caller assume it.",
              "Compare the caller (for a service account: its OIDC provider, namespace, name and"
                  + " audience) with `aws iam get-role --role-name ROLE --query"
                  + " Role.AssumeRolePolicyDocument`.");
      case CREDENTIALS ->
          blocked(
              Reason.BAD_CREDENTIALS,
              "The credentials are missing, expired or invalid, so no policy was consulted.",
              "Run `aws sts get-caller-identity` with the same credentials. For a service account,"
                  + " check that its issuer is in `aws iam list-open-id-connect-providers`.");
    };
  }

  private static String askTheOrganization(String filter) {
    return "Ask the organization's administrator, who can list the policies with `aws organizations"
        + " list-policies-for-target --filter %s --target-id ID` for the account and each unit above it."
            .formatted(filter);
  }

  private static String named(@Nullable String policy) {
    return policy == null ? "" : " (" + policy + ")";
  }
}
