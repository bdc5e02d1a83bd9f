package io.iamend.remediation;

import io.iamend.text.Coded;
import org.jspecify.annotations.Nullable;

/** Why a finding is in its state. The codes are public, and docs/approvals.md lists each one. */
enum StatusCode implements Coded {
  // Waiting
  NEW,
  NO_PATCH,
  DENIED_AGAIN,
  NO_SCOPE,
  WRITES_DISABLED,
  PRINCIPAL_NOT_WRITABLE,
  PROTECTED_PRINCIPAL,
  PAUSED,
  NEEDS_APPROVAL,
  PARTLY_APPROVED,
  BUDGET_SPENT,
  HELD,
  APPROVED,
  GRANTING,
  INTERRUPTED,
  // Failed
  INLINE_QUOTA,
  BOUNDARY_MISSING,
  PRINCIPAL_NOT_FOUND,
  ACCOUNT_UNREADABLE,
  WRITE_REFUSED,
  // Granted
  AUTOMATIC,
  BY_APPROVAL,
  INCIDENT_GRANT,
  VERIFIED,
  DID_NOT_HELP,
  ALTERED,
  NO_LONGER_JUSTIFIED,
  REMOVAL_REFUSED,
  // Closed
  REJECTED,
  DISMISSED,
  REVERTED,
  REMOVED_OUTSIDE,
  LIFETIME_ENDED,
  COVERED,
  PRINCIPAL_DELETED,
  PRINCIPAL_RECREATED,
  FOREIGN_PRINCIPAL,
  PATCH_CHANGED,
  SAME_GRANT,
  LATE_DENIAL,
  QUIET;

  Status in(State state, String detail) {
    return new Status(state, code(), detail);
  }

  boolean is(@Nullable Status status) {
    return status != null && status.code().equals(code());
  }
}
