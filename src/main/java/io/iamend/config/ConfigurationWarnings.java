package io.iamend.config;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Permission;
import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import io.iamend.text.Spelling;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds settings that are valid, but probably do not do what their author meant. */
public final class ConfigurationWarnings {
  private static final int WRITES_NAMED = 5;

  /** A warning about the item at this index of a top-level list. */
  private record Warning(String list, int index, String text) {}

  private final Configuration config;
  private final List<Warning> found = new ArrayList<>();

  private ConfigurationWarnings(Configuration config) {
    this.config = config;
  }

  public static List<String> of(Configuration config) {
    return new ConfigurationWarnings(config).find().stream().map(Warning::text).toList();
  }

  /** The warnings about the configuration that was read from this file, each with its line. */
  @Internal
  public static List<String> of(Path file, Configuration config) {
    Setting root = Setting.root(TextFiles.read(file), file.toString());
    return new ConfigurationWarnings(config)
        .find().stream()
            .map(
                one ->
                    root.required(one.list()).items().get(one.index()).place() + ": " + one.text())
            .toList();
  }

  private List<Warning> find() {
    for (int i = 0; i < config.principals().size(); i++) {
      checkEntryIsReached(i);
    }
    for (int i = 0; i < config.scopes().size(); i++) {
      checkActionsExist(i);
      checkScopeCanDecide(i);
      checkAutomaticScope(i);
    }
    if (!config.scopes().isEmpty() && config.approvers().isEmpty()) {
      warn(0, "`approvers` is empty, so nobody can approve a patch that waits; list one");
    }
    for (int i = 0; i < config.approvers().size(); i++) {
      checkApproverIsDistinct(i);
    }
    return found;
  }

  private void checkEntryIsReached(int index) {
    String match = config.principals().get(index).match();
    config.principals().subList(0, index).stream()
        .filter(earlier -> PrincipalPattern.covers(earlier.match(), match))
        .findFirst()
        .map(
            earlier ->
                "principal %s: the entry never applies, because %s matches first; move it above that one"
                    .formatted(match, earlier.match()))
        .ifPresent(text -> found.add(new Warning("principals", index, text)));
  }

  private void checkActionsExist(int index) {
    Collection<String> known = config.catalog().actions();
    for (String action : config.scopes().get(index).actions()) {
      if (known.stream().noneMatch(own -> Glob.overlapsAction(action, own))) {
        String fix =
            Spelling.nearest(action, known)
                .map(name -> "did you mean " + name + "?")
                .orElse("remove it");
        warn(index, "no profile holds %s; %s".formatted(action, fix));
      }
    }
  }

  private void checkScopeCanDecide(int index) {
    Scope scope = config.scopes().get(index);
    Set<String> deciding = new LinkedHashSet<>();
    for (String action : scope.actions()) {
      for (String principal : scope.principals()) {
        Optional<Scope> earlier = earlierScope(index, principal, action);
        if (earlier.isEmpty()) {
          return;
        }
        deciding.add(earlier.get().name());
      }
    }
    warn(
        index,
        "it can never decide, because all its principals and actions fall under %s first; move it above, or remove it"
            .formatted(String.join(" and ", deciding)));
  }

  private void checkAutomaticScope(int index) {
    Scope scope = config.scopes().get(index);
    if (scope.mode() != Scope.Mode.AUTO) {
      return;
    }
    if (config.principals().isEmpty()) {
      warn(index, "nothing is automatic until `principals` lists it");
    }
    List<String> writes =
        config.catalog().profileNames().stream()
            .flatMap(name -> config.catalog().profile(name).permissions().stream())
            .filter(one -> !one.sensitive() && one.resources().contains("*"))
            .sorted(Comparator.comparing(one -> !one.conditions().isEmpty()))
            .map(Permission::action)
            .distinct()
            .filter(action -> scope.covers(action) && isWrite(action))
            .filter(action -> scope.actions().stream().noneMatch(action::equalsIgnoreCase))
            .filter(
                action ->
                    scope.principals().stream()
                        .anyMatch(principal -> earlierScope(index, principal, action).isEmpty()))
            .toList();
    if (!writes.isEmpty()) {
      int more = writes.size() - WRITES_NAMED;
      warn(
          index,
          "a wildcard in `actions` makes writes on the resource * automatic (%s%s); list the actions that you mean, or use `mode: approval`"
              .formatted(
                  writes.stream().limit(WRITES_NAMED).collect(Collectors.joining(", ")),
                  more > 0 ? " and " + more + " more" : ""));
    }
  }

  private void checkApproverIsDistinct(int index) {
    Approver approver = config.approvers().get(index);
    for (Approver earlier : config.approvers().subList(0, index)) {
      for (String own : approver.iam()) {
        earlier.iam().stream()
            .filter(other -> canBeOnePerson(own, other))
            .map(
                other ->
                    "approver %s: %s and %s's %s can be one person, since whoever assumes a role chooses the session's name, so the two count once; give each person a role or user of their own"
                        .formatted(approver.name(), own, earlier.name(), other))
            .forEach(text -> found.add(new Warning("approvers", index, text)));
      }
    }
  }

  private Optional<Scope> earlierScope(int index, String principal, String action) {
    return config.scopes().subList(0, index).stream()
        .filter(scope -> scope.covers(action))
        .filter(
            scope ->
                scope.principals().stream()
                    .anyMatch(wide -> PrincipalPattern.covers(wide, principal)))
        .findFirst();
  }

  private void warn(int scopeIndex, String problem) {
    String name = config.scopes().get(scopeIndex).name();
    found.add(new Warning("scopes", scopeIndex, "scope " + name + ": " + problem));
  }

  private static boolean isWrite(String action) {
    return ActionReference.find(action)
        .map(known -> !known.accessLevel().matches("Read|List"))
        .orElse(true);
  }

  /** Two named sessions of one role are how IAM Identity Center tells people apart. */
  private static boolean canBeOnePerson(String first, String second) {
    return (first.contains(":role/") || second.contains(":role/"))
        && holderOf(first).equals(holderOf(second));
  }

  private static String holderOf(String arn) {
    return PrincipalArn.parse(
            arn.replaceFirst(":sts::(\\d{12}):assumed-role/([^/]+)/[^/]+$", ":iam::$1:role/$2"))
        .map(PrincipalArn::uniqueName)
        .orElse(arn);
  }
}
