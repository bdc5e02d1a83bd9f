package io.iamend.catalog;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The catalog in the jar. A profile is read when it is first asked for. */
public final class BundledCatalog implements Catalog {
  private static final BundledCatalog INSTANCE = new BundledCatalog();

  private final Map<String, List<String>> actionsByProfile = new LinkedHashMap<>();
  private final Map<String, Profile> loaded = new ConcurrentHashMap<>();

  private BundledCatalog() {
    for (Block entry : Block.parse(Block.requiredResource(CatalogFiles.INDEX))) {
      actionsByProfile.put(entry.heading(), entry.all("action"));
    }
  }

  public static Catalog load() {
    return INSTANCE;
  }

  @Override
  public List<String> profileNames() {
    return List.copyOf(actionsByProfile.keySet());
  }

  @Override
  public Optional<Profile> find(String name) {
    return actionsByProfile.containsKey(name)
        ? Optional.of(loaded.computeIfAbsent(name, BundledCatalog::read))
        : Optional.empty();
  }

  @Override
  public Collection<String> actions() {
    return actionsByProfile.values().stream().flatMap(List::stream).distinct().toList();
  }

  @Override
  public List<String> holders(String action) {
    return actionsByProfile.entrySet().stream()
        .filter(
            entry -> entry.getValue().stream().anyMatch(held -> Permission.grants(held, action)))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Profile read(String name) {
    return CatalogFiles.readProfile(Block.requiredResource(CatalogFiles.profilePath(name)));
  }
}
