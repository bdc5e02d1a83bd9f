package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Phase;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a user's flags and spec file into needs, policies or a boundary.
 *
 * <p>A flag comes before the file, and the file before upstream's defaults. For example, with
 * {@code --from cluster.yaml --without route53}, the cluster's name and networking come from the
 * file, and Route 53 is left out whatever the file says.
 */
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
  private final Map<String, ToolSpec> specs = new HashMap<>();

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
    Needs needs =
        tightened(
            needsOf(profile, flags.release(), new Selection(null, List.of(), List.of(), fallback)));
    List<String> notices = new ArrayList<>(specOf(profile).additions().notices());
    for (String feature : flags.with()) {
      boolean used =
          Stream.concat(needs.permissions().stream(), needs.gaps().stream())
              .anyMatch(permission -> permission.features().contains(feature));
      if (!used && profile.turnedOffBy(feature).isEmpty()) {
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

  /**
   * One policy for every role that shares the profile's boundary, in every release it can reach.
   */
  public Plan boundary() {
    List<Profile> sharing = BoundaryRoles.sharingWith(profile, catalog);
    requireKnownFeatures(
        sharing.stream().flatMap(role -> BoundaryRoles.addOn(role).stream()).toList());
    return new BoundaryPlanner(this, sharing, profile, flags, shape).plan();
  }

  /** {@code fallback} decides what neither the flags nor the file do. */
  Needs needsOf(Profile role, @Nullable String release, Selection fallback) {
    ToolSpec spec = specOf(role);
    List<String> without = flags.without().stream().filter(role.featureNames()::contains).toList();
    List<String> with =
        flags.with().stream()
            .filter(name -> role.featureNames().contains(name) || !role.turnedOffBy(name).isEmpty())
            .toList();
    Selection selection =
        new Selection(release, with, without, flags.bindings())
            .orElse(spec.selectionFor(role))
            .orElse(fallback);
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

  Needs tightened(Needs needs) {
    return shape.tight() ? needs.tightened(shape.passRolePath()) : needs;
  }

  ToolSpec specOf(Profile role) {
    String cluster = flags.bindings().get(Variable.CLUSTER).orElse(null);
    return specs.computeIfAbsent(
        role.name(), name -> source == null ? ToolSpec.NONE : source.about(role, cluster));
  }

  /** One list of features describes a kops or CAPA cluster, so its roles accept each other's. */
  private void requireKnownFeatures(List<String> alsoValid) {
    for (String name : Stream.concat(flags.with().stream(), flags.without().stream()).toList()) {
      if (flags.with().contains(name) && flags.without().contains(name)) {
        throw new InputException("\"" + name + "\" is given to both --feature and --without");
      }
      if (!profile.featureNames().contains(name)) {
        Set<String> valid = new TreeSet<>(alsoValid);
        valid.addAll(profile.featureNames());
        if (profile.tool() == Tool.KOPS || profile.tool() == Tool.CAPA) {
          catalog.profileNames().stream()
              .filter(other -> other.startsWith(profile.tool().code() + "/"))
              .forEach(other -> valid.addAll(catalog.featureNames(other)));
        }
        if (!valid.contains(name)) {
          throw new InputException(Spelling.unknown("feature", name, valid));
        }
      }
    }
  }
}
