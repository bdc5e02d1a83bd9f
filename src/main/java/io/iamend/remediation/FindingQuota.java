package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How many new findings one source has opened today. A pod can invent any number of names, so each
 * kind of finding has its own limit, and junk of one kind cannot crowd out another.
 */
final class FindingQuota {
  static final int WITHOUT_PATCH = 20;
  static final int PER_PATCHED_ACTION = 10;
  private static final int PER_PATCHED_VERDICT = 50;

  private final Store.Key key;
  private final long revision;
  private final String day;
  private final ObjectNode used;
  private boolean changed;

  FindingQuota(Store.Key key, Store.@Nullable Item item, Instant now) {
    this.key = key;
    this.revision = StoredItems.revision(item);
    this.day = LocalDate.ofInstant(now, ZoneOffset.UTC).toString();
    JsonNode body = StoredItems.body(item);
    this.used =
        body.path("day").asText().equals(day) && body.path("used") instanceof ObjectNode stored
            ? stored.deepCopy()
            : Json.object();
  }

  /** Takes room for a new finding, if there is any. */
  boolean admit(Decision decision) {
    Map<String, Integer> limits = new TreeMap<>();
    if (decision.patch() == null) {
      limits.put("no-patch", WITHOUT_PATCH);
    } else {
      limits.put(decision.verdict().code(), PER_PATCHED_VERDICT);
      limits.put(decision.verdict().code() + " " + decision.action(), PER_PATCHED_ACTION);
    }
    if (limits.entrySet().stream().anyMatch(l -> used.path(l.getKey()).asInt() >= l.getValue())) {
      return false;
    }
    limits.keySet().forEach(lane -> used.put(lane, used.path(lane).asInt() + 1));
    changed = true;
    return true;
  }

  Optional<Store.Write> write(Instant now) {
    ObjectNode body = Json.object().put("day", day).set("used", used);
    return changed
        ? Optional.of(StoredItems.put(key, revision, body, now.plus(Duration.ofDays(2))))
        : Optional.empty();
  }

  /** The one finding that counts whatever a source is denied past its quota. */
  static Decision overflow(Hearing hearing, Decision refused) {
    boolean named = hearing.denial().caller() instanceof Caller.Iam;
    boolean known = named && !Observation.isUnknown(refused);
    return new Decision(
        named ? refused.principal() : "other callers in account " + hearing.account(),
        named ? refused.profile() : null,
        named ? refused.cluster() : null,
        null,
        Cause.UNSTATED,
        known ? Verdict.UNEXPECTED : Verdict.UNKNOWN_PRINCIPAL,
        known ? "too-many-findings" : "too-many-unknown-findings",
        null,
        null,
        false,
        new Decision.Advice(
            "This caller was denied more different things today than iamend tracks one by one, so"
                + " the rest are counted here. Something may be probing what it can reach.",
            "Export its denials from CloudTrail and run `iamend explain` on them.",
            List.of(),
            List.of()));
  }
}
