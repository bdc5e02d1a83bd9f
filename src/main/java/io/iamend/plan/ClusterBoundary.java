package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.policy.IamRecord;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the boundary for principals that exist in IAM, where no spec is at hand. */
@Internal
public final class ClusterBoundary {
  /**
   * One principal that will be under the boundary.
   *
   * @param profile null for the role of a workload, which kops puts under the boundary too
   * @param release null where it is unknown
   * @param features as the configuration writes them: {@code -name} turns a default off
   */
  public record Member(
      IamRecord record,
      @Nullable Profile profile,
      @Nullable Release release,
      List<String> features,
      Bindings values) {
    public Member {
      features = List.copyOf(features);
    }
  }

  private ClusterBoundary() {}

  /**
   * The boundary for the roles of one kops cluster or one CAPA installation, or for one other
   * principal. It covers their oldest release and every later one, and what they hold today. It
   * leaves out a statement that allows every action, which would make it no boundary at all.
   *
   * @throws InputException if it cannot fit, or a value that its statements need is unknown
   */
  public static Plan of(Catalog catalog, List<Member> members) {
    List<Member> known = members.stream().filter(member -> member.profile() != null).toList();
    if (known.isEmpty()) {
      throw new InputException("a boundary needs at least one principal with a profile");
    }
    try {
      return plan(catalog, known, members, profile -> true);
    } catch (InputException e) {
      // Add-ons that the cluster lacks are the first thing to give up.
      return plan(
          catalog,
          known,
          members,
          profile -> !BoundaryRoles.isAddOn(profile) || hasRole(profile, known));
    }
  }

  private static Plan plan(
      Catalog catalog, List<Member> known, List<Member> all, Predicate<String> included) {
    // CAPA's boundary treats an unlisted principal as the subject, and only controllers are those.
    Profile first = Objects.requireNonNull(known.get(0).profile());
    Profile subject =
        first.name().startsWith("capa/") && BoundaryRoles.isShared(first.name())
            ? catalog.profile("capa/controllers")
            : first;
    Selection selection = selection(known);
    var shape = new Planner.Shape(List.of(), false, false, null);
    var planner = new Planner(catalog, subject.name(), selection, null, shape);
    List<Profile> roles =
        BoundaryRoles.sharingWith(subject, catalog).stream()
            .filter(role -> included.test(role.name()))
            .toList();
    return new BoundaryPlanner(planner, roles, subject, selection, shape).plan(held(all));
  }

  private static Selection selection(List<Member> known) {
    List<String> named = known.stream().flatMap(one -> one.features().stream()).distinct().toList();
    List<String> with = named.stream().filter(name -> !name.startsWith("-")).toList();
    // A feature that one role lacks may be another's, so only the control plane's word counts.
    Stream<String> without =
        known.stream()
            .filter(one -> known.size() == 1 || isControlPlane(one))
            .flatMap(one -> one.features().stream())
            .filter(name -> name.startsWith("-"))
            .map(name -> name.substring(1))
            .filter(name -> !with.contains(name))
            .filter(name -> !hasRole("kops/" + name, known));
    String oldest =
        known.stream().allMatch(one -> one.release() == null)
            ? null
            : known.stream()
                .flatMap(one -> Stream.ofNullable(one.release()))
                .min(Comparator.naturalOrder())
                .orElseThrow()
                .toString();
    // cert-manager comes last, because its zone need not be the cluster's.
    Bindings values =
        known.stream()
            .sorted(Comparator.comparing(one -> hasRole("kops/cert-manager", List.of(one))))
            .map(Member::values)
            .reduce(Bindings.NONE, Bindings::orElse)
            .with(Variable.ACCOUNT, known.get(0).record().arn().account())
            .with(Variable.PARTITION, known.get(0).record().arn().partition());
    return new Selection(oldest, with, without.toList(), values);
  }

  private static boolean isControlPlane(Member member) {
    return Objects.requireNonNull(member.profile()).name().endsWith("/control-plane");
  }

  private static boolean hasRole(String profile, List<Member> known) {
    return known.stream()
        .anyMatch(one -> Objects.requireNonNull(one.profile()).name().equals(profile));
  }

  private static OwnStatements held(List<Member> members) {
    Map<String, List<Statement>> byProfile = new LinkedHashMap<>();
    Map<String, List<Statement>> byWorkload = new LinkedHashMap<>();
    for (Member member : members) {
      Profile profile = member.profile();
      (profile == null ? byWorkload : byProfile)
          .computeIfAbsent(
              profile == null ? member.record().arn().name() : profile.name(),
              key -> new ArrayList<>())
          .addAll(OwnStatements.plainAllows(member.record().policies().statements()));
    }
    return new OwnStatements(byProfile, byWorkload, List.of());
  }
}
