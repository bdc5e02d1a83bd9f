package io.iamend.remediation;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.text.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A store with DynamoDB's rules for transactions and item sizes. */
final class MemoryStore implements Store {
  final NavigableMap<Key, Item> items =
      new TreeMap<>(
          Comparator.comparing(Key::table).thenComparing(Key::partition).thenComparing(Key::sort));
  long itemsRead;
  private final Wire wire;

  MemoryStore(Wire wire) {
    this.wire = wire;
  }

  @Override
  public Map<Key, Item> getAll(Collection<Key> keys) {
    return wire.call(
        "store.get",
        () ->
            keys.stream()
                .filter(items::containsKey)
                .distinct()
                .collect(Collectors.toMap(Function.identity(), key -> counted(items.get(key)))));
  }

  @Override
  public List<Item> list(Table table, String partition, String prefix) {
    return range(table, partition, prefix, prefix + LAST).toList();
  }

  @Override
  public Stream<Item> range(Table table, String partition, String first, String last) {
    var from = new Key(table, partition, first);
    var to = new Key(table, partition, last);
    return wire
        .call("store.list", () -> List.copyOf(items.subMap(from, true, to, true).values()))
        .stream()
        .map(this::counted);
  }

  private Item counted(Item item) {
    itemsRead++;
    return item;
  }

  @Override
  public boolean commit(List<Write> writes) {
    assertThat(writes.stream().map(Write::key).toList())
        .doesNotHaveDuplicates()
        .hasSizeBetween(1, LARGEST_COMMIT);
    return wire.call(
        "store.commit",
        () -> {
          boolean current = writes.stream().allMatch(this::isCurrent);
          if (current) {
            writes.forEach(this::apply);
          }
          return current;
        });
  }

  private boolean isCurrent(Write write) {
    long stored = StoredItems.revision(items.get(write.key()));
    return write instanceof Put put
        ? put.item().revision() == stored + 1
        : !(write instanceof Check check) || check.revision() == stored;
  }

  private void apply(Write write) {
    if (write instanceof Put put) {
      Item item = put.item();
      String text = Json.compact(item.body());
      assertThat(text.length()).isLessThan(400_000);
      items.put(
          item.key(), new Item(item.key(), item.revision(), Json.parse(text), item.expires()));
    } else if (write instanceof Delete) {
      items.remove(write.key());
    }
  }
}
