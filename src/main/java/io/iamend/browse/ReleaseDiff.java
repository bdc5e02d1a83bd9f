package io.iamend.browse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.plan.NearestRelease;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a move from one release to another adds to a profile and drops from it. */
public final class ReleaseDiff {
  private ReleaseDiff() {}

  /** A permission whose limits change is dropped in one form and added in another. */
  public static Answer of(Profile profile, String from, String to) {
    NearestRelease first = NearestRelease.of(profile, from);
    NearestRelease second = NearestRelease.of(profile, to);
    Release before = first.release();
    Release after = second.release();
    if (profile.releases().isEmpty() || before == null || after == null) {
      throw new InputException(profile.name() + " has no releases to compare");
    }
    List<Permission> old = grantedIn(profile, before);
    List<Permission> current = grantedIn(profile, after);
    List<Permission> added = lacking(current, old);
    List<Permission> dropped = lacking(old, current);
    List<Permission> regrouped =
        current.stream()
            .filter(
                now ->
                    old.stream()
                        .anyMatch(
                            was ->
                                was.hasFormOf(now)
                                    && was.features().isEmpty() != now.features().isEmpty()))
            .toList();

    List<String> lines = new ArrayList<>();
    lines.add(
        "%s from %s to %s: %d added, %d dropped"
            .formatted(profile.name(), before, after, added.size(), dropped.size()));
    ObjectNode json =
        Json.object()
            .put("profile", profile.name())
            .put("from", before.toString())
            .put("to", after.toString());
    section("Added", "+ ", added, profile, lines, json.putArray("added"));
    section("Dropped", "- ", dropped, profile, lines, json.putArray("dropped"));
    section(
        "Kept, but now tied to a feature or no longer tied to one",
        "~ ",
        regrouped,
        profile,
        lines,
        json.putArray("featuresChanged"));
    List<String> notices =
        Stream.of(first, second)
            .flatMap(nearest -> Stream.ofNullable(nearest.notice()))
            .distinct()
            .toList();
    return new Answer(lines, json, notices);
  }

  // A gap is known only for the release whose source was read, so it would always look new.
  private static List<Permission> grantedIn(Profile profile, Release release) {
    return profile.permissions().stream()
        .filter(held -> held.provenance().includes(release) && !held.provenance().gap())
        .toList();
  }

  private static List<Permission> lacking(List<Permission> these, List<Permission> others) {
    return these.stream().filter(one -> others.stream().noneMatch(one::hasFormOf)).toList();
  }

  private static void section(
      String title,
      String mark,
      List<Permission> permissions,
      Profile profile,
      List<String> lines,
      ArrayNode json) {
    if (!permissions.isEmpty()) {
      lines.addAll(List.of("", title));
    }
    for (Permission permission : permissions) {
      lines.addAll(Entries.lines(mark, profile, permission));
      json.add(Entries.json(profile, permission));
    }
  }
}
