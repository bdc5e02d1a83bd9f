package io.iamend.boundary;

import io.iamend.boundary.BoundaryRequest.Role;
import io.iamend.boundary.BoundaryRequest.Sharing;
import io.iamend.catalog.ActionNames;
import io.iamend.catalog.ActionReference;
import io.iamend.policy.Condition;
import io.iamend.policy.Coverage;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Glob;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each role may do under a boundary, before it is laid out as one document. Every statement
 * here has one action and one resource, and none is made redundant by another of the same role.
 */
final class RolePermissions {
  /** The only services in which a boundary may gain a write or lose a limit. */
  static final Set<String> INFRASTRUCTURE =
      Set.of("autoscaling", "ec2", "eks", "elasticloadbalancing");

  /** Conditions whose value names the kind of resource, so that their values can be pooled. */
  private static final Set<String> POOLED_KEYS = Set.of("iam:AWSServiceName", "ec2:CreateAction");

  private final Map<String, List<Statement>> byRole;
  private final Set<String> widenable;
  private final Map<String, Index> indexes = new HashMap<>();

  private RolePermissions(Map<String, List<Statement>> byRole, Set<String> widenable) {
    this.byRole = byRole;
    this.widenable = widenable;
  }

  static RolePermissions of(List<Role> roles) {
    Map<String, List<Statement>> byRole = new LinkedHashMap<>();
    roles.forEach(role -> byRole.put(role.label(), essential(singles(role.statements()))));
    return new RolePermissions(
        byRole,
        roles.stream().filter(Role::widenable).map(Role::label).collect(Collectors.toSet()));
  }

  Set<String> roles() {
    return byRole.keySet();
  }

  List<Statement> of(String role) {
    return Objects.requireNonNull(byRole.get(role), role);
  }

  boolean areWidenable(Collection<String> roles) {
    return widenable.containsAll(roles);
  }

  /** Whether the role may already do all that the statement, which has one action, allows. */
  boolean allows(String role, Statement wanted) {
    return Coverage.covers(
        indexes.computeIfAbsent(role, key -> new Index(of(key))).rivalsOf(wanted), wanted);
  }

  /**
   * The same permissions, written so that more statements can merge. A resource that matches all
   * that its action can touch becomes {@code *}, and the values of {@link #POOLED_KEYS} are pooled.
   */
  RolePermissions simplified() {
    return widened(
        held -> {
          List<Statement> starred = held.stream().map(s -> starredIfUnlimited(s, held)).toList();
          return starred.stream().map(s -> withPooledValues(s, starred)).toList();
        });
  }

  /** Puts {@code Describe*} and {@code List*} in place of a role's unlimited reads. */
  RolePermissions withReadWildcards() {
    return widened(held -> held.stream().map(RolePermissions::readWildcard).toList());
  }

  /** Where a tag on the resource limits an action, drops the action's other limits. */
  RolePermissions limitedByTagsAlone() {
    return widened(held -> held.stream().map(RolePermissions::byTagsAlone).toList());
  }

  boolean isSameAs(RolePermissions other) {
    return byRole.equals(other.byRole);
  }

  RolePermissions shared(Sharing sharing) {
    List<Statement> given =
        sharing.givers().stream()
            .flatMap(role -> of(role).stream())
            .filter(s -> !action(s).startsWith("s3:"))
            .distinct()
            .toList();
    Map<String, List<Statement>> changed = new LinkedHashMap<>(byRole);
    for (String role : sharing.takers()) {
      changed.put(role, essential(Stream.concat(given.stream(), of(role).stream()).toList()));
    }
    return new RolePermissions(changed, widenable).simplified();
  }

  static String action(Statement single) {
    return single.actions().get(0);
  }

  static String service(String action) {
    return action.substring(0, Math.max(0, action.indexOf(':')));
  }

  private RolePermissions widened(UnaryOperator<List<Statement>> change) {
    Map<String, List<Statement>> changed = new LinkedHashMap<>(byRole);
    changed.replaceAll(
        (role, held) -> widenable.contains(role) ? essential(change.apply(held)) : held);
    return new RolePermissions(changed, widenable);
  }

  private static Statement readWildcard(Statement s) {
    String service = service(action(s));
    if (!s.conditions().isEmpty() || !s.resources().contains("*")) {
      return s;
    }
    return Stream.of(service + ":Describe", service + ":List")
        .filter(action(s)::startsWith)
        .filter(verb -> onlyReadsStartWith(verb, service))
        .findFirst()
        .map(verb -> s.part(verb + "*", s.resources()))
        .orElse(s);
  }

  private static Statement byTagsAlone(Statement s) {
    List<Condition> tags =
        s.conditions().stream().filter(test -> test.key().contains(":ResourceTag/")).toList();
    boolean mustBeTagged = tags.stream().anyMatch(RolePermissions::needsItsKey);
    return mustBeTagged && INFRASTRUCTURE.contains(service(action(s)))
        ? Statement.allow(s.actions(), List.of("*"), tags)
        : s;
  }

  private static boolean needsItsKey(Condition test) {
    return Evaluator.holds(test, RequestContext.EMPTY) == Truth.NO;
  }

  private static boolean onlyReadsStartWith(String verb, String service) {
    List<ActionNames.Entry> known = ActionNames.of(service);
    return !known.isEmpty()
        && known.stream().noneMatch(entry -> entry.writes() && entry.name().startsWith(verb));
  }

  // For example, route53:GetChange on arn:aws:route53:::change/* is the same as on *.
  private static Statement starredIfUnlimited(Statement s, List<Statement> held) {
    if (s.resources().contains("*")) {
      return s;
    }
    List<String> resources =
        held.stream()
            .filter(other -> action(other).equals(action(s)))
            .filter(other -> other.conditions().equals(s.conditions()))
            .map(other -> other.resources().get(0).replaceFirst("^arn:[^:]*", "arn:*"))
            .toList();
    List<String> types =
        ActionReference.find(action(s)).stream()
            .flatMap(known -> known.resourceTypes().stream())
            .map(type -> type.arn().replaceAll("\\$\\{[^}]*}", "*"))
            .toList();
    boolean unlimited =
        !types.isEmpty()
            && types.stream()
                .allMatch(type -> resources.stream().anyMatch(one -> Glob.covers(one, type)));
    return unlimited ? s.part(action(s), List.of("*")) : s;
  }

  private static Statement withPooledValues(Statement s, List<Statement> held) {
    List<Condition> conditions = new ArrayList<>(s.conditions());
    conditions.replaceAll(
        test ->
            POOLED_KEYS.contains(test.key()) && !test.operator().contains("Not")
                ? new Condition(test.operator(), test.key(), valuesOf(test, held))
                : test);
    return Statement.allow(s.actions(), s.resources(), conditions);
  }

  private static List<String> valuesOf(Condition like, List<Statement> held) {
    return held.stream()
        .flatMap(s -> s.conditions().stream())
        .filter(test -> test.key().equals(like.key()) && test.operator().equals(like.operator()))
        .flatMap(test -> test.values().stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static List<Statement> singles(List<Statement> statements) {
    List<Statement> singles = new ArrayList<>();
    for (Statement s : statements) {
      for (String action : s.actions()) {
        s.resources().forEach(resource -> singles.add(s.part(action, List.of(resource))));
      }
    }
    return singles;
  }

  private static List<Statement> essential(List<Statement> singles) {
    Set<Statement> kept = new LinkedHashSet<>(singles);
    var index = new Index(List.copyOf(kept));
    for (Statement candidate : List.copyOf(kept)) {
      List<Statement> others =
          index.rivalsOf(candidate).stream()
              .filter(other -> !other.equals(candidate) && kept.contains(other))
              .toList();
      if (Coverage.covers(others, candidate)) {
        kept.remove(candidate);
      }
    }
    return List.copyOf(kept);
  }

  /** Finds the few statements that could cover another, so that not every pair is compared. */
  private static final class Index {
    private final Map<String, List<Statement>> byAction;

    Index(List<Statement> singles) {
      byAction =
          singles.stream()
              .collect(Collectors.groupingBy(s -> Glob.hasWildcard(action(s)) ? "*" : action(s)));
    }

    List<Statement> rivalsOf(Statement single) {
      return Stream.of("*", action(single))
          .distinct()
          .flatMap(key -> byAction.getOrDefault(key, List.of()).stream())
          .toList();
    }
  }
}
