package io.iamend.doctor;

import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.doctor.Result.Status;
import io.iamend.text.Coded;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The two answers for one principal: would its denial be heard, and would an approval fix it? Both
 * follow from the checks that concern it, so they can never disagree with the list of problems.
 *
 * @param region where its calls were taken to be made
 * @param problems the numbers of the problems that stand in the way
 */
record PrincipalReadiness(
    ExaminedPrincipal principal,
    String region,
    Answer heard,
    Answer fixed,
    List<Integer> problems) {

  enum Answer implements Coded {
    YES,
    NO,
    /** Its region's calls are heard, but not those to global services or to its state store. */
    PARTLY,
    UNKNOWN,
    /** No scope covers it, or iamend never writes to it, so it only gets suggestions. */
    SUGGESTED_ONLY
  }

  static PrincipalReadiness of(
      ExaminedPrincipal principal, Hub hub, Configuration configuration, List<Problem> problems) {
    String region = principal.declared(Variable.REGION).orElse(hub.region());
    String account = principal.arn().account();
    Optional<String> store = principal.declared(Variable.STATE_STORE).map(name -> "s3://" + name);
    Predicate<Result> deaf =
        result ->
            is(result, "configuration", "rule")
                || (is(result, "member", "bus-policy") && result.subject().equals(account))
                || (is(result, "trail", "forwarding") && concerns(result, account, region));
    Predicate<Result> partlyDeaf =
        result ->
            (is(result, "trail", "forwarding") && concerns(result, account, hub.globalRegion()))
                || (is(result, "data-events", "forwarding")
                    && concerns(result, account, store.orElse("")));
    Predicate<Result> unfixable =
        result ->
            is(result, "writes", "pause", "approvers", "slack-approvers")
                || (is(result, "spoke-role") && result.account().equals(account))
                || (is(result, "writable", "boundary", "inline-space")
                    && concerns(result, account, principal.label()));

    Answer heard = answer(problems, deaf);
    if (heard == Answer.YES && answer(problems, partlyDeaf) != Answer.YES) {
      heard = Answer.PARTLY;
    }
    boolean grantable =
        PrincipalChecks.isInAScope(principal, configuration) && !principal.isNeverWritten();
    Answer fixed = grantable ? answer(problems, deaf.or(unfixable)) : Answer.SUGGESTED_ONLY;
    Predicate<Result> inTheWay =
        grantable ? deaf.or(partlyDeaf).or(unfixable) : deaf.or(partlyDeaf);
    List<Integer> numbers =
        problems.stream()
            .filter(problem -> obstacles(problem).anyMatch(inTheWay))
            .map(Problem::number)
            .toList();
    return new PrincipalReadiness(principal, region, heard, fixed, numbers);
  }

  boolean isRegionAssumed() {
    return principal.declared(Variable.REGION).isEmpty();
  }

  private static Answer answer(List<Problem> problems, Predicate<Result> concerning) {
    List<Status> statuses =
        problems.stream()
            .flatMap(PrincipalReadiness::obstacles)
            .filter(concerning)
            .map(Result::status)
            .toList();
    if (statuses.isEmpty()) {
      return Answer.YES;
    }
    return statuses.stream().allMatch(Status.UNKNOWN::equals) ? Answer.UNKNOWN : Answer.NO;
  }

  /** A pause, a boundary or full inline space stops a grant even where it is only a warning. */
  private static Stream<Result> obstacles(Problem problem) {
    return problem.results().stream()
        .filter(one -> one.status().isGap() || is(one, "pause", "boundary", "inline-space"));
  }

  private static boolean is(Result result, String... checks) {
    return List.of(checks).contains(result.check());
  }

  private static boolean concerns(Result result, String account, String subject) {
    return result.account().equals(account) && result.subject().equals(subject);
  }
}
