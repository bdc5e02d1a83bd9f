package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Tool;
import io.iamend.compare.Baseline;
import io.iamend.policy.Condition;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Request;
import io.iamend.policy.Truth;
import java.util.ArrayList;
import java.util.List;

/**
 * The diagnoses that come from comparing a principal with its release. {@link TrueCause} adds those
 * that need no comparison.
 */
final class ComparedDiagnoses {
  private ComparedDiagnoses() {}

  /**
   * For a denial that has a patch.
   *
   * @param forms every form of the denied action that reaches the denied resource
   */
  static List<DiagnosisCode> ofPatch(
      ReleaseStanding standing, List<Permission> forms, boolean liftsALimit) {
    List<Permission> granted = forms.stream().filter(standing::releaseGrants).toList();
    List<DiagnosisCode> codes = new ArrayList<>();
    boolean mayBeLater = granted.isEmpty() && mayRunALaterRelease(standing, forms);
    // An add-on's policy is a copy, which no upgrade of the add-on refreshes.
    boolean staleCopy = mayBeLater && standing.principal().profile().tool() == Tool.ADDON;
    // Running the tool again would not undo the operator's own limit, so that is no outdated
    // policy.
    if ((granted.isEmpty() && !staleCopy) || liftsALimit) {
      codes.add(DiagnosisCode.MISSING_PERMISSION);
    } else {
      codes.add(DiagnosisCode.OUTDATED_POLICY);
    }
    if (standing.comparison() == null
        && !forms.isEmpty()
        && forms.stream().noneMatch(form -> form.conditions().isEmpty())) {
      codes.add(DiagnosisCode.FAILED_CONDITION);
    }
    if (!granted.isEmpty() && !standing.knowsRelease()) {
      codes.add(DiagnosisCode.MISSING_PERMISSION);
    }
    if (mayBeLater) {
      codes.add(DiagnosisCode.OUTDATED_POLICY);
    }
    return codes;
  }

  /**
   * Whether a condition that stopped the call is an earlier release's, and the principal's own
   * release allows the call without it. The whole gap then mends the denial.
   */
  static boolean conditionIsOutdated(
      ReleaseStanding standing, Request request, List<Condition> suspects) {
    return WholeGap.of(standing).statementsFor(request.action(), request.resource()).stream()
        .filter(statement -> Evaluator.matches(statement, request) != Truth.NO)
        .anyMatch(statement -> !statement.conditions().containsAll(suspects));
  }

  // A release that was only read from the policy says nothing about the software that made the
  // call.
  private static boolean mayRunALaterRelease(ReleaseStanding standing, List<Permission> forms) {
    return standing.principal().release() == null
        && !standing.principal().isOperator()
        && forms.stream()
            .anyMatch(
                form ->
                    Baseline.isUpstreams(form)
                        && form.provenance().droppedIn() == null
                        && form.comesWith(standing.features()));
  }
}
