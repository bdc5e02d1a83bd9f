package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.IamRecord;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The rules that every write of a grant must pass, in the order in which they are checked. A check
 * returns nothing if its rule is met, and otherwise the status to put the case in.
 */
enum GrantRule {
  /** A scope names the principal and every action of the recomputed patch. */
  SCOPE_COVERS_PATCH {
    @Override
    Optional<Status> check(Facts facts) {
      CheckedDecision checked = facts.open().checked();
      boolean covered = checked.decision().scope() != null && checked.terms().fingerprint() != null;
      return covered ? Optional.empty() : Optional.of(unscoped(checked.decision()));
    }
  },

  /** IAM itself has just shown the principal, under the very ARN that the patch is for. */
  PRINCIPAL_WAS_READ {
    @Override
    Optional<Status> check(Facts facts) {
      String principal = facts.open().decision().principal();
      IamRecord iam = facts.current().iam();
      if (iam != null && iam.arn().toString().equals(principal)) {
        return Optional.empty();
      }
      Status missing =
          StatusCode.PRINCIPAL_NOT_FOUND.in(State.FAILED, "IAM has no " + principal + ".");
      return Optional.of(Objects.requireNonNullElse(facts.current().unreadable(), missing));
    }
  },

  /** The stack's parameters list the principal, it has the boundary, and it is not iamend's own. */
  PRINCIPAL_IS_WRITABLE {
    @Override
    Optional<Status> check(Facts facts) {
      return facts.fence().obstacle(requireNonNull(facts.current().iam()));
    }
  },

  /** The grant fits the inline policy quota, and leaves room for the lasting fix. */
  FITS_INLINE_QUOTA {
    @Override
    Optional<Status> check(Facts facts) {
      return InlinePolicies.quotaObstacle(
          requireNonNull(facts.current().iam()), facts.open().decision());
    }
  },

  /** No rejection, revert, expiry or mute holds any of its actions, unless people approved it. */
  NOT_HELD {
    @Override
    Optional<Status> check(Facts facts) {
      if (!facts.open().approvals().isEmpty()) {
        return Optional.empty();
      }
      Status needsPerson = facts.open().needsPerson();
      if (needsPerson != null && !facts.budget().wasRaisedSince(needsPerson)) {
        return Optional.of(needsPerson);
      }
      return facts.holds().against(facts.open().decision()).stream()
          .findFirst()
          .map(Holds.Hold::status);
    }
  },

  /**
   * With no approvals, the recomputed verdict must be automatic. With any, they must meet the
   * scopes' terms for this very patch. An incident's patch is never automatic.
   */
  HAS_CONSENT {
    @Override
    Optional<Status> check(Facts facts) {
      Case open = facts.open();
      ApprovalTerms terms = open.checked().terms();
      boolean consent =
          open.approvals().isEmpty()
              ? open.decision().verdict() == Verdict.AUTO && !open.isIncidentGrant()
              : terms.areMetBy(open.approvers());
      return consent ? Optional.empty() : Optional.of(terms.status(open.approvers()));
    }
  },

  /** Nobody has paused the stack. */
  NOT_PAUSED {
    @Override
    Optional<Status> check(Facts facts) {
      State state = facts.open().approvals().isEmpty() ? State.OPEN : State.AWAITING_APPROVAL;
      return facts.pause().on()
          ? Optional.of(StatusCode.PAUSED.in(state, "It will be applied after `iamend resume`."))
          : Optional.empty();
    }
  },

  /** An automatic grant is within the hourly budget. */
  WITHIN_BUDGET {
    @Override
    Optional<Status> check(Facts facts) {
      return facts.spendsBudget() ? facts.budget().spent() : Optional.empty();
    }
  };

  /** The rules that no approval can satisfy. */
  static final Set<GrantRule> BEYOND_APPROVAL =
      EnumSet.range(SCOPE_COVERS_PATCH, FITS_INLINE_QUOTA);

  /** All that the rules may look at. */
  record Facts(
      Case open, Recheck.Current current, Fence fence, Holds holds, Pause pause, Budget budget) {
    /** An automatic grant that was interrupted has been charged already. */
    boolean spendsBudget() {
      return open.approvals().isEmpty() && open.grant() == null;
    }
  }

  abstract Optional<Status> check(Facts facts);

  static Status unscoped(Decision decision) {
    return decision.patch() == null
        ? StatusCode.NO_PATCH.in(State.OPEN, "iamend has nothing to apply.")
        : StatusCode.NO_SCOPE.in(State.OPEN, "No scope covers it, so it is only a suggestion.");
  }
}
