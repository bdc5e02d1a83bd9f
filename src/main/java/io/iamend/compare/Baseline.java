package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.policy.Coverage;
import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import io.iamend.tight.Limits;
import io.iamend.tight.Tightener;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one release grants one profile with one set of features: the yardstick of a comparison.
 *
 * @param release the known release that stands for the one asked for; null for a profile that has
 *     none
 * @param features those that are on
 * @param gaps calls that upstream makes and its own policy omits; not among {@code permissions}
 */
@Internal
public record Baseline(
    Profile profile,
    @Nullable Release release,
    List<String> features,
    Bindings bindings,
    List<Permission> permissions,
    List<Permission> gaps) {

  public Baseline {
    features = List.copyOf(features);
    permissions = List.copyOf(permissions);
    gaps = List.copyOf(gaps);
  }

  /** The profile's permissions in this release that need no feature, or one of these. */
  public static Baseline of(
      Profile profile, @Nullable Release release, List<String> features, Bindings bindings) {
    DeclaredRelease declared = release == null ? null : DeclaredRelease.of(profile, release);
    List<Permission> chosen =
        profile.permissions().stream()
            .filter(permission -> declared == null || declared.includes(permission))
            .filter(permission -> permission.comesWith(features))
            .toList();
    return new Baseline(
        profile,
        declared == null ? null : declared.nearest(),
        features,
        bindings,
        chosen.stream().filter(permission -> !permission.provenance().gap()).toList(),
        chosen.stream().filter(permission -> permission.provenance().gap()).toList());
  }

  /** Whether the values are those of a gossip cluster, to which kops grants nothing in Route 53. */
  public static boolean usesGossip(Bindings values) {
    return values.get(Variable.DNS_ZONE).isEmpty()
        && values.get(Variable.CLUSTER).orElse("").endsWith(".k8s.local");
  }

  /** Whether the permission is in upstream's policy, and not a gap or the configuration's own. */
  public static boolean isUpstreams(Permission permission) {
    return !permission.provenance().gap()
        && !permission.provenance().source().equals(Configuration.SOURCE);
  }

  /** The permissions, less those that another of them makes redundant. */
  public List<Permission> essential() {
    List<Permission> kept = new ArrayList<>(permissions);
    for (int i = kept.size() - 1; i >= 0; i--) {
      Permission candidate = kept.remove(i);
      List<Statement> rivals =
          kept.stream()
              .filter(other -> other.action().equals(candidate.action()))
              .map(other -> other.partlyBound(bindings))
              .toList();
      if (!Coverage.covers(rivals, candidate.partlyBound(bindings))) {
        kept.add(i, candidate);
      }
    }
    return kept;
  }

  /** The essential permissions, without those that some clusters of the release rightly lack. */
  public List<Permission> required() {
    // The optional ones go first, because they can make a narrower, required one look redundant.
    List<Permission> always =
        permissions.stream().filter(one -> !one.provenance().optional()).toList();
    return new Baseline(profile, release, features, bindings, always, gaps).essential();
  }

  Baseline tightened() {
    var limits = new Limits(bindings, null);
    List<Permission> tight =
        permissions.stream()
            .flatMap(permission -> Tightener.tighten(profile, permission, limits).stream())
            .toList();
    return new Baseline(profile, release, features, bindings, tight, gaps);
  }
}
