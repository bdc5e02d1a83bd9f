package io.iamend.remediation;

import io.iamend.policy.Coverage;
import io.iamend.policy.Statement;
import io.iamend.triage.Incident;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cases whose grant would make another's needless, such as a finding that has the very same
 * patch because another of its actions was denied. Only one of them may hold a grant: a second copy
 * would spend quota, and outlive a revert of the first. The ledger is asked and not IAM, so a grant
 * that someone has just removed still counts.
 */
final class SamePatchFindings {
  private final CheckedDecision checked;
  private final List<Store.Key> keys;
  private final Map<Store.Key, Store.Item> items;
  private final List<Case> others = new ArrayList<>();

  SamePatchFindings(Case one, CheckedDecision checked, Ports ports) {
    this.checked = checked;
    this.keys = siblingIds(one).stream().map(StoredItems::caseOf).toList();
    this.items = keys.isEmpty() ? Map.of() : ports.store().getAll(keys);
    others.addAll(
        StoredItems.readEach(List.copyOf(items.values()), Case::read, ports::reportDamage));
    // An earlier catalog may have granted the same action under another patch and id.
    if (one.isIncidentGrant() || one.isNew() || StatusCode.SAME_GRANT.is(one.status())) {
      IncidentRecord.find(ports.store(), Incident.idOf(checked.decision())).stream()
          .flatMap(record -> record.cases(ports.store(), ports::reportDamage).stream())
          .filter(
              other -> !other.id().equals(one.id()) && other.grant() != null && mends(other, one))
          .forEach(others::add);
    }
  }

  /** The latest denial of any action in the case's patch. */
  static Optional<Instant> lastDenial(Case one, Ports ports) {
    List<Store.Key> keys = siblingIds(one).stream().map(StoredItems::observation).toList();
    List<Store.Item> items =
        keys.isEmpty() ? List.of() : List.copyOf(ports.store().getAll(keys).values());
    Stream<Observation> others =
        StoredItems.readEach(items, Observation::read, ports::reportDamage).stream();
    return Stream.concat(Stream.ofNullable(one.seen()), others)
        .flatMap(seen -> Stream.ofNullable(seen.finding().lastSeen()))
        .max(Comparator.naturalOrder());
  }

  /** Names the case whose grant is on the same incarnation of the principal, or on its way. */
  Optional<Status> granted() {
    String principalId = checked.principalId();
    return others.stream()
        .filter(
            other ->
                Optional.ofNullable(other.grant()).filter(g -> g.closing() == null).isPresent())
        .filter(other -> principalId == null || principalId.equals(other.checked().principalId()))
        .map(
            other ->
                other.isIncidentGrant()
                    ? "Incident " + other.incidentId()
                    : "Finding " + other.id())
        .map(name -> name + " already grants this; follow or revert that one.")
        .map(detail -> StatusCode.SAME_GRANT.in(State.RETIRED, detail))
        .findFirst();
  }

  /** Fails a commit if a finding with the same patch has changed since it was read. */
  List<Store.Write> unchanged() {
    return keys.stream()
        .<Store.Write>map(key -> new Store.Check(key, StoredItems.revision(items.get(key))))
        .toList();
  }

  private static boolean mends(Case granted, Case other) {
    List<Statement> statements = granted.checked().patch().statements();
    return other.isIncidentGrant()
        ? Coverage.covers(statements, other.checked().patch())
        : Objects.equals(granted.decision().action(), other.decision().action())
            && other.checked().isDeniedActionCoveredBy(statements);
  }

  private static List<String> siblingIds(Case one) {
    return one.isIncidentGrant() ? List.of() : one.decision().twinIds();
  }
}
