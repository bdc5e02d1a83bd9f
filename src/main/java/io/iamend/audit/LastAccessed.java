package io.iamend.audit;

import io.iamend.policy.Statement;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * What IAM's last-accessed report says that one principal has not tried to use. IAM tracks every
 * service but only some actions, so an action that the report does not mention is never called
 * unused unless its whole service is.
 *
 * @param idleServices namespaces such as {@code sqs}, in which the principal made no call
 * @param idleActions tracked actions such as {@code ec2:CreateVpc} that it did not call
 */
@Internal
public record LastAccessed(Set<String> idleServices, Set<String> idleActions) {
  static final String LIMITS =
      "\"Unused\" comes from IAM's last-accessed data. That covers about the last 400 days, lags"
          + " by up to four hours, and counts a denied attempt as a use. It tracks single actions"
          + " only for some management calls, and never tracks iam:PassRole. A permission for a"
          + " rare event, such as a restore or a deletion, or on a new role, can be unused and still"
          + " needed.";

  /** An action that the principal holds and has not used. */
  @Internal
  public record Unused(String action, Evidence evidence) {}

  /** What shows that an action is unused. */
  @Internal
  public enum Evidence implements Coded {
    /** The principal made no call to the action's service. */
    SERVICE,
    /** IAM tracks the action itself. */
    ACTION
  }

  public LastAccessed {
    idleServices = Set.copyOf(idleServices);
    idleActions = Set.copyOf(idleActions);
  }

  /** The unused actions among those that the statements allow, sorted. */
  List<Unused> unusedOf(List<Statement> held) {
    List<Statement> allows =
        held.stream().filter(s -> s.effect() == Statement.Effect.ALLOW).toList();
    Set<String> actions = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    allows.stream()
        .filter(s -> !s.notAction())
        .flatMap(s -> s.actions().stream())
        .filter(action -> idleServices.contains(serviceOf(action)))
        .forEach(actions::add);
    idleActions.stream()
        .filter(action -> !idleServices.contains(serviceOf(action)))
        .filter(action -> allows.stream().anyMatch(s -> s.appliesTo(action)))
        .forEach(actions::add);
    return actions.stream()
        .filter(action -> !action.equalsIgnoreCase("iam:PassRole"))
        .map(
            action ->
                new Unused(
                    action,
                    idleServices.contains(serviceOf(action)) ? Evidence.SERVICE : Evidence.ACTION))
        .toList();
  }

  private static String serviceOf(String action) {
    return action.split(":", 2)[0].toLowerCase(Locale.ROOT);
  }
}
