package io.iamend.triage;

import io.iamend.policy.Condition;
import io.iamend.policy.Coverage;
import io.iamend.policy.Evaluator;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Request;
import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import io.iamend.policy.Truth;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the principal's own policies say about the denied request. */
final class CurrentPolicies {
  private record Held(String policy, Statement statement) {}

  private final PrincipalPolicies policies;
  private final Request request;

  CurrentPolicies(PrincipalPolicies policies, Request request) {
    // Left out so that a denial which arrives after its grant joins the finding it belongs to.
    this.policies = policies.withoutIamendGrants();
    this.request = request;
  }

  /** Blocks a request whose action and resource an Allow already names. */
  Optional<Refusal> alreadyAllowed() {
    return blockedBy(statement -> Evaluator.matchesTarget(statement, request) == Truth.YES);
  }

  /** The same where the denial names no resource, so the patch's resources stand in for it. */
  Optional<Refusal> alreadyAllowed(PolicyDocument patch) {
    if (request.resource() != null) {
      return Optional.empty();
    }
    List<String> resources =
        patch.statements().stream()
            .filter(statement -> statement.appliesTo(request.action()))
            .flatMap(statement -> statement.resources().stream())
            .toList();
    return blockedBy(
        held ->
            Coverage.covers(
                List.of(held),
                Statement.allow(List.of(request.action()), resources, held.conditions())));
  }

  /** Blocks a request that a Deny or the boundary would stop even after a patch. */
  Optional<Refusal> stillDenied() {
    var boundary = policies.boundary();
    return find(Effect.DENY, statement -> Evaluator.matches(statement, request) == Truth.YES)
        .stream()
        .findFirst()
        .map(held -> Blockers.explicitDeny(held.policy()))
        .or(
            () ->
                boundary != null && boundaryAllows() == Truth.NO
                    ? Optional.of(Blockers.boundary(boundary.arn()))
                    : Optional.empty());
  }

  /** Whether no Allow can have applied, and nothing else in these policies can be the cause. */
  boolean provesMissingAllow() {
    return find(Effect.ALLOW, this::mayName).isEmpty()
        && Evaluator.anyMatches(policies.statements(), Effect.DENY, request) == Truth.NO
        && boundaryAllows() == Truth.YES;
  }

  /** Whether an Allow's condition may be what failed, which AWS words as a missing Allow. */
  boolean mayHaveFailedACondition() {
    return !find(Effect.ALLOW, s -> !s.conditions().isEmpty() && mayName(s)).isEmpty();
  }

  private boolean mayName(Statement statement) {
    return Evaluator.matchesTarget(statement, request) != Truth.NO;
  }

  private Truth boundaryAllows() {
    var boundary = policies.boundary();
    return boundary == null
        ? Truth.YES
        : Evaluator.allows(boundary.document().statements(), request);
  }

  private Optional<Refusal> blockedBy(Predicate<Statement> names) {
    // The statement that came closest to allowing the call is the one to talk about.
    return find(Effect.ALLOW, names).stream()
        .min(
            Comparator.comparingInt((Held held) -> conditionsThatAre(Truth.NO, held).size())
                .thenComparingInt(held -> conditionsThatAre(Truth.UNKNOWN, held).size()))
        .map(held -> stillDenied().orElseGet(() -> explain(held)));
  }

  private Refusal explain(Held held) {
    List<Condition> failed = conditionsThatAre(Truth.NO, held);
    List<Condition> suspects = failed.isEmpty() ? conditionsThatAre(Truth.UNKNOWN, held) : failed;
    if (suspects.isEmpty()) {
      return Blockers.blocked(
          Reason.ALREADY_ALLOWED,
          "Policy %s already allows this call, so another Allow would change nothing."
              .formatted(held.policy()),
          "If the policy changed after the denial, retry. Otherwise look at the organization's"
              + " policies, a session policy, a VPC endpoint's policy and the resource's own.");
    }
    return new Refusal(
        Verdict.BLOCKED,
        Reason.CONDITION_FAILED,
        "Policy %s already allows this action on this resource, under a condition that %s: %s."
            .formatted(
                held.policy(),
                failed.isEmpty() ? "probably failed" : "failed",
                Refusals.list(suspects.stream().map(Condition::toString))),
        howToMeet(suspects),
        suspects);
  }

  private String howToMeet(List<Condition> suspects) {
    var commands = new TagCommands(request.action(), request.resource());
    for (Condition test : suspects) {
      String[] keyAndTag = test.key().split("(?i)ResourceTag/", 2);
      boolean anyValue = test.operator().equals("Null") && test.values().contains("false");
      if (keyAndTag.length == 2 && (anyValue || test.operator().matches("String(Equals|Like).*"))) {
        String value = anyValue || test.values().isEmpty() ? "VALUE" : test.values().get(0);
        return "`%s` shows the resource's tags. If it is the cluster's own, tag it: `%s`."
            .formatted(
                commands.show(),
                commands.set(keyAndTag[1], value.matches(".*[*?$].*") ? "VALUE" : value));
      }
    }
    return "Make the request meet the condition. iamend never removes one; `iamend check` shows"
        + " whether upstream's differs.";
  }

  private List<Condition> conditionsThatAre(Truth truth, Held held) {
    return held.statement().conditions().stream()
        .filter(condition -> Evaluator.holds(condition, request.context()) == truth)
        .toList();
  }

  private List<Held> find(Effect effect, Predicate<Statement> test) {
    return policies.identity().stream()
        .flatMap(
            (NamedPolicy policy) ->
                policy.document().statements().stream()
                    .filter(statement -> statement.effect() == effect && test.test(statement))
                    .map(statement -> new Held(policy.name(), statement)))
        .toList();
  }
}
