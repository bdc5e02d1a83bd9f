package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.compare.RoleComparison;
import io.iamend.compare.Shortfall;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a principal's release grants and its own policies lack, as one patch. It comes from the
 * configuration and from IAM, and no event has a say in it.
 *
 * <p>It leaves out whatever the operator limits or denies on purpose, and whatever needs a value
 * that nothing trusted gives. It is empty when the policies were not read, the release is not
 * known, or the evidence about the principal disagrees.
 *
 * @param statements the permissions with their values filled in
 * @param notes what was left out and why, and what the patch cannot mend
 */
record WholeGap(List<Permission> permissions, List<Statement> statements, List<String> notes) {
  static final WholeGap NONE = new WholeGap(List.of(), List.of(), List.of());

  static WholeGap of(ReleaseStanding standing) {
    RoleComparison comparison = standing.comparison();
    RecognisedPrincipal principal = standing.principal();
    if (comparison == null
        || !standing.knowsRelease()
        || principal.isOperator()
        || principal.basis() == Recognition.Basis.HINT
        || !principal.disagreements().isEmpty()) {
      return NONE;
    }
    Bindings values = comparison.baseline().bindings();
    List<Shortfall> offered = new ArrayList<>();
    List<String> limited = new ArrayList<>();
    List<String> bounded = new ArrayList<>();
    List<Variable> unknown = new ArrayList<>();
    for (Shortfall shortfall : comparison.missing()) {
      Permission permission = shortfall.permission();
      if (!Baseline.isUpstreams(permission)
          || comparison.isAllowed(shortfall.needed())
          || isDroppedByThePolicysRelease(permission, comparison)) {
        continue;
      }
      if (shortfall.kind() == Shortfall.Kind.DENIED
          || !standing.limitsLiftedBy(List.of(permission), values).isEmpty()) {
        limited.add(permission.action());
      } else if (!permission.unbound(values).isEmpty()) {
        unknown.addAll(permission.unbound(values));
      } else {
        offered.add(shortfall);
        if (shortfall.kind() == Shortfall.Kind.OUTSIDE_BOUNDARY) {
          bounded.add(permission.action());
        }
      }
    }
    return new WholeGap(
        offered.stream().map(Shortfall::permission).toList(),
        offered.stream().map(Shortfall::needed).toList(),
        notes(limited, bounded, unknown));
  }

  /** The gap's statements that name the action on the resource, where that is known. */
  List<Statement> statementsFor(String action, @Nullable String resource) {
    var request = new Request(action, resource, RequestContext.UNKNOWN);
    return statements.stream()
        .filter(statement -> Evaluator.matchesTarget(statement, request) != Truth.NO)
        .toList();
  }

  // With a stale declared release, the gap would otherwise bring back what upstream took away.
  private static boolean isDroppedByThePolicysRelease(
      Permission permission, RoleComparison comparison) {
    return comparison.releaseWarning().isPresent()
        && comparison.origin().release().filter(permission.provenance()::droppedBy).isPresent();
  }

  private static List<String> notes(
      List<String> limited, List<String> bounded, List<Variable> unknown) {
    List<String> notes = new ArrayList<>();
    if (!limited.isEmpty()) {
      notes.add(
          "Left out, because the principal's own policies limit or deny them on purpose: %s."
              .formatted(Refusals.list(limited.stream())));
    }
    if (!bounded.isEmpty()) {
      notes.add(
          "The permissions boundary must change too, because it leaves out %s."
              .formatted(Refusals.list(bounded.stream())));
    }
    if (!unknown.isEmpty()) {
      notes.add(
          "Some permissions are left out until the configuration declares %s."
              .formatted(
                  Refusals.list(
                      unknown.stream().map(one -> "`" + PrincipalEntry.keyFor(one) + "`"))));
    }
    return notes;
  }
}
