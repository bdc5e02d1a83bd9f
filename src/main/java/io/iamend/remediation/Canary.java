package io.iamend.remediation;

import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;

/** The denial that the hub and each spoke cause on purpose, to show that they still hear. */
final class Canary {
  private static final String PATH = Fence.OWN_PATH + "canary/";

  // A read, because those are the first to go missing: the trail and the rule must both opt in.
  private static final String ACTION = "dynamodb:DescribeLimits";

  private Canary() {}

  static boolean isItsRole(PrincipalArn principal, Fence fence) {
    return principal.path().equals(PATH) && principal.account().equals(fence.account());
  }

  static boolean isASpokesRole(PrincipalArn principal) {
    return principal.path().equals(PATH + "spoke/");
  }

  /** Its role is also denied its log stream. That is a write, so it would prove less. */
  static boolean isItsCall(Denial denial) {
    return ACTION.equalsIgnoreCase(denial.action());
  }
}
