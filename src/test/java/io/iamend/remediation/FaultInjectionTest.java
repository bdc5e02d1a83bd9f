package io.iamend.remediation;

import static io.iamend.remediation.IncidentTest.DENIED;
import static io.iamend.remediation.IncidentTest.MASTERS;
import static io.iamend.remediation.Transition.Kind.GRANTING;
import static io.iamend.remediation.Transition.Kind.REMOVING;
import static io.iamend.remediation.Transition.Kind.REVERTED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.TWICE;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any faults and the retries that AWS would make there is exactly one grant, no grant without
 * a record, no lost finding, and at least one alert. {@code -Diamend.faultSeeds=N} runs more seeds.
 */
class FaultInjectionTest {
  private static final class Outage extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** What is to be granted. */
  enum Subject {
    FINDINGS,
    INCIDENT
  }

  private static final String TWO_PEOPLE =
      IncidentTest.UPGRADED.replace("mode: approval", "mode: approval\n    approvals: 2");

  private static final Command WHOLE_GAP = approvalOfTheWholeGap();

  private final World world = new World();

  /** Deliveries and people's commands: each is repeated until it says that it is done. */
  private final List<BooleanSupplier> pending = new ArrayList<>();

  static Stream<Arguments> seeds() {
    long seeds = Long.getLong("iamend.faultSeeds", 20);
    return Stream.concat(
        LongStream.range(0, seeds).mapToObj(seed -> Arguments.of(Subject.FINDINGS, seed)),
        LongStream.range(0, seeds / 4).mapToObj(seed -> Arguments.of(Subject.INCIDENT, seed)));
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("seeds")
  void faultsDuplicatesReorderingStaleReadsAndConcurrentWorkers(Subject subject, long seed) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    var interleaver = new Interleaver(random);
    boolean revert = random.nextBoolean();
    double faultRate = random.nextDouble() * 0.08;
    plan(subject, revert);
    world.iam.stale = random::nextBoolean;
    world.wire.hook =
        point -> {
          assertEveryGrantHasARecord();
          if (random.nextInt(3) == 0) {
            interleaver.pause();
          }
          if (random.nextDouble() < faultRate) {
            fail(random.nextBoolean());
          }
        };
    for (int round = 0; round < 30; round++) {
      collectMessages();
      Collections.shuffle(pending, random);
      List<Runnable> workers = new ArrayList<>();
      for (BooleanSupplier task : List.copyOf(pending.subList(0, Math.min(3, pending.size())))) {
        pending.remove(task);
        workers.addAll(Collections.nCopies(random.nextInt(3) == 0 ? 2 : 1, () -> attempt(task)));
      }
      if (random.nextInt(5) == 0) {
        workers.add(() -> attempt(this::sweep));
      }
      interleaver.run(workers);
      // Time passes only between rounds, as no worker outlives its lease.
      world.now = world.now.plusSeconds(random.nextInt(100));
      if (round % 2 == 1) {
        world.iam.propagate();
      }
    }
    world.wire.hook = point -> assertEveryGrantHasARecord();
    world.iam.propagate();

    finish();

    assertOutcome(
        subject,
        revert,
        "seed " + seed + ", " + world.findings.history().stream().map(Transition::code).toList());
  }

  @ParameterizedTest(name = "{0}, crash: {1}")
  @CsvSource({"FINDINGS, false", "FINDINGS, true", "INCIDENT, true"})
  void oneFailureAtEachCallInTurn(Subject subject, boolean crash) {
    int points = new FaultInjectionTest().runFailingAt(subject, -1, crash);
    assertThat(points).isGreaterThan(20);
    for (int point = 0; point < points; point++) {
      new FaultInjectionTest().runFailingAt(subject, point, crash);
    }
  }

  private int runFailingAt(Subject subject, int chosen, boolean crash) {
    var reached = new AtomicInteger();
    var afterEffect = new AtomicBoolean();
    plan(subject, true);
    world.wire.hook =
        point -> {
          // Between two effects, a crash leaves the same state wherever it falls. An outage can be
          // caught, so it is also tried before each effect and at the first read after one.
          boolean read = point.matches(".* (store\\.(get|list)|iam\\.read)");
          boolean distinct =
              crash
                  ? !read && point.startsWith("after")
                  : !read || (afterEffect.get() && point.startsWith("before"));
          afterEffect.set(!read);
          if (!read) {
            assertEveryGrantHasARecord();
          }
          if (distinct && reached.getAndIncrement() == chosen) {
            fail(crash);
          }
        };
    finish();
    world.wire.hook = point -> {};
    assertOutcome(subject, true, "failure at point " + chosen);
    return reached.get();
  }

  private void plan(Subject subject, boolean revert) {
    if (subject == Subject.FINDINGS) {
      planFindings(revert);
    } else {
      planIncident(revert);
    }
  }

  private static Command approvalOfTheWholeGap() {
    var rehearsal = new World();
    IncidentTest.prepare(rehearsal);
    rehearsal.configure(TWO_PEOPLE);
    rehearsal.deny(MASTERS, DENIED.get(0));
    return rehearsal.incidents.open().get(0).whole().command();
  }

  /** Two people approve the whole gap while its denials are still arriving, and perhaps revert. */
  private void planIncident(boolean revert) {
    IncidentTest.prepare(world);
    world.configure(TWO_PEOPLE);
    Command approval = WHOLE_GAP;
    List<BooleanSupplier> denials = new ArrayList<>();
    for (String action : DENIED) {
      List<Hearing> batch = List.of(world.denial(MASTERS, action));
      denials.add(() -> new Intake(world.ports()).record(batch).retry().isEmpty());
    }
    pending.addAll(denials.subList(0, 2));
    for (Identity person : List.of(LEAD, ON_CALL)) {
      pending.add(() -> !world.ask(person, approval).code().equals("not-found"));
    }
    pending.add(denials.get(2));
    if (revert) {
      pending.add(
          () ->
              world.ask(LEAD, Command.revert(approval.target())).accepted()
                  || world.findings.history().stream().anyMatch(t -> t.kind() == REVERTED));
    }
  }

  /** Three denials each of an automatic and a two-person finding, and perhaps a revert. */
  private void planFindings(boolean revert) {
    for (int n = 0; n < 3; n++) {
      List<Hearing> batch = List.of(world.denial(AUTO, READ), world.denial(TWICE, READ));
      pending.add(() -> new Intake(world.ports()).record(batch).retry().isEmpty());
    }
    String id = new World().triage(TWICE, READ);
    Command approval = Command.approve(id, allow(READ).hash(), 0);
    for (Identity person : List.of(LEAD, ON_CALL)) {
      pending.add(() -> !world.ask(person, approval).code().equals("not-found"));
    }
    if (revert) {
      pending.add(
          () -> {
            boolean accepted = world.ask(LEAD, Command.revert(id)).accepted();
            return accepted || world.history(id).contains(REVERTED);
          });
    }
  }

  /** Retries until nothing is left, then sweeps, and does that again. */
  private void finish() {
    for (int sweeps = 0, round = 0; sweeps < 2 || !pending.isEmpty(); round++) {
      assertThat(round).as("rounds until the work is done").isLessThan(30);
      if (pending.isEmpty()) {
        sweeps++;
        pending.add(this::sweep);
      }
      for (int waiting = pending.size(); waiting > 0; waiting--) {
        attempt(pending.remove(0));
        while (!world.writerQueue.isEmpty()) {
          attempt(writing(world.writerQueue.remove(0)));
        }
      }
      collectMessages();
      world.now = world.now.plus(Duration.ofMinutes(3));
      world.iam.propagate();
    }
  }

  private void collectMessages() {
    world.writerQueue.forEach(id -> pending.add(writing(id)));
    world.notifierQueue.forEach(subject -> pending.add(() -> world.announce(subject)));
    world.writerQueue.clear();
    world.notifierQueue.clear();
  }

  private BooleanSupplier writing(String id) {
    return () -> {
      world.write(id);
      return true;
    };
  }

  private boolean sweep() {
    new Sweep(world.ports()).run();
    return true;
  }

  private void attempt(BooleanSupplier task) {
    boolean done;
    try {
      done = task.getAsBoolean();
    } catch (Outage | Wire.Crash | WriteConflictException e) {
      done = false;
    }
    if (!done) {
      pending.add(task);
    }
  }

  private static void fail(boolean crash) {
    if (crash) {
      throw new Wire.Crash();
    }
    throw new Outage();
  }

  private void assertEveryGrantHasARecord() {
    for (PrincipalArn principal : world.iam.principals.keySet()) {
      for (NamedPolicy policy : world.iam.grantsOf(principal)) {
        String id = policy.name().substring(NamedPolicy.GRANT_PREFIX.length());
        Store.Item record = world.store.items.get(StoredItems.caseOf(id));
        assertThat(StoredItems.body(record).hasNonNull("grant"))
            .as("a record of the grant")
            .isTrue();
      }
    }
  }

  private void assertOutcome(Subject subject, boolean reverted, String run) {
    if (subject == Subject.FINDINGS) {
      assertFindings(reverted, run);
      return;
    }
    String id = new Findings(world.store).all().get(0).incidentId();
    TrackedIncident incident = world.incidents.find(id).orElseThrow();
    assertThat(world.iam.grantsOf(MASTERS)).as(run).hasSize(reverted ? 0 : 1);
    assertThat(incident.busy()).as(run).isFalse();
    assertThat(incident.members())
        .as(run)
        .hasSize(DENIED.size())
        .allMatch(one -> one.state().isGranted() != reverted);
    assertThat(incident.grants()).as(run).hasSize(1);
    assertThat(world.findings.history())
        .as(run)
        .filteredOn(t -> t.kind() == GRANTING)
        .hasSizeLessThan(2);
    for (TrackedFinding member : incident.members()) {
      assertThat(world.mail.changes).as(run).anyMatch(t -> t.subject().equals(member.id()));
    }
  }

  private void assertFindings(boolean reverted, String run) {
    assertThat(world.iam.grantsOf(AUTO)).as(run).hasSize(1);
    assertThat(world.iam.grantsOf(TWICE)).as(run).hasSize(reverted ? 0 : 1);
    assertThat(world.findings.all()).as(run).hasSize(2);
    for (TrackedFinding finding : world.findings.all()) {
      boolean undone = reverted && finding.decision().verdict() == Verdict.APPROVAL;
      List<Transition> history = world.findings.history(finding.id());
      assertThat(finding.finding().count()).as(run).isEqualTo(3);
      assertThat(finding.busy()).as(run).isFalse();
      assertThat(finding.state().isGranted()).as(run).isEqualTo(!undone);
      assertThat(history).as(run).filteredOn(t -> t.kind() == GRANTING).hasSizeLessThan(2);
      List<Transition> announced =
          history.stream().filter(t -> t.kind() != GRANTING && t.kind() != REMOVING).toList();
      for (Inbox inbox : List.of(world.mail, world.chat)) {
        assertThat(inbox.changes.stream().filter(t -> t.subject().equals(finding.id())).distinct())
            .as(run)
            .isNotEmpty()
            .containsExactlyElementsOf(announced);
      }
    }
    assertThat(StoredItems.body(world.store.items.get(StoredItems.BUDGET)).path("grants"))
        .as(run)
        .hasSize(1);
  }
}
