package io.iamend.triage;

import io.iamend.compare.RoleComparison;
import io.iamend.policy.PrincipalPolicies;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Remembers the last few comparisons. One takes far longer than the rest of a decision, and a
 * broken role is denied many times while its policies stay the same.
 */
final class RecentComparisons {
  private static final int REMEMBERED = 16;

  private record Remembered(
      RecognisedPrincipal principal, PrincipalPolicies policies, RoleComparison comparison) {}

  // A list, because hashing a whole profile would cost more than comparing a few entries does.
  private static final Deque<Remembered> RECENT = new ArrayDeque<>();

  private RecentComparisons() {}

  static synchronized RoleComparison of(RecognisedPrincipal principal, PrincipalPolicies policies) {
    PrincipalPolicies own = policies.withoutIamendGrants();
    for (Remembered one : RECENT) {
      if (one.policies().equals(own) && one.principal().equals(principal)) {
        return one.comparison();
      }
    }
    var comparison =
        RoleComparison.of(
            principal.profile(), principal.entry(), principal.arn(), principal.known(), own);
    RECENT.addFirst(new Remembered(principal, own, comparison));
    if (RECENT.size() > REMEMBERED) {
      RECENT.removeLast();
    }
    return comparison;
  }
}
