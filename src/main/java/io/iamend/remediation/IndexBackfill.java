package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Store.Table;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds the index rows that tables from before the index lack. It goes through the cases and then
 * the findings in the order of their ids, and changes none of them.
 *
 * <p>Each page of rows is committed together with the last id that it covers. So a run that is
 * interrupted loses nothing, two runs at once cannot both commit a page, and the next run goes on
 * from that id. Work goes on meanwhile, because whatever is saved now gets its rows at once.
 *
 * <p>The index is complete only after a whole pass finds no case without rows. During a deployment,
 * a worker of the old version can still save a case that the first pass has gone by.
 */
final class IndexBackfill {
  // A run takes at most a third of the writer's timeout, and the next sweep asks for the rest.
  private static final Duration LONGEST_RUN = Duration.ofSeconds(20);
  private static final int MOST_LOST_RACES = 5;
  private static final int PAGE = Store.LARGEST_COMMIT - 1;
  private static final int MOST_ROWS_OF_A_CASE = 3;

  private final Ports ports;
  private final Store store;
  private final Instant deadline;
  private long revision;
  private ObjectNode progress = Json.object();

  IndexBackfill(Ports ports) {
    this.ports = ports;
    this.store = ports.store();
    this.deadline = ports.now().plus(LONGEST_RUN);
  }

  /** Empty tables are not marked as indexed, because they may yet be filled from a backup. */
  static boolean hasWork(Store store) {
    return store.range(Table.LEDGER, StoredItems.CASES, "", Store.LAST).findAny().isPresent()
        || store
            .range(Table.FINDINGS, StoredItems.OBSERVATIONS, "", Store.LAST)
            .findAny()
            .isPresent();
  }

  void run() {
    for (int lost = 0; lost < MOST_LOST_RACES && ports.now().isBefore(deadline); lost++) {
      Store.Item item = store.get(CaseIndex.BACKFILL).orElse(null);
      revision = StoredItems.revision(item);
      progress = StoredItems.body(item).deepCopy();
      if (progress.path("complete").asBoolean()) {
        return;
      }
      if (indexCases() && indexFindings()) {
        boolean complete = !progress.path("added").asBoolean();
        commit(List.of(), Json.object().put("complete", complete));
        ports.telemetry().log("index-pass-ended", Map.of("complete", String.valueOf(complete)));
        return;
      }
    }
  }

  /** Whether it reached the end. */
  private boolean indexCases() {
    Iterator<Store.Item> items = remaining(Table.LEDGER, StoredItems.CASES);
    while (items.hasNext()) {
      List<CaseIndex.Entry> page = new ArrayList<>();
      int rows = 0;
      while (items.hasNext() && rows + MOST_ROWS_OF_A_CASE <= PAGE) {
        CaseIndex.Entry entry = entryOf(items.next());
        page.add(entry);
        rows += entry.dueAt() == null ? 1 : MOST_ROWS_OF_A_CASE;
      }
      String last = page.get(page.size() - 1).id();
      List<Store.Write> missing = CaseIndex.missingRows(store, page);
      if (!missing.isEmpty()) {
        progress.put("added", true);
      }
      if (!commit(missing, progress.put(StoredItems.CASES, last))) {
        return false;
      }
    }
    return true;
  }

  /** A case that cannot be read is indexed as open, so that listings go on reporting it. */
  private CaseIndex.Entry entryOf(Store.Item item) {
    try {
      return Case.read(item).indexEntry(ports.now());
    } catch (InputException e) {
      ports.reportDamage(e);
      return new CaseIndex.Entry(item.key().sort(), null, "", null, State.OPEN, ports.now(), null);
    }
  }

  /** Whether it reached the end. Few findings need a row, so a page can cover many of them. */
  private boolean indexFindings() {
    Iterator<Store.Item> items = remaining(Table.FINDINGS, StoredItems.OBSERVATIONS);
    while (items.hasNext()) {
      List<Store.Item> page = new ArrayList<>();
      while (items.hasNext() && page.size() < PAGE) {
        page.add(items.next());
      }
      String last = page.get(page.size() - 1).key().sort();
      if (!commit(missingRows(page), progress.put(StoredItems.OBSERVATIONS, last))) {
        return false;
      }
    }
    return true;
  }

  /** A row for each unknown principal's finding, and for each other that has no case yet. */
  private List<Store.Write> missingRows(List<Store.Item> page) {
    Set<Store.Key> cases =
        store
            .getAll(page.stream().map(item -> StoredItems.caseOf(item.key().sort())).toList())
            .keySet();
    List<Store.Write> rows = new ArrayList<>();
    for (Store.Item item : page) {
      for (Observation seen :
          StoredItems.readEach(List.of(item), Observation::read, ports::reportDamage)) {
        boolean needsCase =
            !Observation.isUnknown(seen.finding().decision())
                && !cases.contains(StoredItems.caseOf(item.key().sort()));
        rows.addAll(ObservationIndex.rows(null, seen, item.revision(), needsCase));
      }
    }
    if (!rows.isEmpty()) {
      Set<Store.Key> stored = store.getAll(rows.stream().map(Store.Write::key).toList()).keySet();
      rows.removeIf(row -> stored.contains(row.key()));
    }
    return rows;
  }

  private Iterator<Store.Item> remaining(Table table, String partition) {
    String done = progress.path(partition).asText();
    return store
        .range(table, partition, done, Store.LAST)
        .filter(item -> !item.key().sort().equals(done))
        .iterator();
  }

  /** Whether the page was committed and there is time for another. */
  private boolean commit(List<Store.Write> rows, ObjectNode reached) {
    List<Store.Write> writes = new ArrayList<>(rows);
    writes.add(StoredItems.put(CaseIndex.BACKFILL, revision++, reached));
    return store.commit(writes) && ports.now().isBefore(deadline);
  }
}
