package io.iamend.config;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Sensitivity;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.text.Coded;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The bundled catalog, with the profiles and permissions that the configuration adds. */
record OwnProfiles(Catalog bundled, Map<String, Profile> own) implements Catalog {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([^{}]*)}}");
  private static final String OPERATOR =
      "(ForAllValues:|ForAnyValue:)?(String(Not)?(Equals(IgnoreCase)?|Like)|Arn(Not)?(Equals|Like)"
          + "|(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)"
          + "|Bool|BinaryEquals|(Not)?IpAddress)(IfExists)?|Null";

  static Catalog addTo(Catalog bundled, List<Setting> settings) {
    Map<String, Profile> own = new LinkedHashMap<>();
    for (Setting setting : settings) {
      Profile profile = read(setting, bundled);
      if (own.put(profile.name(), profile) != null) {
        throw setting.required("name").error("\"" + profile.name() + "\" is listed twice");
      }
    }
    return own.isEmpty() ? bundled : new OwnProfiles(bundled, own);
  }

  @Override
  public List<String> profileNames() {
    return Stream.concat(bundled.profileNames().stream(), own.keySet().stream())
        .distinct()
        .toList();
  }

  @Override
  public Optional<Profile> find(String name) {
    return Optional.ofNullable(own.get(name)).or(() -> bundled.find(name));
  }

  // These three ask the bundled catalog, which answers without reading its profiles.
  @Override
  public List<String> featureNames(String profile) {
    Profile changed = own.get(profile);
    return changed == null ? bundled.featureNames(profile) : changed.featureNames();
  }

  @Override
  public Collection<String> actions() {
    Stream<String> added =
        own.values().stream().flatMap(one -> one.permissions().stream()).map(Permission::action);
    return Stream.concat(bundled.actions().stream(), added).distinct().toList();
  }

  @Override
  public List<String> holders(String action) {
    Stream<String> added =
        own.values().stream().filter(one -> !one.forms(action).isEmpty()).map(Profile::name);
    return Stream.concat(bundled.holders(action).stream(), added).distinct().toList();
  }

  private static Profile read(Setting setting, Catalog bundled) {
    setting.withKeys("name", "description", "permissions");
    String name =
        setting.required("name").matching("[a-z][a-z0-9-]*/[a-z0-9.-]+", "a name like acme/backup");
    if (name.matches("(kops|capa)/.*") && bundled.find(name).isEmpty()) {
      throw setting
          .required("name")
          .error(Spelling.unknown("profile", name, bundled.profileNames()));
    }
    String description = setting.optional("description").map(Setting::text).orElse(name);
    Profile base =
        bundled
            .find(name)
            .orElse(
                new Profile(
                    name,
                    Tool.CUSTOM,
                    description,
                    List.of(),
                    List.of(),
                    Bindings.NONE,
                    List.of()));
    List<Permission> permissions = new ArrayList<>(base.permissions());
    setting.nonEmptyList("permissions", OwnProfiles::permissions).forEach(permissions::addAll);
    List<Feature> features = new ArrayList<>(base.features());
    permissions.stream()
        .flatMap(permission -> permission.features().stream())
        .distinct()
        .filter(feature -> !base.featureNames().contains(feature))
        .forEach(
            feature -> features.add(new Feature(feature, "Added in the configuration", false)));
    return new Profile(
        name,
        base.tool(),
        base.description(),
        base.releases(),
        features,
        base.defaults(),
        permissions);
  }

  private static List<Permission> permissions(Setting entry) {
    entry.withKeys("actions", "resources", "condition", "feature", "sensitive", "why");
    List<String> resources = entry.nonEmptyList("resources", OwnProfiles::resource);
    List<Condition> conditions =
        entry.optional("condition").map(OwnProfiles::conditions).orElse(List.of());
    List<String> features = entry.list("feature", s -> s.matching("[a-z][a-z0-9-]*", "a-name"));
    boolean markedSensitive = entry.optional("sensitive").map(Setting::flag).orElse(false);
    String why = entry.optional("why").map(Setting::text).orElse("");
    return entry.nonEmptyList(
        "actions",
        setting -> {
          // A service wildcard would turn any denial into a permission.
          String action =
              setting.matching(
                  "[a-z0-9-]+:[A-Za-z][A-Za-z0-9]*\\*?",
                  "an action such as s3:GetObject or s3:Get*");
          boolean sensitive = Sensitivity.isSensitive(action, resources, conditions);
          if (sensitive && !markedSensitive && entry.optional("sensitive").isPresent()) {
            throw entry
                .required("sensitive")
                .error(action + " is sensitive, and that cannot be waived");
          }
          return new Permission(
              action,
              resources,
              conditions,
              features,
              sensitive || markedSensitive,
              List.of(),
              new Permission.Provenance(null, null, Configuration.SOURCE, false),
              why,
              List.of());
        });
  }

  private static List<Condition> conditions(Setting block) {
    List<Condition> conditions = new ArrayList<>();
    block
        .entries()
        .forEach(
            (operator, keys) -> {
              if (!operator.matches(OPERATOR)) {
                throw keys.error("\"" + operator + "\" is not one of IAM's condition operators");
              }
              for (String key : keys.entries().keySet()) {
                conditions.add(
                    new Condition(
                        operator,
                        template(keys, key),
                        keys.nonEmptyList(key, value -> template(value, value.text()))));
              }
            });
    return conditions;
  }

  private static String resource(Setting setting) {
    return template(setting, setting.matching("\\*|arn:([^:\\s]*:){4}\\S+", "an ARN or \"*\""));
  }

  private static String template(Setting at, String text) {
    PLACEHOLDER
        .matcher(text)
        .results()
        .forEach(
            name -> at.converting(() -> Coded.parse(Variable.class, "variable", name.group(1))));
    return text;
  }
}
