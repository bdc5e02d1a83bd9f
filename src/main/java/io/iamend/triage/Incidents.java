package io.iamend.triage;

import io.iamend.config.Configuration;
import io.iamend.config.Terms;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Groups one principal's findings into incidents. It is a pure function, like {@link Triage}. */
@Internal
public final class Incidents {
  private Incidents() {}

  /** The incidents, in the order of their first findings. */
  public static List<Incident> of(List<Finding> findings, Evidence evidence, Configuration config) {
    Map<String, List<Finding>> groups = new LinkedHashMap<>();
    for (Finding finding : findings) {
      groups
          .computeIfAbsent(Incident.idOf(finding.decision()), id -> new ArrayList<>())
          .add(finding);
    }
    return groups.values().stream().map(group -> deniedOnly(group, config)).toList();
  }

  private static Incident deniedOnly(List<Finding> findings, Configuration config) {
    List<Decision> decisions = findings.stream().map(Finding::decision).toList();
    Decision first = decisions.get(0);
    Patch patch = first.patch();
    var document =
        PolicyDocument.merging(
            decisions.stream()
                .flatMap(one -> Stream.ofNullable(one.patch()))
                .flatMap(one -> one.document().statements().stream())
                .toList());
    String scope =
        PrincipalArn.parse(String.valueOf(first.principal()))
            .filter(arn -> decisions.stream().allMatch(one -> one.scope() != null))
            .flatMap(arn -> config.termsFor(arn, document.actions()))
            .map(Terms::name)
            .orElse(null);
    Incident.Offer offer =
        patch == null
            ? null
            : new Incident.Offer(
                document, scope == null ? Verdict.SUGGEST : Verdict.APPROVAL, scope);
    return new Incident(
        Incident.idOf(first),
        first.principal(),
        first.profile(),
        first.cluster(),
        first.diagnoses().stream().findFirst().orElse(null),
        offer == null ? first.verdict() : offer.verdict(),
        first.advice().why(),
        first.advice().nextStep(),
        first.advice().notes(),
        findings.stream().map(Finding::id).sorted().toList(),
        offer,
        offer,
        document.actions().stream()
            .map(action -> new Incident.ListedPermission(action, "", true, true))
            .toList(),
        patch == null ? null : patch.lastingFix(),
        null);
  }
}
