package io.iamend.remediation;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads each principal from IAM once for one batch of work or one command, however many findings it
 * has. It keeps its copy true to the writer's own changes.
 */
final class PrincipalReads {
  private final Directory directory;
  private final Map<PrincipalArn, Optional<IamRecord>> records = new HashMap<>();
  private final Set<String> confirmedAgainst = new HashSet<>();

  PrincipalReads(Directory directory) {
    this.directory = directory;
  }

  /**
   * The case's principal; null if IAM has none, or the caller was no role or user of its account.
   *
   * @throws RefusedException if iamend may not read that account
   */
  @Nullable IamRecord of(CheckedDecision checked) {
    PrincipalArn arn = arnOf(checked).orElse(null);
    if (arn == null) {
      return null;
    }
    // Another worker may have seen a newer principal of this name, so a mismatch is read again.
    String knownId = checked.principalId();
    Optional<String> readId = records.getOrDefault(arn, Optional.empty()).map(IamRecord::uniqueId);
    if (knownId != null && !readId.equals(Optional.of(knownId)) && confirmedAgainst.add(knownId)) {
      records.remove(arn);
    }
    return records.computeIfAbsent(arn, directory::read).orElse(null);
  }

  boolean hasRead(CheckedDecision checked) {
    return arnOf(checked).map(records::containsKey).orElse(false);
  }

  /** Notes that the case's policy was written, or with null that it was deleted. */
  void wrote(CheckedDecision checked, @Nullable PolicyDocument document) {
    String name = checked.decision().policyName();
    arnOf(checked)
        .ifPresent(
            arn ->
                records.computeIfPresent(
                    arn, (key, held) -> held.map(iam -> with(iam, name, document))));
  }

  void forget(CheckedDecision checked) {
    arnOf(checked).ifPresent(records::remove);
  }

  static Optional<PrincipalArn> arnOf(CheckedDecision checked) {
    // A refused web identity names the role that it asked for, which is read but never patched.
    Denial denial = checked.sampleDenial();
    return Optional.ofNullable(denial.principalToRead())
        .filter(arn -> arn.account().equals(checked.account()))
        .filter(arn -> checked.decision().patch() == null || denial.caller() instanceof Caller.Iam);
  }

  static Status unreadable(State state, CheckedDecision checked, RefusedException refusal) {
    String detail = "iamend cannot read IAM in account " + checked.account() + ": ";
    return StatusCode.ACCOUNT_UNREADABLE.in(state, detail + refusal.getMessage());
  }

  private static IamRecord with(IamRecord iam, String name, @Nullable PolicyDocument document) {
    List<NamedPolicy> policies = new ArrayList<>(iam.policies().identity());
    policies.removeIf(policy -> policy.isIamendGrant() && policy.name().equals(name));
    if (document != null) {
      policies.add(new NamedPolicy(name, NamedPolicy.Origin.INLINE, document));
    }
    return iam.withPolicies(new PrincipalPolicies(policies, iam.policies().boundary()));
  }
}
