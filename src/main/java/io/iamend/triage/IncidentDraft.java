package io.iamend.triage;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.Terms;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.Incident.Offer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the patches, permissions and lasting fix of the findings that make one incident. */
final class IncidentDraft {
  private static final Comparator<ListedPermission> RISKIEST_FIRST =
      Comparator.comparing((ListedPermission one) -> !one.sensitive())
          .thenComparingInt(one -> harmlessness(one.action()))
          .thenComparing(ListedPermission::action);

  private final List<Finding> findings;
  private final Decision first;
  private final Evidence evidence;
  private final Configuration config;
  private final @Nullable PrincipalArn arn;
  private final @Nullable ReleaseStanding standing;
  private final WholeGap gap;

  IncidentDraft(List<Finding> findings, Evidence evidence, Configuration config) {
    // Sorted, so that the order in which denials arrive changes neither patch nor wording.
    this.findings =
        findings.stream()
            .sorted(
                Comparator.comparing((Finding one) -> String.valueOf(one.decision().action()))
                    .thenComparing(Finding::id))
            .toList();
    this.first = this.findings.get(0).decision();
    this.evidence = evidence;
    this.config = config;
    this.arn = PrincipalArn.parse(String.valueOf(first.principal())).orElse(null);
    this.standing =
        RecognisedPrincipal.of(
                arn, arn == null ? null : arn.name(), first.profile(), evidence, config)
            .filter(principal -> principal.profile().name().equals(first.profile()))
            .map(principal -> ReleaseStanding.of(principal, evidence))
            .orElse(null);
    boolean offersGap =
        diagnosis() == DiagnosisCode.OUTDATED_POLICY
            && (first.verdict().hasPatch() || first.verdict() == Verdict.BLOCKED);
    this.gap = standing != null && offersGap ? WholeGap.of(standing) : WholeGap.NONE;
  }

  Incident build() {
    List<Finding> patched =
        findings.stream().filter(one -> one.decision().patch() != null).toList();
    List<Finding> beyondGap = patched.stream().filter(one -> !isInGap(one)).toList();
    Offer deniedOnly = offer(List.of(), patched);
    Offer whole = gap.permissions().isEmpty() ? deniedOnly : offer(gap.statements(), beyondGap);
    List<Permission> behind = new ArrayList<>(gap.permissions());
    beyondGap.forEach(finding -> behind.addAll(permissionsBehind(finding)));
    FixRequest fix =
        whole == null || standing == null
            ? null
            : standing.fixRequest(first.cluster(), behind, whole.document());
    var advice = new IncidentAdvice(findings, diagnosis(), standing, gap, whole);
    return new Incident(
        Incident.idOf(first),
        first.principal(),
        first.profile(),
        first.cluster(),
        diagnosis(),
        whole == null ? first.verdict() : whole.verdict(),
        advice.summary(),
        advice.nextStep(),
        advice.notes(),
        findings.stream().map(Finding::id).sorted().toList(),
        whole,
        deniedOnly,
        listed(patched),
        fix == null ? null : LastingFixes.forIncident(fix),
        fix != null && takesInlinePolicies() ? LastingFixes.unblockCommand(fix) : null);
  }

  private @Nullable DiagnosisCode diagnosis() {
    return first.diagnoses().isEmpty() ? null : first.diagnoses().get(0);
  }

  /** Whether the gap allows the denied calls, though perhaps in another form than their patch. */
  private boolean isInGap(Finding finding) {
    String action = String.valueOf(finding.decision().action());
    return !gap.statementsFor(action, null).isEmpty()
        && finding.resources().stream()
            .filter(resource -> !resource.equals("*"))
            .noneMatch(resource -> gap.statementsFor(action, resource).isEmpty());
  }

  private @Nullable Offer offer(List<Statement> fromGap, List<Finding> patched) {
    List<Statement> statements = new ArrayList<>(fromGap);
    patched.forEach(finding -> statements.addAll(statementsOf(finding)));
    if (statements.isEmpty()) {
      return null;
    }
    statements.sort(Comparator.comparing(one -> one.resources() + " " + one.conditions()));
    PolicyDocument document = PolicyDocument.merging(statements);
    Terms terms =
        arn != null && mayBeWritten(patched)
            ? config.termsFor(arn, document.actions()).orElse(null)
            : null;
    if (terms == null) {
      return new Offer(document, Verdict.SUGGEST, null);
    }
    boolean automatic =
        fromGap.isEmpty()
            && patched.stream().allMatch(one -> one.decision().verdict() == Verdict.AUTO);
    return new Offer(document, automatic ? Verdict.AUTO : Verdict.APPROVAL, terms.name());
  }

  /** An incident is never a way to have a patch written that would stay a suggestion by itself. */
  private boolean mayBeWritten(List<Finding> patched) {
    return standing != null
        && standing.principal().basis() != Recognition.Basis.HINT
        && takesInlinePolicies()
        && patched.stream().noneMatch(one -> one.decision().verdict() == Verdict.SUGGEST);
  }

  private boolean takesInlinePolicies() {
    return arn != null
        && !arn.isManagedByAws()
        && !Recognizer.isCapaEksRole(arn.name(), evidence.iam());
  }

  /** The catalog's entries that a finding's patch was made from. A finding does not store them. */
  private List<Permission> permissionsBehind(Finding finding) {
    if (standing == null) {
      return List.of();
    }
    RecognisedPrincipal principal = standing.principal();
    var values =
        new PatchVariables(
            principal.bindings().orElse(Bindings.NONE.with(Variable.PARTITION, "aws")),
            Bindings.NONE);
    String action = String.valueOf(finding.decision().action());
    String resource = finding.resources().isEmpty() ? null : finding.resources().get(0);
    return new PermissionSelector(principal, action, resource, RequestContext.UNKNOWN, values)
                .select()
            instanceof CatalogAnswer.Forms forms
        ? PatchDraft.of(principal, forms).permissions()
        : principal.profile().forms(action);
  }

  private List<ListedPermission> listed(List<Finding> patched) {
    Set<String> denied =
        findings.stream()
            .flatMap(finding -> Stream.ofNullable(finding.decision().action()))
            .collect(Collectors.toSet());
    List<Permission> sources = new ArrayList<>(gap.permissions());
    patched.forEach(finding -> sources.addAll(permissionsBehind(finding)));
    Set<String> offered = new HashSet<>();
    gap.permissions().forEach(permission -> offered.add(permission.action()));
    patched.forEach(finding -> statementsOf(finding).forEach(s -> offered.addAll(s.actions())));
    return Stream.concat(offered.stream(), denied.stream())
        .distinct()
        .map(
            action -> {
              List<Permission> forms = sources.stream().filter(one -> one.grants(action)).toList();
              return new ListedPermission(
                  action,
                  forms.isEmpty() ? "" : forms.get(0).why(),
                  forms.isEmpty()
                      ? offered.contains(action)
                      : forms.stream().anyMatch(Permission::sensitive),
                  denied.contains(action));
            })
        .sorted(RISKIEST_FIRST)
        .toList();
  }

  private static List<Statement> statementsOf(Finding finding) {
    Patch patch = finding.decision().patch();
    return patch == null ? List.of() : patch.document().statements();
  }

  /** Lowest for an action with a known risk or power over permissions, and highest for a read. */
  private static int harmlessness(String action) {
    ActionReference.Action known = ActionReference.find(action).orElse(null);
    if (known == null || !known.risks().isEmpty() || known.accessLevel().contains("Permissions")) {
      return 0;
    }
    return known.accessLevel().matches("Read|List") ? 2 : 1;
  }
}
