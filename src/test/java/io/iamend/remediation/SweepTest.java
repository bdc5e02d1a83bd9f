package io.iamend.remediation;

import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.OTHER_READ;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.STRANGER;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Telemetry.Metric;
import io.iamend.text.Json;
import io.iamend.triage.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a sweep and a listing read, and that the index hides nothing. */
class SweepTest {
  private static final Duration TEN_MINUTES = Duration.ofMinutes(10);
  private static final Set<String> INDEX_PARTITIONS = Set.of("active", "due", "heard", "unknown");

  private final World world = new World();

  @Test
  void closedFindingsAddNothingToASweepOrToAListingOfOpenOnes() {
    String open = world.deny(ASKED, READ);
    settle();
    long sweep = itemsReadBy(() -> new Sweep(world.ports()).run());
    long listing =
        itemsReadBy(() -> assertThat(ids(FindingFilter.NOT_CLOSED)).containsExactly(open));

    rejectMany(30);
    settle();

    assertThat(itemsReadBy(() -> new Sweep(world.ports()).run())).isEqualTo(sweep);
    assertThat(itemsReadBy(() -> ids(FindingFilter.NOT_CLOSED))).isEqualTo(listing);
    assertThat(ids(inState(State.REJECTED))).hasSize(30);
  }

  @Test
  void anIdleGrantIsReadAFewTimesADayAndIsStillRetiredOnceCovered() {
    String id = world.deny(AUTO, READ);
    world.sweepAfter(Duration.ofHours(1));
    world.sweepAfter(Duration.ofDays(7));
    world.sweepAfter(TEN_MINUTES);
    long before = world.wire.count("iam.read");

    sweepFor(Duration.ofDays(1));
    long reads = world.wire.count("iam.read") - before;
    world.iam.set(AUTO, "kops", allow(READ));
    sweepFor(Duration.ofHours(6).plus(TEN_MINUTES));

    assertThat(reads).isBetween(4L, 12L);
    assertThat(world.status(id)).isEqualTo("retired/covered");
  }

  @Test
  void aChangeOfConfigurationHasEveryOpenFindingDecidedAgainAtOnce() {
    String id = world.deny(ASKED, READ);
    settle();

    world.configure(World.YAML.replaceFirst("mode: approval", "mode: auto"));
    world.sweepAfter(Duration.ZERO);

    assertThat(world.get(id).state()).isEqualTo(State.APPLIED);
  }

  @Test
  void aFindingWhoseMessageWasLostIsOpenedHoweverLongTheWriterWasDown() {
    world.deny(ASKED, READ);
    settle();
    String id = world.triage(AUTO, READ);
    for (int day = 0; day < 3; day++) {
      world.now = world.now.plus(Duration.ofDays(1));
      new Sweep(world.ports()).run();
      world.writerQueue.clear();
    }
    assertThat(ids(FindingFilter.NOT_CLOSED)).contains(id);

    world.sweepAfter(TEN_MINUTES);

    assertThat(world.get(id).state()).isEqualTo(State.APPLIED);
  }

  @Test
  void nothingThatTriageWritesHidesACaseOrStopsItsRetirement() {
    String id = world.deny(AUTO, READ);
    settle();
    world.store.items.replaceAll(
        (key, item) ->
            key.table() == Store.Table.FINDINGS
                ? new Store.Item(key, 1, Json.object(), null)
                : item);
    var junk = new Store.Key(Store.Table.FINDINGS, "heard", "9999");
    world.store.items.put(junk, new Store.Item(junk, 1, Json.object(), null));
    assertThat(ids(FindingFilter.NOT_CLOSED)).containsExactly(id);

    world.iam.set(AUTO, "kops", allow(READ));
    world.sweepAfter(Duration.ofHours(7));

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void tablesWithNoIndexAreIndexedInPlaceWhereverThatIsInterrupted() {
    String granted = world.deny(AUTO, READ);
    String unknown = world.deny(STRANGER, READ);
    rejectMany(110);
    String neverOpened = world.triage(ASKED, OTHER_READ);
    world.writerQueue.clear();
    world.store.items.keySet().removeIf(SweepTest::isIndex);
    Map<Store.Key, Store.Item> old = Map.copyOf(world.store.items);
    assertThat(ids(FindingFilter.NOT_CLOSED)).containsOnly(granted, unknown, neverOpened);

    int crashes = 0;
    for (; !CaseIndex.isComplete(world.store) && crashes < 50; crashes++) {
      world.wire.crashAt("after store.commit");
      assertThatThrownBy(() -> world.write(Upkeep.INDEX)).isInstanceOf(Wire.Crash.class);
    }

    assertThat(crashes).isBetween(4, 49);
    assertThat(world.store.items).containsAllEntriesOf(old);
    assertThat(ids(FindingFilter.NOT_CLOSED)).containsOnly(granted, unknown, neverOpened);
    assertThat(ids(inState(State.REJECTED))).hasSize(110);
    world.iam.set(AUTO, "kops", allow(READ));
    world.sweepAfter(TEN_MINUTES);
    assertThat(world.get(granted).state()).isEqualTo(State.RETIRED);
    assertThat(world.history(neverOpened)).isNotEmpty();
  }

  @Test
  void aCaseThatAnOldWorkerSavesDuringTheFirstPassIsFoundByTheSecond() {
    List<String> ids = Stream.of(world.deny(AUTO, READ), world.deny(ASKED, READ)).sorted().toList();
    world.store.items.keySet().removeIf(SweepTest::isIndex);
    Store.Item late = world.store.items.remove(StoredItems.caseOf(ids.get(0)));

    world.write(Upkeep.INDEX);
    world.store.items.put(late.key(), late);
    world.write(Upkeep.INDEX);
    world.write(Upkeep.INDEX);

    assertThat(CaseIndex.isComplete(world.store)).isTrue();
    assertThat(CaseIndex.active(world.store).map(CaseIndex.Row::id)).containsAll(ids);
  }

  @Test
  void aSpokeWhoseCanaryStopsIsReportedUntilItReturnsOrIsForgotten() {
    PrincipalArn canary = World.role("iamend/canary/spoke/canary");
    Runnable chirp =
        () ->
            new Intake(world.ports())
                .record(List.of(world.denial(canary, "dynamodb:DescribeLimits")));

    chirp.run();
    assertThat(silentSpokesAfter(Duration.ofMinutes(50))).isZero();
    assertThat(silentSpokesAfter(Duration.ofMinutes(20))).isOne();
    chirp.run();
    assertThat(world.metrics).doesNotContainKeys(Metric.CANARIES, Metric.OWN_DENIALS);
    assertThat(silentSpokesAfter(TEN_MINUTES)).isZero();
    assertThat(silentSpokesAfter(Duration.ofDays(2))).isOne();
    assertThat(silentSpokesAfter(Duration.ofDays(2))).isZero();
  }

  @Test
  void thePeriodsHistoryNamesPrincipalAndActionAndReadsNoOlderFinding() {
    rejectMany(30);
    String id = world.deny(ASKED, READ);
    settle();
    Instant since = world.now;
    world.command(LEAD, Command.reject(id));
    world.command(LEAD, Command.pause());
    world.now = world.now.plus(TEN_MINUTES);
    Instant until = world.now;
    world.command(LEAD, Command.resume());
    var everything = new FindingFilter(Set.of(), Set.of(), Set.of(), null);
    List<HistoryLine> lines = new ArrayList<>();

    long read = itemsReadBy(() -> lines.addAll(world.findings.history(everything, since, until)));

    assertThat(read).isLessThan(30);
    assertThat(lines)
        .filteredOn(line -> !line.transition().subject().startsWith(Incident.ID_PREFIX))
        .map(line -> line.transition().kind().code() + " " + line.principal() + " " + line.action())
        .containsOnly("rejected " + ASKED + " " + READ, "paused null null");
  }

  @Test
  void eachChangeOfVersionConfigurationOrWritesIsInTheHistoryOnce() {
    Deployments.record(world.ports(), "1.0", "aaa");
    int first = world.findings.history(Deployments.SUBJECT).size();
    Deployments.record(world.ports(), "1.0", "aaa");
    world.configure(
        World.YAML.replace("approvals: 2", "approvals: 1").replace("on-call,", "night,"));
    Deployments.record(world.ports(), "1.0", "bbb");
    world.fence = new Fence(World.ACCOUNT, Set.of(), false, List.of(), null);
    Deployments.record(world.ports(), "1.1", "bbb");

    assertThat(world.findings.history(Deployments.SUBJECT).stream().skip(first))
        .map(Transition::detail)
        .containsExactly(
            "The configuration's digest is bbb, and was aaa. Changed scopes: twice."
                + " Added approvers: night. Removed approvers: on-call.",
            "iamend's version is 1.1, and was 1.0.",
            "Writes are off.");
  }

  private long silentSpokesAfter(Duration wait) {
    world.metrics.clear();
    world.sweepAfter(wait);
    return world.metrics.getOrDefault(Metric.SILENT_SPOKES, 0L);
  }

  private static boolean isIndex(Store.Key key) {
    return INDEX_PARTITIONS.contains(key.partition()) || key.partition().startsWith("closed#");
  }

  private void rejectMany(int count) {
    for (int n = 0; n < count; n++) {
      PrincipalArn role = World.role("nodes.asked.c" + n + ".example.com");
      world.iam.create(role);
      world.command(LEAD, Command.reject(world.deny(role, READ)));
    }
  }

  /** Lets the index be built and every finding go idle. */
  private void settle() {
    for (int sweep = 0; sweep < 3; sweep++) {
      world.sweepAfter(Duration.ofHours(1));
    }
  }

  private void sweepFor(Duration time) {
    for (long n = time.dividedBy(TEN_MINUTES); n > 0; n--) {
      world.sweepAfter(TEN_MINUTES);
    }
  }

  private long itemsReadBy(Runnable work) {
    long before = world.store.itemsRead;
    work.run();
    return world.store.itemsRead - before;
  }

  private List<String> ids(FindingFilter filter) {
    return world.findings.matching(filter).stream().map(TrackedFinding::id).toList();
  }

  private static FindingFilter inState(State state) {
    return new FindingFilter(Set.of(state), Set.of(), Set.of(), null);
  }
}
