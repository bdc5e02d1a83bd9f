package io.iamend.tight;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import java.util.ArrayList;
import java.util.List;

/**
 * Narrows one permission. The result allows nothing that the original does not, and keeps
 * placeholders.
 */
public final class Tightener {
  private Tightener() {}

  /**
   * The forms that together replace the permission, or the permission itself where nothing narrows
   * it.
   */
  public static List<Permission> tighten(Profile profile, Permission permission) {
    return tighten(profile, permission, Limits.NONE);
  }

  /** As above. A path in {@code limits} is the user's word, and replaces upstream's role names. */
  public static List<Permission> tighten(Profile profile, Permission permission, Limits limits) {
    List<Permission> narrowed = narrow(profile, permission, limits);
    return profile.tool() == Tool.CAPA
        ? narrowed.stream().map(Tightener::overTls).toList()
        : narrowed;
  }

  /** The permission's limits on resources, without the demand for TLS. */
  static List<Permission> narrow(Profile profile, Permission permission, Limits limits) {
    List<TightForm> forms =
        switch (profile.tool()) {
          case CAPA -> CapaRules.forms(profile, permission, limits);
          case KOPS -> KopsRules.forms(profile, permission, limits);
          default -> List.of();
        };
    String path = permission.action().equals("iam:PassRole") ? limits.passRolePath() : null;
    List<Permission> narrowed = new ArrayList<>();
    for (TightForm form : forms) {
      List<String> resources =
          path == null
              ? shared(permission.resources(), form.resources(), limits.bindings())
              : List.of(Roles.ARN + path + "*");
      // Where the resources have nothing in common, an operator's own entry keeps its own.
      if (resources.isEmpty() && forms.size() == 1) {
        resources = permission.resources();
      }
      if (!resources.isEmpty()) {
        narrowed.add(
            permission.limitedTo(resources, both(permission.conditions(), form.conditions())));
      }
    }
    return narrowed.isEmpty() || narrowed.contains(permission) ? List.of(permission) : narrowed;
  }

  private static Permission overTls(Permission permission) {
    return permission.limitedTo(
        permission.resources(), both(permission.conditions(), List.of(CapaRules.TLS_ONLY)));
  }

  /** Patterns for the resources that both lists name. */
  private static List<String> shared(List<String> granted, List<String> wanted, Bindings values) {
    List<String> common = new ArrayList<>();
    for (String own : granted) {
      for (String other : wanted) {
        if (Glob.covers(values.fill(other), values.fill(own))) {
          common.add(own);
        } else if (Glob.covers(values.fill(own), values.fill(other))) {
          common.add(other);
        }
      }
    }
    return common.stream().distinct().toList();
  }

  // A statement can test a key only once with each operator, and the permission's own test stands.
  private static List<Condition> both(List<Condition> granted, List<Condition> added) {
    List<Condition> all = new ArrayList<>(granted);
    for (Condition test : added) {
      if (granted.stream()
          .noneMatch(
              own ->
                  own.operator().equals(test.operator())
                      && own.key().equalsIgnoreCase(test.key()))) {
        all.add(test);
      }
    }
    return all;
  }
}
