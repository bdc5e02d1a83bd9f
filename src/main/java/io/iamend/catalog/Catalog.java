package io.iamend.catalog;

import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The profiles that iamend knows. Nothing outside them is ever granted. */
public interface Catalog {
  List<String> profileNames();

  Optional<Profile> find(String name);

  /** The profile, or an error that lists the valid names. */
  default Profile profile(String name) {
    return find(name)
        .orElseThrow(() -> new InputException(Spelling.unknown("profile", name, profileNames())));
  }

  /** A profile's features, which the bundled catalog knows without reading the profile. */
  default List<String> featureNames(String profile) {
    return profile(profile).featureNames();
  }

  /** Every action and action pattern that some profile holds in some release. */
  default Collection<String> actions() {
    return profileNames().stream()
        .flatMap(name -> profile(name).permissions().stream())
        .map(Permission::action)
        .distinct()
        .toList();
  }

  /** The names of the profiles that hold the action in some release. */
  default List<String> holders(String action) {
    return profileNames().stream().filter(name -> !profile(name).forms(action).isEmpty()).toList();
  }
}
