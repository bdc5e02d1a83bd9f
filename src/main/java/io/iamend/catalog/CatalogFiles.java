package io.iamend.catalog;

import io.iamend.catalog.ActionReference.Action;
import io.iamend.catalog.ActionReference.ResourceType;
import io.iamend.catalog.Permission.Provenance;
import io.iamend.policy.Condition;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The text of the catalog's files. The importer writes them and the jar carries them. */
public final class CatalogFiles {
  static final String INDEX = "index.txt";
  static final String HOLDERS = "holders.txt";

  /** The file that holds every {@link AddOn}. */
  @Internal public static final String ADD_ONS = "addons.txt";

  private static final String GENERATED = "Written by scripts/import-catalog; do not edit.";
  private static final String FEATURE = "feature ";

  private CatalogFiles() {}

  /** Where a profile's file lies, relative to the catalog's folder. */
  public static String profilePath(String name) {
    return "profiles/" + name + ".txt";
  }

  @Internal
  public static String managedPolicyPath(String name) {
    return "managed/" + name + ".txt";
  }

  @Internal
  public static List<AddOn> readAddOns(String text) {
    return AddOnFile.read(text);
  }

  @Internal
  public static Map<String, String> writeAddOns(List<AddOn> addOns) {
    return Map.of(ADD_ONS, Block.write(GENERATED, addOns.stream().map(AddOnFile::write).toList()));
  }

  /** One file for each policy, by path. */
  @Internal
  public static Map<String, String> writeManagedPolicies(List<ManagedPolicy> policies) {
    Map<String, String> files = new TreeMap<>();
    for (ManagedPolicy policy : policies) {
      var head = new Block(policy.name());
      head.put("path", policy.path());
      List<Block> blocks = new ArrayList<>(List.of(head));
      policy.permissions().forEach(permission -> blocks.add(writePermission(permission)));
      files.put(managedPolicyPath(policy.name()), Block.write(GENERATED, blocks));
    }
    return files;
  }

  @Internal
  public static ManagedPolicy readManagedPolicy(String text) {
    List<Block> blocks = Block.parse(text);
    Block head = blocks.get(0);
    return new ManagedPolicy(
        head.heading(),
        head.text("path"),
        blocks.stream().skip(1).map(block -> readPermission(block, new TreeMap<>())).toList());
  }

  static String referencePath(String service) {
    return "actions/" + service + ".txt";
  }

  /** The profiles' files, their index and the list of who holds each action, by path. */
  public static Map<String, String> writeProfiles(List<Profile> profiles) {
    Map<String, String> files = new TreeMap<>();
    List<Block> index = new ArrayList<>();
    Map<String, Set<String>> holders = new TreeMap<>();
    for (Profile profile : profiles) {
      files.put(profilePath(profile.name()), writeProfile(profile));
      var entry = new Block(profile.name());
      entry.put("features", profile.featureNames());
      index.add(entry);
      for (Permission held : profile.permissions()) {
        holders.computeIfAbsent(held.action(), key -> new LinkedHashSet<>()).add(profile.name());
      }
    }
    Map<String, Block> groups = new TreeMap<>();
    holders.forEach(
        (action, names) ->
            groups.computeIfAbsent(String.join(" ", names), Block::new).put("action", action));
    files.put(INDEX, Block.write(GENERATED, index));
    files.put(HOLDERS, Block.write(GENERATED, List.copyOf(groups.values())));
    return files;
  }

  /** The action reference's files, one for each service, by path. */
  public static Map<String, String> writeReference(List<Action> actions) {
    Map<String, List<Block>> services = new TreeMap<>();
    for (Action action : actions) {
      var block = new Block(action.name());
      block.put("access", action.accessLevel());
      block.put("risks", action.risks());
      block.put("keys", action.conditionKeys());
      for (ResourceType type : action.resourceTypes()) {
        Stream<String> head =
            Stream.of(type.name(), type.required() ? "required" : "optional", type.arn());
        block.put("resource", Stream.concat(head, type.conditionKeys().stream()).toList());
      }
      String path = referencePath(ActionReference.serviceOf(action.name()));
      services.computeIfAbsent(path, key -> new ArrayList<>()).add(block);
    }
    Map<String, String> files = new TreeMap<>();
    services.forEach((path, blocks) -> files.put(path, Block.write(GENERATED, blocks)));
    return files;
  }

  static Action readAction(Block block) {
    List<ResourceType> types = new ArrayList<>();
    for (String line : block.all("resource")) {
      List<String> words = Block.split(line);
      boolean required = words.get(1).equals("required");
      types.add(
          new ResourceType(words.get(0), words.get(2), required, words.subList(3, words.size())));
    }
    return new Action(
        block.heading(), block.text("access"), types, block.words("keys"), block.words("risks"));
  }

  public static Profile readProfile(String text) {
    List<Block> blocks = Block.parse(text);
    Block head = blocks.get(0);
    Bindings defaults = Bindings.NONE;
    for (String line : head.all("default")) {
      String[] pair = line.split("=", 2);
      defaults = defaults.with(Coded.parse(Variable.class, "variable", pair[0]), pair[1]);
    }
    // A profile names a few releases hundreds of times, and parsing one takes a regex.
    Map<String, Release> releases = new TreeMap<>();
    List<Feature> features = new ArrayList<>();
    List<Permission> permissions = new ArrayList<>();
    for (Block block : blocks.subList(1, blocks.size())) {
      if (block.heading().startsWith(FEATURE)) {
        features.add(
            new Feature(
                block.heading().substring(FEATURE.length()),
                block.text("description"),
                block.has("on-by-default"),
                Release.parse(block.text("default-since")).orElse(null),
                block.has("switch") ? SpecSwitch.parse(block.text("switch")) : null));
      } else {
        permissions.add(readPermission(block, releases));
      }
    }
    return new Profile(
        head.heading(),
        Coded.parse(Tool.class, "tool", head.text("tool")),
        head.text("description"),
        head.all("releases").stream()
            .flatMap(line -> Block.split(line).stream())
            .map(name -> releases.computeIfAbsent(name, Release::of))
            .toList(),
        features,
        defaults,
        permissions);
  }

  private static Permission readPermission(Block block, Map<String, Release> releases) {
    List<Condition> conditions = new ArrayList<>();
    for (String line : block.all("condition")) {
      List<String> words = Block.split(line);
      conditions.add(new Condition(words.get(0), words.get(1), words.subList(2, words.size())));
    }
    List<Phase> phases = new ArrayList<>();
    for (String phase : block.words("phases")) {
      phases.add(Coded.parse(Phase.class, "phase", phase));
    }
    String dropped = block.text("dropped-in");
    return new Permission(
        block.heading(),
        block.all("resource"),
        conditions,
        block.words("features"),
        !block.has("may-be-automatic"),
        block.words("siblings"),
        new Provenance(
            block.has("since") ? releases.computeIfAbsent(block.text("since"), Release::of) : null,
            dropped.isEmpty() ? null : releases.computeIfAbsent(dropped, Release::of),
            block.text("source"),
            block.has("upstream-gap"),
            block.has("optional")),
        block.text("why"),
        phases);
  }

  private static String writeProfile(Profile profile) {
    var head = new Block(profile.name());
    head.put("tool", profile.tool().code());
    head.put("description", profile.description());
    // One line for each minor version keeps a new release's diff short.
    Map<String, List<String>> series = new LinkedHashMap<>();
    for (Release release : profile.releases()) {
      series
          .computeIfAbsent(release.major() + "." + release.minor(), key -> new ArrayList<>())
          .add(release.toString());
    }
    series.values().forEach(names -> head.put("releases", names));
    new TreeMap<>(profile.defaults().values())
        .forEach((variable, value) -> head.put("default", variable.code() + "=" + value));
    List<Block> blocks = new ArrayList<>(List.of(head));
    for (Feature feature : profile.features()) {
      var block = new Block(FEATURE + feature.name());
      block.put("description", feature.description());
      block.flag("on-by-default", feature.onByDefault());
      block.put("default-since", Objects.toString(feature.defaultSince(), ""));
      block.put("switch", Objects.toString(feature.specSwitch(), ""));
      blocks.add(block);
    }
    profile.permissions().forEach(permission -> blocks.add(writePermission(permission)));
    return Block.write(GENERATED, blocks);
  }

  private static Block writePermission(Permission permission) {
    var block = new Block(permission.action());
    permission.resources().forEach(resource -> block.put("resource", resource));
    for (Condition test : permission.conditions()) {
      Stream<String> head = Stream.of(test.operator(), test.key());
      block.put("condition", Stream.concat(head, test.values().stream()).toList());
    }
    Provenance provenance = permission.provenance();
    block.put("features", permission.features());
    block.put("phases", permission.phases().stream().map(Phase::code).toList());
    block.put("since", Objects.toString(provenance.since(), ""));
    block.put("dropped-in", Objects.toString(provenance.droppedIn(), ""));
    block.flag("upstream-gap", provenance.gap());
    block.flag("optional", provenance.optional());
    block.flag("may-be-automatic", !permission.sensitive());
    block.put("siblings", permission.siblings());
    block.put("why", permission.why());
    block.put("source", provenance.source());
    return block;
  }
}
