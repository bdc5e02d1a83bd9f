package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Identification;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognition.Basis;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.compare.DeclaredFeatures;
import io.iamend.compare.ValuesInPolicies;
import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.Programs;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A principal whose profile is known, with all that trusted sources say about it.
 *
 * @param arn null where the text does not name it in full
 * @param known the values that the configuration, the name and the tags give
 * @param featuresOn upstream's defaults and the declared features, less those that are turned off
 * @param disagreements a sentence for each piece of evidence against this profile or cluster
 */
record RecognisedPrincipal(
    @Nullable PrincipalArn arn,
    Profile profile,
    Basis basis,
    Bindings known,
    @Nullable PrincipalEntry entry,
    List<String> featuresOn,
    List<String> disagreements) {
  private static final String EKS_NODE = "eks/node";

  /** kops names the role of a team's own service account NAME.NAMESPACE.sa.CLUSTER. */
  private static final Pattern WORKLOAD_NAME = Pattern.compile("[^.]+\\.[^.]+\\.sa\\..+");

  static Optional<RecognisedPrincipal> of(Denial denial, Evidence evidence, Configuration config) {
    PrincipalArn arn = arnOf(denial, evidence);
    String name = denial.caller() instanceof Caller.Unnamed unnamed ? unnamed.name() : null;
    String hinted = denial.hints().profile();
    Optional<RecognisedPrincipal> found =
        of(arn, arn == null ? name : arn.name(), hinted, evidence, config);
    return found.filter(one -> one.carriesAnAddOn(denial, evidence)).isPresent()
        ? of(arn, null, hinted, evidence, config)
        : found;
  }

  /**
   * eksctl puts add-ons' policies on the node's role, so a log in which an add-on got past its
   * first calls says more than that role's name. A record never does, since a pod chooses its user
   * agent.
   */
  private boolean carriesAnAddOn(Denial denial, Evidence evidence) {
    String action = denial.action();
    return action != null
        && profile.name().equals(EKS_NODE)
        && basis == Basis.NAME
        && entry == null
        && evidence.iam() == null
        && denial.occurrence().eventId() == null
        && !(denial.caller() instanceof Caller.Iam iam && iam.pathKnown())
        && profile.forms(action).isEmpty()
        && Programs.ofProfile(denial.hints().profile())
            .filter(program -> program.isLaterCall(action))
            .isPresent();
  }

  /** Goes by the configuration, then IAM's record and the name, then {@code --as}, then a hint. */
  static Optional<RecognisedPrincipal> of(
      @Nullable PrincipalArn arn,
      @Nullable String name,
      @Nullable String hintedProfile,
      Evidence evidence,
      Configuration config) {
    PrincipalEntry entry = arn == null ? null : config.entryFor(arn).orElse(null);
    Optional<Identification> identification =
        Optional.ofNullable(name)
            .map(given -> Recognizer.identify(config.catalog(), given, evidence.iam()));
    Optional<Recognition> found = identification.flatMap(Identification::chosen);
    Recognition chosen =
        named(entry == null ? null : entry.profile(), Basis.CONFIGURATION)
            .or(() -> found)
            .or(() -> named(evidence.assumedProfile(), Basis.FLAG))
            .or(() -> named(hintedProfile, Basis.HINT))
            .orElse(null);
    Profile profile = chosen == null ? null : config.catalog().find(chosen.profile()).orElse(null);
    if (chosen == null || profile == null) {
      return Optional.empty();
    }
    Bindings declared = entry == null ? Bindings.NONE : entry.bindings();
    if (arn != null) {
      declared =
          declared.with(Variable.PARTITION, arn.partition()).with(Variable.ACCOUNT, arn.account());
    }
    Bindings known = declared.orElse(found.map(Recognition::bindings).orElse(Bindings.NONE));
    PrincipalPolicies policies = evidence.policies();
    if (profile.tool() == Tool.ADDON && policies != null) {
      // An add-on's role can have any name, so often only its policy tells the cluster and region.
      known =
          ValuesInPolicies.complete(
              known, profile.permissions(), policies.withoutIamendGrants().statements());
    }
    String cluster = known.get(Variable.CLUSTER).orElse(null);
    List<String> disagreements =
        new ArrayList<>(
            identification
                .map(one -> one.disagreements(profile.name(), cluster))
                .orElse(List.of()));
    if (found.isEmpty()
        && entry != null
        && entry.match().contains("*")
        && isAWorkload(String.valueOf(name), evidence.iam(), profile)) {
      disagreements.add("It seems to be a workload's own role, not " + profile.name() + ".");
    }
    return Optional.of(
        new RecognisedPrincipal(
            arn,
            profile,
            chosen.basis(),
            known,
            entry,
            declaredFeatures(entry).on(profile, entry == null ? null : entry.release()),
            List.copyOf(disagreements)));
  }

  /** Whether a role that no tool claims shows itself to be a pod's, against the given profile. */
  private static boolean isAWorkload(String name, @Nullable IamRecord record, Profile profile) {
    return (profile.tool() == Tool.KOPS && WORKLOAD_NAME.matcher(name).matches())
        || (record != null
            && !record.serviceAccounts().isEmpty()
            && DeniedCall.isInstanceProfile(profile.name()));
  }

  /** IAM's own spelling where it was read, since a session's ARN drops the role's path. */
  static @Nullable PrincipalArn arnOf(Denial denial, Evidence evidence) {
    if (!(denial.caller() instanceof Caller.Iam caller)) {
      return null;
    }
    return evidence.iam() == null ? caller.arn() : evidence.iam().arn();
  }

  /** The known values, and upstream's defaults for the others. */
  Bindings bindings() {
    return known.orElse(profile.defaults());
  }

  /** The release as the configuration declares it. */
  @Nullable Release release() {
    return entry == null ? null : entry.release();
  }

  /** The known release whose form of the action applies to the declared one. */
  @Nullable Release releaseFor(String action) {
    Release declared = release();
    return declared == null ? null : DeclaredRelease.of(profile, declared).forAction(action);
  }

  boolean hasClosedFeatureList() {
    return entry != null && entry.features() != null;
  }

  /** Whether the configuration names one of the permission's features. */
  boolean declares(Permission permission) {
    return permission.features().stream().anyMatch(declaredFeatures(entry).with()::contains);
  }

  /**
   * Whether the principal is known to need the permission, by default or for a declared feature.
   */
  boolean enables(Permission permission) {
    return permission.comesWith(featuresOn);
  }

  boolean isOperator() {
    return profile.name().equals(Profile.KOPS_OPERATOR);
  }

  /** Whether CAPA made the role for EKS, so that an inline policy would block its teardown. */
  boolean isOwnedByCapa(Evidence evidence) {
    return arn != null && Recognizer.isCapaEksRole(arn.name(), evidence.iam());
  }

  /** The sentence that says what disagrees, if anything does. */
  Optional<String> disagreement() {
    return disagreements.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The evidence about this principal disagrees, so the patch may be another role's or cluster's. "
                + String.join(" ", disagreements));
  }

  private static DeclaredFeatures declaredFeatures(@Nullable PrincipalEntry entry) {
    return DeclaredFeatures.of(entry == null ? null : entry.features());
  }

  private static Optional<Recognition> named(@Nullable String profile, Basis basis) {
    return Optional.ofNullable(profile).map(name -> new Recognition(name, Bindings.NONE, basis));
  }
}
