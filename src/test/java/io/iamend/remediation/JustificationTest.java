package io.iamend.remediation;

import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.TWICE;
import static io.iamend.remediation.World.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A live grant is decided again when the configuration or the principal's policies change. */
class JustificationTest {
  private static final Duration SWEEP = Duration.ofMinutes(10);
  private static final String WITH_LIFETIME =
      YAML.replace("mode: auto", "mode: auto\n    lifetime: 7d");

  private final World world = new World();

  @ParameterizedTest
  @ValueSource(
      strings = {"out of scope", "approval needed", "another profile", "limited by the operator"})
  void aGrantThatWouldNoLongerBeMadeIsAnnouncedOnceAndStays(String change) {
    String id = world.deny(AUTO, READ);
    switch (change) {
      case "out of scope" -> world.configure(YAML.replace("nodes.auto.*", "nodes.other.*"));
      case "approval needed" -> world.configure(YAML.replace("mode: auto", "mode: approval"));
      case "another profile" -> world.configure(YAML.replace("kops/node", "kops/bastion"));
      default ->
          world.iam.set(
              AUTO,
              "own",
              new PolicyDocument(
                  List.of(
                      Statement.allow(
                          List.of(READ), List.of("arn:aws:ec2:*:*:instance/i-1"), List.of()))));
    }

    world.sweepAfter(SWEEP);
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/no-longer-justified");
    assertThat(world.mail.changes)
        .extracting(Transition::code)
        .containsExactly("automatic", "no-longer-justified");
    assertThat(world.get(id).status().detail()).contains("iamend revert " + id);
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @Test
  void aReleaseThatDroppedThePermissionIsAnnounced() {
    String yaml =
        YAML.replace("ec2:*", "s3:*")
            .replace(
                "release: 1.34.3",
                "release: 1.8.0-beta.1, features: [kube-router], stateStore: \"s3://state\"");
    world.configure(yaml);
    String key = "arn:aws:s3:::state/asked.example.com/pki/private/kube-router/keyset.yaml";
    String id = world.triage(world.denial(ASKED, "s3:GetObject", key));
    world.command(LEAD, world.approval(id));
    assertThat(world.status(id)).isEqualTo("applied/by-approval");

    world.configure(yaml.replace("1.8.0-beta.1", "1.34.3"));
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/no-longer-justified");
  }

  @Test
  void aGrantThatTightWouldNarrowIsAnnounced() {
    String yaml =
        YAML.replace(
            "profile: kops/node, release: 1.34.3", "profile: capa/controllers, cluster: prod");
    world.configure(yaml);
    String vpc = "arn:aws:ec2:us-east-1:" + ACCOUNT + ":vpc/vpc-1";
    String id = world.triage(world.denial(ASKED, "ec2:DeleteVpc", vpc));
    world.command(LEAD, world.approval(id));

    world.configure(yaml.replace("cluster: prod", "cluster: prod, tight: true"));
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/no-longer-justified");
  }

  @Test
  void anOldVerifiedGrantIsDecidedAgainToo() {
    String id = world.deny(ASKED, READ);
    world.command(LEAD, world.approval(id));
    world.sweepAfter(Duration.ofHours(1));
    world.sweepAfter(Duration.ofDays(30));

    world.configure(
        YAML.replace(
            "mode: approval\n  - name: twice",
            "mode: approval\n    approvals: 2\n  - name: twice"));
    world.sweepAfter(SWEEP);
    assertThat(world.status(id)).isEqualTo("verified/no-longer-justified");

    world.configure(YAML);
    world.sweepAfter(SWEEP);
    assertThat(world.status(id)).isEqualTo("verified/verified");
  }

  @Test
  void aWiderPatchInANewCatalogStillJustifiesItAndMakesNoSecondGrant() {
    String id = world.deny(AUTO, READ);
    world.changeCatalog();
    String late = world.deny(AUTO, READ);
    world.sweepAfter(SWEEP);

    assertThat(world.status(id)).isEqualTo("applied/automatic");
    assertThat(world.status(late)).isEqualTo("retired/same-grant");
    assertThat(world.iam.grantsOf(AUTO)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"name: reads", "nodes.auto."})
  void theExpiryStandsWhenItsScopeIsRenamedOrNoLongerCoversIt(String edited) {
    world.configure(WITH_LIFETIME);
    String id = world.deny(AUTO, READ);
    Instant expiry = world.now.plus(Duration.ofDays(7));

    world.configure(WITH_LIFETIME.replace(edited, edited + "x"));
    world.sweepAfter(SWEEP);
    assertThat(world.get(id).expiresAt()).isEqualTo(expiry);

    world.sweepAfter(Duration.ofDays(6));
    world.sweepAfter(Duration.ofDays(1));
    assertThat(world.status(id)).isEqualTo("expired/lifetime-ended");
  }

  @Test
  void eachChangeOfTheExpiryIsRecordedAndABadConfigurationMakesNone() {
    world.configure(WITH_LIFETIME);
    String id = world.deny(AUTO, READ);
    for (String yaml : List.of("not: valid", WITH_LIFETIME.replace("7d", "9d"), YAML)) {
      assertThat(world.get(id).expiresAt()).isNotNull();
      world.configure(yaml);
      world.sweepAfter(Duration.ofMinutes(5));
    }

    assertThat(world.get(id).expiresAt()).isNull();
    assertThat(world.findings.history(id))
        .filteredOn(t -> t.code().equals("expiry-changed"))
        .hasSize(2);
  }

  @Test
  void anAuditSeesWhoApprovedEachLiveGrant() {
    String id = world.deny(TWICE, READ);
    world.command(LEAD, world.approval(id));
    world.command(ON_CALL, world.approval(id));
    world.deny(ASKED, READ);

    assertThat(world.get(id).approvedBy()).containsExactly("lead", "on-call");
    assertThat(LiveGrant.all(world.store, damage -> {}))
        .singleElement()
        .satisfies(
            grant -> {
              assertThat(grant.approvedBy()).containsExactly("lead", "on-call");
              assertThat(grant.actions()).containsExactly(READ);
              assertThat(grant.principal()).isEqualTo(TWICE.toString());
            });
    assertThat(world.findings.history(id))
        .allMatch(t -> READ.equals(t.action()) && TWICE.toString().equals(t.principal()));
  }
}
