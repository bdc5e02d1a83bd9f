package io.iamend.policy;

/** Three-valued logic: an event rarely carries all the context that a condition tests. */
public enum Truth {
  YES,
  NO,
  UNKNOWN;

  public static Truth of(boolean value) {
    return value ? YES : NO;
  }

  public Truth and(Truth other) {
    if (this == NO || other == NO) {
      return NO;
    }
    return this == YES ? other : UNKNOWN;
  }

  public Truth or(Truth other) {
    return not().and(other.not()).not();
  }

  public Truth not() {
    return this == UNKNOWN ? UNKNOWN : of(this == NO);
  }
}
