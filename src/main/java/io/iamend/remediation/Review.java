package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.config.Scope;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import io.iamend.remediation.Transition.Kind;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Patch;
import io.iamend.triage.Triage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes a case's decision again, from IAM as it is now and today's configuration. */
final class Review {
  /**
   * A case that still stands.
   *
   * @param obstacle why even consent could not get it written
   * @param conditions to commit with a grant: they fail it if the review is out of date
   */
  record Result(Optional<Status> obstacle, List<Store.Write> conditions) {
    static Optional<Result> stoppedBy(Status obstacle) {
      return Optional.of(new Result(Optional.of(obstacle), List.of()));
    }
  }

  /** A review that ends the case: it is no longer about this principal and this patch. */
  private record Moot(String code, String detail) {}

  private static final Moot PATCH_CHANGED =
      new Moot(
          "patch-changed",
          "The policies, catalog or configuration have changed, and this denial no longer leads"
              + " to this patch. If it recurs, it opens another finding.");

  private final Ports ports;

  Review(Ports ports) {
    this.ports = ports;
  }

  /** Brings a patch's case up to date. Empty if that retires it. */
  Optional<Result> refresh(Case open, Configuration configuration) {
    if (!(open.basis.witness().caller() instanceof Caller.Iam caller)
        || !caller.arn().account().equals(open.basis.account())) {
      return retire(open, new Moot("foreign-principal", "It names no principal of its account."));
    }
    IamRecord iam;
    try {
      iam = ports.directory().read(caller.arn()).orElse(null);
    } catch (RefusedException e) {
      // Even now, a patch that only triage vouches for must not be shown as iamend's.
      if (open.basis.principalId() == null) {
        Basis unread = recompute(open, null, configuration);
        if (unread == null) {
          return retire(open, PATCH_CHANGED);
        }
        rebase(open, unread);
      }
      return Result.stoppedBy(unreadable(State.FAILED, open.basis, e));
    }
    Basis basis = recompute(open, iam, configuration);
    Moot moot = moot(open, iam, basis);
    if (moot != null) {
      return retire(open, moot);
    }
    rebase(open, requireNonNull(basis));
    if (iam == null || !iam.arn().toString().equals(basis.decision().principal())) {
      String detail = "IAM has no " + basis.decision().principal() + ".";
      var missing = new Status(State.FAILED, "principal-not-found", detail);
      return Result.stoppedBy(missing);
    }
    Twins twins = Twins.of(open, ports);
    Status granted = twins.granted().orElse(null);
    if (granted != null) {
      return retire(open, new Moot(granted.code(), granted.detail()));
    }
    return Optional.of(
        new Result(ports.fence().obstacle(iam, basis.decision()), twins.unchanged()));
  }

  static Status unreadable(State state, Basis basis, RefusedException refusal) {
    String detail = "iamend cannot read IAM in account " + basis.account() + ": ";
    return new Status(state, "account-unreadable", detail + refusal.getMessage());
  }

  /** The basis from the newest denial that still leads to this very finding, if one does. */
  static @Nullable Basis recompute(
      Case open, @Nullable IamRecord iam, Configuration configuration) {
    Evidence evidence = iam == null ? Evidence.NONE : Evidence.of(iam);
    Stream<Denial> newest = Stream.ofNullable(open.seen).map(Observation::witness);
    for (Denial witness : Stream.concat(newest, Stream.of(open.basis.witness())).toList()) {
      Decision decision = Triage.decide(witness, evidence, configuration);
      if (decision.id().equals(open.id) && samePatch(decision, open.basis)) {
        Optional<Scope> scope =
            Optional.ofNullable(decision.scope()).flatMap(configuration::scopeNamed);
        return new Basis(
            decision,
            witness,
            open.basis.account(),
            iam == null ? null : iam.uniqueId(),
            scope.map(Scope::fingerprint).orElse(null),
            scope.map(found -> Math.max(1, found.approvals())).orElse(0));
      }
    }
    return null;
  }

  // An id is only 64 bits of hash, so consent is tied to the whole document and principal.
  private static boolean samePatch(Decision decision, Basis basis) {
    Patch patch = decision.patch();
    return patch != null
        && patch.document().hash().equals(basis.patch().hash())
        && Objects.equals(decision.principal(), basis.decision().principal());
  }

  private static @Nullable Moot moot(Case open, @Nullable IamRecord iam, @Nullable Basis basis) {
    String knownId = open.basis.principalId();
    if (knownId != null && iam == null) {
      return new Moot("principal-deleted", "The principal has been deleted.");
    }
    if (iam != null
        && knownId != null
        && !knownId.equals(iam.uniqueId())
        && !heardSince(open, iam)) {
      return new Moot(
          "principal-recreated",
          "The principal was deleted and re-created. If the new one is denied, this reopens.");
    }
    if (iam != null && Coverage.supersedes(iam.policies(), open.basis.patch())) {
      return new Moot("covered", "The principal's own policies now allow all of the patch.");
    }
    return basis == null ? PATCH_CHANGED : null;
  }

  /** Whether the re-created principal has been denied in its turn. */
  private static boolean heardSince(Case open, IamRecord iam) {
    String callerId = open.seen == null ? null : Observation.uniqueId(open.seen.witness());
    return iam.uniqueId().equals(callerId)
        || (open.state() == State.RETIRED
            && open.deniedAgain()
            && !Objects.equals(callerId, open.basis.principalId()));
  }

  private void rebase(Case open, Basis basis) {
    Basis before = open.basis;
    open.basis = basis;
    if (changed(before.principalId(), basis.principalId())) {
      newRound(open, "principal-recreated", "The principal was deleted and re-created.");
    } else if (changed(before.scopeFingerprint(), basis.scopeFingerprint())) {
      newRound(open, "scope-changed", "The scope that covers this patch has changed.");
    }
  }

  private static boolean changed(@Nullable String before, @Nullable String after) {
    return before != null && !before.equals(after);
  }

  private void newRound(Case open, String code, String detail) {
    Kind kind = open.approvals.isEmpty() ? Kind.UPDATED : Kind.APPROVAL_VOIDED;
    open.round++;
    open.approvals.clear();
    if (open.state() != State.RETIRED) {
      open.note(kind, code, detail, Transition.SYSTEM, ports.now());
    }
  }

  private Optional<Result> retire(Case open, Moot moot) {
    if (open.state() != State.RETIRED) {
      var status = new Status(State.RETIRED, moot.code(), moot.detail());
      open.close(Kind.RETIRED, status, Transition.SYSTEM, ports.now());
    }
    return Optional.empty();
  }
}
