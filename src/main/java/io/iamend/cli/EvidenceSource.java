package io.iamend.cli;

import io.iamend.denial.Denial;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.trail.LiveAccount;
import io.iamend.triage.Evidence;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code explain} learns about a principal: from IAM under {@code --live}, or else from the
 * flags.
 *
 * @param given what {@code --policy} and {@code --as} say
 */
record EvidenceSource(Evidence given, @Nullable LiveAccount account) {
  Denial enrich(Denial denial) {
    return account == null ? denial : account.enrich(denial);
  }

  Evidence about(@Nullable PrincipalArn principal) {
    IamRecord record =
        account == null || principal == null ? null : account.record(principal).orElse(null);
    return record == null ? given : new Evidence(record, record.policies(), given.assumedProfile());
  }
}
