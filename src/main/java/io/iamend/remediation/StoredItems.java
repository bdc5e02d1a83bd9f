package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Store.Item;
import io.iamend.remediation.Store.Table;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where each kind of item is stored, and the format version that each carries. */
final class StoredItems {
  /** Raise it only for a change that an older release would misread, and keep reading this one. */
  static final int FORMAT = 1;

  static final String OBSERVATIONS = "finding";
  static final String CASES = "case";
  static final String HISTORY = "history";
  static final String NOTICES = "notice";
  static final Store.Key PAUSE = new Store.Key(Table.LEDGER, "control", "pause");
  static final Store.Key BUDGET = new Store.Key(Table.LEDGER, "control", "budget");
  static final Store.Key DIGEST = new Store.Key(Table.OUTBOX, "digest", "last");

  private StoredItems() {}

  static Store.Key observation(String id) {
    return new Store.Key(Table.FINDINGS, OBSERVATIONS, id);
  }

  static Store.Key seenEvents(String source, String minute) {
    return new Store.Key(Table.FINDINGS, "seen#" + source, minute);
  }

  static Store.Key allowance(String source) {
    return new Store.Key(Table.FINDINGS, "allowance#" + source, "-");
  }

  static Store.Key caseOf(String id) {
    return new Store.Key(Table.LEDGER, CASES, id);
  }

  static Store.Key incident(String id) {
    return new Store.Key(Table.LEDGER, "incident", id);
  }

  static Store.Key history(Transition transition) {
    return new Store.Key(
        Table.LEDGER, HISTORY, numbered(transition.subject(), transition.sequence()));
  }

  static Store.Key holds(String principal) {
    return new Store.Key(Table.LEDGER, "holds", principal);
  }

  static Store.Key usedToken(String token) {
    return new Store.Key(Table.LEDGER, "used#" + Sha256.hex(token), "-");
  }

  static Store.Key notice(String subject, int sequence) {
    return new Store.Key(Table.OUTBOX, NOTICES, numbered(subject, sequence));
  }

  static Store.Key progress(String subject) {
    return new Store.Key(Table.OUTBOX, "progress", subject);
  }

  static Store.Put put(Store.Key key, long replacedRevision, ObjectNode body) {
    return put(key, replacedRevision, body, null);
  }

  static Store.Put put(
      Store.Key key, long replacedRevision, ObjectNode body, @Nullable Instant expires) {
    ObjectNode stamped = Json.object().put("format", FORMAT).setAll(body);
    return new Store.Put(new Item(key, replacedRevision + 1, stamped, expires));
  }

  static long revision(@Nullable Item item) {
    return item == null ? 0 : item.revision();
  }

  /** The item's content, or an empty object where there is no item. */
  static JsonNode body(@Nullable Item item) {
    return item == null ? Json.object() : read(item, Function.identity());
  }

  /** Reads an item, or throws an {@link InputException} that names it. */
  static <T> T read(Item item, Function<JsonNode, T> reader) {
    String name = "stored item " + item.key().partition() + "/" + item.key().sort();
    int format = item.body().path("format").asInt();
    if (format > FORMAT) {
      throw new InputException(
          name + " has format " + format + ", from a newer iamend; this one reads " + FORMAT);
    }
    if (format < 1) {
      throw new InputException(name + " is damaged: it has no format version");
    }
    try {
      return reader.apply(item.body());
    } catch (RuntimeException e) {
      throw new InputException(name + " is damaged: " + e.getMessage(), e);
    }
  }

  /** Reads all that can be read, so that one damaged item holds up no other. */
  static <T> List<T> readEach(
      List<Item> items, Function<Item, T> reader, Consumer<InputException> damaged) {
    List<T> values = new ArrayList<>();
    for (Item item : items) {
      try {
        values.add(reader.apply(item));
      } catch (InputException e) {
        damaged.accept(e);
      }
    }
    return values;
  }

  private static String numbered(String subject, int sequence) {
    return String.format(Locale.ROOT, "%s#%08d", subject, sequence);
  }
}
