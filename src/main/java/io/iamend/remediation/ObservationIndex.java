package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Store.Table;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Small rows in the findings table that say what triage has heard lately, so that nobody has to
 * read every finding to learn that. Triage writes them with its counts, so they are not trusted:
 * they can add work, and they have no say in which cases are due or listed.
 *
 * <p>A finding that deserves a case gets a {@code heard} row for each ten minutes in which it is
 * denied, and the sweep deletes the row once the writer has taken it up. An unknown principal's
 * finding gets an {@code unknown} row for each day, which expires with the finding.
 */
final class ObservationIndex {
  /** How long an unknown principal's finding is kept after its last denial. */
  static final Duration UNKNOWN_KEPT = Duration.ofDays(30);

  private static final String HEARD = "heard";
  private static final String UNKNOWN = "unknown";
  private static final Duration HEARD_ROW_SPAN = Duration.ofMinutes(10);
  private static final Duration UNKNOWN_ROW_SPAN = Duration.ofDays(1);

  /** The most rows that one change of a finding adds. */
  static final int MOST_ROWS = 2;

  private ObservationIndex() {}

  /**
   * The rows to commit with a finding's new count.
   *
   * @param revision the finding's after this change, which keeps the rows' keys apart
   */
  static List<Store.Write> rows(
      @Nullable Observation before, Observation after, long revision, boolean deservesCase) {
    Instant time = after.forwardedAt();
    String id = after.finding().id();
    String sort = Store.sortKey(time) + "#" + id + "#" + revision;
    ObjectNode body = Json.object().put("id", id);
    List<Store.Write> rows = new ArrayList<>();
    if (deservesCase && startsSpan(before, after, HEARD_ROW_SPAN)) {
      rows.add(StoredItems.put(new Store.Key(Table.FINDINGS, HEARD, sort), 0, body));
    }
    if (Observation.isUnknown(after.finding().decision())
        && startsSpan(before, after, UNKNOWN_ROW_SPAN)) {
      Instant expires = time.plus(UNKNOWN_KEPT).plus(UNKNOWN_ROW_SPAN);
      rows.add(StoredItems.put(new Store.Key(Table.FINDINGS, UNKNOWN, sort), 0, body, expires));
    }
    return rows;
  }

  /** The rows that the sweep has not deleted yet, oldest first. */
  static Stream<Store.Item> heard(Store store) {
    return store.range(Table.FINDINGS, HEARD, "", Store.LAST);
  }

  /** The ids of unknown principals' findings that were denied on or after the time's UTC day. */
  static Stream<String> unknownSince(Store store, Instant time) {
    return store
        .range(
            Table.FINDINGS, UNKNOWN, Store.sortKey(time.truncatedTo(ChronoUnit.DAYS)), Store.LAST)
        .map(ObservationIndex::idOf)
        .distinct();
  }

  static String idOf(Store.Item row) {
    return row.body().path("id").asText();
  }

  static boolean isBefore(Store.Item row, Instant time) {
    return row.key().sort().compareTo(Store.sortKey(time)) < 0;
  }

  private static boolean startsSpan(
      @Nullable Observation before, Observation after, Duration span) {
    return before == null
        || before.forwardedAt().getEpochSecond() / span.toSeconds()
            != after.forwardedAt().getEpochSecond() / span.toSeconds();
  }
}
