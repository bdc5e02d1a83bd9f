package io.iamend.remediation;

import static io.iamend.remediation.Transition.Kind.ALTERED;
import static io.iamend.remediation.Transition.Kind.APPLIED;
import static io.iamend.remediation.Transition.Kind.EXPIRING;
import static io.iamend.remediation.Transition.Kind.INEFFECTIVE;
import static io.iamend.remediation.Transition.Kind.VERIFIED;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.OTHER_READ;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.UNSCOPED;
import static io.iamend.remediation.World.YAML;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.NamedPolicy;
import io.iamend.text.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrantLifeTest {
  private static final Duration SWEEP = Duration.ofMinutes(10);
  private static final String WITH_LIFETIME =
      YAML.replace("mode: auto", "mode: auto\n    lifetime: 7d");

  private final World world = new World();
  private final String id = world.deny(AUTO, READ);

  @Test
  void itIsVerifiedOnceTheDenialsHaveHadTimeToStop() {
    world.now = world.now.plus(Duration.ofMinutes(4));
    world.deny(AUTO, READ);
    world.sweepAfter(Duration.ofMinutes(25));
    assertThat(world.status(id)).isEqualTo("applied/automatic");

    world.sweepAfter(Duration.ofMinutes(1));

    assertThat(world.mail.kinds()).containsExactly(APPLIED, VERIFIED);
    assertThat(world.get(id).finding().count()).isEqualTo(2);
  }

  @Test
  void ifTheDenialsGoOnItSaysSoOnceAndDoesNotPatchAgain() {
    for (int sweep = 0; sweep < 6; sweep++) {
      world.sweepAfter(SWEEP);
      world.deny(AUTO, READ);
    }

    assertThat(world.status(id)).isEqualTo("applied/did-not-help");
    assertThat(world.mail.kinds()).containsExactly(APPLIED, INEFFECTIVE);
    assertThat(world.wire.count("iam.put")).isEqualTo(1);
  }

  @Test
  void aVerifiedGrantWhoseDenialsReturnIsNoLongerVerified() {
    for (int episode = 0; episode < 2; episode++) {
      world.sweepAfter(Duration.ofHours(1));
      assertThat(world.status(id)).isEqualTo("verified/verified");
      world.deny(AUTO, READ);
      assertThat(world.status(id)).isEqualTo("applied/did-not-help");
    }
  }

  @Test
  void itRetiresWhenTheLastingFixArrivesAndReturnsIfThatIsUndone() {
    world.iam.set(AUTO, "kops", allow("ec2:Describe*"));
    world.sweepAfter(SWEEP);
    assertThat(world.status(id)).isEqualTo("retired/covered");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();

    world.now = world.now.plus(Duration.ofDays(1));
    world.iam.set(AUTO, "kops", null);
    world.sweepAfter(SWEEP);
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    world.deny(AUTO, READ);
    assertThat(world.status(id)).isEqualTo("applied/automatic");
  }

  @Test
  void aSuggestionRetiresToo() {
    String suggestion = world.deny(UNSCOPED, READ);
    world.iam.set(UNSCOPED, "kops", allow(READ));

    world.sweepAfter(SWEEP);

    assertThat(world.status(suggestion)).isEqualTo("retired/covered");
  }

  @ParameterizedTest
  @ValueSource(strings = {"version: 1", "not: valid"})
  void revertAndRetirementWorkWhenPausedAndUnderAnyConfiguration(String yaml) {
    String other = world.deny(AUTO, OTHER_READ);
    world.command(LEAD, Command.pause());
    world.configure(yaml);
    world.iam.set(AUTO, "kops", allow(OTHER_READ));

    world.command(LEAD, Command.revert(id));
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("reverted/reverted");
    assertThat(world.status(other)).isEqualTo("retired/covered");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void aChangeOfCatalogNeitherRemovesAGrantNorStrandsIt() {
    world.changeCatalog();
    world.sweepAfter(Duration.ofDays(400));
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);

    world.command(LEAD, Command.revert(id));
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void itExpiresAfterAWarningAndThenNeedsAPerson() {
    world.configure(WITH_LIFETIME);
    world.sweepAfter(Duration.ofDays(6));
    assertThat(world.mail.kinds()).contains(EXPIRING);
    world.sweepAfter(Duration.ofHours(23));
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);

    world.sweepAfter(Duration.ofHours(1));
    assertThat(world.status(id)).isEqualTo("expired/lifetime-ended");

    world.deny(AUTO, READ);
    assertThat(world.status(id)).isEqualTo("awaiting-approval/held");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void aLateWarningPutsOffTheExpiryAndDroppingTheLifetimeCancelsIt() {
    world.configure(WITH_LIFETIME);
    world.sweepAfter(Duration.ofDays(30));
    assertThat(world.get(id).expiresAt()).isEqualTo(world.now.plus(Duration.ofHours(12)));

    world.configure(YAML);
    world.sweepAfter(Duration.ofDays(1));

    assertThat(world.get(id).expiresAt()).isNull();
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @Test
  void aGrantThatSomeoneRemovedStaysRemoved() {
    world.iam.set(AUTO, "iamend-" + id, null);
    world.sweepAfter(SWEEP);
    world.deny(AUTO, READ);

    assertThat(world.status(id)).isEqualTo("reverted/removed-outside");
    assertThat(world.wire.count("iam.put")).isEqualTo(1);
  }

  @Test
  void aStaleReadJustAfterTheWriteIsNotARemoval() {
    world.iam.stale = () -> true;
    world.sweepAfter(Duration.ofMinutes(4));

    assertThat(world.status(id)).isEqualTo("applied/automatic");
  }

  @Test
  void anEditedGrantIsReportedOnceAndLeftAlone() {
    world.iam.set(AUTO, "iamend-" + id, allow("ec2:*"));
    world.sweepAfter(Duration.ofHours(1));
    world.sweepAfter(SWEEP);

    assertThat(world.mail.kinds()).containsExactly(APPLIED, ALTERED);
    assertThat(world.iam.grantsOf(AUTO).get(0).document()).isEqualTo(allow("ec2:*"));
  }

  @Test
  void aRecreatedRoleInheritsNoGrantUntilItIsDeniedItself() {
    world.iam.create(AUTO);
    world.sweepAfter(SWEEP);
    world.sweepAfter(SWEEP);
    assertThat(world.status(id)).isEqualTo("retired/principal-recreated");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();

    world.deny(AUTO, READ);
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @Test
  void aDeletedRoleRetiresItsFinding() {
    world.iam.principals.remove(AUTO);
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("retired/principal-deleted");
    assertThat(world.wire.count("iam.delete")).as("calls that a required boundary denies").isZero();
  }

  @Test
  void whileIamCannotBeReadItSaysSoOnceAndStillExpires() {
    world.configure(WITH_LIFETIME);
    world.iam.refusesReads = true;
    world.sweepAfter(SWEEP);
    world.sweepAfter(Duration.ofDays(6));
    assertThat(world.mail.changes)
        .extracting(Transition::code)
        .containsExactly("automatic", "expiry-changed", "account-unreadable", "expiring");

    world.sweepAfter(Duration.ofDays(1));

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void whenIamCanBeReadAgainItSaysHowTheGrantStands() {
    world.iam.set(AUTO, "iamend-" + id, allow("ec2:*"));
    for (boolean refused : new boolean[] {false, true, false}) {
      world.iam.refusesReads = refused;
      world.sweepAfter(SWEEP);
    }

    assertThat(world.status(id)).isEqualTo("applied/altered");
  }

  @Test
  void revertTakesOnePrincipalsGrantsOrAll() {
    world.deny(AUTO, OTHER_READ);
    world.command(LEAD, world.approval(world.deny(ASKED, READ)));
    world.iam.set(AUTO, "kops", allow("s3:ListBucket"));

    world.command(LEAD, Command.revertPrincipal(AUTO));
    assertThat(world.iam.principals.get(AUTO).policies().identity())
        .extracting(NamedPolicy::name)
        .containsExactly("kops");
    assertThat(world.iam.grantsOf(ASKED)).hasSize(1);

    world.command(LEAD, Command.revertAll());
    assertThat(world.iam.grantsOf(ASKED)).isEmpty();
    assertThat(world.command(LEAD, Command.revertAll())).isEqualTo("nothing-to-revert");
  }

  @Test
  void aRemovalThatIamRefusesSaysHowToDoItByHand() {
    world.iam.refusesWrites = true;
    world.command(LEAD, Command.revert(id));
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/removal-refused");
    assertThat(world.get(id).status().detail())
        .contains("delete-role-policy --role-name " + AUTO.name() + " --policy-name iamend-" + id);
    assertThat(world.wire.count("iam.delete")).isEqualTo(1);

    world.iam.set(AUTO, "iamend-" + id, null);
    world.sweepAfter(SWEEP);
    assertThat(world.status(id)).isEqualTo("reverted/reverted");
  }

  @Test
  void revertingEverythingSaysSoWhenARecordCannotBeRead() {
    Store.Key key = StoredItems.caseOf("0123456789abcdef");
    world.store.items.put(key, new Store.Item(key, 9, Json.object().put("format", 99), null));

    assertThat(world.command(LEAD, Command.revertAll())).isEqualTo("records-unreadable");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void damageToTriagesItemDoesNotBlockARevert() {
    Store.Key key = StoredItems.observation(id);
    world.store.items.put(key, new Store.Item(key, 9, Json.object().put("format", 99), null));

    world.command(LEAD, Command.revertAll());

    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }
}
