package io.iamend.fix;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import io.iamend.triage.LastingFix;
import io.iamend.triage.LastingFixes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Statements that belong under one key of a kops cluster spec or an AWSIAMConfiguration.
 *
 * @param decisions one or more, whose lasting fixes edit the same key for the same principal
 */
@Internal
public record SpecChange(List<Decision> decisions) {
  public SpecChange {
    decisions = List.copyOf(decisions);
  }

  /** The change that the decision's lasting fix makes, if that fix is an edit of a spec. */
  public static Optional<SpecChange> of(Decision decision) {
    return SpecEditor.editableFix(decision).map(fix -> new SpecChange(List.of(decision)));
  }

  /** One change for each principal and key, so that statements are merged and counted together. */
  public static List<SpecChange> combined(List<SpecChange> changes) {
    Map<List<@Nullable Object>, List<Decision>> byPlace = new LinkedHashMap<>();
    for (SpecChange one : changes) {
      byPlace
          .computeIfAbsent(
              Arrays.asList(one.principal(), one.cluster(), one.kind(), one.key()),
              place -> new ArrayList<>())
          .addAll(one.decisions);
    }
    return byPlace.values().stream().map(SpecChange::new).toList();
  }

  /** The same statements as a managed policy, which takes none of the inline quota. */
  public LastingFix asManagedPolicy() {
    return LastingFixes.asManagedPolicy(profile(), principal(), kind(), key(), patch());
  }

  PolicyDocument patch() {
    return PolicyDocument.merging(
        decisions.stream()
            .flatMap(one -> requireNonNull(one.patch()).document().statements().stream())
            .toList());
  }

  /** What a reviewer should check about the statements. */
  List<String> warnings() {
    Stream<String> hint =
        decisions.stream().anyMatch(Decision::inferred)
            ? Stream.of(
                "This patch rests on a hint that the caller could choose, such as its user agent.")
            : Stream.empty();
    return Stream.concat(decisions.stream().flatMap(one -> one.advice().notes().stream()), hint)
        .distinct()
        .toList();
  }

  @Nullable PrincipalArn principal() {
    return PrincipalArn.parse(String.valueOf(decisions.get(0).principal())).orElse(null);
  }

  PrincipalArn.Kind principalKind() {
    PrincipalArn principal = principal();
    return principal == null ? PrincipalArn.Kind.ROLE : principal.kind();
  }

  String profile() {
    return String.valueOf(decisions.get(0).profile());
  }

  @Nullable String cluster() {
    return decisions.get(0).cluster();
  }

  LastingFix.Kind kind() {
    return fix().kind();
  }

  String key() {
    return requireNonNull(fix().target());
  }

  private LastingFix fix() {
    return SpecEditor.editableFix(decisions.get(0)).orElseThrow();
  }
}
