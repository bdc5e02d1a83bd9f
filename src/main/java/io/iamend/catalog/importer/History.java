package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Permission.Provenance;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Sensitivity;
import io.iamend.catalog.importer.Overlay.Grant;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One profile's forms, release by release. Importing a release replaces what is known from it up to
 * the next known one and nothing else, so a release with no fixture for the role changes nothing.
 */
final class History {
  private final String name;
  private final Overlay overlay;
  private final NavigableSet<Release> known = new TreeSet<>();
  private final NavigableMap<Release, Map<Form, Fact>> points = new TreeMap<>();

  History(String name, Overlay overlay) {
    this.name = name;
    this.overlay = overlay;
  }

  /** Starts from what the catalog already holds. */
  void restore(Profile profile) {
    known.addAll(profile.releases());
    Set<Release> changes = new TreeSet<>(known);
    for (Permission permission : profile.permissions()) {
      Stream.of(permission.provenance().since(), permission.provenance().droppedIn())
          .filter(Objects::nonNull)
          .forEach(changes::add);
    }
    for (Release point : changes) {
      Map<Form, Fact> facts = new HashMap<>();
      for (Permission held : profile.permissions()) {
        if (held.provenance().includes(point)) {
          facts.put(
              Form.of(held), new Fact(held.features(), held.phases(), held.provenance().source()));
        }
      }
      points.put(point, facts);
    }
  }

  void add(Release release, ReleaseFacts facts) {
    if (!facts.showsRole(name) && !isCuratedOnly(release)) {
      return;
    }
    known.add(release);
    Release next = known.higher(release);
    points.keySet().removeIf(point -> isBetween(release, point, next));
    points.put(release, facts.at(name, release));
    for (Grant grant : overlay.grants()) {
      Stream.of(grant.reach().since(), grant.reach().droppedIn())
          .filter(point -> point != null && isBetween(release, point, next))
          .filter(point -> grant.reach().profiles().contains(name))
          .forEach(point -> points.put(point, facts.at(name, point)));
    }
  }

  /** A role that no upstream test creates has its unconditional grants in the overlay. */
  private boolean isCuratedOnly(Release release) {
    return overlay.grants().stream()
        .filter(grant -> grant.reach().profiles().equals(List.of(name)))
        .filter(grant -> grant.fact().features().isEmpty() && !grant.form().gap())
        .anyMatch(grant -> grant.reach().includes(name, release));
  }

  private static boolean isBetween(Release first, Release point, @Nullable Release end) {
    return !point.isBefore(first) && (end == null || point.isBefore(end));
  }

  boolean isEmpty() {
    return known.isEmpty();
  }

  Profile profile(Reasons reasons) {
    Set<Form> forms = new TreeSet<>(Form.ORDER);
    points.values().forEach(facts -> forms.addAll(facts.keySet()));
    List<Permission> permissions = new ArrayList<>();
    for (Form form : forms) {
      Release since = null;
      Fact run = null;
      for (var point : points.entrySet()) {
        Fact fact = point.getValue().get(form);
        if (run != null && (fact == null || !run.continuesAs(fact))) {
          permissions.add(permission(form, run, since, point.getKey(), forms, reasons));
          run = null;
        }
        if (run == null) {
          run = fact;
          since = point.getKey();
        }
      }
      if (run != null) {
        permissions.add(permission(form, run, since, null, forms, reasons));
      }
    }
    return new Profile(
        name,
        overlay.tool(),
        overlay.profiles().getOrDefault(name, ""),
        List.copyOf(known),
        permissions.stream()
            .flatMap(permission -> permission.features().stream())
            .distinct()
            .sorted()
            .map(overlay::featureNamed)
            .toList(),
        overlay.defaults(),
        permissions);
  }

  private Permission permission(
      Form form,
      Fact fact,
      @Nullable Release since,
      @Nullable Release droppedIn,
      Set<Form> all,
      Reasons reasons) {
    boolean sensitive =
        form.gap()
            || name.equals(Profile.KOPS_OPERATOR)
            || Sensitivity.isSensitive(form.action(), form.resources(), form.conditions());
    return new Permission(
        form.action(),
        form.resources(),
        form.conditions(),
        fact.features(),
        sensitive,
        siblings(form, all),
        new Provenance(since, droppedIn, fact.source(), form.gap()),
        reasons.why(name, form, fact.features()),
        fact.phases());
  }

  /** The rest of the action's group, where the profile holds them with the same limits. */
  private List<String> siblings(Form form, Set<Form> all) {
    return overlay.siblings().stream()
        .filter(group -> group.contains(form.action()))
        .flatMap(List::stream)
        .filter(action -> !action.equals(form.action()))
        .filter(
            action -> all.contains(new Form(action, form.resources(), form.conditions(), false)))
        .distinct()
        .toList();
  }
}
