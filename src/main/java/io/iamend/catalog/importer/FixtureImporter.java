package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.importer.Overlay.Grant;
import io.iamend.text.InputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Imports a tool that generates its policies, kops or CAPA, from the policies that its own tests
 * expect. An {@link Overlay} adds what those fixtures cannot say.
 */
final class FixtureImporter implements ProjectImporter {
  private final Overlay overlay;
  private final Function<SourceTree, List<Fixture>> reader;
  private final Map<String, History> histories = new LinkedHashMap<>();

  FixtureImporter(
      Overlay overlay,
      Function<SourceTree, List<Fixture>> reader,
      Function<String, History> saved) {
    this.overlay = overlay;
    this.reader = reader;
    overlay.profiles().keySet().forEach(name -> histories.put(name, saved.apply(name)));
  }

  /** For a profile that no fixture shows. Its releases are those that the overlay names. */
  static FixtureImporter ofOverlayAlone(Overlay overlay) {
    var importer = new FixtureImporter(overlay, files -> List.of(), History::new);
    overlay.grants().stream()
        .flatMap(grant -> Stream.ofNullable(grant.reach().since()))
        .distinct()
        .forEach(release -> importer.add(release, List.of()));
    return importer;
  }

  @Override
  public String repository() {
    return overlay.repository();
  }

  @Override
  public Map<Release, SourceTree> releasesIn(GitRepository clone) {
    Release oldest = overlay.oldest();
    return oldest == null ? Map.of() : clone.finalTags("v").tailMap(oldest, true);
  }

  @Override
  public boolean knows(Release release) {
    return histories.values().stream().anyMatch(history -> history.knows(release));
  }

  boolean hasFixturesIn(SourceTree files) {
    return !reader.apply(files).isEmpty();
  }

  @Override
  public void add(Release release, SourceTree files) {
    List<Fixture> fixtures = reader.apply(files);
    if (fixtures.isEmpty()) {
      throw new InputException("no policies among the fixtures of its tests; have they moved?");
    }
    add(release, fixtures);
  }

  void add(Release release, List<Fixture> fixtures) {
    var facts = new ReleaseFacts(overlay, release, fixtures);
    histories.forEach(
        (name, history) -> {
          if (facts.showsRole(name) || isCuratedOnly(name, release)) {
            history.put(release, changesOf(name), point -> facts.at(name, point));
          }
        });
    facts.requireAllExplained();
  }

  /** The releases at which the overlay starts or ends one of the profile's permissions. */
  private List<Release> changesOf(String profile) {
    return overlay.grants().stream()
        .map(Grant::reach)
        .filter(reach -> reach.profiles().contains(profile))
        .flatMap(reach -> Stream.of(reach.since(), reach.droppedIn()))
        .filter(Objects::nonNull)
        .toList();
  }

  /** A role that no upstream test creates has its unconditional permissions in the overlay. */
  private boolean isCuratedOnly(String profile, Release release) {
    return overlay.grants().stream()
        .filter(grant -> grant.reach().profiles().equals(List.of(profile)))
        .filter(grant -> grant.fact().features().isEmpty() && !grant.form().gap())
        .anyMatch(grant -> grant.reach().includes(profile, release));
  }

  @Override
  public List<Profile> profiles(Reasons reasons) {
    return histories.entrySet().stream()
        .filter(entry -> !entry.getValue().releases().isEmpty())
        .map(entry -> profile(entry.getKey(), entry.getValue(), reasons))
        .toList();
  }

  private Profile profile(String name, History history, Reasons reasons) {
    List<Permission> permissions = history.permissions(reasons, overlay.siblings());
    return new Profile(
        name,
        overlay.tool(),
        overlay.profiles().getOrDefault(name, ""),
        history.releases(),
        permissions.stream()
            .flatMap(permission -> permission.features().stream())
            .distinct()
            .sorted()
            .map(overlay::featureNamed)
            .toList(),
        overlay.defaults(),
        permissions);
  }
}
