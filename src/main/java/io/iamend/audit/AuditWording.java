package io.iamend.audit;

import io.iamend.compare.Excess;
import io.iamend.compare.Shortfall;
import io.iamend.text.Sentences;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** The phrases that the audit's text, HTML and CSV share. */
final class AuditWording {
  static final String UNKNOWN = "unknown";

  private AuditWording() {}

  static String summary(Audit audit) {
    long lacking = audit.principals().stream().filter(one -> !one.missing().isEmpty()).count();
    long beyond = audit.principals().stream().filter(one -> !one.excess().isEmpty()).count();
    return "%s in %s: %s, and %s. %s."
        .formatted(
            Sentences.count(audit.principals().size(), "principal", "principals"),
            Sentences.count(audit.accounts().size(), "account", "accounts"),
            Sentences.count(lacking, "lacks permissions", "lack permissions"),
            Sentences.count(beyond, "holds more than its release", "hold more than their release"),
            Sentences.count(audit.grants().size(), "grant is live", "grants are live"));
  }

  static String release(AuditedPrincipal principal) {
    if (principal.release() == null) {
      return "no release";
    }
    return principal.release()
        + switch (principal.releaseSource()) {
          case ASKED -> " (from --release)";
          case DECLARED -> " (declared)";
          case INFERRED ->
              principal.policiesFit().size() == 1
                  ? " (read from its policies)"
                  : " (its policies fit %s to %s)"
                      .formatted(principal.policiesFit().get(0), principal.release());
          case NEWEST -> " (the newest; its own is unknown)";
        };
  }

  static String problem(Shortfall shortfall) {
    String policies = Sentences.list(shortfall.policies());
    return switch (shortfall.kind()) {
      case ABSENT -> "No statement allows it.";
      case TOO_NARROW -> "It is allowed too narrowly in " + policies + ".";
      case DENIED -> "It is denied in " + policies + ".";
      case OUTSIDE_BOUNDARY -> "It is outside the boundary " + policies + ".";
    };
  }

  static String problem(Excess excess) {
    String features =
        excess.features().isEmpty()
            ? ""
            : " The feature " + String.join(" or ", excess.features()) + " would explain it.";
    return switch (excess.kind()) {
          case UNNEEDED -> "Allowed by " + excess.policy() + ", and not needed.";
          case TOO_WIDE -> "Allowed by " + excess.policy() + " more widely than needed.";
        }
        + features;
  }

  static String evidence(LastAccessed.Unused unused) {
    return switch (unused.evidence()) {
      case SERVICE -> "No call to its service was recorded.";
      case ACTION -> "No call of this action was recorded.";
    };
  }

  static String approvers(AuditedGrant grant) {
    if (grant.approvedBy() == null) {
      return UNKNOWN;
    }
    return grant.approvedBy().isEmpty() ? "nobody (automatic)" : Sentences.list(grant.approvedBy());
  }

  static String expiry(AuditedGrant grant) {
    if (grant.expiresAt() == null) {
      return grant.approvedBy() == null ? UNKNOWN : "never";
    }
    return time(grant.expiresAt());
  }

  static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static List<String> actionsOf(List<Shortfall> shortfalls) {
    return distinct(shortfalls.stream().map(one -> one.permission().action()));
  }

  static List<String> excessActions(AuditedPrincipal principal) {
    return distinct(principal.excess().stream().map(Excess::action));
  }

  private static List<String> distinct(Stream<String> actions) {
    return actions.distinct().sorted().toList();
  }
}
