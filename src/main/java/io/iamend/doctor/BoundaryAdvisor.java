package io.iamend.doctor;

import io.iamend.boundary.Boundaries;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Variable;
import io.iamend.compare.RoleComparison;
import io.iamend.plan.ClusterBoundary;
import io.iamend.plan.Plan;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.remediation.Fence;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the boundary for a group of principals that their tool puts under one.
 *
 * <p>It prefers a boundary that exists and that the stack accepts, and otherwise makes a new one.
 * Either way it advises nothing that it has not tested against every member of the group: the
 * boundary must admit all that the member's policies allow today, and all that its release grants.
 * So with {@code RequiredBoundary} naming prod's boundary, dev is never told to attach that one. It
 * gets a boundary of its own, and the parameter has to be widened to accept it.
 */
final class BoundaryAdvisor {
  private static final int ACTIONS_SHOWN = 4;

  sealed interface Advice {}

  /** {@code create} is the command that makes the boundary; null if it exists already. */
  record Attach(String arn, @Nullable String create) implements Advice {}

  /** No boundary could be shown to be harmless. */
  record Withheld(String reason) implements Advice {}

  private final Account account;
  private final Catalog catalog;
  private final Function<String, Optional<PolicyDocument>> policyInIam;
  private final Set<String> advised = new HashSet<>();

  BoundaryAdvisor(
      Account account, Catalog catalog, Function<String, Optional<PolicyDocument>> policyInIam) {
    this.account = account;
    this.catalog = catalog;
    this.policyInIam = policyInIam;
  }

  Advice advise(List<ExaminedPrincipal> group) {
    Optional<String> existing = candidates(group).filter(arn -> suits(arn, group)).findFirst();
    if (existing.isPresent()) {
      return new Attach(existing.get(), null);
    }
    try {
      return fromPlan(
          ClusterBoundary.of(catalog, group.stream().map(this::member).toList()), group);
    } catch (InputException e) {
      return new Withheld("none could be made: " + e.getMessage());
    }
  }

  /** A few of the actions that the boundary would stop, in words; empty if it stops none. */
  static Optional<String> stopped(
      ExaminedPrincipal principal, List<Statement> statements, PolicyDocument boundary) {
    List<String> actions =
        Boundaries.cutOff(principal.arn(), statements, boundary).stream()
            .flatMap(statement -> statement.actions().stream())
            .distinct()
            .toList();
    int more = actions.size() - ACTIONS_SHOWN;
    return Optional.of(
            String.join(", ", actions.stream().limit(ACTIONS_SHOWN).toList())
                + (more > 0 ? " and " + more + " more" : ""))
        .filter(text -> !actions.isEmpty());
  }

  /** The boundaries that members have, and those that the parameter names outright. */
  private Stream<String> candidates(List<ExaminedPrincipal> group) {
    Fence fence = account.hub().fence();
    Stream<String> held =
        group.stream()
            .flatMap(one -> Stream.ofNullable(one.record().policies().boundary()))
            .map(one -> one.arn());
    Stream<String> named = fence.boundaries().stream().map(account::localArn);
    return Stream.concat(held, named)
        .filter(arn -> !Glob.hasWildcard(arn) && account.mayHold(arn) && fence.acceptsBoundary(arn))
        .distinct();
  }

  private Advice fromPlan(Plan plan, List<ExaminedPrincipal> group) {
    PolicyDocument document = plan.policies().get(0);
    Optional<String> harm = harm(document, group);
    if (harm.isPresent()) {
      return new Withheld("the one that iamend would make stops " + harm.get());
    }
    String json = Json.compact(PolicyJson.write(document));
    String name = plan.name();
    if (!suits(arnOf(name), group)
        && (!advised.add(name) || policyInIam.apply(arnOf(name)).isPresent())) {
      // Other principals may be under the policy of this name, so it is never overwritten.
      name += "-" + Sha256.hex(json).substring(0, 7);
    }
    if (suits(arnOf(name), group)) {
      return new Attach(arnOf(name), null);
    }
    return new Attach(
        arnOf(name),
        Fixes.command(
            "aws iam create-policy --path",
            Boundaries.PATH,
            "--policy-name",
            name,
            "--policy-document",
            json));
  }

  private boolean suits(String arn, List<ExaminedPrincipal> group) {
    return policyInIam.apply(arn).filter(document -> harm(document, group).isEmpty()).isPresent();
  }

  private static Optional<String> harm(PolicyDocument boundary, List<ExaminedPrincipal> group) {
    for (ExaminedPrincipal member : group) {
      List<Statement> wanted =
          Stream.concat(member.record().policies().statements().stream(), member.needs().stream())
              .toList();
      Optional<String> stopped = stopped(member, wanted, boundary);
      if (stopped.isPresent()) {
        return Optional.of(stopped.get() + " for " + member.arn().name());
      }
    }
    return Optional.empty();
  }

  private ClusterBoundary.Member member(ExaminedPrincipal principal) {
    RoleComparison comparison = principal.comparison();
    Bindings values =
        principal.values().orElse(Bindings.NONE.with(Variable.REGION, account.hub().region()));
    return comparison == null
        ? new ClusterBoundary.Member(principal.record(), null, null, List.of(), values)
        : new ClusterBoundary.Member(
            principal.record(),
            comparison.baseline().profile(),
            comparison.release().orElse(null),
            comparison.features(),
            values);
  }

  private String arnOf(String name) {
    return "arn:%s:iam::%s:policy%s%s"
        .formatted(account.hub().partition(), account.id(), Boundaries.PATH, name);
  }
}
