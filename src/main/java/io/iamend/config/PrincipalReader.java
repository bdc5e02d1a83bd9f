package io.iamend.config;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.text.Coded;
import io.iamend.text.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the entries under {@code principals}. */
final class PrincipalReader {
  private static final List<Variable> DECLARABLE =
      List.of(
          Variable.CLUSTER,
          Variable.DNS_ZONE,
          Variable.REGION,
          Variable.NAME_PREFIX,
          Variable.NAME_SUFFIX,
          Variable.KMS_ALIAS_PREFIX,
          Variable.BUCKET_PREFIX,
          Variable.KMS_KEY,
          Variable.DISCOVERY_BUCKET,
          Variable.OPERATOR_ROLE,
          Variable.VPC_ID,
          Variable.AUTO_SCALING_GROUP);

  private final Catalog catalog;
  private final String gitHubApi;

  PrincipalReader(Catalog catalog, Optional<Setting> github) {
    this.catalog = catalog;
    this.gitHubApi =
        github
            .flatMap(setting -> setting.withKeys("apiUrl").optional("apiUrl"))
            .map(PrincipalReader::apiUrl)
            .orElse("https://api.github.com");
  }

  PrincipalEntry read(Setting entry) {
    entry.withKeys(
        Stream.concat(
                Stream.of(
                    "match",
                    "profile",
                    "release",
                    "features",
                    "tight",
                    "source",
                    "stateStore",
                    "slackChannel",
                    "managedBy"),
                DECLARABLE.stream().map(PrincipalEntry::keyFor))
            .toArray(String[]::new));
    Optional<String> profile = entry.optional("profile").map(this::profile);
    return new PrincipalEntry(
        Patterns.principal(entry.required("match")),
        profile.orElse(null),
        entry.optional("release").map(release -> release.as(Release::of)).orElse(null),
        entry.optional("features").isEmpty()
            ? null
            : entry.list("features", feature -> feature(feature, profile)),
        bindings(entry),
        entry.optional("tight").map(Setting::flag).orElse(false),
        entry.optional("source").map(this::source).orElse(null),
        entry.optional("slackChannel").map(Patterns::slackChannel).orElse(null),
        entry
            .optional("managedBy")
            .map(setting -> setting.as(code -> Coded.parse(ManagedBy.class, "manager", code)))
            .orElse(null));
  }

  private static Bindings bindings(Setting entry) {
    Bindings bindings =
        entry
            .optional("stateStore")
            .map(store -> store.as(Bindings.NONE::withStateStore))
            .orElse(Bindings.NONE);
    for (Variable variable : DECLARABLE) {
      bindings =
          entry
              .optional(PrincipalEntry.keyFor(variable))
              .map(setting -> setting.as(value -> Bindings.NONE.with(variable, value)))
              .orElse(Bindings.NONE)
              .orElse(bindings);
    }
    return bindings;
  }

  // A cluster's features are often copied to each of its roles, so any profile's name is accepted.
  private String feature(Setting setting, Optional<String> profile) {
    String name = setting.text().replaceFirst("^" + PrincipalEntry.FEATURE_OFF, "");
    List<String> known = featuresOf(catalog.profileNames());
    if (known.contains(name)) {
      return setting.text();
    }
    throw setting.error(
        Spelling.unknown(
            "feature", name, profile.map(List::of).map(this::featuresOf).orElse(known)));
  }

  private List<String> featuresOf(List<String> profiles) {
    return profiles.stream()
        .flatMap(name -> catalog.featureNames(name).stream())
        .distinct()
        .sorted()
        .toList();
  }

  private String profile(Setting setting) {
    if (!catalog.profileNames().contains(setting.text())) {
      throw setting.error(Spelling.unknown("profile", setting.text(), catalog.profileNames()));
    }
    return setting.text();
  }

  private PrincipalEntry.SourceFile source(Setting source) {
    source.withKeys("repository", "path", "branch");
    String segments = "(?!(.*/)?\\.\\.?(/|$))[^/\\p{Cc}]+(/[^/\\p{Cc}]+)*";
    return new PrincipalEntry.SourceFile(
        source.required("repository").matching("[\\w-]+/(?!\\.\\.?$)[\\w.-]+", "OWNER/NAME"),
        source.required("path").matching(segments, "a path from the repository's root"),
        source.optional("branch").map(s -> s.matching(segments, "a branch name")).orElse(null),
        gitHubApi);
  }

  // The token is sent there, so only loopback may go without TLS.
  private static String apiUrl(Setting setting) {
    return setting
        .matching(
            "(https://[\\w.-]+|http://(127\\.0\\.0\\.1|localhost))(:\\d{1,5})?(/[\\w./-]*)?",
            "an address such as https://github.example.com/api/v3")
        .replaceFirst("/$", "");
  }
}
