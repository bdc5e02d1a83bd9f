package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stack's storage: JSON items that are read consistently and written in transactions. Each item
 * has a revision, and a write names the revision that it replaces. So when two workers change one
 * item, one commit fails, and that worker reads again and decides again.
 */
public interface Store {
  /** The most writes that one commit can hold. */
  int LARGEST_COMMIT = 100;

  /** Sorts after every character that a sort key holds, so it can end a {@link #range}. */
  String LAST = "~";

  /** Separate tables, so that IAM can say which function writes which. */
  enum Table {
    /** What triage saw. Nothing in it is trusted. */
    FINDINGS,
    /** States, approvals, holds, the pause, the budget and the history. */
    LEDGER,
    /** Announcements that are still to be delivered. */
    OUTBOX
  }

  /** An item's address. */
  record Key(Table table, String partition, String sort) {}

  /**
   * A stored item.
   *
   * @param revision 1 when first written, and one more at each write
   * @param expires when the store may drop it
   */
  record Item(Key key, long revision, JsonNode body, @Nullable Instant expires) {}

  /** One part of a commit. */
  sealed interface Write {
    Key key();
  }

  /** Writes the item if the stored one has the revision before it; revision 0 means absent. */
  record Put(Item item) implements Write {
    @Override
    public Key key() {
      return item.key();
    }
  }

  /** Writes nothing, and fails the commit unless the item still has this revision. */
  record Check(Key key, long revision) implements Write {}

  /** Removes the item, if it is there. */
  record Delete(Key key) implements Write {}

  /** A time as text of fixed length, which sorts as the time does. */
  static String sortKey(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Those of the items that exist. */
  Map<Key, Item> getAll(Collection<Key> keys);

  default Optional<Item> get(Key key) {
    return Optional.ofNullable(getAll(List.of(key)).get(key));
  }

  /** A partition's items whose sort key starts with the prefix, in order. */
  List<Item> list(Table table, String partition, String prefix);

  /**
   * A partition's items whose sort key is from {@code first} to {@code last}, both included, in
   * order. The stream may read them only as they are consumed, so it need not fit in memory.
   */
  default Stream<Item> range(Table table, String partition, String first, String last) {
    return list(table, partition, "").stream()
        .filter(item -> item.key().sort().compareTo(first) >= 0)
        .filter(item -> item.key().sort().compareTo(last) <= 0);
  }

  /** Makes all of the writes, or none and returns false if another writer came first. */
  boolean commit(List<Write> writes);
}
