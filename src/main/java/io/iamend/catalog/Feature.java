package io.iamend.catalog;

import org.jspecify.annotations.Nullable;

/**
 * An upstream option that brings permissions with it.
 *
 * @param description what it is and the setting that turns it on
 * @param onByDefault whether upstream turns it on when nobody says otherwise
 * @param defaultSince the release that made it a default; null if it always or never was one
 * @param specSwitch null where no one setting turns it on, or where that would rebuild the cluster,
 *     as a change of networking does
 */
public record Feature(
    String name,
    String description,
    boolean onByDefault,
    @Nullable Release defaultSince,
    @Nullable SpecSwitch specSwitch) {
  public Feature(
      String name, String description, boolean onByDefault, @Nullable Release defaultSince) {
    this(name, description, onByDefault, defaultSince, null);
  }

  public Feature(String name, String description, boolean onByDefault) {
    this(name, description, onByDefault, null);
  }

  public boolean onByDefaultIn(Release release) {
    return onByDefault && (defaultSince == null || !release.isBefore(defaultSince));
  }
}
