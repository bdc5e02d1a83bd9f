package io.iamend.remediation;

import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.OTHER_READ;
import static io.iamend.remediation.World.READ;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two actions whose denials lead to one and the same patch. */
class TwinsTest {
  private static final Duration SWEEP = Duration.ofMinutes(10);

  private final World world = new World();

  @BeforeEach
  void makeThemSiblings() {
    world.useSiblings(Map.of(READ, List.of(OTHER_READ), OTHER_READ, List.of(READ)));
  }

  @Test
  void oneGrantServesBothAndOneRevertTakesItAway() {
    String first = world.deny(AUTO, READ);
    String second = world.deny(AUTO, OTHER_READ);
    assertThat(world.status(second)).isEqualTo("retired/same-grant");
    assertThat(world.get(second).status().detail()).contains(first);

    world.command(LEAD, Command.revert(first));
    world.deny(AUTO, OTHER_READ);

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    assertThat(world.status(second)).isEqualTo("awaiting-approval/held");
  }

  @Test
  void rejectingOrRevertingTheOtherPointsToTheOneWithTheGrant() {
    String first = world.deny(AUTO, READ);
    String second = world.triage(AUTO, OTHER_READ);

    for (Command command : List.of(Command.reject(second), Command.revert(second))) {
      Outcome outcome = world.ask(LEAD, command);
      assertThat(outcome.accepted()).isFalse();
      assertThat(outcome.message()).contains(first);
    }
  }

  @Test
  void onceOneIsApprovedTheOtherStopsAsking() {
    String first = world.deny(ASKED, READ);
    Command second = world.approval(world.deny(ASKED, OTHER_READ));
    world.command(LEAD, world.approval(first));

    assertThat(world.command(LEAD, second)).isEqualTo("same-grant");
    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);
  }

  @Test
  void racingWritersMakeOneGrant() {
    String first = world.deny(ASKED, READ);
    String second = world.deny(ASKED, OTHER_READ);
    world.ask(LEAD, world.approval(first));
    world.ask(LEAD, world.approval(second));
    world.wire.once("before store.commit", () -> world.write(second));

    world.write(first);

    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);
  }

  @Test
  void aGrantThatSomeoneRemovedDoesNotReturnUnderTheOthersNameBeforeTheSweep() {
    String first = world.deny(AUTO, READ);
    world.sweepAfter(SWEEP);
    world.iam.set(AUTO, "iamend-" + first, null);

    String second = world.deny(AUTO, OTHER_READ);
    world.sweepAfter(SWEEP);
    world.sweepAfter(SWEEP);

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    assertThat(world.status(second)).isEqualTo("awaiting-approval/held");
  }

  @Test
  void theGrantDidNotHelpIfTheOtherActionIsStillDenied() {
    String first = world.deny(AUTO, READ);
    world.now = world.now.plus(Duration.ofMinutes(25));
    world.deny(AUTO, OTHER_READ);

    world.sweepAfter(SWEEP);

    assertThat(world.status(first)).isEqualTo("applied/did-not-help");
  }

  @Test
  void aGrantOnADeletedNamesakeStandsInNobodysWay() {
    world.deny(AUTO, READ);
    world.iam.create(AUTO);

    assertThat(world.status(world.deny(AUTO, OTHER_READ))).isEqualTo("applied/automatic");
  }
}
