package io.iamend.catalog.importer;

import io.iamend.catalog.ActionNames;
import io.iamend.catalog.CatalogFiles;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds upstream releases to the catalog's files. It starts from what those files hold, lets each
 * {@link ProjectImporter} replace single releases, and writes nothing unless all of it was read.
 */
final class Importer {
  private final Path catalogFolder;
  private final Overlay capaOverlay;
  private final FixtureImporter kops;
  private final FixtureImporter capa;
  private final List<ProjectImporter> projects = new ArrayList<>();
  private final List<AddOnImporter> addOns = new ArrayList<>();
  private final ManagedPolicies managed;
  private final Reasons reasons;
  private @Nullable Path iamReference;

  Importer(Path dataFolder, Path catalogFolder) {
    this.catalogFolder = catalogFolder;
    capaOverlay = Overlay.read(dataFolder.resolve("capa.yaml"));
    kops =
        new FixtureImporter(
            Overlay.read(dataFolder.resolve("kops.yaml")), KopsFixtures::read, this::saved);
    capa =
        new FixtureImporter(
            capaOverlay,
            files -> CapaFixtures.read(files, CapaFixtures.FIXTURES, capaOverlay),
            this::saved);
    reasons = new Reasons(dataFolder.resolve("reasons.yaml"));
    managed = new ManagedPolicies(catalogFolder);
    for (AddOnData data : AddOnData.readAll(dataFolder)) {
      addOns.add(new AddOnImporter(data, saved(data.profile()), catalogFolder, managed));
      reasons.addOwn(data.profile(), data.reasons());
    }
    projects.add(kops);
    projects.add(
        FixtureImporter.ofOverlayAlone(Overlay.read(dataFolder.resolve("kops-operator.yaml"))));
    projects.add(capa);
    projects.addAll(addOns);
  }

  private History saved(String profile) {
    Path file = catalogFolder.resolve(CatalogFiles.profilePath(profile));
    return Files.exists(file)
        ? History.of(CatalogFiles.readProfile(TextFiles.read(file)))
        : new History(profile);
  }

  /** The upstream repositories, each as OWNER/NAME. */
  List<String> repositories() {
    return projects.stream()
        .map(ProjectImporter::repository)
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  /**
   * Reads the final releases in each clone that lies at {@code folder/OWNER/NAME}.
   *
   * @param again whether to read those too that the catalog already knows
   * @return each repository and release that was read
   */
  List<String> addTags(Path folder, boolean again) {
    List<ProjectImporter> cloned =
        projects.stream()
            .filter(one -> !one.repository().isEmpty())
            .filter(one -> Files.isDirectory(folder.resolve(one.repository())))
            .toList();
    if (cloned.isEmpty()) {
      throw new InputException(folder + " holds no clone of " + String.join(", ", repositories()));
    }
    List<String> read = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (ProjectImporter project : cloned) {
      var clone = new GitRepository(folder.resolve(project.repository()));
      for (var release : project.releasesIn(clone).entrySet()) {
        String name = project.repository() + " " + release.getKey();
        try {
          if (again || !project.knows(release.getKey())) {
            project.add(release.getKey(), release.getValue());
            read.add(name);
          }
        } catch (InputException e) {
          problems.add(name + ": " + e.getMessage());
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new InputException(String.join("\n", problems));
    }
    return read;
  }

  /** Reads a checkout of kops or CAPA, which is at the tag of {@code release}. */
  void addCheckout(Path root, Release release) {
    if (!release.stage().isEmpty() && !kops.knows(release) && !capa.knows(release)) {
      throw new InputException(
          release + " is not a final release, and the newest one in the catalog is the default");
    }
    var files = new SourceTree.Folder(root);
    Stream.of(capa, kops)
        .filter(project -> project.hasFixturesIn(files))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "%s: no policies under %s, %s or %s; expected a checkout of kops or CAPA"
                        .formatted(
                            root,
                            KopsFixtures.SCENARIOS,
                            KopsFixtures.GOLDENS,
                            CapaFixtures.FIXTURES)))
        .add(release, files);
  }

  /** Reads the folders kops, capa and iam of a collection that holds many releases. */
  void addCollection(Path root) {
    KopsFixtures.fromCollection(root.resolve("kops")).forEach(kops::add);
    CapaFixtures.fromCollection(root.resolve("capa"), capaOverlay).forEach(capa::add);
    useIamReference(root.resolve("iam/actions.json"));
  }

  void addManagedPolicy(String arn, Path document) {
    managed.add(arn, document);
  }

  void useIamReference(Path file) {
    iamReference = file;
  }

  /** Writes the files that changed, and returns their paths within the catalog's folder. */
  List<String> write() throws IOException {
    List<Profile> profiles =
        projects.stream().flatMap(project -> project.profiles(reasons).stream()).toList();
    reasons.requireAllExplained();
    Map<String, String> files = new TreeMap<>(CatalogFiles.writeProfiles(profiles));
    files.putAll(
        CatalogFiles.writeAddOns(
            addOns.stream().filter(AddOnImporter::isKnown).map(AddOnImporter::addOn).toList()));
    files.putAll(CatalogFiles.writeManagedPolicies(managed.added()));
    if (iamReference != null) {
      Set<String> actions =
          profiles.stream()
              .flatMap(profile -> profile.permissions().stream())
              .map(Permission::action)
              .collect(Collectors.toSet());
      files.putAll(CatalogFiles.writeReference(IamReference.read(iamReference, actions)));
      files.put(ActionNames.FILE, ActionNamesFile.text(iamReference));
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
