package io.iamend.check;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.compare.Comparison;
import io.iamend.compare.Excess;
import io.iamend.compare.PolicyOrigin;
import io.iamend.compare.Shortfall;
import io.iamend.plan.Needs;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.text.Json;
import io.iamend.triage.Evidence;
import io.iamend.triage.FixRequest;
import io.iamend.triage.LastingFix;
import io.iamend.triage.LastingFixes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of comparing one principal's policies with its needs. */
public final class Check {
  private final Needs needs;
  private final Holdings holdings;
  private final List<Shortfall> missing;
  private final List<Shortfall> upstreamGaps;
  private final List<Excess> excess;
  private final List<Permission> patched = new ArrayList<>();
  private final List<Statement> patch = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  /**
   * Compares them.
   *
   * @param stated the values that came from the user or the principal, and not from the policies
   * @param boundaryOnly whether to ask only that the boundary has room for the needs
   */
  public Check(Needs wanted, Holdings holdings, Bindings stated, boolean boundaryOnly) {
    this.holdings = holdings;
    needs = withoutDnsForGossip(wanted);
    Baseline baseline = needs.baseline();
    var comparison = new Comparison(baseline, stated, holdings.policies(), holdings.principal());
    List<Permission> required = baseline.required();
    missing =
        comparison.shortfalls(required).stream()
            .filter(one -> !boundaryOnly || one.kind() == Shortfall.Kind.OUTSIDE_BOUNDARY)
            .sorted(Comparator.comparing(shortfall -> shortfall.permission().action()))
            .toList();
    upstreamGaps = boundaryOnly ? List.of() : comparison.shortfalls(needs.gaps());
    excess = comparison.excess().stream().sorted(Comparator.comparing(Excess::action)).toList();
    notices.addAll(needs.notices());
    notices.addAll(holdings.notices());
    if (!boundaryOnly) {
      buildPatch(comparison);
      PrincipalPolicies own = holdings.policies().withoutIamendGrants();
      noteGrants(new Comparison(baseline, stated, own, principal()).shortfalls(required).size());
    }
  }

  private void noteGrants(int withoutGrants) {
    if (withoutGrants > missing.size()) {
      notices.add(
          "Needed permissions that only iamend's own grants give: %d. Apply their lasting fixes."
              .formatted(withoutGrants - missing.size()));
    }
  }

  /** A gossip cluster has no hosted zone, so kops grants it nothing in Route 53. */
  private static Needs withoutDnsForGossip(Needs needs) {
    boolean gossip = needs.features().contains("route53") && Baseline.usesGossip(needs.bindings());
    return gossip
        ? needs
            .only(permission -> !permission.features().equals(List.of("route53")))
            .noting(List.of("The cluster's name ends in .k8s.local, so Route 53 was left out."))
        : needs;
  }

  private void buildPatch(Comparison comparison) {
    Set<String> flags = new TreeSet<>();
    for (Shortfall shortfall : missing) {
      if (shortfall.kind() == Shortfall.Kind.DENIED || comparison.isAllowed(shortfall.needed())) {
        continue;
      }
      List<Variable> unbound = shortfall.permission().unbound(needs.bindings());
      unbound.forEach(variable -> flags.add(variable.flag()));
      if (unbound.isEmpty()) {
        patched.add(shortfall.permission());
        patch.add(shortfall.needed());
      }
    }
    if (!flags.isEmpty()) {
      notices.add(
          "The patch is incomplete: give %s, which the policies do not reveal."
              .formatted(String.join(" and ", flags)));
    }
    if (patch().filter(document -> document.size() > PolicyDocument.MANAGED_LIMIT).isPresent()) {
      notices.add("The patch is too large for one managed policy; `iamend policy` splits to fit.");
    }
  }

  /** Whether anything that is needed is not held. Excess and upstream's own gaps do not count. */
  public boolean failed() {
    return !missing.isEmpty();
  }

  /** What the user should be told beside the result. */
  public List<String> notices() {
    return List.copyOf(notices);
  }

  public String text() {
    return new CheckText(this).render();
  }

  public String json() {
    return Json.pretty(CheckJson.write(this));
  }

  Needs needs() {
    return needs;
  }

  @Nullable PrincipalArn principal() {
    return holdings.principal();
  }

  List<String> policyNames() {
    var boundary = holdings.policies().boundary();
    return Stream.concat(
            holdings.policies().identity().stream().map(NamedPolicy::name),
            Stream.ofNullable(boundary).map(limit -> "the boundary " + limit.arn()))
        .toList();
  }

  List<Shortfall> missing() {
    return missing;
  }

  List<Shortfall> upstreamGaps() {
    return upstreamGaps;
  }

  List<Excess> excess() {
    return excess;
  }

  Optional<PolicyDocument> patch() {
    return patch.isEmpty() ? Optional.empty() : Optional.of(PolicyDocument.merging(patch));
  }

  Optional<LastingFix> lastingFix() {
    // With no release stated, the fix holds the statements, after a word on the way that needs
    // none.
    return patch()
        .map(
            document ->
                new FixRequest(
                    needs.profile(),
                    principal(),
                    needs.bindings().get(Variable.CLUSTER).orElse(null),
                    null,
                    needs.features(),
                    null,
                    new Evidence(null, holdings.policies(), null),
                    patched,
                    document))
        .map(LastingFixes::forFinding);
  }

  /** The releases that the policies were made for, oldest first; empty if they resemble none. */
  List<Release> madeFor() {
    return PolicyOrigin.of(needs.profile(), holdings.policies(), needs.bindings()).releases();
  }
}
