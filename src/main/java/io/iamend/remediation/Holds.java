package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Transition.Kind;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import io.iamend.triage.Decision;
import io.iamend.triage.Incident;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One principal's rejections, reverts, expiries and mutes. They name actions and not patches, so
 * they outlast a change of catalog, and a held action cannot come back as another's sibling.
 */
final class Holds {
  /**
   * One decision against automatic grants.
   *
   * @param action the one that was denied, or an incident's id
   * @param patchActions all that the finding's patch would allow
   */
  record Hold(
      String findingId,
      Kind kind,
      String action,
      List<String> patchActions,
      String actor,
      Instant at,
      @Nullable Instant until) {

    /** The status of a case that waits because of this hold. */
    Status status() {
      String what =
          IncidentRecord.isIncidentId(action)
              ? "incident " + action
              : "finding " + findingId + " (" + action + ")";
      return StatusCode.HELD.in(
          State.AWAITING_APPROVAL,
          "It needs a person, because %s was %s by %s.".formatted(what, kind.code(), actor));
    }

    private boolean mutesIncidentOf(Decision decision) {
      return kind == Kind.MUTED && action.equals(Incident.idOf(decision));
    }

    private boolean touches(Decision decision) {
      return mutesIncidentOf(decision)
          || lowerCase(decision.action(), actionsOf(decision)).stream().anyMatch(this::names);
    }

    private boolean names(String wanted) {
      return lowerCase(action, patchActions).stream()
          .anyMatch(held -> Glob.overlaps(held, wanted.toLowerCase(Locale.ROOT)));
    }
  }

  private static final int MOST_NAMED = 8;

  private final Store.Key key;
  private final long revision;
  private final List<Hold> holds;
  private boolean changed;

  Holds(Decision about, Store.@Nullable Item item, Instant now) {
    this.key = keyOf(about.principal());
    this.revision = StoredItems.revision(item);
    this.holds = new ArrayList<>(readAll(item));
    holds.removeIf(hold -> hold.until() != null && !hold.until().isAfter(now));
  }

  static Store.Key keyOf(@Nullable String arn) {
    String principal = String.valueOf(arn);
    return StoredItems.holds(
        PrincipalArn.parse(principal).map(PrincipalArn::uniqueName).orElse(Sha256.hex(principal)));
  }

  /** The principal's holds, with any mute that has ended. */
  static List<Hold> stored(Store store, @Nullable String principal) {
    return readAll(store.get(keyOf(principal)).orElse(null));
  }

  /**
   * A warning for each person whose rejection or revert a grant of these actions would override.
   */
  static List<String> overriddenBy(List<String> actions, List<Hold> holds) {
    Map<String, Set<String>> byDecision = new LinkedHashMap<>();
    for (Hold hold : holds) {
      if (hold.kind() == Kind.REJECTED || hold.kind() == Kind.REVERTED) {
        String decision = hold.kind().code() + " by " + hold.actor();
        actions.stream()
            .filter(hold::names)
            .forEach(one -> byDecision.computeIfAbsent(decision, key -> new TreeSet<>()).add(one));
      }
    }
    List<String> warnings = new ArrayList<>();
    byDecision.forEach(
        (decision, held) -> {
          String names = held.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
          String more =
              held.size() > MOST_NAMED ? " and " + (held.size() - MOST_NAMED) + " more" : "";
          warnings.add("Approving grants what was %s: %s%s.".formatted(decision, names, more));
        });
    return warnings;
  }

  /** The holds that keep the decision's patch from being automatic. */
  List<Hold> against(Decision decision) {
    return holds.stream().filter(hold -> hold.touches(decision)).toList();
  }

  /** Muting a routine finding must not hide an escalation attempt that uses the same action. */
  Optional<Instant> mutedUntil(Decision decision) {
    return holds.stream()
        .filter(
            hold ->
                decision.verdict() != Verdict.UNEXPECTED || hold.findingId().equals(decision.id()))
        .filter(
            hold ->
                hold.mutesIncidentOf(decision)
                    || hold.action().equalsIgnoreCase(String.valueOf(decision.action())))
        .flatMap(hold -> Stream.ofNullable(hold.until()))
        .max(Comparator.naturalOrder());
  }

  void place(Decision decision, Kind kind, String actor, Instant now, @Nullable Instant until) {
    String id = decision.id();
    holds.removeIf(hold -> hold.findingId().equals(id) && hold.kind() == kind);
    String action = Objects.requireNonNullElse(decision.action(), Incident.idOf(decision));
    holds.add(new Hold(id, kind, action, actionsOf(decision), actor, now, until));
    changed = true;
  }

  void muteIncident(String id, String actor, Instant now, Instant until) {
    holds.removeIf(hold -> hold.findingId().equals(id));
    holds.add(new Hold(id, Kind.MUTED, id, List.of(), actor, now, until));
    changed = true;
  }

  /** Lifts a finding's own holds, once people have approved it after all. A mute runs on. */
  void lift(String findingId) {
    changed |= holds.removeIf(h -> h.findingId().equals(findingId) && h.kind() != Kind.MUTED);
  }

  /** Saves them, or where they are unchanged makes sure that they still are. */
  Store.Write write() {
    if (!changed) {
      return new Store.Check(key, revision);
    }
    ObjectNode body = Json.object();
    ArrayNode array = body.putArray("holds");
    for (Hold hold : holds) {
      array
          .addObject()
          .put("findingId", hold.findingId())
          .put("kind", hold.kind().code())
          .put("action", hold.action())
          .put("actor", hold.actor())
          .put("at", hold.at().toString())
          .put("until", Objects.toString(hold.until(), null))
          .set("patchActions", Json.array(hold.patchActions()));
    }
    return StoredItems.put(key, revision, body);
  }

  private static List<Hold> readAll(Store.@Nullable Item item) {
    return StoredFields.list(StoredItems.body(item).path("holds"), Holds::read);
  }

  private static Hold read(JsonNode node) {
    return new Hold(
        node.path("findingId").asText(),
        Coded.parse(Kind.class, "kind of hold", node.path("kind").asText()),
        node.path("action").asText(),
        Json.strings(node.path("patchActions")),
        node.path("actor").asText(),
        StoredFields.requiredInstant(node, "at"),
        StoredFields.instant(node, "until"));
  }

  private static List<String> actionsOf(Decision decision) {
    Patch patch = decision.patch();
    return patch == null ? List.of() : patch.document().actions();
  }

  private static List<String> lowerCase(@Nullable String action, List<String> others) {
    return Stream.concat(Stream.ofNullable(action), others.stream())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .toList();
  }
}
