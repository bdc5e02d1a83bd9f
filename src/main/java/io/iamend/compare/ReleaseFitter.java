package io.iamend.compare;

import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.policy.Coverage;
import io.iamend.policy.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Scores each release of a profile against a policy. Every permission is compared with the policy
 * once, and the rest is arithmetic on bit sets, so a hundred releases cost little more than one.
 */
final class ReleaseFitter {
  /**
   * An optional feature counts as on if it explains this many grants for each one that it lacks.
   */
  private static final int OPTIONAL_FEATURE_ODDS = 3;

  /** What a set of permissions adds to those that are already chosen. */
  private record Gain(int explained, int missing) {}

  private final Profile profile;
  private final List<Permission> permissions;
  private final BitSet held = new BitSet();
  private final BitSet unconditional = new BitSet();
  private final Map<String, BitSet> byFeature = new HashMap<>();

  /** For each permission, the policy's grants that it covers. */
  private final List<BitSet> explains = new ArrayList<>();

  ReleaseFitter(Profile profile, Comparison comparison) {
    this.profile = profile;
    this.permissions = profile.permissions().stream().filter(Baseline::isUpstreams).toList();
    List<Statement> grants = singleGrants(comparison.allows());
    for (int i = 0; i < permissions.size(); i++) {
      Permission permission = permissions.get(i);
      Statement bound = comparison.bound(permission);
      held.set(i, comparison.isAllowed(bound));
      unconditional.set(i, permission.features().isEmpty());
      for (String feature : permission.features()) {
        byFeature.computeIfAbsent(feature, name -> new BitSet()).set(i);
      }
      var covered = new BitSet();
      // Only a permission that the policy holds can explain any of it.
      for (int j = 0; held.get(i) && j < grants.size(); j++) {
        Statement grant = grants.get(j);
        if (permission.grants(grant.actions().get(0)) && Coverage.covers(List.of(bound), grant)) {
          covered.set(j);
        }
      }
      explains.add(covered);
    }
  }

  /** A fit for each known release, oldest first. Most releases change nothing, and share one. */
  List<ReleaseFit> fitEach() {
    NavigableSet<Release> changes = new TreeSet<>();
    Stream.concat(
            permissions.stream()
                .flatMap(one -> Stream.of(one.provenance().since(), one.provenance().droppedIn())),
            profile.features().stream().map(Feature::defaultSince))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet())
        .forEach(changes::add);
    List<ReleaseFit> fits = new ArrayList<>();
    ReleaseFit last = null;
    for (Release release : profile.releases()) {
      last =
          last != null && changes.subSet(last.release(), false, release, true).isEmpty()
              ? last.sameFor(release)
              : fit(release);
      fits.add(last);
    }
    return fits;
  }

  ReleaseFit fit(Release release) {
    var inRelease = new BitSet();
    for (int i = 0; i < permissions.size(); i++) {
      inRelease.set(i, permissions.get(i).provenance().includes(release));
    }
    var choice = new Choice(inRelease);
    List<String> defaults = profile.defaultFeatures(release);
    // Defaults go first, so that an optional feature gets no credit for what a default explains.
    choice.takeWhileWorthIt(defaults, gain -> gain.explained() >= gain.missing());
    choice.takeWhileWorthIt(
        profile.featureNames(),
        gain -> gain.explained() > 0 && gain.explained() >= OPTIONAL_FEATURE_ODDS * gain.missing());
    List<String> absent = new ArrayList<>(defaults);
    absent.removeAll(choice.features);
    List<String> moved = profile.turnedOffBy(ReleaseFit.IRSA);
    // One absent default has many explanations. Several that go together point to IRSA.
    boolean usesIrsa =
        absent.stream().filter(moved::contains).count() > 1
            && Collections.disjoint(choice.features, moved);
    absent.removeIf(name -> usesIrsa && moved.contains(name));
    return new ReleaseFit(
        release,
        profile.featureNames().stream().filter(choice.features::contains).toList(),
        usesIrsa,
        absent,
        choice.needed.cardinality(),
        choice.missing,
        choice.explained.cardinality());
  }

  /** The features that have been taken to be on in one release, and what follows from them. */
  private final class Choice {
    private final BitSet inRelease;
    private final Set<String> features = new HashSet<>();
    private final BitSet needed = new BitSet();
    private final BitSet explained = new BitSet();
    private int missing;

    Choice(BitSet inRelease) {
      this.inRelease = inRelease;
      take(unconditional);
    }

    /** Takes the feature that gains the most, again and again, as long as one is worth it. */
    void takeWhileWorthIt(List<String> candidates, Predicate<Gain> worthIt) {
      while (true) {
        String best = null;
        int bestScore = Integer.MIN_VALUE;
        for (String name : candidates) {
          if (features.contains(name)) {
            continue;
          }
          Gain gain = gainOf(permissionsOf(name));
          int score = gain.explained() - gain.missing();
          if (worthIt.test(gain) && score > bestScore) {
            best = name;
            bestScore = score;
          }
        }
        if (best == null) {
          return;
        }
        features.add(best);
        take(permissionsOf(best));
      }
    }

    private BitSet permissionsOf(String feature) {
      return byFeature.getOrDefault(feature, new BitSet());
    }

    private Gain gainOf(BitSet more) {
      var newlyExplained = new BitSet();
      int newlyMissing = 0;
      for (int i = more.nextSetBit(0); i >= 0; i = more.nextSetBit(i + 1)) {
        if (!inRelease.get(i) || needed.get(i)) {
          continue;
        }
        if (held.get(i)) {
          newlyExplained.or(explains.get(i));
        } else if (!permissions.get(i).provenance().optional()) {
          newlyMissing++;
        }
      }
      newlyExplained.andNot(explained);
      return new Gain(newlyExplained.cardinality(), newlyMissing);
    }

    private void take(BitSet more) {
      missing += gainOf(more).missing();
      needed.or(more);
      needed.and(inRelease);
      needed.stream().filter(held::get).forEach(i -> explained.or(explains.get(i)));
    }
  }

  private static List<Statement> singleGrants(List<Statement> allows) {
    return allows.stream()
        .filter(statement -> !statement.notAction() && !statement.notResource())
        .flatMap(
            statement ->
                statement.actions().stream()
                    .flatMap(
                        action ->
                            statement.resources().stream()
                                .map(resource -> statement.part(action, List.of(resource)))))
        .distinct()
        .toList();
  }
}
