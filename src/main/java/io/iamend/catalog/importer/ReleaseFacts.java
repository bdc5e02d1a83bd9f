package io.iamend.catalog.importer;

import io.iamend.catalog.Release;
import io.iamend.catalog.importer.Overlay.Grant;
import io.iamend.catalog.importer.Overlay.Label;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which feature each form in one release's fixtures belongs to. */
final class ReleaseFacts {
  private static final String CONTROL_PLANE = "kops/control-plane";

  /** Before kops 1.27 the in-tree cloud provider added grants that no add-on's role has. */
  private static final String CLOUD_PROVIDER = "aws-cloud-controller-manager";

  private final Overlay overlay;
  private final Release release;
  private final List<Fixture> fixtures;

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
        facts.merge(grant.form(), grant.fact(), ReleaseFacts::either);
      }
    }
    return facts;
  }

  private static Fact either(Fact first, Fact second) {
    boolean always = first.features().isEmpty() || second.features().isEmpty();
    return new Fact(
        always
            ? List.of()
            : Stream.concat(first.features().stream(), second.features().stream()).toList(),
        Stream.concat(first.phases().stream(), second.phases().stream()).toList(),
        first.source());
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
    Map<Form, List<String>> addOns = profile.equals(CONTROL_PLANE) ? addOnFeatures() : Map.of();
    Map<Form, Fact> facts = new HashMap<>();
    sightings.forEach(
        (form, seen) -> {
          List<String> features = exclusiveFeatures(profile, form, seen);
          if (features.isEmpty()
              && !scenarios(seen).containsAll(complete.isEmpty() ? all : complete)) {
            boolean byDefault = seen.get(0).scenario().equals(own.get(0).scenario());
            features = optionalFeatures(profile, form, byDefault, addOns);
          }
          String source = overlay.repository() + " " + release + ": " + seen.get(0).source();
          facts.put(form, new Fact(features, List.of(), source));
        });
    return facts;
  }

  private List<String> exclusiveFeatures(String profile, Form form, List<Fixture> seen) {
    String wholePolicy = seen.get(0).feature();
    if (wholePolicy != null && seen.stream().allMatch(f -> wholePolicy.equals(f.feature()))) {
      return List.of(wholePolicy);
    }
    return overlay.labels().stream()
        .filter(label -> label.reach().includes(profile, release) && label.matches(form))
        .map(Label::feature)
        .toList();
  }

  /** The features of a form that some scenarios lack. */
  private List<String> optionalFeatures(
      String profile, Form form, boolean byDefault, Map<Form, List<String>> addOns) {
    List<String> features = new ArrayList<>(addOns.getOrDefault(form, List.of()));
    // An add-on's role can hold more than the add-on's defaults put on the control plane.
    features.removeIf(name -> !byDefault && isDefault(name));
    for (Grant grant : overlay.grants()) {
      if (grant.reach().includes(profile, release) && grant.form().equals(form)) {
        if (grant.fact().features().isEmpty()) {
          return List.of();
        }
        features.addAll(grant.fact().features());
      }
    }
    if (byDefault
        && profile.equals(CONTROL_PLANE)
        && features.stream().noneMatch(this::isDefault)) {
      features.add(CLOUD_PROVIDER);
    }
    if (features.isEmpty()) {
      throw new InputException(
          "%s %s: only some scenarios grant %s; add a label or a grant for it to the overlay"
              .formatted(profile, release, form));
    }
    return features;
  }

  /** Without service-account roles, the control plane holds what each add-on's role would. */
  private Map<Form, List<String>> addOnFeatures() {
    Map<Form, List<String>> features = new HashMap<>();
    for (var addOn : overlay.addOns().entrySet()) {
      observed(addOn.getKey())
          .forEach(
              (form, fact) ->
                  features
                      .computeIfAbsent(form, key -> new ArrayList<>())
                      .addAll(
                          fact.features().isEmpty() ? List.of(addOn.getValue()) : fact.features()));
    }
    return features;
  }

  private boolean isDefault(String feature) {
    return overlay.featureNamed(feature).onByDefaultIn(release);
  }

  private int rank(Fixture fixture) {
    int place = overlay.defaultScenarios().indexOf(fixture.scenario());
    return place < 0 ? Integer.MAX_VALUE : place;
  }

  private static Set<String> scenarios(List<Fixture> fixtures) {
    return fixtures.stream().map(Fixture::scenario).collect(Collectors.toCollection(HashSet::new));
  }
}
