package io.iamend.boundary;

import io.iamend.catalog.ActionReference;
import io.iamend.policy.Condition;
import io.iamend.policy.Packer;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups the roles' permissions into few statements, without changing what any role may do.
 *
 * <p>Actions with the same resource, conditions and roles start as one group. A statement costs
 * about a hundred characters before its first action, so a small group is then dissolved into
 * others. For example, one action that both the control plane and the nodes hold is cheaper written
 * twice, in the statement of each, than once in a statement that names both.
 */
final class StatementLayout {
  /** One statement of the boundary, before the test of who is calling is added. */
  record Row(Set<String> roles, Statement statement) {}

  /** What the actions of one group have in common. */
  private record Group(Set<String> roles, List<String> resources, List<Condition> conditions) {
    Statement allowing(Set<String> actions) {
      return Statement.allow(List.copyOf(actions), resources, conditions);
    }
  }

  private final RolePermissions permissions;
  private final PrincipalTests principals;
  private final Map<Group, Set<String>> groups = new LinkedHashMap<>();

  private StatementLayout(RolePermissions permissions, PrincipalTests principals) {
    this.permissions = permissions;
    this.principals = principals;
  }

  static List<Row> of(RolePermissions permissions, PrincipalTests principals) {
    var layout = new StatementLayout(permissions, principals);
    layout.group();
    layout.groups.keySet().stream()
        .sorted(Comparator.comparingInt(group -> layout.actionsOf(group).size()))
        .toList()
        .forEach(layout::dissolveIfShorter);
    return layout.rows();
  }

  private void group() {
    Map<Statement, Set<String>> holders = new LinkedHashMap<>();
    for (String role : permissions.roles()) {
      permissions
          .of(role)
          .forEach(s -> holders.computeIfAbsent(s, key -> new TreeSet<>()).add(role));
    }
    holders.forEach(
        (s, roles) ->
            groups
                .computeIfAbsent(
                    new Group(roles, s.resources(), s.conditions()), key -> new TreeSet<>())
                .addAll(s.actions()));
  }

  private void dissolveIfShorter(Group group) {
    Map<String, List<Group>> moves = new LinkedHashMap<>();
    int cost = 0;
    for (String action : actionsOf(group)) {
      Optional<List<Group>> hosts = hostsFor(action, group);
      if (hosts.isEmpty()) {
        return;
      }
      moves.put(action, hosts.get());
      cost += hosts.get().size() * ActionPatterns.cost(action);
    }
    Statement whole = principals.limit(new Row(group.roles(), group.allowing(actionsOf(group))));
    int emptyDocument = new PolicyDocument(List.of()).size();
    if (cost < new PolicyDocument(List.of(whole)).size() - emptyDocument) {
      groups.remove(group);
      moves.forEach((action, hosts) -> hosts.forEach(host -> actionsOf(host).add(action)));
    }
  }

  /** Other groups that together hold this one's roles, and whose roles all have the action. */
  private Optional<List<Group>> hostsFor(String action, Group group) {
    Statement single = group.allowing(Set.of(action));
    Set<String> allowed =
        permissions.roles().stream()
            .filter(role -> permissions.allows(role, single))
            .collect(Collectors.toSet());
    List<Group> candidates =
        groups.keySet().stream()
            .filter(other -> !other.equals(group) && allowed.containsAll(other.roles()))
            .filter(other -> other.allowing(Set.of(action)).equals(single))
            .sorted(Comparator.comparingInt(other -> -other.roles().size()))
            .toList();
    Set<String> left = new HashSet<>(group.roles());
    List<Group> hosts = new ArrayList<>();
    for (Group candidate : candidates) {
      if (left.removeAll(candidate.roles())) {
        hosts.add(candidate);
      }
    }
    return left.isEmpty() ? Optional.of(hosts) : Optional.empty();
  }

  private List<Row> rows() {
    Map<Set<String>, List<Statement>> byRoles = new LinkedHashMap<>();
    groups.forEach(
        (group, actions) ->
            byRoles
                .computeIfAbsent(group.roles(), key -> new ArrayList<>())
                .add(group.allowing(actions)));
    List<Row> rows = new ArrayList<>();
    byRoles.forEach(
        (roles, statements) -> {
          List<Statement> compact = Packer.compact(statements).statements();
          (permissions.areWidenable(roles) ? joinAcrossServices(compact) : compact)
              .forEach(statement -> rows.add(new Row(roles, statement)));
        });
    return rows;
  }

  /**
   * Joins statements of unrelated services. That allows nothing new, since an action never touches
   * the other statement's resources.
   */
  private static List<Statement> joinAcrossServices(List<Statement> statements) {
    List<Statement> joined = new ArrayList<>();
    for (Statement s : statements) {
      Optional<Statement> partner = joined.stream().filter(one -> areUnrelated(one, s)).findFirst();
      partner.ifPresent(joined::remove);
      joined.add(
          partner
              .map(
                  one ->
                      Statement.allow(
                          sortedUnion(one.actions(), s.actions()),
                          sortedUnion(one.resources(), s.resources()),
                          s.conditions()))
              .orElse(s));
    }
    return joined;
  }

  private static boolean areUnrelated(Statement first, Statement second) {
    if (!first.conditions().equals(second.conditions())
        || first.resources().contains("*")
        || second.resources().contains("*")) {
      return false;
    }
    Set<String> services = servicesOf(first);
    Set<String> others = servicesOf(second);
    return Stream.concat(services.stream(), others.stream())
            .noneMatch(StatementLayout::isAnyService)
        && services.stream().noneMatch(others::contains);
  }

  private static boolean isAnyService(String service) {
    return service.isEmpty() || service.contains("*") || service.contains("?");
  }

  /** The services of its actions, of its resources, and of all that its actions can touch. */
  private static Set<String> servicesOf(Statement s) {
    Stream<String> touched =
        s.actions().stream()
            .flatMap(action -> ActionPatterns.referenceFor(action).stream())
            .flatMap(known -> known.resourceTypes().stream())
            .map(ActionReference.ResourceType::arn);
    return Stream.concat(
            s.actions().stream().map(RolePermissions::service),
            Stream.concat(s.resources().stream(), touched)
                .map(arn -> arn.split(":", 4))
                .map(parts -> parts.length == 4 ? parts[2] : "*"))
        .collect(Collectors.toSet());
  }

  private static List<String> sortedUnion(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().sorted().toList();
  }

  private Set<String> actionsOf(Group group) {
    return groups.getOrDefault(group, Set.of());
  }
}
