package io.iamend.browse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.DeclaredRelease;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.plan.NearestRelease;
import io.iamend.policy.Glob;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds catalog entries by profile, by action, or by both. */
public final class Search {
  private final Catalog catalog;
  private final @Nullable String release;
  private final List<String> lines = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final List<String> wholeNames = new ArrayList<>();
  private final ObjectNode json = Json.object();
  private final ArrayNode profiles = json.putArray("profiles");

  private Search(Catalog catalog, @Nullable String release) {
    this.catalog = catalog;
    this.release = release;
  }

  /**
   * With no terms, lists the profiles. A term with a slash is a profile; any other is an action, a
   * pattern or a part of a name.
   */
  public static Answer run(Catalog catalog, List<String> terms, @Nullable String release) {
    var search = new Search(catalog, release);
    List<String> names = terms.stream().filter(term -> term.contains("/")).toList();
    List<String> actions = terms.stream().filter(term -> !term.contains("/")).toList();
    if (release != null && names.isEmpty()) {
      throw new InputException(
          "--release needs a profile, since each project numbers its own releases");
    }
    if (terms.isEmpty()) {
      search.overview();
    } else {
      search.entries(names.isEmpty() ? catalog.profileNames() : names, actions);
    }
    return new Answer(search.lines, search.json, search.notices);
  }

  private void overview() {
    int width = catalog.profileNames().stream().mapToInt(String::length).max().orElse(1);
    for (String name : catalog.profileNames()) {
      Profile profile = catalog.profile(name);
      lines.add(name + " ".repeat(width + 2 - name.length()) + profile.description());
      profiles.add(summary(profile));
    }
  }

  private void entries(List<String> names, List<String> actions) {
    ArrayNode permissions = json.putArray("permissions");
    actions.stream().filter(term -> !catalog.holders(term).isEmpty()).forEach(wholeNames::add);
    for (String name : names) {
      Profile profile = catalog.profile(name);
      NearestRelease nearest = NearestRelease.of(profile, release);
      if (nearest.notice() != null) {
        notices.add(nearest.notice());
      }
      // A search for an action spans all releases, since a dropped permission explains an old
      // policy.
      Release shown = release == null && !actions.isEmpty() ? null : nearest.release();
      DeclaredRelease declared =
          shown == null
              ? null
              : DeclaredRelease.of(profile, release == null ? shown : Release.of(release));
      List<Permission> found =
          profile.permissions().stream()
              .filter(held -> actions.isEmpty() || actions.stream().anyMatch(matches(held)))
              .filter(
                  held ->
                      declared == null
                          ? Entries.successor(profile, held).isEmpty()
                          : declared.includes(held))
              .toList();
      if (found.isEmpty() && !actions.isEmpty()) {
        continue;
      }
      profiles.add(summary(profile).put("release", Objects.toString(shown, null)));
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.add(name + (shown == null ? "" : " " + shown));
      if (actions.isEmpty()) {
        describe(profile);
      }
      for (Permission permission : found) {
        lines.addAll(Entries.lines("  ", profile, permission));
        permissions.add(Entries.json(profile, permission));
      }
    }
    if (lines.isEmpty()) {
      lines.add("No entry matches " + String.join(" or ", actions) + "." + hint(actions.get(0)));
    }
  }

  private String hint(String term) {
    if (wholeNames.contains(term)) {
      return " In some release it is held by " + String.join(", ", catalog.holders(term)) + ".";
    }
    return Spelling.nearest(term, term.contains(":") ? catalog.actions() : catalog.profileNames())
        .map(name -> " Did you mean " + name + "?")
        .orElse("");
  }

  private Predicate<String> matches(Permission held) {
    String action = held.action().toLowerCase(Locale.ROOT);
    return term -> {
      String sought = term.toLowerCase(Locale.ROOT);
      boolean whole = Glob.hasWildcard(sought) || wholeNames.contains(term);
      return whole ? held.grants(sought) || Glob.covers(sought, action) : action.contains(sought);
    };
  }

  private void describe(Profile profile) {
    lines.add("  " + profile.description());
    if (!profile.releases().isEmpty()) {
      List<String> known = releases(profile);
      lines.add(
          known.size() == 1
              ? "  Known release: " + known.get(0)
              : "  Known releases: %d, from %s to %s"
                  .formatted(known.size(), known.get(0), known.get(known.size() - 1)));
    }
    if (!profile.features().isEmpty()) {
      lines.addAll(List.of("", "Features"));
    }
    for (Feature feature : profile.features()) {
      String since = feature.defaultSince() == null ? "" : " since " + feature.defaultSince();
      String mark = feature.onByDefault() ? " (default" + since + ")" : "";
      List<String> off = profile.turnedOffBy(feature.name());
      String replaces = off.isEmpty() ? "" : " (instead of " + String.join(", ", off) + ")";
      lines.add("  " + feature.name() + mark + replaces + ": " + feature.description());
    }
    lines.addAll(List.of("", "Permissions"));
  }

  private static ObjectNode summary(Profile profile) {
    ObjectNode node =
        Json.object().put("name", profile.name()).put("description", profile.description());
    node.set("releases", Json.array(releases(profile)));
    ArrayNode features = node.putArray("features");
    for (Feature feature : profile.features()) {
      features
          .addObject()
          .put("name", feature.name())
          .put("description", feature.description())
          .put("default", feature.onByDefault());
    }
    return node;
  }

  private static List<String> releases(Profile profile) {
    return profile.releases().stream().map(Release::toString).toList();
  }
}
