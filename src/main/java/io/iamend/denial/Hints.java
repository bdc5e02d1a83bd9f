package io.iamend.denial;

import org.jspecify.annotations.Nullable;

/**
 * What a user agent or a log's wording implies. Hints can lead to a suggestion and nothing more.
 *
 * @param profile the catalog profile of the program that seems to have made the call
 * @param cluster the cluster that the text seems to concern
 * @param evidence the reason for the guess, in iamend's own words
 * @param actionInferred whether the action is a guess from wording, and not named by AWS
 */
public record Hints(
    @Nullable String profile,
    @Nullable String cluster,
    @Nullable String evidence,
    boolean actionInferred) {
  public static final Hints NONE = new Hints(null, null, null, false);
}
