package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.triage.Decision;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The limits that the stack's parameters set. IAM enforces them; knowing them too lets iamend give
 * the reason, and not cause a denial of its own.
 *
 * @param members the other accounts that the stack serves
 * @param organization whether it serves every account that the event bus admits
 * @param writable ARN patterns; empty while writes are off
 * @param boundary the ARN pattern of the boundary that a principal must have to be written
 */
public record Fence(
    String account,
    Set<String> members,
    boolean organization,
    List<String> writable,
    @Nullable String boundary) {
  /** The IAM path of every role of iamend's, in the hub and in member accounts. */
  public static final String OWN_PATH = "/iamend/";

  public Fence {
    members = Set.copyOf(members);
    writable = List.copyOf(writable);
  }

  public boolean serves(String otherAccount) {
    return organization || account.equals(otherAccount) || members.contains(otherAccount);
  }

  /** The patterns of {@link #boundary}; empty where no boundary is required. */
  public List<String> boundaries() {
    // A policy's name can hold a comma, so only a comma before another ARN separates two.
    return boundary == null ? List.of() : List.of(boundary.strip().split("\\s*,\\s*(?=arn:)", -1));
  }

  /** Whether a principal under this permissions boundary may be written. */
  public boolean acceptsBoundary(String arn) {
    return boundary == null || boundaries().stream().anyMatch(one -> Glob.matches(one, arn));
  }

  static boolean isOwn(PrincipalArn principal) {
    return principal.path().startsWith(OWN_PATH);
  }

  /** Why the decision's patch cannot be written to this principal, if it cannot. */
  Optional<Status> obstacle(IamRecord target, Decision decision) {
    PrincipalArn arn = target.arn();
    if (isOwn(arn) || arn.isManagedByAws()) {
      return stop(State.OPEN, "protected-principal", "iamend never edits its own roles or AWS's.");
    }
    if (writable.isEmpty()) {
      return stop(
          State.OPEN,
          "writes-disabled",
          "This stack may not write IAM. Apply the lasting fix, or set the stack's"
              + " WritablePrincipals parameter.");
    }
    if (writable.stream().noneMatch(pattern -> Glob.matches(pattern, arn.toString()))) {
      return stop(
          State.OPEN,
          "principal-not-writable",
          "The stack's WritablePrincipals parameter does not list " + arn + ".");
    }
    var held = target.policies().boundary();
    if (boundary != null && (held == null || !acceptsBoundary(held.arn()))) {
      return stop(
          State.FAILED,
          "boundary-missing",
          arn + " lacks the permissions boundary " + boundary + ", which this stack requires.");
    }
    return quotaObstacle(target, decision);
  }

  private static Optional<Status> quotaObstacle(IamRecord target, Decision decision) {
    int needed = requireNonNull(decision.patch()).document().size();
    int rewritten = inlinePolicy(target, decision).map(PolicyDocument::size).orElse(0);
    int quota = target.arn().kind().inlineQuota();
    int free = Math.max(0, quota - target.policies().inlineSize() + rewritten);
    if (needed <= free) {
      return Optional.empty();
    }
    return stop(
        State.FAILED,
        "inline-quota",
        "The patch needs %d characters, and %d of the %s's inline policy quota of %d are free."
                .formatted(needed, free, target.arn().kind().code(), quota)
            + " Apply the lasting fix instead.");
  }

  /** The decision's own inline policy, as IAM shows it. */
  static Optional<PolicyDocument> inlinePolicy(IamRecord record, Decision decision) {
    String name = decision.policyName();
    return record.policies().identity().stream()
        .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
        .filter(policy -> policy.name().equals(name))
        .map(NamedPolicy::document)
        .findFirst();
  }

  private static Optional<Status> stop(State state, String code, String detail) {
    return Optional.of(new Status(state, code, detail));
  }
}
