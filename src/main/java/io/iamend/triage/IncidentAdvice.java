package io.iamend.triage;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.ToolFacts;
import io.iamend.compare.RoleComparison;
import io.iamend.policy.PrincipalArn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The wording of an incident.
 *
 * @param standing null for a principal that is not recognised
 * @param patch null for an incident that has none
 */
record IncidentAdvice(
    List<Finding> findings,
    @Nullable DiagnosisCode diagnosis,
    @Nullable ReleaseStanding standing,
    WholeGap gap,
    Incident.@Nullable Offer patch) {
  private static final int ACTIONS_NAMED = 3;

  /** One later action may be upstream's oversight. Several show that the software is later. */
  private static final int LATER_ACTIONS = 3;

  String summary() {
    String denied = "%s was denied %s".formatted(name(), deniedInWords());
    if (patch == null || standing == null || !isMissingAllow()) {
      return denied + ". " + findings.get(0).decision().advice().why();
    }
    if (diagnosis == DiagnosisCode.OUTDATED_POLICY && !gap.permissions().isEmpty()) {
      int missing = patch.document().actions().size();
      return "%s %s: %d %s missing, %d denied so far."
          .formatted(
              name(),
              whatItHolds(standing),
              missing,
              missing == 1 ? "permission is" : "permissions are",
              deniedActions().size());
    }
    return "%s, which %s.".formatted(denied, whyMissing(standing));
  }

  String nextStep() {
    if (patch == null || !isMissingAllow()) {
      return findings.get(0).decision().advice().nextStep();
    }
    return switch (patch.verdict()) {
      case AUTO ->
          "Under scope %s a deployed stack applies this without asking. Then make the lasting fix."
              .formatted(patch.scope());
      case APPROVAL ->
          "Under scope %s this waits for an approver. Then make the lasting fix."
              .formatted(patch.scope());
      default ->
          findings.stream()
              .map(Finding::decision)
              .filter(decision -> decision.verdict() == Verdict.SUGGEST)
              .map(decision -> decision.advice().nextStep())
              .findFirst()
              .orElse(
                  "Review the patch and make the lasting fix. iamend applies a patch only if a scope covers each of its actions.");
    };
  }

  /**
   * Every warning that an approver must see, and of the findings' other notes one of each kind. The
   * list of permissions already says which are sensitive.
   */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    Set<String> kinds = new HashSet<>();
    findings.stream()
        .flatMap(finding -> finding.decision().advice().notes().stream())
        .filter(note -> !note.equals(PatchAdvice.SENSITIVE))
        .filter(note -> gap.permissions().isEmpty() || !note.equals(PatchAdvice.UNDECLARED_FEATURE))
        .filter(note -> PatchAdvice.mustBeSeen(note) || kinds.add(note.split(":", 2)[0]))
        .forEach(notes::add);
    notes.addAll(gap.notes());
    if (standing != null && patch != null && isMissingAllow()) {
      standing.releaseWarning().or(() -> whatToDeclare(standing)).ifPresent(notes::add);
    }
    return notes.stream().distinct().toList();
  }

  private boolean isMissingAllow() {
    return diagnosis == DiagnosisCode.OUTDATED_POLICY
        || diagnosis == DiagnosisCode.MISSING_PERMISSION;
  }

  private Optional<String> whatToDeclare(ReleaseStanding standing) {
    if (diagnosis == DiagnosisCode.OUTDATED_POLICY && standing.comparison() == null) {
      return Optional.of(
          "More may be missing. With the principal's policies (--policy or --live), the patch closes the whole gap.");
    }
    List<Release> later = laterReleases(standing);
    if (later.isEmpty()) {
      return Optional.empty();
    }
    Release needed = Collections.max(later);
    if (standing.principal().release() == null) {
      return Optional.of(
          "If it already runs %s or later, declare its `release`, and the patch closes the whole gap."
              .formatted(needed));
    }
    return later.size() < LATER_ACTIONS
        ? Optional.empty()
        : Optional.of(
            "The declared release, %s, is probably stale: %d of these calls came with later releases, up to %s. Correct `release` in the configuration."
                .formatted(standing.principal().release(), later.size(), needed));
  }

  /**
   * For each denied action that came after the principal's release, the release that brought it.
   */
  private List<Release> laterReleases(ReleaseStanding standing) {
    Release own = standing.release();
    return findings.stream()
        .flatMap(finding -> Stream.ofNullable(finding.decision().patch()))
        .flatMap(one -> Stream.ofNullable(one.since()))
        .flatMap(since -> Release.parse(since).stream())
        .filter(since -> own != null && own.isBefore(since))
        .toList();
  }

  private String whyMissing(ReleaseStanding standing) {
    List<Release> later = laterReleases(standing);
    Profile profile = standing.principal().profile();
    if (later.size() == findings.size()) {
      return "upstream grants from %s on, and %s %s"
          .formatted(
              profile.tool().facts().releaseName(profile.name(), Collections.max(later)),
              standing.principal().release() == null ? "its policy is that of" : "it runs",
              standing.release());
    }
    boolean read = standing.comparison() != null;
    if (diagnosis == DiagnosisCode.OUTDATED_POLICY) {
      return "%s needs, so its policy is %sout of date"
          .formatted(releaseName(standing), read && standing.knowsRelease() ? "" : "probably ");
    }
    return read ? "its policies do not allow" : "its policies seem not to allow";
  }

  private static String whatItHolds(ReleaseStanding standing) {
    RoleComparison comparison = Objects.requireNonNull(standing.comparison());
    List<Release> madeFor = comparison.origin().releases();
    Release release = comparison.baseline().release();
    if (release == null
        || madeFor.isEmpty()
        || !madeFor.get(madeFor.size() - 1).isBefore(release)) {
      return "holds only part of the policy of " + releaseName(standing);
    }
    Release oldest = madeFor.get(0);
    Release newest = madeFor.get(madeFor.size() - 1);
    // Patch numbers are noise, unless they are all that tells the two apart.
    Function<Release, String> shown =
        series(newest).equals(series(release)) ? Release::toString : IncidentAdvice::series;
    Profile profile = standing.principal().profile();
    String title = profile.tool().facts().title(profile.name());
    String unchanged =
        shown.apply(oldest).equals(shown.apply(newest))
            ? ""
            : " (the same up to " + shown.apply(newest) + ")";
    return "holds %s %s's policy%s, and the cluster is on %s"
        .formatted(
            title,
            shown.apply(oldest),
            unchanged,
            shown.apply(comparison.release().orElse(release)));
  }

  private static String releaseName(ReleaseStanding standing) {
    Profile profile = standing.principal().profile();
    ToolFacts facts = profile.tool().facts();
    Release release = standing.release();
    return release == null
        ? facts.title(profile.name())
        : facts.releaseName(profile.name(), release);
  }

  private static String series(Release release) {
    return release.major() + "." + release.minor();
  }

  private String name() {
    Decision decision = findings.get(0).decision();
    String principal = decision.principal();
    if (principal == null) {
      return decision.profile() == null
          ? "An unnamed caller"
          : "The role for " + decision.profile();
    }
    return PrincipalArn.parse(principal).map(PrincipalArn::name).orElse(principal);
  }

  private String deniedInWords() {
    List<String> actions = deniedActions();
    if (actions.isEmpty()) {
      return "a call";
    }
    return actions.size() <= ACTIONS_NAMED
        ? String.join(", ", actions)
        : "%s and %d other actions".formatted(actions.get(0), actions.size() - 1);
  }

  private List<String> deniedActions() {
    return findings.stream()
        .flatMap(finding -> Stream.ofNullable(finding.decision().action()))
        .distinct()
        .toList();
  }
}
