package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.config.Configuration;
import io.iamend.config.Terms;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a grant's expiry in step with its scopes. A grant never expires without a warning well
 * before, and each change of its expiry goes into the history.
 */
final class GrantExpiry {
  private static final Duration LONGEST_WARNING = Duration.ofHours(24);

  private GrantExpiry() {}

  /** How long a new grant lasts; null for as long as it is needed. */
  static @Nullable Duration lifetime(Case granted, Ports ports) {
    try {
      return terms(granted, ports.configuration().get()).map(Terms::lifetime).orElse(null);
    } catch (InputException e) {
      // The policy is in IAM and must be recorded. A later look sets the expiry.
      ports.telemetry().failure("bad-configuration", granted.id(), e);
      return null;
    }
  }

  /** Updates the expiry, warns of it when that is due, and says whether it has come. */
  static boolean update(Case granted, Configuration configuration, Instant now) {
    Grant grant = requireNonNull(granted.grant());
    Grant.Expiry before = grant.expiry();
    Instant appliedAt = requireNonNull(grant.appliedAt());
    // A grant that no scope covers any more keeps the expiry that it was given.
    Optional<Terms> terms = terms(granted, configuration);
    Instant due =
        terms.isEmpty()
            ? before.at()
            : terms.map(Terms::lifetime).map(appliedAt::plus).orElse(null);
    Grant.Expiry after =
        due == null ? Grant.Expiry.NEVER : expiry(appliedAt, due, before.warnedAt(), now);
    Instant end = after.at();
    granted.setExpiry(after);
    if (after.warnedAt() != null && before.warnedAt() == null) {
      String detail = "The grant expires at " + end + ". Apply the lasting fix before then.";
      granted.note(Kind.EXPIRING, "expiring", detail, now);
    } else if (!Objects.equals(before.at(), end)) {
      String detail =
          "Its scope's lifetime has changed, so the grant "
              + (end == null ? "no longer expires." : "now expires at " + end + ".");
      granted.note(Kind.UPDATED, "expiry-changed", detail, now);
    }
    return end != null && !now.isBefore(end);
  }

  /** A warning that comes late moves the expiry, so that half of the notice is left. */
  private static Grant.Expiry expiry(
      Instant appliedAt, Instant due, @Nullable Instant warnedAt, Instant now) {
    Duration notice = notice(appliedAt, due);
    if (now.isBefore(due.minus(notice))) {
      return new Grant.Expiry(due, null);
    }
    Instant warned = Objects.requireNonNullElse(warnedAt, now);
    return new Grant.Expiry(
        Collections.max(List.of(due, warned.plus(notice.dividedBy(2)))), warned);
  }

  static @Nullable Instant warningTime(Grant grant) {
    Instant end = grant.expiry().at();
    return end == null || grant.appliedAt() == null
        ? null
        : end.minus(notice(grant.appliedAt(), end));
  }

  private static Duration notice(Instant appliedAt, Instant due) {
    return Collections.min(List.of(LONGEST_WARNING, Duration.between(appliedAt, due).dividedBy(4)));
  }

  private static Optional<Terms> terms(Case granted, Configuration configuration) {
    return configuration.termsFor(
        granted.checked().principal(), granted.checked().patch().actions());
  }
}
