package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.catalog.ToolFacts;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.compare.OperatorLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The wording for a finding that has a patch. */
record PatchAdvice(
    String action,
    ReleaseStanding standing,
    PatchDraft draft,
    @Nullable Release since,
    List<Doubt> doubts,
    List<OperatorLimits.Limit> limits) {
  static final String SENSITIVE =
      "Sensitive: never applied without a person, whatever a scope says.";
  static final String UNDECLARED_FEATURE =
      "Only a cluster that uses the feature needs this. If yours does, add it to `features`.";

  private static final String LIFTS_A_LIMIT = "This patch lifts a limit that was set on purpose";
  private static final String BORROWED = "Borrowed from the event, which the caller controls";
  private static final String WARNING = "Warning";

  /**
   * Whether the note is about this very patch, so that another finding's cannot stand in for it.
   */
  static boolean mustBeSeen(String note) {
    return Stream.of(LIFTS_A_LIMIT, BORROWED, WARNING).anyMatch(note::startsWith);
  }

  Decision.Advice write(Verdict verdict, @Nullable String scope) {
    List<String> siblings =
        draft.document().actions().stream().filter(name -> !name.equals(action)).toList();
    String next =
        siblings.isEmpty()
            ? ""
            : " The patch includes what would fail next: " + String.join(", ", siblings) + ".";
    return new Decision.Advice(why() + next, nextStep(verdict, scope), notes(), List.of());
  }

  /**
   * A finding with seven notes has none that is read. So it gets each warning that an approver must
   * see, of which there is seldom more than one, and failing those the most useful of the others.
   */
  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    standing.principal().disagreement().ifPresent(notes::add);
    if (!limits.isEmpty()) {
      notes.add(
          "%s: %s."
              .formatted(
                  LIFTS_A_LIMIT,
                  limits.stream().map(Object::toString).collect(Collectors.joining("; "))));
    }
    notesOn(Doubt.BORROWED_VALUE, Doubt.DROPPED_UPSTREAM).forEach(notes::add);
    standing.releaseWarning().ifPresent(notes::add);
    return notes.isEmpty()
        ? notesOn(
                Doubt.CLUSTER_UNKNOWN,
                Doubt.PRINCIPAL_RECREATED,
                Doubt.FEATURE_NOT_DECLARED,
                Doubt.POLICIES_UNREAD,
                Doubt.SENSITIVE,
                Doubt.CAUSE_UNPROVEN)
            .limit(1)
            .toList()
        : notes;
  }

  private Stream<String> notesOn(Doubt... kinds) {
    return Stream.of(kinds).filter(doubts::contains).map(this::note).filter(Objects::nonNull);
  }

  private String why() {
    RecognisedPrincipal principal = standing.principal();
    String profile = principal.profile().name();
    if (doubts.contains(Doubt.UPSTREAM_GAP)) {
      return "Upstream calls %s as %s, but its own policy omits it.".formatted(action, profile);
    }
    ToolFacts facts = principal.profile().tool().facts();
    if (since == null) {
      String giver =
          Baseline.isUpstreams(draft.permissions().get(0))
              ? facts.title(profile)
              : "The configuration";
      return "%s gives %s %s, and the call was denied.".formatted(giver, profile, action);
    }
    Release release = standing.release();
    String upgrade =
        release != null && release.isBefore(since)
            ? " This principal's release, %s, is older, so an upgrade brings it.".formatted(release)
            : "";
    List<Permission> own =
        draft.permissions().stream().filter(form -> form.grants(action)).toList();
    String feature =
        own.stream().anyMatch(form -> form.comesWith(principal.profile().defaultFeatures()))
            ? ""
            : " for " + Refusals.list(own.stream().flatMap(form -> form.features().stream()));
    return "%s needs %s%s. %s is the earliest release known to have it.%s"
        .formatted(profile, action, feature, facts.releaseName(profile, since), upgrade);
  }

  private String nextStep(Verdict verdict, @Nullable String scope) {
    String because = doubts.isEmpty() ? "" : ", because " + doubts.get(0).because();
    return switch (verdict) {
      case AUTO ->
          "Under scope %s a deployed stack applies this without asking. Then make the lasting fix."
              .formatted(scope);
      case APPROVAL ->
          "Under scope %s this waits for an approver%s. Then make the lasting fix."
              .formatted(scope, because);
      default ->
          doubts.isEmpty() || doubts.get(0).ceiling() != Verdict.SUGGEST
              ? "Review the patch and make the lasting fix. To let iamend apply such patches, add a"
                  + " scope to the configuration."
              : "Review the patch and make the lasting fix. iamend will not apply it"
                  + because
                  + ".";
    };
  }

  private @Nullable String note(Doubt doubt) {
    return switch (doubt) {
      case SENSITIVE -> SENSITIVE;
      case BORROWED_VALUE ->
          "%s: %s. Check it, or declare it in the configuration."
              .formatted(BORROWED, Refusals.list(draft.borrowed().stream().map(this::describe)));
      case CLUSTER_UNKNOWN ->
          draft.usesPrincipalTag()
              ? "The cluster's name is not known, so the condition reads it from the role's"
                  + " KubernetesCluster tag (kops 1.20 and later). Declare `cluster` to name it."
              : null;
      case DROPPED_UPSTREAM ->
          "%s: upstream dropped this grant by %s. Use it only on an older cluster, and declare `release`."
              .formatted(
                  WARNING,
                  Refusals.list(
                      draft.permissions().stream()
                          .flatMap(form -> Stream.ofNullable(form.provenance().droppedIn()))
                          .map(Release::toString)));
      case FEATURE_NOT_DECLARED -> UNDECLARED_FEATURE;
      case CAUSE_UNPROVEN ->
          "The denial does not prove a missing Allow: a condition, an SCP or a boundary can read"
              + " the same.";
      case POLICIES_UNREAD ->
          "If the principal already has this statement, its condition is what failed; --policy or"
              + " --live tells.";
      case PRINCIPAL_RECREATED -> "The denial came from an earlier principal of the same name.";
      default -> null;
    };
  }

  private String describe(Variable variable) {
    return variable.code().replace('-', ' ') + " " + draft.values().all().get(variable).orElse("");
  }
}
