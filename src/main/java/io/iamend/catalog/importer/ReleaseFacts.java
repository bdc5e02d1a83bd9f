package io.iamend.catalog.importer;

import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Release;
import io.iamend.catalog.importer.Overlay.Grant;
import io.iamend.catalog.importer.Overlay.Label;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which feature each form in one release's fixtures belongs to.
 *
 * <p>A form that every scenario has needs no feature. One that some lack takes its features from
 * the overlay, or from the add-on whose own role holds it. What the default scenario has always
 * stays a default: if no default feature explains it, it is marked optional instead. For example,
 * kops 1.30 lets nodes list the state bucket unless the cluster has no DNS, so that permission is
 * printed by default, and a role that lacks it is not reported.
 */
final class ReleaseFacts {
  private static final String CONTROL_PLANE = KopsRole.CONTROL_PLANE.profile();

  /** Before kops 1.27 the in-tree cloud provider added grants that no add-on's role has. */
  private static final String CLOUD_PROVIDER = "aws-cloud-controller-manager";

  private final Overlay overlay;
  private final Release release;
  private final List<Fixture> fixtures;
  private final Set<String> unexplained = new TreeSet<>();

  ReleaseFacts(Overlay overlay, Release release, List<Fixture> fixtures) {
    this.overlay = overlay;
    this.release = release;
    this.fixtures = fixtures;
  }

  boolean showsRole(String profile) {
    return fixtures.stream().anyMatch(fixture -> fixture.profile().equals(profile));
  }

  /** The profile's forms at {@code point}: this release, or a later one that has no fixtures. */
  Map<Form, Fact> at(String profile, Release point) {
    Map<Form, Fact> facts = observed(profile);
    for (Grant grant : overlay.grants()) {
      if (grant.reach().includes(profile, point)) {
        facts.merge(grant.form(), grant.fact(), Fact::or);
      }
    }
    return facts;
  }

  /** Fails once, with every form that no feature explains. */
  void requireAllExplained() {
    if (!unexplained.isEmpty()) {
      throw new InputException(
          "add a label or a grant to the overlay:\n  " + String.join("\n  ", unexplained));
    }
  }

  private Map<Form, Fact> observed(String profile) {
    List<Fixture> own =
        fixtures.stream()
            .filter(fixture -> fixture.profile().equals(profile))
            .sorted(Comparator.comparing(this::rank).thenComparing(Fixture::scenario))
            .toList();
    Map<Form, List<Fixture>> sightings = new LinkedHashMap<>();
    for (Fixture fixture : own) {
      for (Form form : fixture.forms()) {
        sightings.computeIfAbsent(form, key -> new ArrayList<>()).add(fixture);
      }
    }
    Set<String> all = scenarios(own);
    Set<String> complete =
        all.stream().filter(name -> !name.startsWith(Fixture.BUILDER)).collect(Collectors.toSet());
    Map<Form, Fact> addOns = profile.equals(CONTROL_PLANE) ? addOnFacts() : Map.of();
    Map<Form, Fact> facts = new HashMap<>();
    sightings.forEach(
        (form, seen) -> {
          String source = overlay.repository() + " " + release + ": " + seen.get(0).source();
          var fact = new Fact(labelledFeatures(profile, form, seen), List.of(), source, false);
          boolean everywhere = scenarios(seen).containsAll(complete.isEmpty() ? all : complete);
          if (everywhere || !fact.features().isEmpty()) {
            facts.put(form, fact);
            return;
          }
          boolean byDefault = seen.get(0).scenario().equals(own.get(0).scenario());
          Optional<Fact> explained = explain(profile, form, byDefault, source, addOns.get(form));
          explained.ifPresent(known -> facts.put(form, known));
          // A unit test's cluster is only a sketch, so what it alone has proves nothing.
          if (explained.isEmpty()
              && (complete.isEmpty() || scenarios(seen).stream().anyMatch(complete::contains))) {
            unexplained.add(
                "%s: only some scenarios grant %s, such as %s"
                    .formatted(profile, form, seen.get(0).scenario()));
          }
        });
    return facts;
  }

  private List<String> labelledFeatures(String profile, Form form, List<Fixture> seen) {
    String wholePolicy = seen.get(0).feature();
    if (wholePolicy != null && seen.stream().allMatch(f -> wholePolicy.equals(f.feature()))) {
      return List.of(wholePolicy);
    }
    return overlay.labels().stream()
        .filter(label -> label.reach().includes(profile, release) && label.matches(form))
        .map(Label::feature)
        .toList();
  }

  /** The fact for a form that some scenarios lack; empty where nothing explains it. */
  private Optional<Fact> explain(
      String profile, Form form, boolean byDefault, String source, @Nullable Fact ofAddOn) {
    List<String> features = new ArrayList<>(ofAddOn == null ? List.of() : ofAddOn.features());
    // An add-on's role can hold more than the add-on's defaults put on the control plane.
    features.removeIf(name -> !byDefault && isDefault(name));
    for (Grant grant : overlay.grants()) {
      if (grant.reach().includes(profile, release) && grant.form().equals(form)) {
        if (grant.fact().features().isEmpty()) {
          return Optional.of(new Fact(List.of(), List.of(), source, false));
        }
        features.addAll(grant.fact().features());
      }
    }
    if (byDefault && features.stream().noneMatch(this::isDefault)) {
      features.add(CLOUD_PROVIDER);
      return Optional.of(
          new Fact(profile.equals(CONTROL_PLANE) ? features : List.of(), List.of(), source, true));
    }
    boolean optional = ofAddOn != null && ofAddOn.optional();
    return features.isEmpty()
        ? Optional.empty()
        : Optional.of(new Fact(features, List.of(), source, optional));
  }

  /** Without service-account roles, the control plane holds what each add-on's role would. */
  private Map<Form, Fact> addOnFacts() {
    Map<Form, Fact> facts = new HashMap<>();
    for (var addOn : overlay.addOns().entrySet()) {
      observed(addOn.getKey())
          .forEach(
              (form, fact) -> {
                List<String> features =
                    fact.features().isEmpty() ? List.of(addOn.getValue()) : fact.features();
                facts.merge(form, new Fact(features, List.of(), "", fact.optional()), Fact::or);
              });
    }
    return facts;
  }

  private boolean isDefault(String feature) {
    return overlay.featureNamed(feature).onByDefaultIn(release);
  }

  private int rank(Fixture fixture) {
    int place = overlay.defaultScenarios().indexOf(fixture.scenario());
    return place < 0 ? Integer.MAX_VALUE : place;
  }

  private static Set<String> scenarios(List<Fixture> fixtures) {
    return fixtures.stream().map(Fixture::scenario).collect(Collectors.toSet());
  }
}
