package io.iamend.doctor;

import io.iamend.config.Configuration;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether each principal of one account could take a grant. It calls nothing itself. */
final class PrincipalChecks {
  private final Account account;
  private final Configuration configuration;
  private final List<ExaminedPrincipal> principals;
  private final BoundaryChecks boundaries;

  /** {@code policyInIam} reads a managed policy by its ARN. */
  PrincipalChecks(
      Account account,
      Configuration configuration,
      List<ExaminedPrincipal> principals,
      Function<String, Optional<PolicyDocument>> policyInIam) {
    this.account = account;
    this.configuration = configuration;
    this.principals = principals;
    var advisor = new BoundaryAdvisor(account, configuration.catalog(), policyInIam);
    this.boundaries = new BoundaryChecks(account, advisor, principals);
  }

  List<Result> run() {
    List<Result> results = new ArrayList<>();
    Question all = account.question("writable", "principals");
    if (account.writable().isEmpty()) {
      results.add(all.answer(Status.SKIPPED, "the stack may write to none here", null));
    } else if (principals.stream().noneMatch(one -> account.isWritable(one.arn()))) {
      results.add(all.answer(Status.WARN, "WritablePrincipals matches none here", null));
    } else if (account.hub().fence().boundary() == null) {
      String detail =
          "the stack requires no boundary, so a compromised writer could grant anything. Once you"
              + " set RequiredBoundary, doctor prints a boundary for each cluster";
      results.add(account.question("boundary", "principals").answer(Status.WARN, detail, null));
    }
    for (ExaminedPrincipal principal : principals) {
      release(principal).ifPresent(results::add);
      if (!principal.isNeverWritten()) {
        results.addAll(
            account.question("writable", principal.label()).askAll(() -> grant(principal)));
      }
    }
    return results;
  }

  private Optional<Result> release(ExaminedPrincipal principal) {
    return Stream.ofNullable(principal.comparison())
        .flatMap(comparison -> comparison.releaseWarning().stream())
        .map(
            sentence ->
                account.question("release", principal.label()).answer(Status.WARN, sentence, null))
        .findFirst();
  }

  private List<Result> grant(ExaminedPrincipal principal) {
    if (!account.isWritable(principal.arn())) {
      // With writes off, one check of the whole stack says so.
      boolean expected = isInAScope(principal, configuration) && principal.profile().isPresent();
      return expected && !account.hub().fence().writable().isEmpty()
          ? List.of(notWritable(principal))
          : List.of();
    }
    List<Result> results = new ArrayList<>();
    if (account.hub().fence().boundary() != null) {
      results.addAll(boundaries.examine(principal, severity(principal)));
    }
    results.add(InlineSpaceCheck.examine(account, principal, severity(principal)));
    return results;
  }

  static boolean isInAScope(ExaminedPrincipal principal, Configuration configuration) {
    return configuration.scopes().stream()
        .anyMatch(scope -> scope.covers(principal.arn(), List.of()));
  }

  /** A scope ignores a role's path and letter case, and IAM does not. */
  private Result notWritable(ExaminedPrincipal principal) {
    boolean spelledOut =
        configuration.scopes().stream()
            .flatMap(scope -> scope.principals().stream())
            .anyMatch(pattern -> Glob.matches(pattern, principal.arn().toString()));
    String detail =
        "a scope covers it, but WritablePrincipals does not"
            + (spelledOut
                ? ""
                : ". First write its ARN in the scope exactly, as " + principal.arn());
    return account
        .question("writable", principal.label())
        .fail(detail, Fixes.enableWrites(account.hub()));
  }

  /** A wide pattern also takes in principals that iamend has no reason ever to patch. */
  private Status severity(ExaminedPrincipal principal) {
    String arn = principal.arn().toString();
    boolean named =
        account.writable().contains(arn)
            || account.declared().stream().anyMatch(one -> Glob.matches(one.match(), arn));
    return named ? Status.FAIL : Status.WARN;
  }
}
