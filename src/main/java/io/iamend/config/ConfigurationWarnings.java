package io.iamend.config;

import io.iamend.catalog.Permission;
import io.iamend.policy.Glob;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.List;

/** Settings that are valid and harmless, but cannot do what their author meant. */
public final class ConfigurationWarnings {
  private ConfigurationWarnings() {}

  public static List<String> of(Configuration config) {
    List<String> known =
        config.catalog().profileNames().stream()
            .flatMap(name -> config.catalog().profile(name).permissions().stream())
            .map(Permission::action)
            .distinct()
            .toList();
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
}
