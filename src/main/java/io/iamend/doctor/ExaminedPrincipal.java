package io.iamend.doctor;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.CapaRole;
import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.compare.RoleComparison;
import io.iamend.config.Configuration;
import io.iamend.config.ManagedBy;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.triage.LastingFixes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A role or user as IAM has it now, with what the configuration and the catalog say of it.
 *
 * @param comparison its policies against its release; null where it has no profile
 */
record ExaminedPrincipal(
    IamRecord record, @Nullable PrincipalEntry entry, @Nullable RoleComparison comparison) {

  static ExaminedPrincipal of(IamRecord record, Configuration configuration) {
    PrincipalEntry entry = configuration.entryFor(record.arn()).orElse(null);
    Optional<Recognition> recognised =
        Recognizer.recognize(configuration.catalog(), record.arn().name(), record);
    Bindings known = recognised.map(Recognition::bindings).orElse(Bindings.NONE);
    RoleComparison comparison =
        Optional.ofNullable(entry)
            .map(PrincipalEntry::profile)
            .or(() -> recognised.map(Recognition::profile))
            .map(configuration.catalog()::profile)
            .map(
                profile ->
                    RoleComparison.of(profile, entry, record.arn(), known, record.policies()))
            .orElse(null);
    return new ExaminedPrincipal(record, entry, comparison);
  }

  PrincipalArn arn() {
    return record.arn();
  }

  /** Its ARN without the account, such as {@code role/nodes.prod.example.com}. */
  String label() {
    return labelOf(arn());
  }

  static String labelOf(PrincipalArn arn) {
    return arn.kind().code() + arn.path() + arn.name();
  }

  Optional<Profile> profile() {
    return Optional.ofNullable(comparison).map(one -> one.baseline().profile());
  }

  Bindings values() {
    return comparison == null ? Bindings.NONE : comparison.origin().values();
  }

  Optional<String> declared(Variable variable) {
    return Optional.ofNullable(entry).flatMap(one -> one.bindings().get(variable));
  }

  /** The kops cluster whose spec creates this role. A workload's role has one, and no profile. */
  Optional<String> kopsCluster() {
    if (profile().isEmpty()) {
      return Optional.ofNullable(record.tags().get("KubernetesCluster"))
          .filter(
              cluster ->
                  record.tags().containsKey("service-account.kops.k8s.io/name")
                      || arn().name().endsWith(".sa." + cluster));
    }
    return profile()
        .flatMap(profile -> KopsRole.ofProfile(profile.name()))
        .flatMap(
            role ->
                Stream.concat(
                        Stream.ofNullable(record.tags().get("KubernetesCluster")),
                        values().get(Variable.CLUSTER).stream())
                    .filter(name -> role.nameIn(name).equals(arn().name()))
                    .findFirst());
  }

  /** Principals with the same key share one boundary, because their tool gives them all one. */
  String boundaryKey() {
    boolean ofClusterawsadm = profile().flatMap(one -> CapaRole.ofProfile(one.name())).isPresent();
    String installation =
        values().get(Variable.NAME_PREFIX).orElse("")
            + "*"
            + values().get(Variable.NAME_SUFFIX).orElse(CapaRole.DEFAULT_SUFFIX);
    return kopsCluster().orElse(ofClusterawsadm ? installation : label());
  }

  ManagedBy manager() {
    ManagedBy declared = entry == null ? null : entry.managedBy();
    return profile()
        .map(profile -> LastingFixes.managerOf(profile, record, declared))
        .orElse(
            Objects.requireNonNullElse(
                declared, kopsCluster().isPresent() ? ManagedBy.KOPS : ManagedBy.MANUAL));
  }

  /** What its release grants, as far as the values for that are known. */
  List<Statement> needs() {
    return Stream.ofNullable(comparison)
        .map(RoleComparison::baseline)
        .flatMap(
            baseline ->
                baseline.essential().stream()
                    .filter(permission -> permission.unbound(baseline.bindings()).isEmpty())
                    .map(permission -> permission.bind(baseline.bindings())))
        .toList();
  }

  /**
   * Whether CAPA made it for EKS. An inline policy would block its teardown, so none is written.
   */
  boolean isNeverWritten() {
    return Recognizer.isCapaEksRole(arn().name(), record);
  }
}
