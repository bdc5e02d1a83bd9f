package io.iamend.remediation;

import java.util.ArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import io.iamend.text.InputException;
import java.time.Instant;
import io.iamend.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Sha256;
import io.iamend.remediation.Store.Item;
import io.iamend.remediation.Store.Key;
import io.iamend.remediation.Store.Table;

/** Where each kind of item is stored, and the format version that each carries. */
final class Items {
  /** Raise it only for a change that an older release would misread, and keep reading this one. */
  static final int FORMAT = 1;

  static final String OBSERVATIONS = "finding";
  static final String CASES = "case";
  static final String HISTORY = "history";
  static final String NOTICES = "notice";
  static final Key PAUSE = new Key(Table.LEDGER, "control", "pause");
  static final Key BUDGET = new Key(Table.LEDGER, "control", "budget");
  static final Key DIGEST = new Key(Table.OUTBOX, "digest", "last");

  private Items() {}

  static Key observation(String id) {
    return new Key(Table.FINDINGS, OBSERVATIONS, id);
  }

  static Key seenEvents(String source, String minute) {
    return new Key(Table.FINDINGS, "seen#" + source, minute);
  }

  static Key allowance(String source) {
    return new Key(Table.FINDINGS, "allowance#" + source, "-");
  }

  static Key caseOf(String id) {
    return new Key(Table.LEDGER, CASES, id);
  }

  static Key history(Transition transition) {
    return new Key(Table.LEDGER, HISTORY, numbered(transition.subject(), transition.sequence()));
  }

  static Key holds(String principal) {
    return new Key(Table.LEDGER, "holds", principal);
  }

  static Key usedToken(String token) {
    return new Key(Table.LEDGER, "used#" + Sha256.hex(token), "-");
  }

  static Key notice(String subject, int sequence) {
    return new Key(Table.OUTBOX, NOTICES, numbered(subject, sequence));
  }

  static Key progress(String subject) {
    return new Key(Table.OUTBOX, "progress", subject);
  }

  /** Names a principal as IAM does: without its path, and whatever its case. */
  static String nameOf(PrincipalArn principal) {
    String name = principal.name().toLowerCase(Locale.ROOT);
    return principal.account() + "/" + principal.kind().code() + "/" + name;
  }

  static Store.Put put(Key key, long replacedRevision, ObjectNode body) {
    return put(key, replacedRevision, body, null);
  }

  static Store.Put put(Key key, long replacedRevision, ObjectNode body, @Nullable Instant expires) {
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
