package io.iamend.remediation;

import io.iamend.denial.Denial;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.Optional;

/** Reads IAM, in whichever account holds the principal. What it returns can be a little stale. */
public interface Directory {
  /**
   * The principal's record; empty if there is no such principal.
   *
   * @throws RefusedException if iamend may not read that account
   */
  Optional<IamRecord> read(PrincipalArn principal);

  /** EC2's encoded authorization message as JSON; empty if it cannot be decoded. */
  Optional<String> decode(String account, String encodedMessage);

  /** The denial with what is wrong in the trust policies of its cluster's Pod Identity roles. */
  default Denial withPodIdentityFaults(Denial denial) {
    return denial;
  }
}
