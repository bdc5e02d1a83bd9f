package io.iamend.denial;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The clause in which AWS says why it denied a call.
 *
 * @param start where the clause begins in the message
 */
record StatedReason(Cause cause, @Nullable String policy, int start) {
  private static final String KIND =
      "(identity[- ]based policy|resource[- ]based policy|service control policy"
          + "|resource control policy|permissions? boundary|sessions? policy"
          + "|vpc endpoint policy|(?:role )?trust policy)";
  private static final String ARTICLE = "(?:an? |the )?";
  private static final Pattern CLAUSE =
      Pattern.compile(
          "(?:because no "
              + KIND
              + "(?: allows(?: the)?(?: [\\w*-]{1,64}:[\\w*]{1,128})?(?: action| access)?)?"
              + "|(?:with|due to|because of) an explicit deny(?: in "
              + ARTICLE
              + KIND
              + ")?"
              + "|because (public (?:access control lists|acls|policies))"
              + "|because the resource does not exist in this region)"
              + "(?: transitively through "
              + ARTICLE
              + KIND
              + ")?"
              + "(?:: (?!status code)([\\w+=,.@/:-]{1,2048}+))?",
          Pattern.CASE_INSENSITIVE);

  /**
   * The reason in a message whose white space is single spaces. A caller can write a clause into a
   * resource's name, so one that blocks outranks one that asks for an Allow, wherever it stands.
   */
  static StatedReason find(String message, int from) {
    StatedReason found = new StatedReason(Cause.UNSTATED, null, message.length());
    Matcher clause = CLAUSE.matcher(message).region(from, message.length());
    while (clause.find()) {
      Cause cause = causeOf(clause);
      if (cause != Cause.MISSING_ALLOW || found.cause == Cause.UNSTATED) {
        found = new StatedReason(cause, policyOf(clause, cause), clause.start());
      }
    }
    return found;
  }

  private static Cause causeOf(Matcher clause) {
    if (clause.group(4) != null) {
      return causeOf(clause.group(4), Cause.EXPLICIT_DENY);
    }
    if (clause.group(1) != null) {
      return causeOf(clause.group(1), Cause.MISSING_ALLOW);
    }
    if (clause.group(2) != null) {
      return causeOf(clause.group(2), Cause.EXPLICIT_DENY);
    }
    // What remains is S3's Block Public Access, KMS's key policy or a bare explicit deny.
    return clause.group().toLowerCase(Locale.ROOT).contains("an explicit deny")
        ? Cause.EXPLICIT_DENY
        : Cause.RESOURCE_POLICY;
  }

  private static Cause causeOf(String kind, Cause ofIdentityPolicy) {
    String words = kind.toLowerCase(Locale.ROOT);
    return switch (words.substring(0, 3)) {
      case "ide" -> ofIdentityPolicy;
      case "ser" -> Cause.SCP;
      case "res" -> words.contains("control") ? Cause.RCP : Cause.RESOURCE_POLICY;
      case "per" -> Cause.BOUNDARY;
      case "ses" -> Cause.SESSION_POLICY;
      case "vpc" -> Cause.VPC_ENDPOINT_POLICY;
      default -> Cause.TRUST_POLICY;
    };
  }

  private static @Nullable String policyOf(Matcher clause, Cause cause) {
    String policy = clause.group(5);
    if (policy == null || cause == Cause.MISSING_ALLOW || policy.endsWith("...")) {
      return null;
    }
    String name = Resources.withoutPunctuation(policy);
    return name.isEmpty() ? null : name;
  }
}
