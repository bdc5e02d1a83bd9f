package io.iamend.catalog;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The catalog in the jar. Only a small index of names is read at the start. A profile is read when
 * it is first asked for, and so is the list of who holds each action.
 */
public final class BundledCatalog implements Catalog {
  private static final BundledCatalog INSTANCE = new BundledCatalog();

  private final Map<String, List<String>> featuresByProfile = new LinkedHashMap<>();
  private final Map<String, Profile> loaded = new ConcurrentHashMap<>();

  private static final class Holders {
    /** For each action, the names of the profiles that hold it. */
    static final Map<String, List<String>> BY_ACTION = read();

    private static Map<String, List<String>> read() {
      Map<String, List<String>> holders = new LinkedHashMap<>();
      for (Block group : Block.parse(Block.requiredResource(CatalogFiles.HOLDERS))) {
        List<String> profiles = Block.split(group.heading());
        for (String action : group.all("action")) {
          holders.put(action, profiles);
        }
      }
      return holders;
    }
  }

  private BundledCatalog() {
    for (Block entry : Block.parse(Block.requiredResource(CatalogFiles.INDEX))) {
      featuresByProfile.put(entry.heading(), entry.words("features"));
    }
  }

  public static Catalog load() {
    return INSTANCE;
  }

  @Override
  public List<String> profileNames() {
    return List.copyOf(featuresByProfile.keySet());
  }

  @Override
  public Optional<Profile> find(String name) {
    return featuresByProfile.containsKey(name)
        ? Optional.of(loaded.computeIfAbsent(name, BundledCatalog::read))
        : Optional.empty();
  }

  @Override
  public List<String> featureNames(String profile) {
    List<String> names = featuresByProfile.get(profile);
    return names == null ? profile(profile).featureNames() : names;
  }

  @Override
  public Collection<String> actions() {
    return List.copyOf(Holders.BY_ACTION.keySet());
  }

  @Override
  public List<String> holders(String action) {
    Set<String> names = new HashSet<>();
    for (var held : Holders.BY_ACTION.entrySet()) {
      if (Permission.grants(held.getKey(), action)) {
        names.addAll(held.getValue());
      }
    }
    return profileNames().stream().filter(names::contains).toList();
  }

  private static Profile read(String name) {
    return CatalogFiles.readProfile(Block.requiredResource(CatalogFiles.profilePath(name)));
  }
}
