package io.iamend.catalog;

import io.iamend.text.Coded;

/**
 * The profile that a principal belongs to, and what its tags or name say about its cluster.
 *
 * @param bindings only values that are certain: a truncated name gives no cluster
 */
public record Recognition(String profile, Bindings bindings, Basis basis) {
  /** What the recognition rests on. */
  public enum Basis implements Coded {
    CONFIGURATION,
    TAGS,
    POLICY_NAMES,
    NAME,
    /** A service account, or an AWS service, that the role's trust policy admits. */
    TRUST_POLICY,
    /** The service account of an EKS Pod Identity association. */
    POD_IDENTITY,
    /** The user's {@code --as}. */
    FLAG,
    /** A user agent or a log's wording, which the caller chooses. */
    HINT
  }
}
