package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.CommandSigner;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.Scope;
import io.iamend.remediation.Command;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** The CLI, against the deployed stack. */
@ExtendWith(SharedSandbox.class)
class CommandsIT {
  private final Sandbox sandbox;
  private final Principals principals;

  CommandsIT(Sandbox sandbox) {
    this.sandbox = sandbox;
    principals = Principals.in(sandbox);
  }

  @Test
  void approveShowsThePatchAndGrantsItOnlyOnAYes() {
    Principal role = principals.role("ask-capa-prompt");
    String id = denied(role);

    for (String answer : List.of("", "n\n")) {
      Cli declined = InProcessCli.run(sandbox.environment(), answer, "approve", id);
      assertThat(declined.status()).isEqualTo(1);
      assertThat(declined.out()).contains("\"elasticloadbalancing:SetSecurityGroups\"");
      assertThat(declined.err()).contains("Grant this patch to " + role.arn(), "--yes");
    }
    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.AWAITING_APPROVAL);

    assertThat(done(InProcessCli.run(sandbox.environment(), "y\n", "approve", id)).out())
        .contains(id + " is applied");
    assertThat(principals.grantsOf(role)).hasSize(1);
    assertThat(cli("approve", id, "--yes").status()).isEqualTo(1);

    JsonNode shown = done(cli("show", id, "--format", "json")).json();
    assertThat(shown.path("state").asText()).isEqualTo("applied");
    assertThat(shown.path("history"))
        .filteredOn(entry -> entry.path("kind").asText().equals("approved"))
        .singleElement()
        .satisfies(entry -> assertThat(entry.path("actor").asText()).contains(Sandbox.USER));
  }

  @Test
  void someoneWhoIsNotListedCannotApprove() {
    Principal role = principals.role("ask-capa-outsider");
    var outsider = principals.environmentOf(principals.user("outsider"), sandbox);

    Cli result = InProcessCli.run(outsider, "", "approve", denied(role), "--yes");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("not-an-approver");
    assertThat(principals.grantsOf(role)).isEmpty();
  }

  @Test
  void knowingAnApproversKeyIdIsNotEnough() {
    Principal role = principals.role("ask-capa-forged");
    String id = denied(role);
    var forged =
        sandbox
            .clients()
            .withCredentials(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(sandbox.setting("AWS_ACCESS_KEY_ID"), "a-guess")));
    TrackedFinding finding = sandbox.findingOf(role);
    String payload =
        new CommandSigner(forged, sandbox.template().output("StackId"))
            .sign(Command.approve(id, finding.patchHash(), finding.round()));

    Outcome outcome = Outcome.read(Json.parse(sandbox.invoke("ApprovalFunction", payload)));
    sandbox.settle();

    assertThat(outcome.accepted()).isFalse();
    assertThat(principals.grantsOf(role)).isEmpty();
  }

  @Test
  void theDeniedPrincipalCannotApproveItsOwnFinding() {
    Principal user = principals.user("ask-capa-self");

    Cli result =
        InProcessCli.run(
            principals.environmentOf(user, sandbox), "", "approve", denied(user), "-y");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("refused");
    assertThat(principals.grantsOf(user)).isEmpty();
  }

  @Test
  void aScopeCanAskForTwoPeople() {
    Principal role = principals.role("pair-capa-two");
    var second = principals.environmentOf(principals.user("second-approver"), sandbox);
    String id = denied(role);

    done(cli("approve", id, "--yes"));
    sandbox.settle();
    assertThat(principals.grantsOf(role)).isEmpty();

    assertThat(done(InProcessCli.run(second, "", "approve", id, "--yes")).out())
        .contains("1 of 2: sandbox");
    assertThat(principals.grantsOf(role)).hasSize(1);
  }

  @Test
  void aSuggestionCannotBeApproved() {
    Cli result = cli("approve", denied(principals.role("unscoped-capa-1")), "--yes");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("no scope covers it");
  }

  @Test
  void anApprovalOfAPatchThatDoesNotFitIsRefused() {
    Principal user = principals.user("ask-capa-no-room");
    principals.putPolicy(
        user, "filler", Principals.allowing("s3:ListBucket", "arn:aws:s3:::" + "x".repeat(1_900)));

    Cli result = cli("approve", denied(user), "--yes");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("inline-quota", "lasting fix");
  }

  @Test
  void aRejectionHoldsWhenTheDenialComesAgain() {
    Principal role = principals.role("ask-capa-rejected");

    done(cli("reject", denied(role)));
    denied(role);

    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.REJECTED);
    assertThat(sandbox.findingOf(role).finding().count()).isEqualTo(2);
  }

  @Test
  void aRevertedGrantIsNotMadeAgainWithoutAPerson() {
    Principal user = principals.user("auto-capa-reverted");
    String id = denied(user);

    assertThat(cli("revert", id).status()).isEqualTo(1);
    assertThat(principals.grantsOf(user)).hasSize(1);

    done(cli("revert", id, "--yes"));
    denied(user);
    assertThat(sandbox.findingOf(user).state()).isEqualTo(State.REVERTED);
    assertThat(principals.grantsOf(user)).isEmpty();

    done(cli("approve", id, "--yes"));
    assertThat(principals.grantsOf(user)).hasSize(1);
  }

  @Test
  void revertTakesOnePrincipalsGrantsOrAllOfThem() {
    Principal first = principals.role("auto-capa-first");
    Principal second = principals.role("auto-capa-second");
    sandbox.deliver(
        Denials.setSecurityGroups(first),
        Denials.of(first, "ec2:DescribeVpcs", "*"),
        Denials.setSecurityGroups(second));
    assertThat(principals.grantsOf(first)).hasSize(2);

    String asTyped = "arn:aws:iam::123456789012:role/any/path/AUTO-capa-first";
    Cli one = done(cli("revert", "--principal", asTyped, "--yes"));
    assertThat(one.out())
        .as("the list of what is to go")
        .contains("POLICY", first.name())
        .doesNotContain(second.name());
    assertThat(principals.grantsOf(first)).isEmpty();
    assertThat(principals.grantsOf(second)).hasSize(1);

    done(cli("revert", "--all", "--yes"));
    assertThat(principals.grantsOf(second)).isEmpty();
    assertThat(sandbox.findings().all()).noneMatch(TrackedFinding::canRevert);
  }

  @Test
  void aMuteEndsWhenItWasToldTo() {
    Principal role = principals.role("ask-capa-muted");
    Instant end = Instant.ofEpochSecond(Instant.now().getEpochSecond()).plus(Duration.ofDays(3));

    done(cli("mute", denied(role), "--until", end.toString()));

    assertThat(sandbox.findingOf(role).mutedUntil()).isEqualTo(end);
  }

  @Test
  void aPausedStackGrantsNothingUntilItIsResumed() {
    Principal during = principals.role("auto-capa-paused");
    done(cli("pause"));
    try {
      denied(during);
      assertThat(principals.grantsOf(during)).isEmpty();
      assertThat(done(cli("findings")).out()).contains("The stack is paused");
    } finally {
      done(cli("resume"));
    }

    Principal after = principals.role("auto-capa-resumed");
    denied(after);
    assertThat(principals.grantsOf(after)).hasSize(1);
  }

  @Test
  void findingsAndTheirHistoryCanBeFiltered() {
    String cluster = "listed.ask.example.com";
    Principal node = principals.kopsRole("nodes", cluster);
    sandbox.deliver(Denials.kubeRouterKey(node, cluster));
    String id = sandbox.findingOf(node).id();
    sandbox.deliver(Denials.of(node, "iam:CreateUser", "*"));
    denied(principals.role("ask-capa-unlisted"));

    assertThat(listed("--cluster", cluster, "--account", Sandbox.ACCOUNT).path("findings"))
        .hasSize(2);
    assertThat(listed("--account", "111122223333").path("findings")).isEmpty();
    assertThat(listed("--cluster", cluster, "--state", "awaiting-approval,failed").path("findings"))
        .extracting(finding -> finding.path("id").asText())
        .containsExactly(id);
    assertThat(
            listed("--history", "--cluster", cluster, "--state", "awaiting-approval")
                .path("history"))
        .extracting(entry -> entry.path("subject").asText())
        .containsOnly(id);
  }

  @Test
  void anEventsTextCannotDriveTheTerminal() {
    Principal role = principals.role("ask-capa-escapes");
    sandbox.deliver(Denials.of(role, "s3:GetObject", "arn:aws:s3:::bucket/\u001b[2Jkey"));

    assertThat(done(cli("show", sandbox.findingOf(role).id())).out())
        .contains("[2Jkey", "State")
        .doesNotContain("\u001b");
  }

  @Test
  void aMissingStackOrFindingIsNamed() {
    Cli noStack = sandbox.cli("findings", "--stack", "elsewhere");
    Cli noFinding = cli("show", "0123456789abcdef");

    assertThat(List.of(noStack.status(), noFinding.status())).containsOnly(2);
    assertThat(noStack.err()).contains("no stack \"elsewhere\" in us-east-1");
    assertThat(noFinding.err()).contains("no finding \"0123456789abcdef\"");
  }

  @Test
  void initDraftsAValidConfigurationAndOverwritesNothing(@TempDir Path directory) {
    Principal master = principals.kopsRole("masters", "drafted.example.com");
    Principal other = principals.role("drafted-application");
    Path file = directory.resolve("iamend.yaml");

    done(sandbox.cli("init", "--output", file.toString()));

    Configuration draft = ConfigurationReader.read(file, BundledCatalog.load());
    assertThat(draft.entryFor(master.arn())).isPresent();
    assertThat(draft.entryFor(other.arn())).isEmpty();
    assertThat(draft.scopes()).extracting(Scope::mode).containsExactly(Scope.Mode.APPROVAL);
    assertThat(sandbox.cli("init", "--output", file.toString()).status()).isEqualTo(2);
  }

  /** Delivers one more denial of the principal, and gives its finding's id. */
  private String denied(Principal principal) {
    sandbox.deliver(Denials.setSecurityGroups(principal));
    return sandbox.findingOf(principal).id();
  }

  private JsonNode listed(String... filters) {
    var args = Stream.concat(Stream.of("findings", "--format", "json"), Stream.of(filters));
    return done(cli(args.toArray(String[]::new))).json();
  }

  private Cli cli(String... args) {
    return InProcessCli.run(sandbox, args);
  }

  private static Cli done(Cli result) {
    assertThat(result.status()).as(result.err()).isZero();
    return result;
  }
}
