package io.iamend.remediation;

import io.iamend.text.InputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Joins the ledger's cases with triage's counts. Nothing that triage writes can hide a case. */
final class Cases {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");

  private Cases() {}

  static Optional<Case> find(Store store, String id, Consumer<InputException> damaged) {
    if (!ID.matcher(id).matches()) {
      return Optional.empty();
    }
    var items = store.getAll(List.of(Items.caseOf(id), Items.observation(id)));
    List<Case> saved = Stream.ofNullable(items.get(Items.caseOf(id))).map(Case::read).toList();
    List<Store.Item> seen = Stream.ofNullable(items.get(Items.observation(id))).toList();
    return join(saved, Items.readEach(seen, Observation::read, damaged)).stream().findFirst();
  }

  static List<Case> all(Store store, Consumer<InputException> damaged) {
    List<Store.Item> seen = store.list(Store.Table.FINDINGS, Items.OBSERVATIONS, "");
    return join(saved(store, damaged), Items.readEach(seen, Observation::read, damaged));
  }

  static List<Case> saved(Store store, Consumer<InputException> damaged) {
    return Items.readEach(store.list(Store.Table.LEDGER, Items.CASES, ""), Case::read, damaged);
  }

  private static List<Case> join(List<Case> saved, List<Observation> observations) {
    Map<String, Case> byId = new TreeMap<>();
    saved.forEach(one -> byId.put(one.id, one));
    for (Observation seen : observations) {
      byId.computeIfAbsent(seen.finding().id(), id -> Case.of(seen)).seen = seen;
    }
    return List.copyOf(byId.values());
  }
}
