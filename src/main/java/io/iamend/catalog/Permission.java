package io.iamend.catalog;

import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One form of one grant, over an unbroken run of releases. An action may have several forms.
 *
 * @param action as upstream writes it, which can be a pattern such as {@code s3:Get*}
 * @param resources with {@link Variable} placeholders, as the conditions may have too
 * @param features any one of which brings the grant; empty where upstream always gives it
 * @param sensitive whether it must never be applied without a person
 * @param siblings actions that fail next once this one works, and so join its patch
 * @param why what the principal needs it for, as a sentence; empty where nobody said
 * @param phases when the kops CLI makes the call; empty in every other profile
 */
public record Permission(
    String action,
    List<String> resources,
    List<Condition> conditions,
    List<String> features,
    boolean sensitive,
    List<String> siblings,
    Provenance provenance,
    String why,
    List<Phase> phases) {

  /**
   * Where and when upstream has the grant.
   *
   * @param since the earliest release known to have this form; null for an operator's own entry
   * @param droppedIn the earliest later release known to lack it
   * @param gap whether upstream makes the call and its own policy omits it
   * @param optional whether upstream leaves it out of some clusters for a reason that no feature
   *     stands for, such as their Kubernetes version. A role that lacks it is not missing anything
   */
  public record Provenance(
      @Nullable Release since,
      @Nullable Release droppedIn,
      String source,
      boolean gap,
      boolean optional) {
    public Provenance(
        @Nullable Release since, @Nullable Release droppedIn, String source, boolean gap) {
      this(since, droppedIn, source, gap, false);
    }

    public boolean includes(Release release) {
      return (since == null || !release.isBefore(since)) && !droppedBy(release);
    }

    public boolean droppedBy(Release release) {
      return droppedIn != null && !release.isBefore(droppedIn);
    }
  }

  public Permission {
    resources = List.copyOf(resources);
    conditions = List.copyOf(conditions);
    features = List.copyOf(features);
    siblings = List.copyOf(siblings);
    phases = List.copyOf(phases);
  }

  public Permission(
      String action,
      List<String> resources,
      List<Condition> conditions,
      List<String> features,
      boolean sensitive,
      List<String> siblings,
      Provenance provenance) {
    this(action, resources, conditions, features, sensitive, siblings, provenance, "", List.of());
  }

  /** Whether both grant the same, whatever their releases and features. */
  public boolean hasFormOf(Permission other) {
    return action.equals(other.action)
        && resources.equals(other.resources)
        && conditions.equals(other.conditions);
  }

  public boolean grants(String actionName) {
    return grants(action, actionName);
  }

  // Nearly every entry is a plain name, and a denial is compared with hundreds of them.
  static boolean grants(String held, String action) {
    return Glob.hasWildcard(held) ? Glob.coversAction(held, action) : held.equalsIgnoreCase(action);
  }

  /** Whether upstream grants it while these features are on. */
  public boolean comesWith(Collection<String> featuresOn) {
    return features.isEmpty() || features.stream().anyMatch(featuresOn::contains);
  }

  /** The same grant with other limits, as narrowing and tightening produce. */
  public Permission limitedTo(List<String> otherResources, List<Condition> otherConditions) {
    return new Permission(
        action,
        otherResources,
        otherConditions,
        features,
        sensitive,
        siblings,
        provenance,
        why,
        phases);
  }

  /** The variables that it uses and {@code bindings} lack. */
  public List<Variable> unbound(Bindings bindings) {
    List<String> texts =
        Stream.concat(
                resources.stream(),
                conditions.stream()
                    .flatMap(test -> Stream.concat(Stream.of(test.key()), test.values().stream())))
            .filter(text -> text.contains("{{"))
            .toList();
    return Arrays.stream(Variable.values())
        .filter(variable -> bindings.get(variable).isEmpty())
        .filter(variable -> texts.stream().anyMatch(text -> text.contains(variable.placeholder())))
        .toList();
  }

  /** The statement for one principal. A missing value is asked for, never replaced by a star. */
  public Statement bind(Bindings bindings) {
    List<Variable> missing = unbound(bindings);
    if (!missing.isEmpty()) {
      List<String> flags = missing.stream().map(Variable::flag).distinct().toList();
      throw new InputException(action + " needs " + String.join(" and ", flags));
    }
    return partlyBound(bindings);
  }

  /** The statement with placeholders where values are missing: for comparing, never granting. */
  public Statement partlyBound(Bindings bindings) {
    return Statement.allow(
        List.of(action),
        resources.stream().map(bindings::fill).distinct().toList(),
        conditions.stream()
            .map(
                test ->
                    new Condition(
                        test.operator(),
                        bindings.fill(test.key()),
                        test.values().stream().map(bindings::fill).toList()))
            .toList());
  }
}
