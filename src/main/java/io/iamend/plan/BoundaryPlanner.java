package io.iamend.plan;

import io.iamend.boundary.BoundaryRequest;
import io.iamend.boundary.BoundaryRequest.Role;
import io.iamend.boundary.FittedBoundary;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.policy.Coverage;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which roles, releases and features a permissions boundary covers.
 *
 * <p>A cluster keeps its boundary through upgrades, so the boundary covers the named release and
 * every later one. With no release named, it covers every release that the cluster could be on. If
 * those cannot all fit, it keeps the longest run that does, and says so.
 */
final class BoundaryPlanner {
  /** An older kops has no {@code spec.iam.permissionsBoundary}, and so never runs under one. */
  private static final Release FIRST_KOPS_WITH_BOUNDARIES = Release.of("1.19.0");

  /** kops create cluster turns this on, although the field's default is off. */
  private static final String USUAL_FEATURE = "container-registry";

  /**
   * One attempt at the boundary.
   *
   * @param releases those that it covers, oldest first; none for a profile that has no releases
   * @param needs one entry for each profile
   */
  record Attempt(
      List<Release> releases, List<Needs> needs, BoundaryRequest request, FittedBoundary fitted) {}

  private final Planner planner;
  private final Profile subject;
  private final Selection flags;
  private final Planner.Shape shape;
  private final List<Profile> roles;

  /** {@code sharing} are the profiles that can get this boundary, the subject among them. */
  BoundaryPlanner(
      Planner planner,
      List<Profile> sharing,
      Profile subject,
      Selection flags,
      Planner.Shape shape) {
    this.planner = planner;
    this.subject = subject;
    this.flags = flags;
    this.shape = shape;
    boolean route53 =
        sharing.stream()
            .filter(role -> role.name().equals(BoundaryRoles.CONTROL_PLANE))
            .allMatch(role -> newestNeeds(role).features().contains("route53"));
    this.roles =
        sharing.stream()
            .filter(role -> role.name().equals(subject.name()) || exists(role, route53))
            .toList();
  }

  /** The boundary, with room for the statements that the spec adds. */
  Plan plan() {
    Map<String, List<Statement>> byProfile = new LinkedHashMap<>();
    Map<String, List<Statement>> byWorkload = new LinkedHashMap<>();
    Set<String> unseen = new LinkedHashSet<>();
    for (Profile role : roles) {
      SpecAdditions added = planner.specOf(role).additions();
      byProfile.put(role.name(), added.statements());
      added.workloads().forEach((name, one) -> byWorkload.put(name, SpecAdditions.allowsIn(one)));
      unseen.addAll(added.attachments());
    }
    return plan(new OwnStatements(byProfile, byWorkload, List.copyOf(unseen)));
  }

  Plan plan(OwnStatements own) {
    List<Release> wanted = wantedReleases();
    Attempt attempt = attempt(wanted, own);
    if (!attempt.fitted().fits()) {
      attempt = longestRunThatFits(wanted, own, attempt);
    }
    PolicyDocument document = attempt.fitted().document();
    if (!attempt.fitted().fits()) {
      throw new InputException(
          "the boundary takes %d characters even when widened, and a managed policy holds %d;"
                  .formatted(document.size(), PolicyDocument.MANAGED_LIMIT)
              + " leave out what the cluster does not use, with --from or --without");
    }
    if (document.statements().isEmpty()) {
      throw new InputException(
          subject.name() + " needs no permission, and a policy cannot be empty");
    }
    boolean loosened = shape.tight() && attempt.needs().get(0).tight() == null;
    return new BoundaryRemarks(subject, flags, attempt).plan(wanted, own.unseen(), loosened);
  }

  private boolean exists(Profile role, boolean route53) {
    boolean turnedOff =
        BoundaryRoles.addOn(role)
            .filter(name -> flags.without().contains(name) || flags.without().contains("irsa"))
            .isPresent();
    return !turnedOff
        && (route53 || !BoundaryRoles.needsRoute53(role))
        && planner.specOf(role).hasRole();
  }

  /** A release that the catalog lacks counts from the known one before it. */
  private List<Release> wantedReleases() {
    List<Release> known =
        roles.stream().flatMap(role -> role.releases().stream()).distinct().sorted().toList();
    if (flags.release() == null) {
      return known.stream()
          .filter(one -> subject.tool() != Tool.KOPS || !one.isBefore(FIRST_KOPS_WITH_BOUNDARIES))
          .toList();
    }
    // This refuses a malformed release in the same words as every other command.
    planner.needsOf(subject, flags.release(), Selection.DEFAULTS);
    Release named = subject.tool().facts().filedUnder(subject.name(), Release.of(flags.release()));
    int upToNamed = (int) known.stream().filter(one -> !named.isBefore(one)).count();
    return known.subList(Math.max(0, upToNamed - 1), known.size());
  }

  /** Searches by halves. The run keeps the named release, or else the newest. */
  private Attempt longestRunThatFits(List<Release> wanted, OwnStatements own, Attempt tooLong) {
    Attempt best = tooLong;
    int fitting = 0;
    int failing = wanted.size();
    while (failing - fitting > 1) {
      int count = (fitting + failing) / 2;
      int from = flags.release() == null ? wanted.size() - count : 0;
      Attempt attempt = attempt(wanted.subList(from, from + count), own);
      if (attempt.fitted().fits()) {
        fitting = count;
      } else {
        failing = count;
      }
      best = attempt.fitted().fits() || fitting == 0 ? attempt : best;
    }
    return best;
  }

  private Attempt attempt(List<Release> releases, OwnStatements own) {
    List<Needs> upstream = roles.stream().map(role -> needsAcross(role, releases)).toList();
    if (!shape.tight()) {
      return fit(releases, upstream, own);
    }
    List<Needs> tight = upstream.stream().map(planner::tightened).toList();
    Attempt attempt = fit(releases, tight, own);
    if (attempt.fitted().fits() && !attempt.fitted().addsActions()) {
      return attempt;
    }
    // With a path of the user's, the tight policy passes roles that upstream's does not.
    List<Needs> loose = new ArrayList<>();
    for (int i = 0; i < upstream.size(); i++) {
      Needs passing =
          tight.get(i).only(one -> shape.passRolePath() != null && one.grants("iam:PassRole"));
      loose.add(upstream.get(i).granting(passing.permissions()));
    }
    return fit(releases, loose, own);
  }

  private Attempt fit(List<Release> releases, List<Needs> catalogNeeds, OwnStatements own) {
    List<Needs> needs = catalogNeeds.stream().map(this::withAttachments).toList();
    Needs.requireBound("the boundary for " + BoundaryRoles.owner(subject), needs);
    List<Role> all = new ArrayList<>();
    for (Needs one : needs) {
      List<Statement> statements = new ArrayList<>(one.statements());
      statements.addAll(forTheSpecsOtherValues(one));
      statements.addAll(own.byProfile().getOrDefault(one.profile().name(), List.of()));
      all.add(BoundaryRoles.role(one.profile(), one.bindings(), statements));
    }
    own.byWorkload().forEach((name, held) -> all.add(new Role(name, name, false, held)));
    BoundaryRequest request = BoundaryRoles.request(subject, all);
    return new Attempt(releases, needs, request, FittedBoundary.of(request));
  }

  /** kops grants each zone and key that a spec lists, and a flag can name only one. */
  private List<Statement> forTheSpecsOtherValues(Needs needs) {
    List<Statement> usual = needs.statements();
    return planner.specOf(needs.profile()).everyValue().stream()
        .map(value -> value.orElse(needs.bindings()))
        .flatMap(
            values ->
                needs.essential().stream()
                    .map(permission -> permission.bind(values))
                    .filter(statement -> !Coverage.covers(usual, statement)))
        .toList();
  }

  /** The role's needs in the last of the releases, with what the others add. */
  private Needs needsAcross(Profile role, List<Release> releases) {
    List<Release> own = releases.stream().filter(role.releases()::contains).toList();
    Needs last = newestNeeds(role);
    Set<Permission> all = new LinkedHashSet<>();
    for (Release release : own) {
      last = planner.needsOf(role, release.toString(), usualFeatures(role)).withGaps();
      all.addAll(last.permissions());
    }
    Needs together = last.granting(List.copyOf(all));
    // A form that a wider one makes redundant must not ask for its values.
    Set<Permission> essential = Set.copyOf(together.essential());
    return shape.tight() ? together : together.only(essential::contains);
  }

  private Needs newestNeeds(Profile role) {
    return planner.needsOf(role, null, usualFeatures(role)).withGaps();
  }

  private static Selection usualFeatures(Profile role) {
    List<String> usual =
        Stream.of(USUAL_FEATURE)
            .filter(name -> role.tool() == Tool.KOPS && role.featureNames().contains(name))
            .toList();
    return new Selection(null, usual, List.of(), Bindings.NONE);
  }

  private Needs withAttachments(Needs needs) {
    return ManagedAttachments.areOn(needs.profile(), planner.specOf(needs.profile()), flags)
        ? needs.granting(ManagedAttachments.permissions(needs.profile()))
        : needs;
  }
}
