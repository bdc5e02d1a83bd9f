package io.iamend.audit;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.compare.Excess;
import io.iamend.compare.Shortfall;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One principal, compared with one release.
 *
 * @param release null for a profile that has no releases
 * @param policiesFit the releases that its policies resemble most, oldest first
 * @param features those that were taken to be on
 * @param grantedOnly needed permissions that only iamend's grants give, and so are not missing
 * @param unused null where IAM did not tell
 */
@Internal
public record AuditedPrincipal(
    PrincipalArn arn,
    Profile profile,
    @Nullable Release release,
    ReleaseSource releaseSource,
    List<Release> policiesFit,
    List<String> features,
    List<Shortfall> missing,
    List<Shortfall> grantedOnly,
    List<Excess> excess,
    @Nullable List<LastAccessed.Unused> unused,
    List<String> notes) {

  /** Where the release came from. */
  @Internal
  public enum ReleaseSource implements Coded {
    /** The audit's {@code --release}. */
    ASKED,
    /** The configuration. */
    DECLARED,
    /** The principal's own policies, which resemble that release's. */
    INFERRED,
    /** Nothing tells, so the newest stands in. */
    NEWEST
  }

  public AuditedPrincipal {
    policiesFit = List.copyOf(policiesFit);
    features = List.copyOf(features);
    missing = List.copyOf(missing);
    grantedOnly = List.copyOf(grantedOnly);
    excess = List.copyOf(excess);
    unused = unused == null ? null : List.copyOf(unused);
    notes = List.copyOf(notes);
  }
}
