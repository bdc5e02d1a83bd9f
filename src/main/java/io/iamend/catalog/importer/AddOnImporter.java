package io.iamend.catalog.importer;

import io.iamend.catalog.AddOn;
import io.iamend.catalog.AddOn.Use;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.CatalogFiles;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.importer.AddOnData.Policy;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Imports an add-on from the policies that it publishes, or an EKS role from AWS's managed ones.
 *
 * <p>Each policy is a feature of its own name. The main policy needs none, unless an alternative
 * can replace it: then it is a feature that is on by default.
 */
final class AddOnImporter implements ProjectImporter {
  private static final String RELEASE = "{release}";

  private final AddOnData data;
  private final History history;
  private final ManagedPolicies managed;

  /** For each policy, its path in the repository from each release on. */
  private final Map<String, NavigableMap<Release, String>> paths = new HashMap<>();

  AddOnImporter(AddOnData data, History history, Path catalogFolder, ManagedPolicies managed) {
    this.data = data;
    this.history = history;
    this.managed = managed;
    Path saved = catalogFolder.resolve(CatalogFiles.ADD_ONS);
    CatalogFiles.readAddOns(Files.exists(saved) ? TextFiles.read(saved) : "").stream()
        .filter(addOn -> addOn.profile().equals(data.profile()))
        .flatMap(addOn -> addOn.policies().stream())
        .forEach(one -> one.files().forEach(f -> pathsOf(one.name()).put(f.since(), f.path())));
  }

  @Override
  public String repository() {
    return data.repository();
  }

  @Override
  public Map<Release, SourceTree> releasesIn(GitRepository clone) {
    String branch = data.branch();
    NavigableMap<Release, SourceTree> releases =
        branch == null ? clone.finalTags(data.tagPrefix()) : folders(clone.at(branch));
    data.skipped().forEach(releases::remove);
    return releases.tailMap(data.oldest(), true);
  }

  /**
   * A website keeps one folder for each past minor version, which the main policy's path names. A
   * path that names no version holds the current one, which follows them.
   */
  private NavigableMap<Release, SourceTree> folders(SourceTree site) {
    NavigableMap<Release, SourceTree> releases = new TreeMap<>();
    for (String path : main().files()) {
      Pattern form = Pattern.compile(Pattern.quote(path).replace(RELEASE, "\\E(\\d+\\.\\d+)\\Q"));
      for (String file : site.files(path.split("/", 2)[0])) {
        Matcher match = form.matcher(file);
        if (path.contains(RELEASE) && match.matches()) {
          releases.put(Release.of(match.group(1)), site);
        }
      }
    }
    if (!releases.isEmpty() && main().files().stream().anyMatch(path -> !path.contains(RELEASE))) {
      Release last = releases.lastKey();
      releases.put(new Release(last.major(), last.minor() + 1, 0, "", 0), site);
    }
    return releases;
  }

  @Override
  public boolean knows(Release release) {
    return history.knows(release);
  }

  @Override
  public void add(Release release, SourceTree files) {
    Map<Form, Fact> facts = new HashMap<>();
    for (Policy policy : data.policies()) {
      if (!read(policy, release, files, facts) && policy.use() == Use.MAIN) {
        throw new InputException(
            "no main policy in %s; add its new path to \"files\", or the release to \"skip\""
                .formatted(String.join(" or ", policy.files())));
      }
    }
    history.put(release, List.of(), point -> facts);
  }

  /** Adds the policy's forms to {@code facts}, and says whether this release has the policy. */
  private boolean read(Policy policy, Release release, SourceTree files, Map<Form, Fact> facts) {
    for (String template : policy.files()) {
      String path = addOn().at(template, release);
      if (files.files(path).isEmpty()) {
        continue;
      }
      List<Form> forms;
      try {
        forms =
            PublishedPolicy.find(policy, path, files.read(path))
                .map(document -> Form.allOf(document, Placeholders.ofAddOn(data.values())))
                .orElse(List.of());
      } catch (InputException e) {
        throw e.in(path);
      }
      if (!forms.isEmpty()) {
        Fact fact = fact(policy, data.repository() + " " + release + ": " + path);
        forms.forEach(form -> facts.merge(form, fact, Fact::or));
        pathsOf(policy.name()).put(release, template);
        return true;
      }
    }
    return false;
  }

  private Fact fact(Policy policy, String source) {
    return new Fact(
        isFeature(policy) ? List.of(policy.name()) : List.of(), List.of(), source, false);
  }

  private boolean isFeature(Policy policy) {
    return policy.use() != Use.MAIN
        || data.policies().stream().anyMatch(other -> other.use() == Use.ALTERNATIVE);
  }

  /** Whether there is anything to write yet. */
  boolean isKnown() {
    return data.repository().isEmpty()
        ? main().managedPolicies().stream().allMatch(managed::has)
        : !history.releases().isEmpty();
  }

  @Override
  public List<Profile> profiles(Reasons reasons) {
    if (!isKnown()) {
      return List.of();
    }
    // The lasting fix offers these, so one that the catalog lacks is an error.
    data.policies().forEach(policy -> policy.managedPolicies().forEach(managed::named));
    return List.of(
        new Profile(
            data.profile(),
            addOn().tool(),
            data.description(),
            history.releases(),
            data.policies().stream()
                .filter(this::isFeature)
                .map(one -> new Feature(one.name(), one.description(), one.onByDefault()))
                .toList(),
            Bindings.NONE,
            data.repository().isEmpty()
                ? ofManagedPolicies(reasons)
                : history.permissions(reasons, data.siblings())));
  }

  private List<Permission> ofManagedPolicies(Reasons reasons) {
    Map<Form, Fact> facts = new TreeMap<>(Form.ORDER);
    for (Policy policy : data.policies()) {
      for (String name : policy.managedPolicies()) {
        for (Permission held : managed.named(name).permissions()) {
          facts.merge(Form.of(held), fact(policy, held.provenance().source()), Fact::or);
        }
      }
    }
    List<Permission> permissions = new ArrayList<>();
    facts.forEach(
        (form, fact) -> {
          List<String> siblings = History.siblings(form, facts.keySet(), data.siblings());
          permissions.add(
              History.permission(data.profile(), form, fact, null, null, siblings, reasons));
        });
    return permissions;
  }

  AddOn addOn() {
    String branch = data.branch();
    String tag = data.repository().isEmpty() ? "" : data.tagPrefix() + RELEASE;
    return new AddOn(
        data.profile(),
        data.title(),
        data.repository(),
        branch == null ? tag : branch,
        branch != null,
        data.kopsProfile(),
        data.signs(),
        data.policies().stream()
            .map(one -> new AddOn.Policy(one.name(), one.use(), one.managedPolicies(), moves(one)))
            .toList());
  }

  /** Only the releases in which the policy's path changed. */
  private List<AddOn.File> moves(Policy policy) {
    List<AddOn.File> moves = new ArrayList<>();
    for (var entry : pathsOf(policy.name()).entrySet()) {
      if (moves.isEmpty() || !moves.get(moves.size() - 1).path().equals(entry.getValue())) {
        moves.add(new AddOn.File(entry.getKey(), entry.getValue()));
      }
    }
    return moves;
  }

  private NavigableMap<Release, String> pathsOf(String policy) {
    return paths.computeIfAbsent(policy, name -> new TreeMap<>());
  }

  private Policy main() {
    return data.policies().stream().filter(one -> one.use() == Use.MAIN).findFirst().orElseThrow();
  }
}
