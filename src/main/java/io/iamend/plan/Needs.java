package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.policy.Arn;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Sentences;
import io.iamend.text.Spelling;
import io.iamend.tight.Limits;
import io.iamend.tight.Tightener;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one principal needs in one release, with one set of features.
 *
 * @param release the known release in use; null for a profile that has none
 * @param features those that are on
 * @param gaps calls that upstream makes and its own policy omits; not among {@code permissions}
 * @param tight the limits that it was tightened with, if it was
 * @param notices what the user should be told, one sentence or two each
 */
public record Needs(
    Profile profile,
    @Nullable Release release,
    List<String> features,
    Bindings bindings,
    List<Permission> permissions,
    List<Permission> gaps,
    @Nullable Limits tight,
    List<String> notices) {

  public Needs {
    features = List.copyOf(features);
    permissions = List.copyOf(permissions);
    gaps = List.copyOf(gaps);
    notices = List.copyOf(notices);
  }

  public static Needs select(Profile profile, Selection selection) {
    NearestRelease nearest = NearestRelease.of(profile, selection.release());
    Release release = nearest.release();
    List<String> features = features(profile, release, selection);
    Release asked = selection.release() == null ? release : Release.of(selection.release());
    var baseline =
        Baseline.of(profile, asked, features, withDefaults(selection.bindings(), profile));
    List<String> notices = new ArrayList<>();
    if (nearest.notice() != null) {
      notices.add(nearest.notice());
    }
    return new Needs(
        profile,
        release,
        features,
        baseline.bindings(),
        baseline.permissions(),
        baseline.gaps(),
        null,
        notices);
  }

  /** The same needs, with the gaps granted too. */
  public Needs withGaps() {
    return having(granting(gaps).permissions, List.of(), tight);
  }

  Needs granting(List<Permission> more) {
    return having(
        Stream.concat(permissions.stream(), more.stream()).distinct().toList(), gaps, tight);
  }

  public Needs only(Predicate<Permission> wanted) {
    return having(
        permissions.stream().filter(wanted).toList(), gaps.stream().filter(wanted).toList(), tight);
  }

  public Needs tightened(@Nullable String passRolePath) {
    Limits limits = new Limits(bindings, passRolePath);
    return having(tighten(permissions, limits), tighten(gaps, limits), limits);
  }

  public Needs noting(List<String> more) {
    List<String> all = Stream.concat(notices.stream(), more.stream()).distinct().toList();
    return new Needs(profile, release, features, bindings, permissions, gaps, tight, all);
  }

  /** The variables that its permissions use and that have no value. */
  public List<Variable> unbound() {
    return permissions.stream()
        .flatMap(permission -> permission.unbound(bindings).stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** Asks for every missing value at once, by its flag. */
  public void requireBound() {
    requireBound(profile.name(), List.of(this));
  }

  static void requireBound(String subject, List<Needs> roles) {
    List<String> flags =
        roles.stream()
            .flatMap(needs -> needs.unbound().stream())
            .sorted()
            .map(Variable::flag)
            .distinct()
            .toList();
    if (!flags.isEmpty()) {
      String hint =
          flags.contains(Variable.DNS_ZONE.flag())
                  && roles.stream().anyMatch(needs -> needs.features.contains("route53"))
              ? " (a cluster without Route 53 takes --without route53)"
              : "";
      throw new InputException(subject + " needs " + Sentences.list(flags) + hint);
    }
  }

  /** The permissions, less those that another of them makes redundant. */
  public List<Permission> essential() {
    return baseline().essential();
  }

  /** These needs as the yardstick of a comparison. */
  @Internal
  public Baseline baseline() {
    return new Baseline(profile, release, features, bindings, permissions, gaps);
  }

  /** One statement for each essential permission, with every value filled in. */
  public List<Statement> statements() {
    requireBound();
    return essential().stream().map(permission -> permission.bind(bindings)).toList();
  }

  private Needs having(List<Permission> granted, List<Permission> left, @Nullable Limits limits) {
    return new Needs(profile, release, features, bindings, granted, left, limits, notices);
  }

  private List<Permission> tighten(List<Permission> loose, Limits limits) {
    return loose.stream()
        .flatMap(permission -> Tightener.tighten(profile, permission, limits).stream())
        .toList();
  }

  private static List<String> features(
      Profile profile, @Nullable Release release, Selection selection) {
    for (String name :
        Stream.concat(selection.with().stream(), selection.without().stream()).toList()) {
      if (!profile.featureNames().contains(name) && profile.turnedOffBy(name).isEmpty()) {
        throw new InputException(Spelling.unknown("feature", name, profile.featureNames()))
            .in(profile.name());
      }
    }
    return profile.featuresOn(release, selection.with(), selection.without());
  }

  private static Bindings withDefaults(Bindings given, Profile profile) {
    String partition = given.get(Variable.REGION).map(Arn::partitionOf).orElse("aws");
    String stated = given.get(Variable.PARTITION).orElse(partition);
    if (!partition.equals("aws") && !partition.equals(stated)) {
      throw new InputException("the region is in the partition " + partition + ", not " + stated);
    }
    return given
        .orElse(Bindings.NONE.with(Variable.PARTITION, partition))
        .orElse(profile.defaults());
  }
}
