package io.iamend.triage;

import io.iamend.text.Internal;

/**
 * Tells the few findings that a security team should hear of from the many with ordinary causes.
 */
@Internal
public final class SecurityRelevance {
  static final String WARNING = "treat it as a security incident";

  private SecurityRelevance() {}

  /**
   * Whether no ordinary cause explains the denial. It reads the advice, so that it also holds for a
   * finding that an earlier release stored.
   */
  public static boolean isUnexplained(Decision decision) {
    return decision.verdict() == Verdict.UNEXPECTED
        && decision.advice().nextStep().contains(WARNING);
  }
}
