package io.iamend.audit;

import io.iamend.audit.AuditedPrincipal.ReleaseSource;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.check.SavedAccount;
import io.iamend.compare.Comparison;
import io.iamend.compare.RoleComparison;
import io.iamend.compare.Shortfall;
import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.text.Sentences;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A principal that has a profile, from the configuration or from IAM's record of it.
 *
 * @param known the values that its name and tags give
 */
record FleetMember(
    PrincipalArn arn, Profile profile, @Nullable PrincipalEntry entry, Bindings known) {

  static Optional<FleetMember> recognise(IamRecord outline, Configuration config) {
    PrincipalArn arn = outline.arn();
    PrincipalEntry entry = config.entryFor(arn).orElse(null);
    Optional<Recognition> found = Recognizer.recognize(config.catalog(), arn.name(), outline);
    Bindings known =
        found
            .map(Recognition::bindings)
            .orElse(Bindings.NONE)
            .with(Variable.PARTITION, arn.partition())
            .with(Variable.ACCOUNT, arn.account());
    return Optional.ofNullable(entry)
        .map(PrincipalEntry::profile)
        .or(() -> found.map(Recognition::profile))
        .flatMap(config.catalog()::find)
        .map(profile -> new FleetMember(arn, profile, entry, known));
  }

  /** Compares it with {@code asked}, or with its own release where that is null. */
  AuditedPrincipal audit(
      SavedAccount.Principal read, @Nullable Release asked, @Nullable LastAccessed use) {
    PrincipalPolicies policies = read.iam().policies();
    PrincipalEntry compared = asked == null ? entry : at(asked);
    RoleComparison own = RoleComparison.of(profile, compared, arn, known, policies);
    // A RoleComparison sets iamend's grants aside, but a call that a grant allows is not denied.
    Bindings stated = entry == null ? known : entry.bindings().orElse(known);
    var withGrants = new Comparison(own.baseline(), stated, policies, arn);
    List<Shortfall> missing = withGrants.shortfalls(own.baseline().required());
    List<Shortfall> grantedOnly =
        own.missing().stream()
            .filter(one -> missing.stream().noneMatch(still -> still.needed().equals(one.needed())))
            .toList();

    Release release = own.release().or(profile::newest).orElse(null);
    List<String> notes = new ArrayList<>();
    if (asked == null) {
      own.releaseWarning().ifPresent(notes::add);
    }
    if (release != null) {
      DeclaredRelease.of(profile, release).notice().ifPresent(notes::add);
    }
    if (!read.absent().isEmpty()) {
      notes.add(
          "The account's details lack %s, so what that allows was not counted."
              .formatted(Sentences.list(read.absent())));
    }
    return new AuditedPrincipal(
        arn,
        profile,
        release,
        asked == null ? sourceOf(own) : ReleaseSource.ASKED,
        own.origin().releases(),
        own.baseline().features(),
        missing,
        grantedOnly,
        withGrants.excess(),
        use == null ? null : use.unusedOf(policies.statements()),
        notes);
  }

  /** The declared release, or else the oldest that its policies fit. */
  Optional<Release> oldestRelease(AuditedPrincipal audited) {
    return Optional.ofNullable(entry)
        .map(PrincipalEntry::release)
        .or(() -> audited.policiesFit().stream().findFirst());
  }

  private ReleaseSource sourceOf(RoleComparison comparison) {
    if (entry != null && entry.release() != null) {
      return ReleaseSource.DECLARED;
    }
    return comparison.release().isPresent() ? ReleaseSource.INFERRED : ReleaseSource.NEWEST;
  }

  /** Its entry as it would be after an upgrade. */
  private PrincipalEntry at(Release release) {
    return entry == null
        ? new PrincipalEntry(arn.toString(), null, release, null, Bindings.NONE, false, null)
        : new PrincipalEntry(
            entry.match(), null, release, entry.features(), entry.bindings(), entry.tight(), null);
  }
}
