package io.iamend.doctor;

import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import java.util.Comparator;
import java.util.Optional;

/** Whether a principal's inline policy quota has room for a grant, and how to make some. */
final class InlineSpaceCheck {
  /** Room for a patch of a few statements with conditions. */
  private static final int ROOM = 512;

  private InlineSpaceCheck() {}

  /** {@code severity} is the status of too little room. */
  static Result examine(Account account, ExaminedPrincipal principal, Status severity) {
    PrincipalArn arn = principal.arn();
    Question question = account.question("inline-space", principal.label());
    int quota = arn.kind().inlineQuota();
    int free = Math.max(0, quota - principal.record().policies().inlineSize());
    String detail = free + " of " + quota + " characters are free";
    if (free >= ROOM) {
      return question.pass(detail);
    }
    detail += ", which may not hold a patch; ";
    // kops rewrites its own inline policies, and detaches managed ones that it does not know.
    if (principal.kopsCluster().isPresent()) {
      detail += "move spec.additionalPolicies to spec.externalPolicies";
      return question.answer(severity, detail, Fixes.editKopsCluster(principal));
    }
    Optional<NamedPolicy> largest =
        principal.record().policies().withoutIamendGrants().identity().stream()
            .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
            .filter(policy -> policy.document().size() <= PolicyDocument.MANAGED_LIMIT)
            .filter(policy -> policy.document().size() >= ROOM - free)
            .max(Comparator.comparingInt(policy -> policy.document().size()));
    return largest.isPresent()
        ? question.answer(
            severity,
            detail + "make " + largest.get().name() + " a managed policy",
            moveOut(arn, largest.get().name()))
        : question.answer(
            severity,
            detail + "no one policy can be moved, so split or drop some of these",
            Fixes.iam(arn, "list-%s-policies"));
  }

  /** Each step runs only if the last one worked, so the principal never lacks the statements. */
  private static String moveOut(PrincipalArn arn, String policy) {
    String name = arn.name() + "-" + policy;
    name = name.substring(0, Math.min(name.length(), 128));
    String managed = "arn:%s:iam::%s:policy/%s".formatted(arn.partition(), arn.account(), name);
    String document =
        Fixes.iam(arn, "get-%s-policy", "--policy-name", policy)
            + " --query PolicyDocument --output json";
    return String.join(
        " && ",
        Fixes.command("aws iam create-policy --policy-name", name)
            + " --policy-document \"$("
            + document
            + ")\"",
        Fixes.iam(arn, "attach-%s-policy", "--policy-arn", managed),
        Fixes.iam(arn, "delete-%s-policy", "--policy-name", policy));
  }
}
