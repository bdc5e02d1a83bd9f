package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the limits that the operator has set on purpose and that a new Allow would lift.
 *
 * <p>Allows add up, so granting {@code SetSecurityGroups} on {@code *} silently undoes a statement
 * that allows it only on {@code loadbalancer/net/capa-*}. The same goes for a NotResource, a
 * NotAction and a condition. A limit is not the operator's if upstream itself wrote the statement
 * that way, in the principal's release or an earlier one.
 */
@Internal
public final class OperatorLimits {
  /**
   * One statement's limit on one action.
   *
   * @param text the limit in words, such as "only on arn:…"
   * @param conditional whether the statement has a condition that the new Allow lacks
   */
  @Internal
  public record Limit(String policy, String action, String text, boolean conditional) {
    @Override
    public String toString() {
      return "policy %s allows %s %s".formatted(policy, action, text);
    }
  }

  private final Profile profile;
  private final @Nullable Release release;
  private final Comparison comparison;

  OperatorLimits(Profile profile, @Nullable Release release, Comparison comparison) {
    this.profile = profile;
    this.release = release;
    this.comparison = comparison;
  }

  /** The limits that would no longer hold once the permission is granted with these values. */
  public List<Limit> liftedBy(Permission permission, Bindings values) {
    Statement added = permission.partlyBound(values);
    if (isHeld(added)) {
      return List.of();
    }
    List<Limit> limits = new ArrayList<>();
    for (NamedPolicy policy : comparison.held().identity()) {
      for (Statement own : policy.document().statements()) {
        // A statement on quite other resources usually serves another purpose, such as a team's own
        // bucket. It counts only where no person would otherwise see the patch.
        if (own.effect() == Statement.Effect.ALLOW
            && (!permission.sensitive() || sharesResources(own, added))) {
          limitIn(policy.name(), own, added, permission.features()).ifPresent(limits::add);
        }
      }
    }
    return limits;
  }

  private Optional<Limit> limitIn(
      String policy, Statement own, Statement added, List<String> features) {
    String action = added.actions().get(0);
    List<String> named =
        own.actions().stream().filter(one -> Glob.overlapsAction(one, action)).toList();
    if (own.notAction() && !named.isEmpty()) {
      String text = "nowhere: its NotAction leaves out " + String.join(", ", named);
      return Optional.of(new Limit(policy, action, text, false));
    }
    boolean upstreams =
        !own.notAction()
            && named.stream()
                .map(one -> Glob.coversAction(one, action) ? action : one)
                .allMatch(one -> isUpstreams(own, one, features));
    if (upstreams) {
      return Optional.empty();
    }
    boolean conditional =
        own.conditions().stream()
            .anyMatch(test -> added.conditions().stream().noneMatch(kept -> kept.implies(test)));
    return Optional.of(new Limit(policy, action, describe(own, named), conditional));
  }

  /** Whether the statement adds nothing to forms of upstream's that the principal holds in full. */
  private boolean isUpstreams(Statement own, String action, List<String> features) {
    List<Statement> heldForms =
        profile.forms(action).stream()
            .filter(
                form ->
                    Baseline.isUpstreams(form)
                        && !isLater(form)
                        && !isChosenInsteadOf(form, features))
            .map(comparison::bound)
            .filter(this::isHeld)
            .toList();
    return !own.notResource() && Coverage.covers(heldForms, own.part(action, own.resources()));
  }

  /** Stricter than the comparison: holding an action to one region or account is a limit. */
  private boolean isHeld(Statement statement) {
    String partition = comparison.baseline().bindings().get(Variable.PARTITION).orElse("*");
    List<String> resources =
        statement.resources().stream()
            .map(text -> text.replace("arn:*:", "arn:" + partition + ":"))
            .toList();
    return Coverage.covers(
        comparison.allows(), statement.part(statement.actions().get(0), resources));
  }

  /** Whether the form is from a stricter policy that upstream offers in place of these features. */
  private boolean isChosenInsteadOf(Permission form, List<String> features) {
    return !form.comesWith(features)
        && form.features().stream()
            .anyMatch(one -> !Collections.disjoint(profile.turnedOffBy(one), features));
  }

  private boolean isLater(Permission form) {
    Release since = form.provenance().since();
    return release != null && since != null && release.isBefore(since);
  }

  private static String describe(Statement own, List<String> named) {
    List<String> parts = new ArrayList<>();
    if (own.notResource() || !own.resources().contains("*")) {
      parts.add(
          (own.notResource() ? "except on " : "only on ") + String.join(", ", own.resources()));
    }
    own.conditions().forEach(test -> parts.add("only if " + test));
    return parts.isEmpty() ? "only as " + String.join(", ", named) : String.join(" and ", parts);
  }

  private static boolean sharesResources(Statement own, Statement added) {
    return own.notResource()
        || own.resources().stream()
            .map(resource -> resource.replaceAll("\\$\\{[^}]*}", "*"))
            .anyMatch(mine -> added.resources().stream().anyMatch(its -> Glob.overlaps(mine, its)));
  }
}
