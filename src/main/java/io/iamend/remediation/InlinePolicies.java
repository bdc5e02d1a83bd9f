package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.triage.Decision;
import io.iamend.triage.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a grant among a principal's inline policies, and counts the quota that they share. */
final class InlinePolicies {
  private InlinePolicies() {}

  /** The decision's own inline policy, as IAM shows it. */
  static Optional<PolicyDocument> find(IamRecord iam, Decision decision) {
    return iam.policies().identity().stream()
        .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
        .filter(policy -> policy.name().equals(decision.policyName()))
        .map(NamedPolicy::document)
        .findFirst();
  }

  /**
   * Why the patch does not fit, if it does not. A grant is removed only after its lasting fix has
   * arrived, so where that fix is an inline policy too, the quota must hold both for a while.
   */
  static Optional<Status> quotaObstacle(IamRecord iam, Decision decision) {
    Patch patch = requireNonNull(decision.patch());
    int needed = patch.document().size();
    int reserved = isFixInline(decision, iam.arn()) ? fixSize(iam, patch.document()) : 0;
    int rewritten = find(iam, decision).map(PolicyDocument::size).orElse(0);
    int quota = iam.arn().kind().inlineQuota();
    int free = Math.max(0, quota - iam.policies().inlineSize() + rewritten);
    if (needed + reserved <= free) {
      return Optional.empty();
    }
    String detail =
        "The patch needs %d characters%s, and %d of the %s's inline policy quota of %d are free. %s"
            .formatted(
                needed,
                reserved == 0 ? "" : " and the lasting fix " + reserved + " more",
                free,
                iam.arn().kind().code(),
                quota,
                reserved <= free
                    ? "Apply the lasting fix instead."
                    : "Attach the lasting fix as a managed policy instead.");
    return Optional.of(StatusCode.INLINE_QUOTA.in(State.FAILED, detail));
  }

  /** The size of one policy that replaces this patch and every grant before it. */
  private static int fixSize(IamRecord iam, PolicyDocument patch) {
    List<Statement> statements = new ArrayList<>(patch.statements());
    iam.policies().identity().stream()
        .filter(NamedPolicy::isIamendGrant)
        .forEach(grant -> statements.addAll(grant.document().statements()));
    return PolicyDocument.merging(statements).size();
  }

  private static boolean isFixInline(Decision decision, PrincipalArn principal) {
    return switch (requireNonNull(decision.patch()).lastingFix().kind()) {
      case MANAGED_POLICY, COPY_POLICY -> false;
      // clusterawsadm gives its roles managed policies, and its bootstrap user an inline one.
      case CAPA_EXTRA_STATEMENTS -> principal.kind() == PrincipalArn.Kind.USER;
      case RERUN_TOOL, ENABLE_FEATURE, UPGRADE ->
          String.valueOf(decision.profile()).startsWith("kops/");
      default -> true;
    };
  }
}
