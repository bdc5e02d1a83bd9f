package io.iamend.remediation;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings that have a case's very patch, because another of its actions was denied. Only one
 * of them may hold a grant: a second copy would spend quota, and outlive a revert of the first. The
 * ledger is asked and not IAM, so a grant that someone has just removed still counts.
 */
final class Twins {
  private final List<Store.Key> keys;
  private final Map<Store.Key, Store.Item> items;
  private final @Nullable String principalId;
  private final Ports ports;

  private Twins(Case of, Function<String, Store.Key> keyOf, Ports ports) {
    this.keys = of.basis.decision().twinIds().stream().map(keyOf).toList();
    this.items = keys.isEmpty() ? Map.of() : ports.store().getAll(keys);
    this.principalId = of.basis.principalId();
    this.ports = ports;
  }

  static Twins of(Case one, Ports ports) {
    return new Twins(one, Items::caseOf, ports);
  }

  /** The latest denial of any action in the case's patch. */
  static Optional<Instant> lastDenial(Case one, Ports ports) {
    Stream<Observation> others = new Twins(one, Items::observation, ports).read(Observation::read);
    return Stream.concat(Stream.ofNullable(one.seen), others)
        .flatMap(seen -> Stream.ofNullable(seen.finding().lastSeen()))
        .max(Comparator.naturalOrder());
  }

  /** Names the twin whose grant is on the same incarnation of the principal, or on its way. */
  Optional<Status> granted() {
    return read(Case::read)
        .filter(twin -> twin.grant != null && twin.grant.closing == null)
        .filter(twin -> principalId == null || principalId.equals(twin.basis.principalId()))
        .map(twin -> "Finding " + twin.id + " grants this very patch; follow or revert that one.")
        .map(detail -> new Status(State.RETIRED, "same-grant", detail))
        .findFirst();
  }

  /** Fails a commit if a twin has changed since it was read. */
  List<Store.Write> unchanged() {
    return keys.stream()
        .<Store.Write>map(key -> new Store.Check(key, Items.revision(items.get(key))))
        .toList();
  }

  private <T> Stream<T> read(Function<Store.Item, T> reader) {
    return Items.readEach(List.copyOf(items.values()), reader, ports::reportDamage).stream();
  }
}
