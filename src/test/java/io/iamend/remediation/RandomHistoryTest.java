package io.iamend.remediation;

import static io.iamend.remediation.IncidentTest.DENIED;
import static io.iamend.remediation.IncidentTest.MASTERS;
import static io.iamend.remediation.IncidentTest.UPGRADED;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.NamedPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Denials, commands, rebuilds, crashes and changes of configuration, in any order. No order may
 * lead to an illegal transition, a grant without consent, or a state that IAM contradicts. {@code
 * -Diamend.historySeeds=N} runs more seeds.
 */
class RandomHistoryTest {
  private static final List<String> MODES =
      List.of(
          "mode: approval",
          "mode: auto",
          "mode: approval\n    approvals: 2",
          "mode: approval\n    lifetime: 1d");

  private final World world = new World();
  private final List<Command> clicks = new ArrayList<>();
  private final List<String> ids = new ArrayList<>();
  private Random random;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("iamend.historySeeds", 10));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theLedgerAndIamAgreeAfterAnyHistory(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    IncidentTest.prepare(world);
    for (int step = 0; step < 50; step++) {
      try {
        act();
        if (random.nextInt(4) > 0) {
          world.drain();
        }
      } catch (Wire.Crash e) {
        world.now = world.now.plus(PolicyWriter.LEASE);
      }
    }
    world.wire.hook = point -> {};
    world.iam.refusesWrites = false;
    world.sweepAfter(Duration.ofHours(7));
    world.sweepAfter(Duration.ofMinutes(10));

    List<LiveGrant> live = LiveGrant.all(world.store, damage -> {});
    assertThat(world.iam.grantsOf(MASTERS))
        .extracting(NamedPolicy::name)
        .containsExactlyInAnyOrderElementsOf(live.stream().map(LiveGrant::policyName).toList());
    assertThat(live)
        .filteredOn(grant -> IncidentRecord.isIncidentId(grant.id()))
        .noneMatch(grant -> grant.approvedBy().isEmpty());
    assertThat(world.incidents.open()).noneMatch(TrackedIncident::busy);
    for (TrackedFinding finding : world.findings.all()) {
      if (finding.state().isGranted()) {
        assertThat(live)
            .as(finding.status().toString())
            .anyMatch(grant -> grant.actions().contains(finding.decision().action()));
      } else if (Lifecycle.WAITING.contains(finding.state())) {
        assertThat(world.incidents.open())
            .as(finding.status().toString())
            .anyMatch(incident -> incident.id().equals(finding.incidentId()));
      }
    }
  }

  private void act() {
    Identity person = any(List.of(LEAD, ON_CALL));
    switch (random.nextInt(ids.isEmpty() ? 1 : 20)) {
      case 0, 1, 2, 3 -> {
        String id = world.triage(MASTERS, random.nextInt(8) == 0 ? "iam:CreateUser" : any(DENIED));
        ids.addAll(List.of(id, world.get(id).incidentId()));
      }
      case 4, 5, 6, 7, 8 -> approve(person);
      case 9 -> world.ask(person, Command.reject(any(ids)));
      case 10, 11 -> world.ask(person, Command.revert(any(ids)));
      case 12 ->
          world.ask(
              person,
              any(
                  List.of(
                      Command.pause(), Command.resume(), Command.resume(), Command.revertAll())));
      case 13 -> world.ask(person, Command.mute(any(ids), world.now.plus(Duration.ofHours(3))));
      case 14 -> world.configure(UPGRADED.replace("mode: approval", any(MODES)));
      case 15 -> changeTheRole();
      case 16 ->
          world.wire.crashAt(
              any(
                  List.of(
                      "before iam.put",
                      "after iam.put",
                      "after iam.delete",
                      "after store.commit")));
      default ->
          world.sweepAfter(
              any(List.of(Duration.ofMinutes(10), Duration.ofHours(1), Duration.ofHours(20))));
    }
  }

  /** Clicks a button of the latest message, or of an earlier one. */
  private void approve(Identity person) {
    String id = any(ids);
    List<Command> shown = new ArrayList<>();
    world.incidents.find(id).stream()
        .flatMap(incident -> Stream.of(incident.whole(), incident.deniedOnly()))
        .filter(Objects::nonNull)
        .forEach(choice -> shown.add(choice.command()));
    world
        .findings
        .find(id)
        .filter(TrackedFinding::canApprove)
        .ifPresent(finding -> shown.add(world.approval(id)));
    clicks.addAll(shown);
    if (!clicks.isEmpty()) {
      world.ask(person, any(shown.isEmpty() ? clicks : shown));
    }
  }

  private void changeTheRole() {
    switch (random.nextInt(5)) {
      case 0 -> IncidentTest.prepare(world);
      case 1 -> world.iam.set(MASTERS, "fix", allow(any(List.of("*", "ec2:*", DENIED.get(0)))));
      case 2 -> world.iam.set(MASTERS, "fix", null);
      case 3 ->
          world.iam.grantsOf(MASTERS).forEach(grant -> world.iam.set(MASTERS, grant.name(), null));
      default -> world.iam.refusesWrites = !world.iam.refusesWrites;
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
