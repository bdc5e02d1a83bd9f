package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Recognition.Basis;
import io.iamend.catalog.Variable;
import io.iamend.compare.OperatorLimits;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The named rules that a patch must pass before a scope may apply it without a person.
 *
 * @param limits the operator's limits that the patch would lift
 */
record Doubts(
    Denial denial,
    Evidence evidence,
    RecognisedPrincipal principal,
    PatchDraft draft,
    @Nullable CurrentPolicies current,
    List<OperatorLimits.Limit> limits) {

  /** Those that hold, gravest first. */
  List<Doubt> all() {
    return Arrays.stream(Doubt.values()).filter(this::holds).toList();
  }

  private boolean holds(Doubt doubt) {
    return switch (doubt) {
      case INFERRED -> principal.basis() == Basis.HINT || denial.hints().actionInferred();
      case PRINCIPAL_UNNAMED -> principal.arn() == null;
      case CLUSTER_UNKNOWN ->
          draft.usesPrincipalTag()
              || draft.borrowed().stream().anyMatch(v -> v == Variable.CLUSTER || v.isDerived());
      case CAPA_OWNED_ROLE -> principal.isOwnedByCapa(evidence);
      case EVIDENCE_DISAGREES -> !principal.disagreements().isEmpty();
      case SENSITIVE -> any(Permission::sensitive);
      case OPERATOR_PROFILE -> principal.isOperator();
      case UPSTREAM_GAP -> any(form -> form.provenance().gap());
      case BORROWED_VALUE -> !draft.borrowed().isEmpty();
      case DROPPED_UPSTREAM ->
          principal.release() == null && any(form -> form.provenance().droppedIn() != null);
      case PRINCIPAL_NOT_LISTED -> principal.entry() == null || principal.basis() == Basis.FLAG;
      case PRINCIPAL_RECREATED ->
          evidence.iam() != null
              && denial.caller() instanceof Caller.Iam caller
              && caller.uniqueId() != null
              && !caller.uniqueId().equals(evidence.iam().uniqueId());
      case FEATURE_NOT_DECLARED -> any(form -> !principal.enables(form));
      case CAUSE_UNPROVEN ->
          denial.cause() == Cause.MISSING_ALLOW
              ? current != null && current.mayHaveFailedACondition()
              : current == null || !current.provesMissingAllow();
      case OVERRIDES_CONDITION -> limits.stream().anyMatch(OperatorLimits.Limit::conditional);
      case OVERRIDES_LIMIT -> limits.stream().anyMatch(limit -> !limit.conditional());
      case POLICIES_UNREAD -> current == null && any(form -> !form.conditions().isEmpty());
    };
  }

  private boolean any(Predicate<Permission> test) {
    return draft.permissions().stream().anyMatch(test);
  }
}
