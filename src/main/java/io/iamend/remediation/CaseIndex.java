package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Store.Table;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Small rows in the ledger that say which cases are due, which are active and when the others were
 * closed, so that neither a sweep nor a listing has to read every case.
 *
 * <p>The rows change in the same transaction as their case, and only a role that can write the
 * ledger can write them. They only say where to look: a reader still loads the case and goes by
 * that, so a row that is out of date costs one needless read.
 *
 * <p>For example, a grant has an {@code active} row under its principal, and a {@code due} row
 * under the time of the writer's next look. Each look moves the second row. When the grant is
 * retired, a {@code closed#retired} row is added, and the other two go once nothing more is due.
 */
final class CaseIndex {
  /** Written by {@link IndexBackfill}, which adds the rows for cases that have none. */
  static final Store.Key BACKFILL = new Store.Key(Table.LEDGER, "control", "index");

  private static final String ACTIVE = "active";
  private static final String DUE = "due";
  private static final String CLOSED = "closed#";

  // An hour is long enough to verify a grant, and to see the lasting fix that follows most alerts.
  private static final Duration BUSY = Duration.ofHours(1);
  private static final Duration SHORTEST_WAIT = Duration.ofHours(1);
  private static final Duration LONGEST_WAIT = Duration.ofHours(6);
  private static final int IDLE_TIME_PER_WAIT = 24;

  /**
   * What the index holds about one case.
   *
   * @param dueAt when the writer should next look at it; null if only a denial or a person can
   *     change it
   */
  record Entry(
      String id,
      @Nullable String principal,
      String account,
      @Nullable String cluster,
      State state,
      Instant changedAt,
      @Nullable Instant dueAt) {}

  /** What a listing can filter by before it loads the case. */
  record Row(String id, String state, String account, @Nullable String cluster) {
    static Row read(Store.Item item) {
      JsonNode body = item.body();
      return new Row(
          body.path("id").asText(),
          body.path("state").asText(),
          body.path("account").asText(),
          body.path("cluster").textValue());
    }
  }

  private CaseIndex() {}

  /** The writes that bring a case's rows up to date, to commit with the case. */
  static List<Store.Write> update(Store store, Entry entry) {
    Store.Key key = activeKey(entry);
    Store.Item active = store.get(key).orElse(null);
    List<Store.Write> writes = new ArrayList<>();
    if (isClosed(entry.state()) && !isIndexedAs(active, entry)) {
      closedRow(store, entry).ifPresent(writes::add);
    }
    writes.addAll(activeRows(entry, active));
    return writes;
  }

  /**
   * When the writer should next look at a case that IAM could change. That is at every sweep for
   * the hour after its last activity. After that the wait is an hour, and grows to six hours over
   * the first six idle days. A deadline that is still ahead is never passed.
   */
  static Instant nextLook(
      String id, Instant lastActivity, Instant now, @Nullable Instant... deadlines) {
    Duration idle = Duration.between(lastActivity, now);
    if (idle.compareTo(BUSY) < 0) {
      // Any time that has passed will do. A round one moves the row less often in a storm.
      return Collections.min(List.of(lastActivity, now)).truncatedTo(ChronoUnit.HOURS);
    }
    long hours = idle.dividedBy(IDLE_TIME_PER_WAIT).toHours();
    long wait =
        Duration.ofHours(Math.max(SHORTEST_WAIT.toHours(), Math.min(LONGEST_WAIT.toHours(), hours)))
            .toSeconds();
    // Each case has its own phase, so that cases which went idle together are not due together.
    long phase = Math.floorMod(id.hashCode(), wait);
    long seconds = now.getEpochSecond();
    Instant next = Instant.ofEpochSecond(seconds + wait - Math.floorMod(seconds - phase, wait));
    for (Instant deadline : deadlines) {
      if (deadline != null && deadline.isAfter(now) && deadline.isBefore(next)) {
        next = deadline;
      }
    }
    return next;
  }

  /** Whether every case has its rows. Until then, a reader must go through the cases themselves. */
  static boolean isComplete(Store store) {
    return store.get(BACKFILL).map(item -> item.body().path("complete").asBoolean()).orElse(false);
  }

  /** The ids of the cases that are due, the longest overdue first. */
  static Stream<String> due(Store store, Instant now) {
    return store
        .range(Table.LEDGER, DUE, "", Store.sortKey(now) + Store.LAST)
        .map(item -> Row.read(item).id());
  }

  /** The cases that are open, granted or still due. */
  static Stream<Row> active(Store store) {
    return store.range(Table.LEDGER, ACTIVE, "", Store.LAST).map(Row::read);
  }

  static Stream<Row> activeOf(Store store, String principal) {
    return store.list(Table.LEDGER, ACTIVE, prefixOf(principal)).stream().map(Row::read);
  }

  /** The cases that were closed in this state at or after the time. Some have since reopened. */
  static Stream<Row> closed(Store store, State state, Instant since) {
    return store
        .range(Table.LEDGER, CLOSED + state.code(), Store.sortKey(since), Store.LAST)
        .map(Row::read);
  }

  static boolean anyClosedBefore(Store store, Instant time) {
    return Stream.of(State.values())
        .filter(CaseIndex::isClosed)
        .anyMatch(
            state ->
                store
                    .range(Table.LEDGER, CLOSED + state.code(), "", Store.sortKey(time))
                    .findAny()
                    .isPresent());
  }

  static boolean isClosed(State state) {
    return switch (state) {
      case REJECTED, REVERTED, RETIRED, EXPIRED -> true;
      case OPEN, AWAITING_APPROVAL, APPLIED, VERIFIED, FAILED -> false;
    };
  }

  /** Every row that a case with none needs, but for those that are stored already. */
  static List<Store.Write> missingRows(Store store, List<Entry> entries) {
    List<Store.Key> keys = new ArrayList<>();
    for (Entry entry : entries) {
      keys.add(activeKey(entry));
      keys.add(closedKey(entry));
    }
    Map<Store.Key, Store.Item> stored = store.getAll(keys);
    List<Store.Write> writes = new ArrayList<>();
    for (Entry entry : entries) {
      if (isClosed(entry.state()) && !stored.containsKey(closedKey(entry))) {
        writes.add(StoredItems.put(closedKey(entry), 0, body(entry)));
      }
      if (!stored.containsKey(activeKey(entry))) {
        writes.addAll(activeRows(entry, null));
      }
    }
    return writes;
  }

  private static Optional<Store.Write> closedRow(Store store, Entry entry) {
    Store.Key key = closedKey(entry);
    return store.get(key).isPresent()
        ? Optional.empty()
        : Optional.of(StoredItems.put(key, 0, body(entry)));
  }

  private static boolean isIndexedAs(Store.@Nullable Item active, Entry entry) {
    return active != null
        && active.body().path("state").asText().equals(entry.state().code())
        && active.body().path("changedAt").asText().equals(Store.sortKey(entry.changedAt()));
  }

  private static List<Store.Write> activeRows(Entry entry, Store.@Nullable Item active) {
    String before = active == null ? null : active.body().path("due").textValue();
    String after = entry.dueAt() == null ? null : Store.sortKey(entry.dueAt()) + "#" + entry.id();
    List<Store.Write> writes = new ArrayList<>();
    if (!Objects.equals(before, after)) {
      if (before != null) {
        writes.add(new Store.Delete(new Store.Key(Table.LEDGER, DUE, before)));
      }
      if (after != null) {
        ObjectNode id = Json.object().put("id", entry.id());
        writes.add(StoredItems.put(new Store.Key(Table.LEDGER, DUE, after), 0, id));
      }
    }
    if (after == null && isClosed(entry.state())) {
      if (active != null) {
        writes.add(new Store.Delete(active.key()));
      }
    } else if (!writes.isEmpty() || !isIndexedAs(active, entry)) {
      writes.add(
          StoredItems.put(
              activeKey(entry), StoredItems.revision(active), body(entry).put("due", after)));
    }
    return writes;
  }

  private static ObjectNode body(Entry entry) {
    return Json.object()
        .put("id", entry.id())
        .put("state", entry.state().code())
        .put("account", entry.account())
        .put("cluster", entry.cluster())
        .put("changedAt", Store.sortKey(entry.changedAt()));
  }

  private static Store.Key activeKey(Entry entry) {
    return new Store.Key(Table.LEDGER, ACTIVE, prefixOf(entry.principal()) + entry.id());
  }

  private static Store.Key closedKey(Entry entry) {
    return new Store.Key(
        Table.LEDGER,
        CLOSED + entry.state().code(),
        Store.sortKey(entry.changedAt()) + "#" + entry.id());
  }

  // A principal is the same under any path or letter case, as it is for holds.
  private static String prefixOf(@Nullable String principal) {
    return Sha256.hex(Cases.uniqueName(principal)).substring(0, 16) + "#";
  }
}
