package io.iamend.boundary;

import io.iamend.boundary.StatementLayout.Row;
import io.iamend.catalog.ActionNames;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.Statement;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One service's actions in one statement of a boundary, which wildcards can shorten. */
final class ActionList {
  private static final Pattern LISTING = Pattern.compile(":(Describe|List)");

  /**
   * A wildcard in place of some entries.
   *
   * @param saved characters
   * @param added actions that the roles could not be given before, Describe and List aside
   */
  record Replacement(ActionList list, String pattern, int saved, int added) {
    /** Those that add nothing come first, and then those that add least for what they save. */
    static final Comparator<Replacement> BEST_FIRST =
        Comparator.<Replacement>comparingDouble(one -> one.added() / (double) one.saved())
            .thenComparingInt(one -> -one.saved());
  }

  private final Set<String> entries = new TreeSet<>();
  private List<String> candidates;
  private final BitSet harmless;
  private final boolean widenable;
  private final boolean mayGainActions;
  private Optional<Replacement> best;

  ActionList(Row row, String service, RolePermissions permissions) {
    Statement s = row.statement();
    s.actions().stream()
        .filter(action -> RolePermissions.service(action).equals(service))
        .forEach(entries::add);
    List<ActionNames.Entry> known = ActionNames.of(service);
    // Under a resource's tag, even a whole service reaches only what the cluster owns.
    boolean tagged = s.conditions().stream().anyMatch(test -> test.key().contains(":ResourceTag/"));
    candidates =
        Stream.concat(
                entries.stream().flatMap(action -> ActionPatterns.candidatesFor(action).stream()),
                tagged ? Stream.of(service + ":*") : Stream.of())
            .filter(pattern -> !known.isEmpty())
            .distinct()
            .toList();

    widenable = permissions.areWidenable(row.roles());
    harmless = new BitSet();
    harmless.set(0, known.size());
    row.roles().forEach(role -> harmless.and(heldAlready(permissions.of(role), service, s)));
    entries.forEach(action -> harmless.or(ActionPatterns.matchedBy(action)));
    for (int i = 0; widenable && i < known.size(); i++) {
      if (!known.get(i).writes() && LISTING.matcher(known.get(i).name()).find()) {
        harmless.set(i);
      }
    }
    // A call that tags always carries its new tags, so a request tag would not limit it. A wildcard
    // on one EC2 resource type would hand over what a call merely uses, such as an image.
    mayGainActions =
        widenable
            && RolePermissions.INFRASTRUCTURE.contains(service)
            && s.conditions().stream().noneMatch(test -> test.key().startsWith("aws:RequestTag/"))
            && s.resources().stream().noneMatch(arn -> arn.contains(":ec2:"));
    best = search();
  }

  boolean isWidenable() {
    return widenable;
  }

  Stream<String> entries() {
    return entries.stream();
  }

  Optional<Replacement> bestReplacement() {
    return best;
  }

  void replaceWith(String pattern) {
    entries.removeIf(entry -> Glob.coversAction(pattern, entry));
    entries.add(pattern);
    harmless.or(ActionPatterns.matchedBy(pattern));
    best = search();
  }

  private Optional<Replacement> search() {
    Map<String, BitSet> present = new HashMap<>();
    entries.forEach(entry -> present.put(entry, ActionPatterns.matchedBy(entry)));
    List<Replacement> useful =
        candidates.stream().flatMap(pattern -> replacement(pattern, present).stream()).toList();
    // The list only gets shorter, so a pattern that saves nothing now never will.
    candidates = useful.stream().map(Replacement::pattern).toList();
    return useful.stream().min(Replacement.BEST_FIRST);
  }

  private Optional<Replacement> replacement(String pattern, Map<String, BitSet> present) {
    BitSet matched = ActionPatterns.matchedBy(pattern);
    var added = (BitSet) matched.clone();
    added.andNot(harmless);
    if (!added.isEmpty() && !mayGainActions) {
      return Optional.empty();
    }
    int saved = -ActionPatterns.cost(pattern);
    for (var entry : present.entrySet()) {
      String name = entry.getKey();
      if (entry.getValue().intersects(matched)
          && (!Glob.hasWildcard(name) || Glob.coversAction(pattern, name))) {
        saved += ActionPatterns.cost(name);
      }
    }
    return Optional.of(new Replacement(this, pattern, saved, added.cardinality()))
        .filter(one -> one.saved() > 0);
  }

  /** The service's actions that a role has on the statement's resources, under its conditions. */
  private static BitSet heldAlready(List<Statement> held, String service, Statement s) {
    var found = new BitSet();
    for (Statement own : held) {
      String action = RolePermissions.action(own);
      if (RolePermissions.service(action).equals(service)
          && Coverage.covers(List.of(own), s.part(action, s.resources()))) {
        found.or(ActionPatterns.matchedBy(action));
      }
    }
    return found;
  }
}
