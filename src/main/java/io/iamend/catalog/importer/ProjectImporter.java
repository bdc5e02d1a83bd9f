package io.iamend.catalog.importer;

import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import java.util.List;
import java.util.Map;

/** Turns the releases of one upstream project into its profiles. */
interface ProjectImporter {
  /** Its name on GitHub, as OWNER/NAME. */
  String repository();

  /** The releases in a clone that belong in the catalog, oldest first. */
  Map<Release, SourceTree> releasesIn(GitRepository clone);

  boolean knows(Release release);

  /** Replaces what the catalog says about this release, and leaves the others alone. */
  void add(Release release, SourceTree files);

  List<Profile> profiles(Reasons reasons);
}
