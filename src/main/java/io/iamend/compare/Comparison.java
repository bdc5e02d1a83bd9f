package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.ManagedPolicy;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.compare.Shortfall.Kind;
import io.iamend.policy.Arn;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets what a release grants against what a principal holds, in both directions. It is the one
 * comparison behind {@code check}, {@code audit} and incidents.
 */
@Internal
public final class Comparison {
  private static final Statement EVERYTHING =
      Statement.allow(List.of("*"), List.of("*"), List.of());

  /** Resources whose ARN has no account, or another's. */
  private static final Pattern NOT_THE_ACCOUNTS =
      Pattern.compile("(parameter/aws|snapshot|image|policy)/.*");

  private final Baseline baseline;
  private final PrincipalPolicies held;
  private final List<Statement> allows;

  /** These differ from the baseline's own values where etcd backs up to another store. */
  private final Bindings backups;

  /**
   * Prepares the comparison.
   *
   * @param stated the values that came from the user or the principal, and not from the policies
   * @param principal settles conditions on {@code aws:PrincipalArn}, where it is known
   */
  public Comparison(
      Baseline baseline,
      Bindings stated,
      PrincipalPolicies policies,
      @Nullable PrincipalArn principal) {
    this.baseline = baseline;
    this.held = PrincipalConditions.resolve(policies, principal);
    this.allows = held.statements().stream().filter(s -> s.effect() == Effect.ALLOW).toList();
    this.backups =
        stated.get(Variable.STATE_STORE).isPresent()
            ? baseline.bindings()
            : ValuesInPolicies.forBackups(
                baseline.bindings(), baseline.permissions(), ValuesInPolicies.searchable(policies));
  }

  public List<Shortfall> shortfalls(List<Permission> permissions) {
    return permissions.stream().flatMap(permission -> shortfall(permission).stream()).toList();
  }

  /** Whether the identity policies' Allows suffice, whatever denies or bounds them. */
  public boolean isAllowed(Statement needed) {
    return Coverage.covers(allows, local(needed));
  }

  Baseline baseline() {
    return baseline;
  }

  PrincipalPolicies held() {
    return held;
  }

  List<Statement> allows() {
    return allows;
  }

  private Optional<Shortfall> shortfall(Permission permission) {
    Statement needed = bound(permission);
    Statement local = local(needed);
    List<String> denying =
        policies(s -> s.effect() == Effect.DENY && !Coverage.covers(List.of(EVERYTHING, s), local));
    var boundary = held.boundary();
    if (!denying.isEmpty()) {
      return Optional.of(new Shortfall(Kind.DENIED, permission, needed, denying));
    }
    if (boundary != null && !Coverage.covers(boundary.document().statements(), local)) {
      return Optional.of(
          new Shortfall(Kind.OUTSIDE_BOUNDARY, permission, needed, List.of(boundary.arn())));
    }
    if (isAllowed(needed)) {
      return Optional.empty();
    }
    List<String> partial =
        policies(s -> s.effect() == Effect.ALLOW && allowsSomeOf(s, permission.action()));
    // AWS words its managed policy for an add-on otherwise than the add-on's own example does.
    if (baseline.profile().tool() == Tool.ADDON
        && !Collections.disjoint(partial, attachedByUpstream())) {
      return Optional.empty();
    }
    return Optional.of(
        new Shortfall(
            partial.isEmpty() ? Kind.ABSENT : Kind.TOO_NARROW, permission, needed, partial));
  }

  Statement bound(Permission permission) {
    return permission.partlyBound(
        ValuesInPolicies.isForBackups(permission) ? backups : baseline.bindings());
  }

  /**
   * Upstream writes a star for the partition, region and account. A policy that names the
   * principal's own instead loses nothing, so only those are required of it.
   */
  private Statement local(Statement needed) {
    return Statement.allow(
        needed.actions(),
        needed.resources().stream()
            .map(text -> Arn.parse(text).map(this::local).orElse(text))
            .toList(),
        needed.conditions());
  }

  private String local(Arn arn) {
    return new Arn(
            own(arn.partition(), Variable.PARTITION),
            arn.service(),
            own(arn.region(), Variable.REGION),
            NOT_THE_ACCOUNTS.matcher(arn.resource()).matches()
                ? arn.account()
                : own(arn.account(), Variable.ACCOUNT),
            arn.resource())
        .toString();
  }

  private String own(String field, Variable variable) {
    return field.equals("*") ? baseline.bindings().get(variable).orElse(field) : field;
  }

  private static boolean allowsSomeOf(Statement statement, String action) {
    return statement.appliesTo(action)
        || (!statement.notAction()
            && statement.actions().stream().anyMatch(own -> Glob.coversAction(action, own)));
  }

  private List<String> policies(Predicate<Statement> test) {
    return held.identity().stream()
        .filter(policy -> policy.document().statements().stream().anyMatch(test))
        .map(NamedPolicy::name)
        .distinct()
        .toList();
  }

  public List<Excess> excess() {
    List<Statement> justified = new ArrayList<>();
    for (Permission permission :
        Stream.concat(baseline.permissions().stream(), baseline.gaps().stream()).toList()) {
      justified.add(bound(permission));
      if (permission.resources().stream()
          .allMatch(text -> text.endsWith(Variable.STATE_BUCKET.placeholder()))) {
        justified.add(permission.partlyBound(backups));
      }
    }
    List<Excess> excess = new ArrayList<>();
    List<String> upstreams = attachedByUpstream();
    for (NamedPolicy policy : held.identity()) {
      if (upstreams.contains(policy.name())) {
        continue;
      }
      policy.document().statements().stream()
          .filter(statement -> statement.effect() == Effect.ALLOW)
          .forEach(statement -> excess.addAll(excessOf(statement, policy.name(), justified)));
    }
    return excess.stream().distinct().toList();
  }

  /** The names of the attached AWS managed policies that upstream itself says to attach. */
  private List<String> attachedByUpstream() {
    List<String> attached =
        held.identity().stream()
            .filter(policy -> policy.origin() == NamedPolicy.Origin.ATTACHED)
            .map(NamedPolicy::name)
            .toList();
    if (attached.isEmpty()) {
      return attached;
    }
    Profile profile = baseline.profile();
    // CAPA's eks is a feature of the controllers alone, though it attaches policies to the nodes.
    List<String> features = Stream.concat(baseline.features().stream(), Stream.of("eks")).toList();
    return profile.tool().facts().managedPolicies(profile.name(), features).stream()
        .map(ManagedPolicy::name)
        .filter(attached::contains)
        .toList();
  }

  private List<Excess> excessOf(Statement statement, String policy, List<Statement> justified) {
    // "All but these" is open-ended, so it is weighed as a star.
    List<String> actions = statement.notAction() ? List.of("*") : statement.actions();
    List<String> resources = statement.notResource() ? List.of("*") : statement.resources();
    List<Excess> excess = new ArrayList<>();
    for (String action : actions) {
      List<Statement> related = justified.stream().filter(s -> s.appliesTo(action)).toList();
      List<String> beyond =
          resources.stream()
              .filter(text -> !Coverage.covers(related, statement.part(action, List.of(text))))
              .toList();
      if (!beyond.isEmpty()) {
        Statement extra = statement.part(action, beyond);
        boolean partlyNeeded =
            !related.isEmpty() || justified.stream().anyMatch(s -> allowsSomeOf(s, action));
        excess.add(
            new Excess(
                partlyNeeded ? Excess.Kind.TOO_WIDE : Excess.Kind.UNNEEDED,
                action,
                beyond,
                statement.conditions(),
                policy,
                featuresThatGrant(extra)));
      }
    }
    return excess;
  }

  private List<String> featuresThatGrant(Statement extra) {
    Release release = baseline.release();
    return baseline.profile().forms(extra.actions().get(0)).stream()
        .filter(form -> release == null || form.provenance().includes(release))
        .filter(form -> Coverage.covers(List.of(bound(form)), extra))
        .flatMap(form -> form.features().stream())
        .filter(feature -> !baseline.features().contains(feature))
        .distinct()
        .sorted()
        .toList();
  }
}
