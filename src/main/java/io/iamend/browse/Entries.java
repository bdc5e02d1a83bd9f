package io.iamend.browse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Permission.Provenance;
import io.iamend.catalog.Phase;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.config.Configuration;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One permission, as text and as JSON. */
final class Entries {
  private Entries() {}

  static List<String> lines(String lead, Profile profile, Permission permission) {
    List<String> facts = new ArrayList<>();
    Release since = profile.firstRelease(permission);
    Provenance provenance = permission.provenance();
    facts.add(since == null ? origin(provenance) : "since " + since);
    Release dropped = droppedIn(profile, permission);
    if (dropped != null) {
      facts.add("dropped in " + dropped);
    }
    if (!permission.features().isEmpty()) {
      facts.add("with " + String.join(" or ", permission.features()));
    }
    if (!permission.phases().isEmpty()) {
      facts.add("to " + String.join(", ", phases(permission)));
    }
    if (provenance.gap()) {
      facts.add("upstream gap");
    }
    if (provenance.optional()) {
      facts.add("some clusters rightly lack it");
    }
    facts.add(permission.sensitive() ? "sensitive" : "may be automatic");
    List<String> lines = new ArrayList<>();
    lines.add(lead + permission.action() + "  (" + String.join("; ", facts) + ")");
    if (!permission.resources().equals(List.of("*"))) {
      permission.resources().forEach(resource -> lines.add("      on " + resource));
    }
    permission.conditions().forEach(condition -> lines.add("      if " + condition));
    if (!permission.why().isEmpty()) {
      lines.add("      " + permission.why());
    }
    return lines;
  }

  static ObjectNode json(Profile profile, Permission permission) {
    Provenance provenance = permission.provenance();
    ObjectNode node =
        Json.object().put("profile", profile.name()).put("action", permission.action());
    node.set("resources", Json.array(permission.resources()));
    node.set("conditions", PolicyJson.writeConditions(permission.conditions()));
    node.set("features", Json.array(permission.features()));
    node.set("phases", Json.array(phases(permission)));
    node.set("siblings", Json.array(permission.siblings()));
    return node.put("sensitive", permission.sensitive())
        .put("gap", provenance.gap())
        .put("optional", provenance.optional())
        .put("since", Objects.toString(profile.firstRelease(permission), null))
        .put("droppedIn", Objects.toString(droppedIn(profile, permission), null))
        .put("why", permission.why())
        .put("source", provenance.source());
  }

  /** The entry in which the same form goes on under other features, where this one ends. */
  static Optional<Permission> successor(Profile profile, Permission permission) {
    Release end = permission.provenance().droppedIn();
    return profile.permissions().stream()
        .filter(next -> end != null && end.equals(next.provenance().since()))
        .filter(permission::hasFormOf)
        .findFirst();
  }

  private static @Nullable Release droppedIn(Profile profile, Permission permission) {
    Optional<Permission> next = successor(profile, permission);
    return next.isPresent() ? droppedIn(profile, next.get()) : permission.provenance().droppedIn();
  }

  private static String origin(Provenance provenance) {
    return provenance.source().equals(Configuration.SOURCE)
        ? "from the configuration"
        : "from " + provenance.source();
  }

  private static List<String> phases(Permission permission) {
    return permission.phases().stream().map(Phase::code).toList();
  }
}
