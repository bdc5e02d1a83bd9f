package io.iamend.remediation;

import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;

/** The denial that the hub and each spoke cause on purpose, to show that they still hear. */
final class Canary {
  private static final String PATH = Fence.OWN_PATH + "canary/";

  // It is a read because reads are lost first: both the trail and the rule must opt in to them.
  private static final String ACTION = "dynamodb:DescribeLimits";

  private Canary() {}

  static boolean isItsRole(PrincipalArn principal, Fence fence) {
    return principal.path().equals(PATH) && principal.account().equals(fence.account());
  }

  static boolean isASpokesRole(PrincipalArn principal) {
    return principal.path().equals(PATH + "spoke/");
  }

  /** The canary's role is also denied its log stream, but that write would prove less. */
  static boolean isItsCall(Denial denial) {
    return ACTION.equalsIgnoreCase(denial.action());
  }
}
