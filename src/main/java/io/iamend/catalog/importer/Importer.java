package io.iamend.catalog.importer;

import io.iamend.catalog.CatalogFiles;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds upstream releases to the catalog's files. Nothing is written unless all of it is read. */
final class Importer {
  private final Path catalogFolder;
  private final Overlay kops;
  private final Overlay operator;
  private final Overlay capa;
  private final Reasons reasons;
  private final Map<String, History> histories = new LinkedHashMap<>();
  private @Nullable Path iamReference;

  Importer(Path overlayFolder, Path catalogFolder) {
    this.catalogFolder = catalogFolder;
    kops = Overlay.read(overlayFolder.resolve("kops.yaml"));
    operator = Overlay.read(overlayFolder.resolve("kops-operator.yaml"));
    capa = Overlay.read(overlayFolder.resolve("capa.yaml"));
    reasons = new Reasons(overlayFolder.resolve("reasons.yaml"));
    for (Overlay overlay : List.of(kops, operator, capa)) {
      for (String name : overlay.profiles().keySet()) {
        var history = new History(name, overlay);
        Path file = catalogFolder.resolve(CatalogFiles.profilePath(name));
        if (Files.exists(file) && !name.equals(Profile.KOPS_OPERATOR)) {
          history.restore(CatalogFiles.readProfile(TextFiles.read(file)));
        }
        histories.put(name, history);
      }
    }
    // No fixture shows the CLI's calls, so its releases are those that the overlay names.
    operator.grants().stream()
        .flatMap(grant -> Stream.ofNullable(grant.reach().since()))
        .distinct()
        .forEach(release -> add(operator, release, List.of()));
  }

  /** Reads a checkout of either project, which is at the tag of {@code release}. */
  void addCheckout(Path root, Release release) {
    Path templates = root.resolve(CapaFixtures.FIXTURES);
    boolean isCapa = Files.isDirectory(templates);
    List<Fixture> fixtures =
        isCapa ? CapaFixtures.fromFolder(templates, capa) : KopsFixtures.fromCheckout(root);
    if (fixtures.isEmpty()) {
      throw new InputException(
          "%s: no policies under %s, %s or %s; expected a checkout of kops or CAPA"
              .formatted(
                  root, KopsFixtures.SCENARIOS, KopsFixtures.GOLDENS, CapaFixtures.FIXTURES));
    }
    add(isCapa ? capa : kops, release, fixtures);
  }

  /** Reads the folders kops, capa and iam of a collection that holds many releases. */
  void addCollection(Path root) {
    KopsFixtures.fromCollection(root.resolve("kops"))
        .forEach((release, fixtures) -> add(kops, release, fixtures));
    CapaFixtures.fromCollection(root.resolve("capa"), capa)
        .forEach((release, fixtures) -> add(capa, release, fixtures));
    useIamReference(root.resolve("iam/actions.json"));
  }

  void useIamReference(Path file) {
    iamReference = file;
  }

  private void add(Overlay overlay, Release release, List<Fixture> fixtures) {
    var facts = new ReleaseFacts(overlay, release, fixtures);
    histories.forEach(
        (name, history) -> {
          if (overlay.profiles().containsKey(name)) {
            history.add(release, facts);
          }
        });
  }

  /** Writes the files that changed, and returns their paths within the catalog's folder. */
  List<String> write() throws IOException {
    List<Profile> profiles =
        histories.values().stream()
            .filter(history -> !history.isEmpty())
            .map(history -> history.profile(reasons))
            .toList();
    reasons.requireAllExplained();
    Map<String, String> files = new TreeMap<>(CatalogFiles.writeProfiles(profiles));
    if (iamReference != null) {
      Set<String> actions =
          profiles.stream()
              .flatMap(profile -> profile.permissions().stream())
              .map(Permission::action)
              .collect(Collectors.toSet());
      files.putAll(CatalogFiles.writeReference(IamReference.read(iamReference, actions)));
    }
    files.entrySet().removeIf(file -> holds(catalogFolder.resolve(file.getKey()), file.getValue()));
    for (var file : files.entrySet()) {
      Path path = catalogFolder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
    }
    return List.copyOf(files.keySet());
  }

  private static boolean holds(Path file, String text) {
    return Files.exists(file) && TextFiles.read(file).equals(text);
  }
}
