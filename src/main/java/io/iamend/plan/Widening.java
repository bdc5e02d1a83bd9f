package io.iamend.plan;

import static io.iamend.plan.BoundaryDraft.ANY_ADD_ON;
import static io.iamend.policy.PolicyDocument.MANAGED_LIMIT;

import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import io.iamend.policy.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Widens a boundary until it fits one managed policy, the least harmful step first. It never widens
 * a node or a bastion, drops a condition, or puts a wildcard in an action of IAM, S3, KMS or any
 * other service that holds secrets.
 */
final class Widening {
  private static final Pattern SERVICE_AND_VERB =
      Pattern.compile("(autoscaling|ec2|eks|elasticloadbalancing):([A-Z][a-z]+)");

  private static final Set<String> NEVER_WIDENED = Set.of("kops/node", "kops/bastion", "capa/node");

  private BoundaryDraft draft;
  private final Map<Statement, String> wildcards = new LinkedHashMap<>();
  private final List<String> changes = new ArrayList<>();

  Widening(BoundaryDraft exact) {
    draft = exact;
    poolAddOns();
    poolControllers();
    poolValues("iam:AWSServiceName");
    poolValues("ec2:CreateAction");
    abbreviate(true, s -> s.actions().get(0).matches(".*:(Describe|List).*"));
    shortenNames();
    abbreviate(true, Widening::isTagged);
    abbreviate(false, Widening::isTagged);
    // A wildcard on one EC2 resource type would hand over what the call merely uses, such as
    // images.
    Predicate<Statement> rest = s -> !s.resources().get(0).contains(":ec2:");
    abbreviate(true, rest);
    abbreviate(false, rest);
  }

  BoundaryDraft draft() {
    return draft;
  }

  /** What was widened, one sentence each. */
  List<String> changes() {
    List<String> all = new ArrayList<>(changes);
    wildcards.forEach(
        (wildcard, sentence) -> {
          if (draft.grants().values().stream().anyMatch(held -> held.contains(wildcard))) {
            all.add(sentence);
          }
        });
    return all;
  }

  boolean fits() {
    return draft.document().size() <= MANAGED_LIMIT;
  }

  // Statements can then merge. This admits nothing new, since the key's value fixes the resource.
  private void poolValues(String key) {
    Map<String, List<Statement>> changed = new LinkedHashMap<>();
    for (String role : widenable()) {
      List<String> values =
          grantsOf(role).stream()
              .flatMap(s -> s.conditions().stream())
              .filter(test -> test.key().equals(key))
              .flatMap(test -> test.values().stream())
              .distinct()
              .sorted()
              .toList();
      UnaryOperator<Condition> pooled =
          test -> test.key().equals(key) ? new Condition(test.operator(), key, values) : test;
      changed.put(
          role,
          grantsOf(role).stream()
              .map(
                  s ->
                      Statement.allow(
                          s.actions(), s.resources(), s.conditions().stream().map(pooled).toList()))
              .toList());
    }
    draft = fits() ? draft : draft.having(changed);
  }

  private void shortenNames() {
    if (fits() || !BoundaryRoles.isShared(draft.subject().name())) {
      return;
    }
    draft = draft.withBriefNames();
    if (draft.subject().tool() == Tool.KOPS) {
      changes.add(
          "Except for the state store, a role under this boundary is known by the first word of its"
              + " name, such as masters or nodes.");
    }
  }

  private void poolControllers() {
    String controllers = "capa/controllers";
    if (fits() || !draft.grants().containsKey(controllers)) {
      return;
    }
    List<Statement> both = new ArrayList<>(grantsOf("capa/control-plane"));
    both.addAll(grantsOf(controllers));
    draft = draft.having(Map.of(controllers, both, "capa/control-plane", both));
    changes.add(
        "capa/controllers may be given all that capa/control-plane may, whose role it can pass to a"
            + " machine in any case.");
  }

  // Karpenter can pass any role, so it stays apart.
  private void poolAddOns() {
    List<String> pooled =
        draft.grants().keySet().stream()
            .filter(role -> BoundaryRoles.isAddOn(role) && !role.equals("kops/karpenter"))
            .toList();
    String nodes = draft.bindings().get(Variable.NODE_ROLE).orElse("");
    if (fits() || pooled.size() < 2 || nodes.contains(".kube-system.sa.")) {
      return;
    }
    Map<String, List<Statement>> changed = new LinkedHashMap<>();
    pooled.forEach(role -> changed.put(role, List.of()));
    changed.put(ANY_ADD_ON, pooled.stream().flatMap(role -> grantsOf(role).stream()).toList());
    draft = draft.having(changed);
    changes.add(
        "The add-ons are not told apart: a service-account role in kube-system may be given what any"
            + " of these may: "
            + Prose.list(pooled)
            + ".");
  }

  /**
   * Puts one wildcard at a time in place of a verb's or a service's actions, longest list first.
   */
  private void abbreviate(boolean byVerb, Predicate<Statement> eligible) {
    Map<Statement, Set<String>> actionsByWildcard = new LinkedHashMap<>();
    widenable().stream()
        .flatMap(role -> grantsOf(role).stream())
        .filter(eligible)
        .forEach(
            s ->
                wildcardFor(s, byVerb)
                    .ifPresent(
                        wildcard ->
                            actionsByWildcard
                                .computeIfAbsent(wildcard, key -> new TreeSet<>())
                                .addAll(s.actions())));
    List<Map.Entry<Statement, Set<String>>> candidates =
        new ArrayList<>(actionsByWildcard.entrySet());
    candidates.sort(Comparator.comparingInt(entry -> -String.join(",", entry.getValue()).length()));
    for (var candidate : candidates) {
      if (candidate.getValue().size() > 1 && !fits()) {
        apply(candidate.getKey());
      }
    }
  }

  private void apply(Statement wildcard) {
    String pattern = wildcard.actions().get(0);
    Map<String, List<Statement>> changed = new LinkedHashMap<>();
    for (String role : widenable()) {
      List<Statement> held = new ArrayList<>(grantsOf(role));
      if (held.removeIf(
          s ->
              Glob.coversAction(pattern, s.actions().get(0))
                  && s.resources().equals(wildcard.resources())
                  && s.conditions().equals(wildcard.conditions()))) {
        held.add(wildcard);
        changed.put(role, held);
      }
    }
    BoundaryDraft wider = draft.having(changed);
    if (wider.document().size() < draft.document().size()) {
      draft = wider;
      List<String> tests = wildcard.conditions().stream().map(Condition::toString).toList();
      wildcards.put(
          wildcard,
          "%s on %s%s stands in for single actions, for %s."
              .formatted(
                  pattern,
                  wildcard.resources().get(0),
                  tests.isEmpty() ? "" : " (where " + String.join("; ", tests) + ")",
                  Prose.list(List.copyOf(changed.keySet()))));
    }
  }

  private static Optional<Statement> wildcardFor(Statement s, boolean byVerb) {
    Matcher action = SERVICE_AND_VERB.matcher(s.actions().get(0));
    if (!action.lookingAt()) {
      return Optional.empty();
    }
    // A tagging call always carries its new tags, so it must never slip in under a request tag.
    if (s.conditions().stream().anyMatch(test -> test.key().startsWith("aws:RequestTag/"))) {
      return Optional.empty();
    }
    String pattern = byVerb ? action.group() + "*" : action.group(1) + ":*";
    return Optional.of(Statement.allow(List.of(pattern), s.resources(), s.conditions()));
  }

  private static boolean isTagged(Statement s) {
    return s.conditions().stream().anyMatch(test -> test.key().contains(":ResourceTag/"));
  }

  private List<String> widenable() {
    return draft.grants().keySet().stream().filter(role -> !NEVER_WIDENED.contains(role)).toList();
  }

  private List<Statement> grantsOf(String role) {
    return Objects.requireNonNull(draft.grants().get(role));
  }
}
