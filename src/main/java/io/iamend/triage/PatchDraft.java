package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.RequestContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The catalog statements that make up one patch. It never depends on the principal's current
 * policies, so its hash stays the same while they change.
 *
 * @param permissions the denied action's forms, then its siblings'
 * @param usesPrincipalTag whether IAM is left to fill in a cluster that is not known here
 */
record PatchDraft(List<Permission> permissions, PatchVariables values, boolean usesPrincipalTag) {
  /** kops has tagged each role with its cluster since 1.20; without the tag nothing is allowed. */
  static final String OWN_CLUSTER = "${aws:PrincipalTag/KubernetesCluster}";

  static PatchDraft of(RecognisedPrincipal principal, CatalogAnswer.Forms forms) {
    PatchVariables values = forms.values();
    List<Permission> permissions = new ArrayList<>(forms.permissions());
    for (String sibling :
        forms.permissions().stream().flatMap(f -> f.siblings().stream()).distinct().toList()) {
      if (new PermissionSelector(principal, sibling, null, RequestContext.UNKNOWN, values).select()
          instanceof CatalogAnswer.Forms more) {
        more.permissions().stream()
            .filter(form -> form.unbound(values.all()).isEmpty())
            .filter(form -> principal.enables(form) || sharesAFeature(form, forms.permissions()))
            .forEach(permissions::add);
      }
    }
    if (principal.profile().tool() != Tool.KOPS || values.all().get(Variable.CLUSTER).isPresent()) {
      return new PatchDraft(permissions, values, false);
    }
    List<Permission> tagged = permissions.stream().map(PatchDraft::onOwnCluster).toList();
    return new PatchDraft(tagged, values, !tagged.equals(permissions));
  }

  List<Variable> missing() {
    return unbound(values.all());
  }

  List<Variable> borrowed() {
    return unbound(values.trusted());
  }

  PolicyDocument document() {
    Bindings bindings = values.all();
    // Sorted, so that siblings reach one document whichever of them was denied first.
    return PolicyDocument.merging(
        permissions.stream()
            .map(permission -> permission.bind(bindings))
            .sorted(Comparator.comparing(s -> s.resources() + " " + s.conditions()))
            .toList());
  }

  private List<Variable> unbound(Bindings bindings) {
    return permissions.stream().flatMap(p -> p.unbound(bindings).stream()).distinct().toList();
  }

  private static boolean sharesAFeature(Permission form, List<Permission> others) {
    return others.stream().flatMap(o -> o.features().stream()).anyMatch(form.features()::contains);
  }

  private static Permission onOwnCluster(Permission form) {
    List<String> cluster = List.of(Variable.CLUSTER.placeholder());
    return form.limitedTo(
        form.resources(),
        form.conditions().stream()
            .map(
                test ->
                    test.operator().equals("StringEquals") && test.values().equals(cluster)
                        ? Condition.of(test.operator(), test.key(), OWN_CLUSTER)
                        : test)
            .toList());
  }
}
