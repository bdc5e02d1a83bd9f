package io.iamend.triage;

import io.iamend.policy.Condition;
import java.util.List;

/**
 * A verdict without a patch, and its explanation.
 *
 * @param suspects the conditions that failed, or probably did
 */
record Refusal(
    Verdict verdict, Reason reason, String why, String nextStep, List<Condition> suspects)
    implements CatalogAnswer {
  Refusal(Verdict verdict, Reason reason, String why, String nextStep) {
    this(verdict, reason, why, nextStep, List.of());
  }
}
