package io.iamend.config;

import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Coded;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's standing consent to patch some actions for some principals.
 *
 * @param approvals how many different people must approve a patch that waits
 * @param lifetime how long a grant lasts; null for as long as it is needed
 * @param approvers names, of whom at least one must be among those who approve; empty for anyone
 */
public record Scope(
    String name,
    List<String> principals,
    List<String> actions,
    Mode mode,
    int approvals,
    @Nullable Duration lifetime,
    List<String> approvers) {

  /** Whether a covered patch waits for a person. Sensitive ones always do. */
  public enum Mode implements Coded {
    AUTO,
    APPROVAL
  }

  public Scope {
    principals = List.copyOf(principals);
    actions = List.copyOf(actions);
    approvers = List.copyOf(approvers);
  }

  public Scope(
      String name,
      List<String> principals,
      List<String> actions,
      Mode mode,
      int approvals,
      @Nullable Duration lifetime) {
    this(name, principals, actions, mode, approvals, lifetime, List.of());
  }

  public boolean covers(PrincipalArn principal, List<String> patchActions) {
    return principals.stream().anyMatch(pattern -> PrincipalPattern.matches(pattern, principal))
        && patchActions.stream().allMatch(this::covers);
  }

  boolean covers(String action) {
    return actions.stream().anyMatch(own -> Glob.coversAction(own, action));
  }

  /** Whether the scope names the action or, where that is a pattern, any action within it. */
  boolean namesPartOf(String action) {
    return actions.stream().anyMatch(own -> Glob.overlapsAction(own, action));
  }

  /** Changes when any term of the scope does, which voids the approvals given under it. */
  public String fingerprint() {
    return Sha256.hex(
        String.join(
                "\n",
                name,
                String.join(" ", principals),
                String.join(" ", actions),
                mode.code(),
                String.valueOf(approvals),
                String.valueOf(lifetime))
            + (approvers.isEmpty() ? "" : "\n" + String.join("\n", approvers)));
  }
}
