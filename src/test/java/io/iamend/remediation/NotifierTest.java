package io.iamend.remediation;

import static io.iamend.remediation.Transition.Kind.APPLIED;
import static io.iamend.remediation.Transition.Kind.APPROVED;
import static io.iamend.remediation.Transition.Kind.OPENED;
import static io.iamend.remediation.Transition.Kind.REJECTED;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.STRANGER;
import static io.iamend.remediation.World.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class NotifierTest {
  private final World world = new World();

  @Test
  void anOutageBlocksNoFixRepeatsNothingElsewhereAndLosesNothing() {
    world.mail.down = true;
    String id = world.deny(ASKED, READ);
    world.command(LEAD, world.approval(id));
    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);
    assertThat(world.announce(id)).isFalse();

    world.mail.down = false;
    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.mail.kinds()).containsExactly(OPENED, APPROVED, APPLIED);
    assertThat(world.chat.kinds()).containsExactly(OPENED, APPROVED, APPLIED);
    assertThat(world.mail.referencesSeen).containsExactly(null, "message-" + id, "message-" + id);
    assertThat(Notice.pending(world.ports(), "")).isEmpty();
  }

  @Test
  void aChangeMadeDuringADeliveryIsDeliveredAfterItAndOnce() {
    String id = world.triage(ASKED, READ);
    world.wire.once("before channel.chat", () -> world.command(LEAD, Command.reject(id)));

    world.drain();

    assertThat(world.mail.kinds()).containsExactly(OPENED, REJECTED);
    assertThat(world.chat.kinds()).containsExactly(OPENED, REJECTED);
  }

  @Test
  void theSweepRefreshesACountWithoutAnAlert() {
    world.deny(ASKED, READ);
    world.deny(ASKED, READ);

    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.chat.shownCount).isEqualTo(2);
    assertThat(world.chat.kinds()).containsExactly(OPENED);
  }

  @Test
  void unknownPrincipalsRaiseNoAlertAndAppearInOneDigestADay() {
    world.deny(STRANGER, READ);
    world.sweepAfter(Duration.ofMinutes(10));
    world.deny(STRANGER, READ);
    world.deny(STRANGER, READ);
    world.sweepAfter(Duration.ofMinutes(10));
    world.sweepAfter(Duration.ofDays(1));
    world.sweepAfter(Duration.ofDays(1));

    assertThat(world.chat.changes).isEmpty();
    assertThat(world.chat.digests)
        .extracting(digest -> digest.lines().get(0).count())
        .containsExactly(1L, 2L);
  }

  @Test
  void theConfigurationCanAskForAlertsOnUnknownPrincipals() {
    world.configure(YAML + "alerts: {unknownPrincipals: true}\n");

    world.deny(STRANGER, READ);

    assertThat(world.chat.kinds()).containsExactly(OPENED);
  }
}
