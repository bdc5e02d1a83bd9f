package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognition.Basis;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A recognised principal, with all that is known of it from trusted sources.
 *
 * @param arn null where the text does not name it in full
 */
record Subject(
    @Nullable PrincipalArn arn,
    Profile profile,
    Basis basis,
    Bindings bindings,
    @Nullable PrincipalEntry entry) {

  /** By configuration, then IAM's tags and policy names, then name, then --as, then a hint. */
  static Optional<Subject> recognise(Denial denial, Evidence evidence, Configuration config) {
    PrincipalArn arn = arnOf(denial, evidence);
    PrincipalEntry entry = arn == null ? null : config.entryFor(arn).orElse(null);
    String name = denial.caller() instanceof Caller.Unnamed unnamed ? unnamed.name() : null;
    Optional<Recognition> found =
        Optional.ofNullable(arn == null ? name : arn.name())
            .flatMap(known -> Recognizer.recognize(config.catalog(), known, evidence.iam()));
    Bindings declared = entry == null ? Bindings.NONE : entry.bindings();
    if (arn != null) {
      declared =
          declared.with(Variable.PARTITION, arn.partition()).with(Variable.ACCOUNT, arn.account());
    }
    Bindings known = declared.orElse(found.map(Recognition::bindings).orElse(Bindings.NONE));
    return named(entry == null ? null : entry.profile(), Basis.CONFIGURATION)
        .or(() -> found)
        .or(() -> named(evidence.assumedProfile(), Basis.FLAG))
        .or(() -> named(denial.hints().profile(), Basis.HINT))
        .flatMap(
            chosen ->
                config
                    .catalog()
                    .find(chosen.profile())
                    .map(
                        p ->
                            new Subject(
                                arn, p, chosen.basis(), known.orElse(p.defaults()), entry)));
  }

  /** IAM's own spelling where it was read, since a session's ARN drops the role's path. */
  static @Nullable PrincipalArn arnOf(Denial denial, Evidence evidence) {
    if (!(denial.caller() instanceof Caller.Iam caller)) {
      return null;
    }
    return evidence.iam() == null ? caller.arn() : evidence.iam().arn();
  }

  @Nullable Release release() {
    return entry == null ? null : entry.release();
  }

  boolean hasClosedFeatureList() {
    return entry != null && entry.features() != null;
  }

  /** Whether the configuration names one of the grant's features. */
  boolean declares(Permission permission) {
    return permission.features().stream().anyMatch(declaredFeatures()::contains);
  }

  /** Whether the principal is known to need the grant: by default, or by a declared feature. */
  boolean enables(Permission permission) {
    return permission.features().isEmpty()
        || declares(permission)
        || defaultFeatures().stream()
            .filter(name -> !declaredFeatures().contains(PrincipalEntry.FEATURE_OFF + name))
            .anyMatch(permission.features()::contains);
  }

  private List<String> defaultFeatures() {
    Release release = release();
    return release == null ? profile.defaultFeatures() : profile.defaultFeatures(release);
  }

  private List<String> declaredFeatures() {
    List<String> features = entry == null ? null : entry.features();
    return features == null ? List.of() : features;
  }

  private static Optional<Recognition> named(@Nullable String profile, Basis basis) {
    return Optional.ofNullable(profile).map(name -> new Recognition(name, Bindings.NONE, basis));
  }
}
