package io.iamend.remediation;

import static java.util.Objects.requireNonNull;

import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads cases from the ledger, each joined with triage's count of its denials. The ledger alone
 * says which cases exist, so nothing that triage writes or damages can hide one.
 */
final class Cases {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");

  private static final int LOADED_TOGETHER = 500;

  private Cases() {}

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  static Optional<Case> find(Store store, String id, Consumer<InputException> damaged) {
    return load(store, List.of(id), damaged).stream().findFirst();
  }

  static List<Case> all(Store store, Consumer<InputException> damaged) {
    List<Store.Item> seen = store.list(Store.Table.FINDINGS, StoredItems.OBSERVATIONS, "");
    return join(saved(store, damaged), StoredItems.readEach(seen, Observation::read, damaged));
  }

  static List<Case> saved(Store store, Consumer<InputException> damaged) {
    return StoredItems.readEach(
        store.list(Store.Table.LEDGER, StoredItems.CASES, ""), Case::read, damaged);
  }

  /** The cases that are open, granted or still due. */
  static List<Case> active(Store store, Consumer<InputException> damaged) {
    return CaseIndex.isComplete(store)
        ? load(store, CaseIndex.active(store).map(CaseIndex.Row::id).toList(), damaged)
        : unindexed(store, damaged);
  }

  /** One principal's cases that are open, granted or still due. */
  static List<Case> activeOf(Store store, String principal, Consumer<InputException> damaged) {
    if (CaseIndex.isComplete(store)) {
      List<String> ids = CaseIndex.activeOf(store, principal).map(CaseIndex.Row::id).toList();
      return load(store, ids, damaged);
    }
    String name = uniqueName(principal);
    return unindexed(store, damaged).stream()
        .filter(one -> uniqueName(one.decision().principal()).equals(name))
        .toList();
  }

  /** Those of the findings that exist, in the order of their ids. */
  static List<Case> load(Store store, Collection<String> ids, Consumer<InputException> damaged) {
    List<Store.Key> keys =
        ids.stream()
            .filter(Cases::isId)
            .distinct()
            .flatMap(id -> Stream.of(StoredItems.caseOf(id), StoredItems.observation(id)))
            .toList();
    Map<Boolean, List<Store.Item>> inLedger =
        (keys.isEmpty() ? List.<Store.Item>of() : store.getAll(keys).values())
            .stream()
                .collect(Collectors.partitioningBy(i -> i.key().table() == Store.Table.LEDGER));
    return join(
        StoredItems.readEach(requireNonNull(inLedger.get(true)), Case::read, damaged),
        StoredItems.readEach(requireNonNull(inLedger.get(false)), Observation::read, damaged));
  }

  /** Loads the findings a few at a time, so that they need not fit in memory together. */
  static void loadEach(
      Store store, List<String> ids, Consumer<InputException> damaged, Consumer<Case> action) {
    for (int from = 0; from < ids.size(); from += LOADED_TOGETHER) {
      load(store, ids.subList(from, Math.min(ids.size(), from + LOADED_TOGETHER)), damaged)
          .forEach(action);
    }
  }

  /** While the index is being built, every case is read, and only the open ones are kept. */
  private static List<Case> unindexed(Store store, Consumer<InputException> damaged) {
    List<String> ids =
        store
            .range(Store.Table.LEDGER, StoredItems.CASES, "", Store.LAST)
            .flatMap(item -> StoredItems.readEach(List.of(item), Case::read, damaged).stream())
            .map(Case::view)
            .filter(one -> one.busy() || !CaseIndex.isClosed(one.state()))
            .map(TrackedFinding::id)
            .toList();
    return load(store, ids, damaged);
  }

  static String uniqueName(@Nullable String principal) {
    String text = String.valueOf(principal);
    return PrincipalArn.parse(text).map(PrincipalArn::uniqueName).orElse(text);
  }

  private static List<Case> join(List<Case> saved, List<Observation> observations) {
    Map<String, Case> byId = new TreeMap<>();
    saved.forEach(one -> byId.put(one.id(), one));
    for (Observation seen : observations) {
      byId.computeIfAbsent(seen.finding().id(), id -> Case.of(seen)).see(seen);
    }
    return List.copyOf(byId.values());
  }
}
