package io.iamend.remediation;

import io.iamend.text.Coded;

/** Where a finding stands. */
public enum State implements Coded {
  OPEN,
  AWAITING_APPROVAL,
  APPLIED,
  VERIFIED,
  REJECTED,
  REVERTED,
  RETIRED,
  EXPIRED,
  FAILED;

  /** Whether the principal holds the finding's grant. */
  public boolean isGranted() {
    return this == APPLIED || this == VERIFIED;
  }
}
