package io.iamend.catalog;

import io.iamend.policy.Coverage;
import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one rule for reading the release that a user declared.
 *
 * <p>A release that the catalog knows stands for itself. Any other lies between two known
 * neighbours, or beyond the last. The nearer neighbour then says which actions are granted, and
 * where both grant an action, the narrower form is used. For example, kops 1.35.2 grants {@code
 * kms:Decrypt} with no condition and 1.36.0 only through EC2 or S3, so 1.35.9 gets the condition.
 */
@Internal
public final class DeclaredRelease {
  private final Profile profile;
  private final Release declared;
  private final Release nearer;
  private final @Nullable Release farther;

  private DeclaredRelease(
      Profile profile, Release declared, Release nearer, @Nullable Release farther) {
    this.profile = profile;
    this.declared = declared;
    this.nearer = nearer;
    this.farther = farther;
  }

  public static DeclaredRelease of(Profile profile, Release release) {
    Release declared = profile.tool().facts().filedUnder(profile.name(), release);
    Release earlier = null;
    Release later = null;
    for (Release known : profile.releases()) {
      if (known.equals(declared)) {
        return new DeclaredRelease(profile, declared, declared, null);
      } else if (known.isBefore(declared)) {
        earlier = known;
      } else if (later == null) {
        later = known;
      }
    }
    if (earlier == null || later == null) {
      Release only = earlier == null ? later : earlier;
      return new DeclaredRelease(profile, declared, only == null ? declared : only, null);
    }
    // Midway, the later one wins: a policy that lacks a permission is what breaks clusters.
    return series(declared) - series(earlier) < series(later) - series(declared)
        ? new DeclaredRelease(profile, declared, earlier, later)
        : new DeclaredRelease(profile, declared, later, earlier);
  }

  /** The known release that says which actions and default features there are. */
  public Release nearest() {
    return nearer;
  }

  /** The known release whose form of this action applies. */
  public Release forAction(String action) {
    if (farther == null) {
      return nearer;
    }
    List<Statement> near = forms(action, nearer);
    List<Statement> far = forms(action, farther);
    return !far.isEmpty() && covers(near, far) && !covers(far, near) ? farther : nearer;
  }

  /** Whether the declared release has this permission, under some feature or other. */
  public boolean includes(Permission permission) {
    return permission.provenance().includes(forAction(permission.action()));
  }

  /** What to tell the user, where the catalog does not know the declared release. */
  public Optional<String> notice() {
    if (nearer.equals(declared)) {
      return Optional.empty();
    }
    return Optional.of(
        "The catalog has no release %s of %s; using the nearest, %s%s."
            .formatted(
                declared,
                profile.name(),
                nearer,
                farther == null ? "" : ", or " + farther + " where its permission is narrower"));
  }

  // A wider form that only an optional feature brings must not hide that the usual one is narrower.
  private List<Statement> forms(String action, Release release) {
    List<Permission> held =
        profile.forms(action).stream()
            .filter(form -> form.provenance().includes(release) && !form.provenance().gap())
            .toList();
    List<String> defaults = profile.defaultFeatures(release);
    List<Permission> usual = held.stream().filter(form -> form.comesWith(defaults)).toList();
    return (usual.isEmpty() ? held : usual)
        .stream()
            .map(form -> Statement.allow(List.of(action), form.resources(), form.conditions()))
            .toList();
  }

  private static boolean covers(List<Statement> wide, List<Statement> narrow) {
    return narrow.stream().allMatch(statement -> Coverage.covers(wide, statement));
  }

  private static long series(Release release) {
    return release.major() * 10_000L + release.minor();
  }
}
