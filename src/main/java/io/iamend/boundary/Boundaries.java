package io.iamend.boundary;

import io.iamend.catalog.ActionNames;
import io.iamend.catalog.ActionReference;
import io.iamend.policy.Condition;
import io.iamend.policy.Coverage;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import io.iamend.policy.Truth;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where printed boundaries belong in IAM, and what any boundary does to one principal. */
@Internal
public final class Boundaries {
  /** The IAM path of every printed boundary, which {@code RequiredBoundary} can match. */
  public static final String PATH = "/iamend-boundaries/";

  private Boundaries() {}

  /**
   * What the principal's policies allow today and the boundary would not, as statements of one
   * action each. It is empty only if attaching the boundary certainly takes nothing away.
   */
  public static List<Statement> cutOff(
      PrincipalArn principal, List<Statement> held, PolicyDocument boundary) {
    List<Statement> ceiling = statementsFor(principal, boundary.statements());
    List<Statement> lost = new ArrayList<>();
    for (Statement s : statementsFor(principal, held)) {
      if (s.effect() == Effect.DENY) {
        continue;
      }
      // A negated list reaches nearly everything, so only room for everything is surely enough.
      for (String action : s.notAction() ? List.of("*") : s.actions()) {
        List<String> resources =
            (s.notResource() ? List.of("*") : s.resources())
                .stream()
                    .filter(resource -> !admits(ceiling, s, action, resource, principal))
                    .toList();
        if (!resources.isEmpty()) {
          lost.add(s.part(action, resources));
        }
      }
    }
    return lost.stream().distinct().toList();
  }

  /** The statements that apply to one principal, without their test of who is calling. */
  public static List<Statement> statementsFor(PrincipalArn principal, List<Statement> statements) {
    RequestContext caller = RequestContext.EMPTY.with(PrincipalTests.KEY, principal.toString());
    return statements.stream()
        .filter(
            s ->
                s.conditions().stream()
                    .filter(Boundaries::isOnPrincipal)
                    .allMatch(test -> Evaluator.holds(test, caller) == Truth.YES))
        .map(
            s ->
                new Statement(
                    s.sid(),
                    s.effect(),
                    s.actions(),
                    s.notAction(),
                    s.resources(),
                    s.notResource(),
                    s.conditions().stream().filter(test -> !isOnPrincipal(test)).toList()))
        .toList();
  }

  /** The write actions that the Allow statements name, with wildcards spelled out, sorted. */
  public static List<String> writesIn(List<Statement> statements) {
    return statements.stream()
        .filter(s -> s.effect() == Effect.ALLOW)
        .flatMap(s -> s.actions().stream())
        .distinct()
        .flatMap(Boundaries::writesMatching)
        .distinct()
        .sorted()
        .toList();
  }

  // CAPA writes arn:*: where it means the account's own partition, and a copy may spell that out.
  private static boolean admits(
      List<Statement> ceiling, Statement s, String action, String resource, PrincipalArn holder) {
    String local = resource.replaceFirst("^arn:\\*:", "arn:" + holder.partition() + ":");
    return Coverage.covers(ceiling, s.part(action, List.of(local)));
  }

  private static Stream<String> writesMatching(String pattern) {
    List<ActionNames.Entry> all = ActionNames.of(RolePermissions.service(pattern));
    if (!all.isEmpty()) {
      Predicate<String> matches =
          Glob.hasWildcard(pattern)
              ? name -> Glob.coversAction(pattern, name)
              : pattern::equalsIgnoreCase;
      return all.stream()
          .filter(entry -> entry.writes() && matches.test(entry.name()))
          .map(ActionNames.Entry::name);
    }
    List<ActionReference.Action> known = ActionPatterns.referenceFor(pattern);
    // An action that the reference lacks may do anything, so it counts as a write.
    return known.isEmpty()
        ? Stream.of(pattern)
        : known.stream()
            .filter(action -> ActionNames.isWrite(action.accessLevel()))
            .map(ActionReference.Action::name);
  }

  private static boolean isOnPrincipal(Condition test) {
    return test.key().equalsIgnoreCase(PrincipalTests.KEY);
  }
}
