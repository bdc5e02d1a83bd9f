package io.iamend.remediation;

import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which accounts the stack serves and which principals it may write, as its parameters say. IAM
 * enforces these limits; knowing them too lets iamend give the reason, and not cause a denial of
 * its own.
 *
 * @param members the other accounts that the stack serves
 * @param organization whether it serves every account that the event bus admits
 * @param writable ARN patterns; empty while writes are off
 * @param boundary an ARN pattern, or several with commas between. A principal must have a
 *     permissions boundary that matches one to be written.
 */
public record Fence(
    String account,
    Set<String> members,
    boolean organization,
    List<String> writable,
    @Nullable String boundary) {
  /** The IAM path of every role of iamend's, in the hub and in spoke accounts. */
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

  /** Why the stack may not write this principal, if it may not. */
  Optional<Status> obstacle(IamRecord target) {
    PrincipalArn arn = target.arn();
    if (isOwn(arn) || arn.isManagedByAws()) {
      return stop(
          State.OPEN, StatusCode.PROTECTED_PRINCIPAL, "iamend never edits its own roles or AWS's.");
    }
    if (writable.isEmpty()) {
      return stop(
          State.OPEN,
          StatusCode.WRITES_DISABLED,
          "This stack may not write IAM. Apply the lasting fix, or set the stack's"
              + " WritablePrincipals parameter.");
    }
    if (writable.stream().noneMatch(pattern -> Glob.matches(pattern, arn.toString()))) {
      return stop(
          State.OPEN,
          StatusCode.PRINCIPAL_NOT_WRITABLE,
          "The stack's WritablePrincipals parameter does not list " + arn + ".");
    }
    var held = target.policies().boundary();
    if (boundary != null && (held == null || !acceptsBoundary(held.arn()))) {
      return stop(
          State.FAILED,
          StatusCode.BOUNDARY_MISSING,
          arn + " lacks the permissions boundary " + boundary + ", which this stack requires.");
    }
    return Optional.empty();
  }

  private static Optional<Status> stop(State state, StatusCode code, String detail) {
    return Optional.of(code.in(state, detail));
  }
}
