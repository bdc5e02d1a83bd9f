package io.iamend.remediation;

import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No denial stays silent because of something that happened long ago, and none alerts falsely. */
class ReturningDenialTest {
  private static final Duration SWEEP = Duration.ofMinutes(10);
  private static final String UNEXPECTED = "iam:CreateUser";

  private final World world = new World();

  @ParameterizedTest
  @ValueSource(strings = {"revert", "reject"})
  void aRebuiltRoleIsAnnouncedAndWaitsForAPerson(String operation) {
    String id = operation.equals("revert") ? world.deny(AUTO, READ) : world.triage(AUTO, READ);
    world.command(
        LEAD, operation.equals("revert") ? Command.revertPrincipal(AUTO) : Command.reject(id));
    world.sweepAfter(Duration.ofHours(2));
    world.deny(AUTO, READ);
    int told = world.mail.changes.size();
    assertThat(Lifecycle.HELD).contains(world.get(id).state());

    world.iam.create(AUTO);
    world.deny(AUTO, READ);

    assertThat(world.status(id)).isEqualTo("awaiting-approval/held");
    assertThat(world.mail.changes).hasSize(told + 1);
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    assertThat(world.command(LEAD, world.approval(id))).isEqualTo("approved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"quiet", "principal-deleted", "principal-recreated", "dismissed"})
  void aFindingWithNoPatchEndsAndAlertsAgainWhenItReturns(String end) {
    String id = world.deny(ASKED, UNEXPECTED);
    switch (end) {
      case "principal-deleted" -> world.iam.principals.remove(ASKED);
      case "principal-recreated" -> world.iam.create(ASKED);
      case "dismissed" -> world.command(LEAD, Command.reject(id));
      default -> world.now = world.now.plus(CaseReview.QUIET);
    }
    world.sweepAfter(SWEEP);
    world.sweepAfter(SWEEP);
    assertThat(world.get(id).status().code()).isEqualTo(end);
    assertThat(world.incidents.open()).isEmpty();

    if (end.equals("principal-deleted")) {
      world.iam.create(ASKED);
    }
    world.deny(ASKED, UNEXPECTED);

    assertThat(world.status(id)).isEqualTo("open/denied-again");
    assertThat(world.mail.changes)
        .extracting(Transition::code)
        .containsExactly("no-patch", end, "denied-again");
    assertThat(world.incidents.open()).hasSize(1);
  }

  @Test
  void anOpenFindingAlertsAgainForARecreatedRoleThatIsDeniedBeforeAnySweep() {
    world.deny(ASKED, UNEXPECTED);
    world.iam.create(ASKED);
    world.deny(ASKED, UNEXPECTED);

    assertThat(world.mail.changes)
        .extracting(Transition::code)
        .containsExactly("no-patch", "principal-recreated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"unexpected", "waiting", "rejected"})
  void aDenialAfterAQuietMonthIsAnnouncedAndADailyOneIsNot(String kind) {
    String action = kind.equals("unexpected") ? UNEXPECTED : READ;
    String id = world.deny(ASKED, action);
    if (kind.equals("rejected")) {
      world.command(LEAD, Command.reject(id));
    }
    int told = world.mail.changes.size();
    for (int day = 0; day < 16; day++) {
      world.now = world.now.plus(Duration.ofDays(1));
      world.deny(ASKED, action);
    }
    assertThat(world.mail.changes).hasSize(told);

    world.now = world.now.plus(Duration.ofDays(30));
    world.deny(ASKED, action);

    assertThat(world.mail.changes.subList(told, world.mail.changes.size()))
        .extracting(Transition::code)
        .containsExactly("denied-again");
  }

  @ParameterizedTest(name = "retired first: {0}")
  @ValueSource(booleans = {false, true})
  void aDenialFromBeforeTheLastingFixJoinsItsFinding(boolean retiredFirst) {
    String id = world.deny(AUTO, READ);
    Hearing late = world.denial(AUTO, READ);
    world.iam.set(AUTO, "kops", allow(READ));
    if (retiredFirst) {
      world.sweepAfter(SWEEP);
      world.sweepAfter(Duration.ofHours(3));
    }

    String other = world.triage(late);
    world.drain();

    assertThat(world.status(id)).isEqualTo("retired/covered");
    assertThat(world.get(id).finding().count()).isEqualTo(2);
    assertThat(world.get(other).isLateDenial()).isTrue();
    assertThat(world.mail.changes).extracting(Transition::subject).containsOnly(id);
    assertThat(world.incidents.open()).isEmpty();

    world.now = world.now.plus(SWEEP);
    assertThat(world.status(world.deny(AUTO, READ)))
        .as("a denial after the fix")
        .isEqualTo("open/no-patch");
    assertThat(world.mail.changes).extracting(Transition::subject).contains(other);
  }
}
