package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Phase;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a user's flags and spec file into needs, policies or a boundary. Flags beat the file. */
public final class Planner {
  /**
   * How the selected permissions are shaped.
   *
   * @param phases of the kops CLI; none means all
   */
  public record Shape(
      List<Phase> phases, boolean withGaps, boolean tight, @Nullable String passRolePath) {
    public Shape {
      phases = phases.stream().distinct().sorted().toList();
      if (passRolePath != null && !tight) {
        throw new InputException("--pass-role-path works only with --tight");
      }
    }
  }

  private final Catalog catalog;
  private final Profile profile;
  private final Selection flags;
  private final ToolSpec.@Nullable Source source;
  private final Shape shape;

  public Planner(
      Catalog catalog, String profile, Selection flags, @Nullable Path from, Shape shape) {
    this.catalog = catalog;
    this.profile = catalog.profile(profile);
    this.flags = flags;
    this.source = from == null ? null : ToolSpec.Source.read(from);
    this.shape = shape;
    if (!shape.phases().isEmpty() && !profile.equals(Profile.KOPS_OPERATOR)) {
      throw new InputException("--phase works only with " + Profile.KOPS_OPERATOR);
    }
  }

  /** The profile's needs; {@code fallback} gives values that neither the flags nor the file do. */
  public Needs needs(Bindings fallback) {
    requireKnownFeatures(List.of());
    Needs needs = tightened(needsOf(profile, flags.release(), fallback));
    List<String> notices = new ArrayList<>();
    for (String feature : flags.with()) {
      boolean used =
          Stream.concat(needs.permissions().stream(), needs.gaps().stream())
              .anyMatch(permission -> permission.features().contains(feature));
      if (!used && turnedOffBy(feature, profile).isEmpty()) {
        notices.add(
            "The feature %s adds nothing to %s in this release."
                .formatted(feature, profile.name()));
      }
    }
    if (!specOf(profile).hasRole()) {
      notices.add("With this spec, kops creates no role for " + profile.name() + ".");
    }
    return needs.noting(notices);
  }

  /** The forms in which a policy of this shape can hold the cluster's name and other values. */
  public List<Permission> templates() {
    if (!shape.tight()) {
      return profile.permissions();
    }
    // Some limits exist only for a named cluster. They keep its placeholder, so any name will do.
    Needs named = needs(Bindings.NONE.with(Variable.CLUSTER, "any"));
    return Stream.concat(profile.permissions().stream(), named.permissions().stream()).toList();
  }

  public Plan policies() {
    Needs needs = needs(Bindings.NONE);
    if (ManagedAttachments.areOn(profile, specOf(profile), flags)) {
      needs = needs.noting(List.of(ManagedAttachments.NOTICE));
    }
    return Plan.of(needs, shape.phases().stream().map(phase -> phase.code()).toList());
  }

  /** One policy for every role that shares the profile's boundary, in the newest release too. */
  public Plan boundary() {
    List<Profile> roles = BoundaryRoles.sharingWith(profile, catalog);
    requireKnownFeatures(
        roles.stream().flatMap(role -> BoundaryRoles.addOn(role).stream()).toList());
    boolean route53 =
        !profile.name().startsWith("kops/")
            || needsOf(catalog.profile(KopsSpec.CONTROL_PLANE), null, Bindings.NONE)
                .features()
                .contains("route53");
    List<Needs> wanted = new ArrayList<>();
    List<Needs> loose = new ArrayList<>();
    for (Profile role : roles) {
      boolean left =
          BoundaryRoles.addOn(role)
                  .filter(
                      name -> flags.without().contains(name) || flags.without().contains("irsa"))
                  .isPresent()
              || (BoundaryRoles.needsRoute53(role) && !route53)
              || !specOf(role).hasRole();
      if (role.name().equals(profile.name()) || !left) {
        Needs needs = boundaryNeedsOf(role);
        Needs tight = tightened(needs);
        // With a path of the user's, the tight policy passes roles that upstream's does not.
        Needs passing =
            tight.only(one -> shape.passRolePath() != null && one.grants("iam:PassRole"));
        wanted.add(withAttachments(tight));
        loose.add(withAttachments(needs.granting(passing.permissions())));
      }
    }
    return Boundary.of(profile, wanted, loose);
  }

  // A cluster keeps its boundary through an upgrade, so both its release and the newest count.
  private Needs boundaryNeedsOf(Profile role) {
    Needs needs = needsOf(role, null, Bindings.NONE).withGaps();
    if (flags.release() != null) {
      Needs current = needsOf(role, flags.release(), Bindings.NONE).withGaps();
      needs = needs.granting(current.permissions());
      needs = role.name().equals(profile.name()) ? needs.noting(current.notices()) : needs;
    }
    return needs;
  }

  private Needs withAttachments(Needs needs) {
    return ManagedAttachments.areOn(needs.profile(), specOf(needs.profile()), flags)
        ? needs.granting(ManagedAttachments.permissions())
        : needs;
  }

  private Needs needsOf(Profile role, @Nullable String release, Bindings fallback) {
    ToolSpec spec = specOf(role);
    List<String> without =
        Stream.concat(
                flags.without().stream().filter(role.featureNames()::contains),
                flags.with().stream().flatMap(feature -> turnedOffBy(feature, role).stream()))
            .toList();
    List<String> with =
        flags.with().stream()
            .filter(feature -> role.featureNames().contains(feature) && !without.contains(feature))
            .toList();
    Selection selection =
        new Selection(release, with, without, flags.bindings())
            .orElse(spec.selectionFor(role))
            .orElse(new Selection(null, List.of(), List.of(), fallback));
    Needs needs = Needs.select(role, selection).noting(spec.notices());
    if (!shape.phases().isEmpty()) {
      // Every command reads first. An operator's own entries have no phase and always stay.
      needs =
          needs.only(
              permission ->
                  permission.phases().isEmpty()
                      || permission.phases().stream()
                          .anyMatch(
                              phase -> phase == Phase.READ || shape.phases().contains(phase)));
    }
    return shape.withGaps() ? needs.withGaps() : needs;
  }

  private Needs tightened(Needs needs) {
    return shape.tight() ? needs.tightened(shape.passRolePath()) : needs;
  }

  /** Two features take permissions away from other roles than their own. */
  private static List<String> turnedOffBy(String feature, Profile role) {
    List<String> off = List.of();
    if (feature.equals("gossip")) {
      off = List.of("route53");
    } else if (feature.equals("irsa") && role.name().equals(KopsSpec.CONTROL_PLANE)) {
      off = KopsSpec.MOVED_BY_IRSA;
    }
    return off.stream().filter(role.featureNames()::contains).toList();
  }

  private ToolSpec specOf(Profile role) {
    return source == null
        ? ToolSpec.NONE
        : source.about(role, flags.bindings().get(Variable.CLUSTER).orElse(null));
  }

  /** One list of features describes a cluster, so each of its roles accepts the others' too. */
  private void requireKnownFeatures(List<String> alsoValid) {
    for (String name : Stream.concat(flags.with().stream(), flags.without().stream()).toList()) {
      if (flags.with().contains(name) && flags.without().contains(name)) {
        throw new InputException("\"" + name + "\" is given to both --feature and --without");
      }
      if (!profile.featureNames().contains(name)) {
        Set<String> valid = new TreeSet<>(alsoValid);
        catalog.profileNames().stream()
            .map(catalog::profile)
            .filter(other -> other.tool() == profile.tool())
            .forEach(other -> valid.addAll(other.featureNames()));
        if (!valid.contains(name)) {
          throw new InputException(Spelling.unknown("feature", name, valid));
        }
      }
    }
  }
}
