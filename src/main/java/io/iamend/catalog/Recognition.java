package io.iamend.catalog;

import io.iamend.text.Coded;

/**
 * The profile that a principal belongs to, and what its tags or name say about its cluster.
 *
 * @param bindings only values that are certain: a truncated name gives no cluster
 */
public record Recognition(String profile, Bindings bindings, Basis basis) {
  /** What the recognition rests on, strongest first. */
  public enum Basis implements Coded {
    CONFIGURATION,
    TAGS,
    POLICY_NAMES,
    NAME,
    /** The user's {@code --as}. */
    FLAG,
    /** A user agent or a log's wording, which the caller chooses. */
    HINT
  }
}
