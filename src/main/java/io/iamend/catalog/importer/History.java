package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Permission.Provenance;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Sensitivity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One profile's forms, release by release, folded into one permission for each unbroken run.
 *
 * <p>Importing a release replaces what is known from it up to the next known one, and nothing else.
 * For example, a form that 1.30.4 and 1.31.2 have and 1.31.0 lacks becomes two permissions: one
 * since 1.30.4 and dropped in 1.31.0, and one since 1.31.2.
 */
final class History {
  private final String name;
  private final NavigableSet<Release> known = new TreeSet<>();
  private final NavigableMap<Release, Map<Form, Fact>> points = new TreeMap<>();

  History(String name) {
    this.name = name;
  }

  /** Starts from what the catalog already holds. */
  static History of(Profile profile) {
    var history = new History(profile.name());
    history.known.addAll(profile.releases());
    Set<Release> changes = new TreeSet<>(profile.releases());
    Map<Permission, Form> forms = new HashMap<>();
    for (Permission permission : profile.permissions()) {
      forms.put(permission, Form.of(permission));
      Stream.of(permission.provenance().since(), permission.provenance().droppedIn())
          .filter(Objects::nonNull)
          .forEach(changes::add);
    }
    for (Release point : changes) {
      Map<Form, Fact> facts = new HashMap<>();
      forms.forEach(
          (held, form) -> {
            if (held.provenance().includes(point)) {
              facts.put(form, Fact.of(held));
            }
          });
      history.points.put(point, facts);
    }
    return history;
  }

  /**
   * Records a release.
   *
   * @param changes other releases at which the forms may change; those that lie between this one
   *     and the next known one are recorded too
   */
  void put(Release release, List<Release> changes, Function<Release, Map<Form, Fact>> formsAt) {
    known.add(release);
    Release next = known.higher(release);
    points.keySet().removeIf(point -> isBetween(release, point, next));
    Stream.concat(Stream.of(release), changes.stream())
        .filter(point -> isBetween(release, point, next))
        .distinct()
        .forEach(point -> points.put(point, formsAt.apply(point)));
  }

  private static boolean isBetween(Release first, Release point, @Nullable Release end) {
    return !point.isBefore(first) && (end == null || point.isBefore(end));
  }

  boolean knows(Release release) {
    return known.contains(release);
  }

  List<Release> releases() {
    return List.copyOf(known);
  }

  /** The permissions, where {@code groups} lists the actions that fail one after another. */
  List<Permission> permissions(Reasons reasons, List<List<String>> groups) {
    Set<Form> forms = new TreeSet<>(Form.ORDER);
    forms.addAll(points.values().stream().flatMap(at -> at.keySet().stream()).distinct().toList());
    List<Permission> permissions = new ArrayList<>();
    for (Form form : forms) {
      List<String> siblings = siblings(form, forms, groups);
      Release since = null;
      Fact run = null;
      for (var point : points.entrySet()) {
        Fact fact = point.getValue().get(form);
        if (run != null && (fact == null || !run.continuesAs(fact))) {
          permissions.add(permission(name, form, run, since, point.getKey(), siblings, reasons));
          run = null;
        }
        if (run == null) {
          run = fact;
          since = point.getKey();
        }
      }
      if (run != null) {
        permissions.add(permission(name, form, run, since, null, siblings, reasons));
      }
    }
    return permissions;
  }

  static Permission permission(
      String profile,
      Form form,
      Fact fact,
      @Nullable Release since,
      @Nullable Release droppedIn,
      List<String> siblings,
      Reasons reasons) {
    boolean sensitive =
        form.gap()
            || profile.equals(Profile.KOPS_OPERATOR)
            || Sensitivity.isSensitive(form.action(), form.resources(), form.conditions());
    return new Permission(
        form.action(),
        form.resources(),
        form.conditions(),
        fact.features(),
        sensitive,
        siblings,
        new Provenance(since, droppedIn, fact.source(), form.gap(), fact.optional()),
        reasons.why(profile, form, fact.features()),
        fact.phases());
  }

  /** The rest of the action's group, where the profile holds them with the same limits. */
  static List<String> siblings(Form form, Set<Form> all, List<List<String>> groups) {
    return groups.stream()
        .filter(group -> group.contains(form.action()))
        .flatMap(List::stream)
        .filter(action -> !action.equals(form.action()))
        .filter(
            action -> all.contains(new Form(action, form.resources(), form.conditions(), false)))
        .distinct()
        .toList();
  }
}
