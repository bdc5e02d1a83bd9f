package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.Coverage;
import io.iamend.policy.Packer;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What each role may do under a boundary, before it is one document.
 *
 * @param subject the profile that was asked for
 * @param grants by profile or by {@link #ANY_ADD_ON}: statements of one action and one resource
 * @param brief whether roles are known by the start of their names, except for the state store
 */
record BoundaryDraft(
    Profile subject, Bindings bindings, Map<String, List<Statement>> grants, boolean brief) {
  /** Stands for every service-account role in kube-system, since ten names do not fit. */
  static final String ANY_ADD_ON = "the add-ons";

  static BoundaryDraft of(Profile subject, List<Needs> roles) {
    Map<String, List<Statement>> grants = new LinkedHashMap<>();
    for (Needs needs : roles) {
      List<Statement> single = new ArrayList<>();
      for (Statement s : needs.statements()) {
        s.resources()
            .forEach(one -> single.add(Statement.allow(s.actions(), List.of(one), s.conditions())));
      }
      grants.put(needs.profile().name(), single);
    }
    return new BoundaryDraft(subject, roles.get(0).bindings(), grants, false);
  }

  BoundaryDraft withBriefNames() {
    return new BoundaryDraft(subject, bindings, grants, true);
  }

  /** Another draft, without the statements that others of the same role make redundant. */
  BoundaryDraft having(Map<String, List<Statement>> changed) {
    Map<String, List<Statement>> pruned = new LinkedHashMap<>(grants);
    changed.forEach((role, statements) -> pruned.put(role, essential(statements)));
    pruned.values().removeIf(List::isEmpty);
    return new BoundaryDraft(subject, bindings, pruned, brief);
  }

  /** The smaller of two layouts, which allow the same. */
  PolicyDocument document() {
    PolicyDocument shared = document(false);
    PolicyDocument apart = document(true);
    return shared.size() <= apart.size() ? shared : apart;
  }

  // Naming a set of roles costs more than repeating a few actions, which plainApart does instead.
  private PolicyDocument document(boolean plainApart) {
    Map<Statement, Set<String>> holders = new LinkedHashMap<>();
    grants.forEach(
        (role, statements) ->
            statements.forEach(s -> holders.computeIfAbsent(s, key -> new TreeSet<>()).add(role)));
    List<Statement> statements = new ArrayList<>();
    holders.forEach(
        (s, roles) -> {
          Set<String> together = new TreeSet<>(roles);
          if (plainApart && s.conditions().isEmpty() && s.resources().contains("*")) {
            together.retainAll(Set.of(KopsSpec.CONTROL_PLANE, ANY_ADD_ON));
          }
          roles.stream()
              .filter(role -> !together.contains(role))
              .forEach(role -> statements.add(heldBy(s, Set.of(role))));
          if (!together.isEmpty()) {
            statements.add(heldBy(s, together));
          }
        });
    return Packer.compact(statements);
  }

  private Statement heldBy(Statement s, Set<String> roles) {
    List<String> others = grants.keySet().stream().filter(role -> !roles.contains(role)).toList();
    // CAPA's controllers may run as anybody, so there an unnamed principal counts as the subject.
    boolean open =
        !BoundaryRoles.isShared(subject.name())
            || (subject.tool() == Tool.CAPA && roles.contains(subject.name()));
    if (open && others.isEmpty()) {
      return s;
    }
    boolean exact = !brief || s.actions().get(0).startsWith("s3:");
    Condition who =
        new Condition(
            (exact ? "Arn" : "String") + (open ? "NotLike" : "Like"),
            "aws:PrincipalArn",
            (open ? others : roles)
                .stream().map(role -> exact ? arn(role) : briefName(role)).sorted().toList());
    return Statement.allow(
        s.actions(),
        s.resources(),
        Stream.concat(s.conditions().stream(), Stream.of(who)).toList());
  }

  // A boundary is only ever attached in its own account, so a star there admits nobody.
  private String arn(String role) {
    String account = bindings.get(Variable.ACCOUNT).orElse("*");
    return bindings.fill("arn:{{partition}}:iam::" + account + ":role/") + name(role);
  }

  private String briefName(String role) {
    String name = name(role);
    return name.startsWith("*") ? name : "*/" + name.substring(0, name.indexOf('.')) + ".*";
  }

  private String name(String role) {
    return role.equals(ANY_ADD_ON)
        ? "*.kube-system.sa.*"
        : bindings.fill(BoundaryRoles.nameOf(role));
  }

  private static List<Statement> essential(List<Statement> statements) {
    List<Statement> kept = new ArrayList<>(statements.stream().distinct().toList());
    for (int i = kept.size() - 1; i >= 0; i--) {
      Statement candidate = kept.remove(i);
      if (!Coverage.covers(kept, candidate)) {
        kept.add(i, candidate);
      }
    }
    return kept;
  }
}
