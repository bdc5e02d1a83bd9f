package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Adds each change of iamend's version, its configuration and its write parameters to the audit
 * history. The writer does this before its first work in a process, so the history shows which
 * configuration every grant was made under. The first sweep after a deployment prompts it too.
 */
@Internal
public final class Deployments {
  /** The subject of these lines of the history, and of the sweep's prompt. */
  public static final String SUBJECT = "deployment";

  private static final Store.Key LAST = new Store.Key(Store.Table.LEDGER, "control", SUBJECT);
  private static final List<String> PARTS = List.of("scopes", "approvers");

  private Deployments() {}

  /** Records whatever differs from the last record. {@code digest} is the configuration file's. */
  public static void record(Ports ports, String version, String digest) {
    Store.Item item = ports.store().get(LAST).orElse(null);
    JsonNode before = StoredItems.body(item);
    ObjectNode after = describe(ports, version, digest);
    Map<String, String> changes = changes(before, after);
    if (changes.isEmpty()) {
      return;
    }
    int sequence = before.path("sequence").asInt();
    List<Store.Write> writes = new ArrayList<>();
    for (var change : changes.entrySet()) {
      var line =
          new Transition(
              SUBJECT,
              ++sequence,
              ports.now(),
              Transition.SYSTEM,
              Transition.Kind.UPDATED,
              null,
              change.getKey(),
              change.getValue(),
              null);
      writes.add(StoredItems.put(StoredItems.history(line), 0, line.toJson()));
    }
    writes.add(StoredItems.put(LAST, StoredItems.revision(item), after.put("sequence", sequence)));
    // Losing this race means that another worker has just recorded the same deployment.
    ports.store().commit(writes);
  }

  /** A sentence for each change, by its code. */
  private static Map<String, String> changes(JsonNode before, JsonNode after) {
    Map<String, String> changes = new LinkedHashMap<>();
    if (!before.path("version").equals(after.path("version"))) {
      changes.put("version-changed", "iamend's version is " + nowAndThen("version", before, after));
    }
    if (!before.path("digest").equals(after.path("digest"))) {
      var text = new StringBuilder("The configuration's digest is ");
      text.append(nowAndThen("digest", before, after));
      if (after.has("scopes")) {
        PARTS.forEach(part -> text.append(differences(part, before.path(part), after.path(part))));
      } else {
        text.append(" It is invalid, so nothing is granted.");
      }
      changes.put("configuration-changed", text.toString());
    }
    if (!before.path("writes").equals(after.path("writes"))) {
      changes.put("parameters-changed", after.path("writes").asText());
    }
    return changes;
  }

  private static ObjectNode describe(Ports ports, String version, String digest) {
    ObjectNode node =
        Json.object()
            .put("version", version)
            .put("digest", digest)
            .put("writes", writesOf(ports.fence()));
    try {
      Configuration configuration = ports.configuration().get();
      ObjectNode scopes = node.putObject("scopes");
      configuration.scopes().forEach(scope -> scopes.put(scope.name(), scope.fingerprint()));
      ObjectNode approvers = node.putObject("approvers");
      for (Approver person : configuration.approvers()) {
        approvers.put(person.name(), Sha256.hex(person.iam() + " " + person.slack()));
      }
    } catch (InputException e) {
      ports.telemetry().failure("bad-configuration", SUBJECT, e);
    }
    return node;
  }

  private static String writesOf(Fence fence) {
    if (fence.writable().isEmpty()) {
      return "Writes are off.";
    }
    return "Writes are on for %s, %s."
        .formatted(
            String.join(", ", fence.writable()),
            fence.boundary() == null
                ? "with no boundary required"
                : "under the boundary " + fence.boundary());
  }

  private static String nowAndThen(String field, JsonNode before, JsonNode after) {
    return after.path(field).asText()
        + (before.has(field) ? ", and was " + before.path(field).asText() + "." : ".");
  }

  /** For example " Added scopes: reads. Changed scopes: prod." */
  private static String differences(String part, JsonNode before, JsonNode after) {
    Map<String, Set<String>> names = new TreeMap<>();
    for (JsonNode side : List.of(before, after)) {
      for (var entry : side.properties()) {
        String name = entry.getKey();
        if (!before.path(name).equals(after.path(name))) {
          String verb = !before.has(name) ? "Added" : after.has(name) ? "Changed" : "Removed";
          names.computeIfAbsent(verb, key -> new TreeSet<>()).add(name);
        }
      }
    }
    return names.entrySet().stream()
        .map(e -> " %s %s: %s.".formatted(e.getKey(), part, String.join(", ", e.getValue())))
        .collect(Collectors.joining());
  }
}
