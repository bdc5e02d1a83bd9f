package io.iamend.triage;

import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.PolicySource;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.SpecSwitch;
import io.iamend.catalog.Tool;
import io.iamend.catalog.ToolFacts;
import io.iamend.config.ManagedBy;
import io.iamend.text.Shell;
import io.iamend.triage.LastingFix.Kind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lasting fixes that bring upstream's own policy, and so leave no statements to maintain: run the
 * tool again, turn on a feature, upgrade, or copy an add-on's policy.
 */
final class UpstreamFixes {
  private final FixRequest request;
  private final Profile profile;
  private final ToolFacts facts;

  /** The earliest release that has every permission. */
  private final Release needed;

  /** The features that must be turned on first. */
  private final List<Feature> features;

  private UpstreamFixes(FixRequest request, Release needed) {
    this.request = request;
    this.profile = request.profile();
    this.facts = profile.tool().facts();
    this.needed = needed;
    this.features =
        request.featuresToTurnOn().stream()
            .flatMap(name -> profile.feature(name).stream())
            .toList();
  }

  /** Empty unless upstream grants every permission, in the cluster's release or a later one. */
  static Optional<UpstreamFixes> of(FixRequest request) {
    Profile profile = request.profile();
    boolean granted =
        !profile.name().equals(Profile.KOPS_OPERATOR)
            && request.permissions().stream()
                .allMatch(
                    one ->
                        !one.provenance().gap()
                            && one.provenance().since() != null
                            && (request.release() != null || one.provenance().droppedIn() == null));
    return request.permissions().stream()
        .filter(one -> granted)
        .map(profile::firstRelease)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .map(needed -> new UpstreamFixes(request, needed));
  }

  /**
   * Whether the cluster's release is known, and grants everything with the features that are on.
   */
  boolean onlyNeedsRefreshing() {
    return request.release() != null && !needsUpgrade() && features.isEmpty();
  }

  /** What to do with kops or clusterawsadm; empty where another manager keeps a copy. */
  Optional<LastingFix> withTheTool(ManagedBy manager) {
    List<SpecSwitch> switches =
        features.stream().flatMap(feature -> Stream.ofNullable(feature.specSwitch())).toList();
    if (profile.tool() != Tool.KOPS && profile.tool() != Tool.CAPA) {
      return Optional.empty();
    }
    return ToolCommands.apply(manager, request.cluster())
        .filter(apply -> switches.size() == features.size())
        .map(apply -> withTheTool(apply, switches, manager));
  }

  private LastingFix withTheTool(String apply, List<SpecSwitch> switches, ManagedBy manager) {
    String turnOn =
        switches.stream().map(one -> "`spec." + one + "`").collect(Collectors.joining(" and "));
    if (needsUpgrade()) {
      String then = switches.isEmpty() ? "" : ", set " + turnOn + ",";
      String how = "Upgrade to %s or later%s and run this.".formatted(name(needed), then);
      return LastingFix.of(Kind.UPGRADE, apply + "\n", how);
    }
    if (!switches.isEmpty()) {
      return LastingFix.of(
          Kind.ENABLE_FEATURE,
          (manager == ManagedBy.CLUSTERAWSADM ? PolicySnippets.CAPA_HEADER : "") + yaml(switches),
          "If the cluster uses this feature, set %s and run `%s`. %s then grants the permissions itself."
              .formatted(turnOn, apply, facts.title(profile.name())));
    }
    Release release = request.release();
    String how =
        release == null
            ? "Run this with %s or later, which grants the permissions.".formatted(name(needed))
            : "Run this with %s, which grants the permissions.".formatted(name(release));
    return LastingFix.of(Kind.RERUN_TOOL, apply + "\n", how + " " + unless(manager));
  }

  private String unless(ManagedBy manager) {
    String file = manager == ManagedBy.CLUSTERAWSADM ? "FILE is your AWSIAMConfiguration. " : "";
    return request.declaredManager() == null
        ? file + "If Terraform or CloudFormation writes this role, declare its `managedBy`."
        : file + "The spec needs no edit.";
  }

  /** The sentence that precedes a fix in statements, and names the way that needs none. */
  String advice(ManagedBy manager) {
    Release release = Objects.requireNonNullElse(request.release(), needed);
    if (ToolCommands.apply(manager, null).isEmpty()) {
      return "%s's own policy has this, and `iamend policy %s%s` prints that policy, to replace your copy."
          .formatted(
              name(needsUpgrade() ? needed : release),
              profile.name(),
              request.release() == null ? "" : " --release " + (needsUpgrade() ? needed : release));
    }
    if (features.isEmpty()) {
      return "%s and later grant this by themselves, so prefer %s."
          .formatted(name(needed), needsUpgrade() ? "an upgrade" : "running the tool again");
    }
    return "%s and later grant this by themselves where the spec turns on its feature (%s)."
        .formatted(name(needed), Refusals.list(features.stream().map(UpstreamFixes::setting)));
  }

  /** The version of an add-on's own policy to copy; empty for a profile that publishes none. */
  Optional<LastingFix> copyOfPublishedPolicy() {
    List<PolicySource> sources =
        facts.policySources(profile.name(), releaseToCopy(), request.featuresNeeded());
    String commands =
        sources.stream()
            .map(
                source ->
                    source.downloadable()
                        ? "curl -fsSLo %s.json %s\n"
                            .formatted(source.policy(), Shell.quote(source.url()))
                        : "# The policy is part of %s\n".formatted(source.url()))
            .collect(Collectors.joining());
    String how =
        "Replace your copy of the policy with the one of %s, which `iamend policy %s --release %s` also prints."
            .formatted(name(releaseToCopy()), profile.name(), releaseToCopy());
    return sources.isEmpty()
        ? Optional.empty()
        : Optional.of(LastingFix.of(Kind.COPY_POLICY, commands, how));
  }

  private Release releaseToCopy() {
    Release release = request.release();
    if (release == null) {
      return profile.newest().orElse(needed);
    }
    return needsUpgrade() ? needed : DeclaredRelease.of(profile, release).nearest();
  }

  private boolean needsUpgrade() {
    Release release = request.release();
    return release != null && request.permissions().stream().anyMatch(one -> isLater(one, release));
  }

  private boolean isLater(Permission permission, Release release) {
    Release first = profile.firstRelease(permission);
    return first != null
        && DeclaredRelease.of(profile, release).forAction(permission.action()).isBefore(first);
  }

  private String name(Release release) {
    return facts.releaseName(profile.name(), release);
  }

  /** One spec for several switches. Sorted by path, those with a parent in common are adjacent. */
  private static String yaml(List<SpecSwitch> switches) {
    var text = new StringBuilder();
    List<String> previous = List.of();
    for (SpecSwitch one :
        switches.stream().sorted(Comparator.comparing(SpecSwitch::path)).toList()) {
      List<String> lines = one.yaml().lines().toList();
      int shared = Arrays.mismatch(previous.toArray(), lines.toArray());
      lines.stream().skip(shared < 0 ? lines.size() : shared).forEach(l -> text.append(l + "\n"));
      previous = lines;
    }
    return text.toString();
  }

  private static String setting(Feature feature) {
    SpecSwitch setting = feature.specSwitch();
    return setting == null ? feature.name() : "`spec." + setting + "`";
  }
}
