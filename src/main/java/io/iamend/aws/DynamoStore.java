package io.iamend.aws;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.iamend.remediation.Store;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** The store on three DynamoDB tables. An item is its key, a revision, a JSON body and a TTL. */
public final class DynamoStore implements Store {
  private static final int LARGEST_READ = 100;
  private static final int READ_ROUNDS = 6;
  private static final Set<String> LOST_RACE =
      Set.of("ConditionalCheckFailed", "TransactionConflict");

  private final DynamoDbClient client;
  private final Map<Table, String> names;

  public DynamoStore(DynamoDbClient client, String findings, String ledger, String outbox) {
    this.client = client;
    this.names = Map.of(Table.FINDINGS, findings, Table.LEDGER, ledger, Table.OUTBOX, outbox);
  }

  /** The store of a deployed stack, whose outputs name the tables. */
  @Internal
  public static DynamoStore ofStack(AwsClients clients, UnaryOperator<String> outputs) {
    return new DynamoStore(
        clients.build(DynamoDbClient.builder()),
        outputs.apply("FindingsTable"),
        outputs.apply("LedgerTable"),
        outputs.apply("OutboxTable"));
  }

  @Override
  public Optional<Item> get(Key key) {
    var response =
        client.getItem(r -> r.tableName(name(key.table())).key(write(key)).consistentRead(true));
    return response.item().isEmpty()
        ? Optional.empty()
        : Optional.of(read(key.table(), response.item()));
  }

  @Override
  public Map<Key, Item> getAll(Collection<Key> keys) {
    Map<Key, Item> found = new HashMap<>();
    for (List<Key> part : Batches.of(new LinkedHashSet<>(keys), LARGEST_READ)) {
      Map<String, KeysAndAttributes> wanted = request(part);
      for (int round = 0; !wanted.isEmpty(); round++) {
        if (round == READ_ROUNDS) {
          throw new IllegalStateException("DynamoDB is throttling reads of " + wanted.keySet());
        }
        LockSupport.parkNanos(Duration.ofMillis(50L * round * round).toNanos());
        Map<String, KeysAndAttributes> asked = wanted;
        var response = client.batchGetItem(r -> r.requestItems(asked));
        for (Table table : Table.values()) {
          for (var attributes : response.responses().getOrDefault(name(table), List.of())) {
            Item item = read(table, attributes);
            found.put(item.key(), item);
          }
        }
        wanted = response.unprocessedKeys();
      }
    }
    return found;
  }

  @Override
  public List<Item> list(Table table, String partition, String prefix) {
    // DynamoDB refuses an empty string in a key condition.
    return (prefix.isEmpty()
            ? query(table, partition, "", Map.of())
            : query(table, partition, " AND begins_with(sk, :prefix)", Map.of(":prefix", prefix)))
        .toList();
  }

  @Override
  public Stream<Item> range(Table table, String partition, String first, String last) {
    return first.isEmpty()
        ? query(table, partition, " AND sk <= :last", Map.of(":last", last))
        : query(
            table,
            partition,
            " AND sk BETWEEN :first AND :last",
            Map.of(":first", first, ":last", last));
  }

  private Stream<Item> query(
      Table table, String partition, String sortCondition, Map<String, String> bounds) {
    Map<String, AttributeValue> values = new HashMap<>(Map.of(":pk", text(partition)));
    bounds.forEach((name, value) -> values.put(name, text(value)));
    return client
        .queryPaginator(
            r ->
                r.tableName(name(table))
                    .keyConditionExpression("pk = :pk" + sortCondition)
                    .expressionAttributeValues(values)
                    .consistentRead(true))
        .items()
        .stream()
        .map(attributes -> read(table, attributes));
  }

  @Override
  public boolean commit(List<Write> writes) {
    try {
      client.transactWriteItems(r -> r.transactItems(writes.stream().map(this::part).toList()));
      return true;
    } catch (TransactionCanceledException e) {
      if (e.cancellationReasons().stream()
          .map(CancellationReason::code)
          .anyMatch(code -> code != null && LOST_RACE.contains(code))) {
        return false;
      }
      throw e;
    }
  }

  private TransactWriteItem part(Write write) {
    String table = name(write.key().table());
    var part = TransactWriteItem.builder();
    if (write instanceof Put put) {
      long before = put.item().revision() - 1;
      part.put(
          p ->
              p.tableName(table)
                  .item(write(put.item()))
                  .conditionExpression(condition(before))
                  .expressionAttributeValues(values(before)));
    } else if (write instanceof Check check) {
      part.conditionCheck(
          c ->
              c.tableName(table)
                  .key(write(check.key()))
                  .conditionExpression(condition(check.revision()))
                  .expressionAttributeValues(values(check.revision())));
    } else {
      part.delete(d -> d.tableName(table).key(write(write.key())));
    }
    return part.build();
  }

  private static String condition(long revision) {
    return revision == 0 ? "attribute_not_exists(rev)" : "rev = :rev";
  }

  private static @Nullable Map<String, AttributeValue> values(long revision) {
    return revision == 0 ? null : Map.of(":rev", number(revision));
  }

  private Map<String, KeysAndAttributes> request(List<Key> keys) {
    Map<String, KeysAndAttributes> request = new HashMap<>();
    keys.stream()
        .collect(Collectors.groupingBy(key -> name(key.table())))
        .forEach(
            (table, own) ->
                request.put(
                    table,
                    KeysAndAttributes.builder()
                        .keys(own.stream().map(DynamoStore::write).toList())
                        .consistentRead(true)
                        .build()));
    return request;
  }

  private static Map<String, AttributeValue> write(Key key) {
    return Map.of("pk", text(key.partition()), "sk", text(key.sort()));
  }

  private static Map<String, AttributeValue> write(Item item) {
    Map<String, AttributeValue> attributes = new HashMap<>(write(item.key()));
    attributes.put("rev", number(item.revision()));
    attributes.put("body", text(Json.compact(item.body())));
    if (item.expires() != null) {
      attributes.put("expires", number(item.expires().getEpochSecond()));
    }
    return attributes;
  }

  // A damaged item is returned as it is, for its reader to report: it must not fail a whole list.
  private static Item read(Table table, Map<String, AttributeValue> attributes) {
    var key = new Key(table, field(attributes, "pk").s(), field(attributes, "sk").s());
    long expires = whole(field(attributes, "expires"));
    JsonNode body;
    try {
      body = Json.parse(Objects.toString(field(attributes, "body").s(), ""));
    } catch (InputException e) {
      body = MissingNode.getInstance();
    }
    return new Item(
        key,
        whole(field(attributes, "rev")),
        body,
        expires == 0 ? null : Instant.ofEpochSecond(expires));
  }

  private static AttributeValue field(Map<String, AttributeValue> attributes, String name) {
    return attributes.getOrDefault(name, text(""));
  }

  private static long whole(AttributeValue value) {
    return value.n() != null && value.n().matches("\\d{1,15}") ? Long.parseLong(value.n()) : 0;
  }

  private String name(Table table) {
    return requireNonNull(names.get(table));
  }

  private static AttributeValue text(String value) {
    return AttributeValue.fromS(value);
  }

  private static AttributeValue number(long value) {
    return AttributeValue.fromN(Long.toString(value));
  }
}
