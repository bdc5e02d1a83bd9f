package io.iamend.config;

import io.iamend.catalog.Permission;
import io.iamend.policy.Glob;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Settings that are valid, but cannot do what their author meant. */
public final class ConfigurationWarnings {
  private ConfigurationWarnings() {}

  public static List<String> of(Configuration config) {
    List<Permission> permissions =
        config.catalog().profileNames().stream()
            .flatMap(name -> config.catalog().profile(name).permissions().stream())
            .toList();
    List<String> known = permissions.stream().map(Permission::action).distinct().toList();
    List<String> warnings = new ArrayList<>();
    for (Scope scope : config.scopes()) {
      for (String action : scope.actions()) {
        if (known.stream()
            .noneMatch(own -> Glob.coversAction(action, own) || Glob.coversAction(own, action))) {
          warnings.add(
              "scope %s: no profile holds %s%s"
                  .formatted(
                      scope.name(),
                      action,
                      Spelling.nearest(action, known)
                          .map(n -> "; did you mean " + n + "?")
                          .orElse("")));
        }
      }
      warnings.addAll(bypasses(scope, config.scopes(), permissions));
      if (scope.mode() == Scope.Mode.AUTO && config.principals().isEmpty()) {
        warnings.add(
            "scope " + scope.name() + ": nothing is automatic until `principals` lists it");
      }
    }
    if (!config.scopes().isEmpty() && config.approvers().isEmpty()) {
      warnings.add("`approvers` is empty, so nobody can approve a patch that waits");
    }
    return warnings;
  }

  /** A scope that lacks an action's siblings never decides its patch; a laxer one then can. */
  private static List<String> bypasses(
      Scope strict, List<Scope> scopes, List<Permission> permissions) {
    List<String> warnings = new ArrayList<>();
    for (Permission permission : permissions) {
      List<String> lacking =
          permission.siblings().stream().filter(sibling -> !strict.covers(sibling)).toList();
      if (!lacking.isEmpty() && strict.covers(permission.action())) {
        scopes.stream()
            .skip(scopes.indexOf(strict) + 1L)
            .filter(later -> isLaxer(later, strict) && mayShareAPrincipal(later, strict))
            .filter(
                later ->
                    Stream.concat(Stream.of(permission.action()), permission.siblings().stream())
                        .allMatch(later::covers))
            .map(
                later ->
                    "scope %s: the patch for %s also holds %s, so the laxer scope %s decides it; add those actions"
                        .formatted(
                            strict.name(),
                            permission.action(),
                            String.join(", ", lacking),
                            later.name()))
            .findFirst()
            .ifPresent(warnings::add);
      }
    }
    return warnings.stream().distinct().toList();
  }

  private static boolean isLaxer(Scope one, Scope other) {
    return one.approvals() < other.approvals()
        || (one.mode() == Scope.Mode.AUTO && other.mode() == Scope.Mode.APPROVAL);
  }

  private static boolean mayShareAPrincipal(Scope one, Scope other) {
    return one.principals().stream()
        .anyMatch(mine -> other.principals().stream().anyMatch(its -> Glob.overlaps(mine, its)));
  }
}
