package io.iamend.fleet;

import static io.iamend.fleet.Spokes.HUB_REGION;
import static io.iamend.fleet.Spokes.MEMBER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.State;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.RecordedCall;
import io.iamend.sandbox.Sandbox;
import io.iamend.text.Json;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;

/** A hub, a member with its spokes, a member with none, and an account that is not listed. */
class FleetIT {
  private static final String BARE_MEMBER = "444455556666";
  private static final String OUTSIDER = "777788889999";
  private static final String FAR_REGION = "eu-west-1";
  private static final String WRITABLE = "arn:aws:iam::*:role/capa-*";
  private static final String CONFIGURATION =
      """
      version: 1
      principals: [{match: "%1$s", profile: capa/controllers}]
      scopes: [{name: fleet, principals: ["%1$s"], actions: ["*"], mode: auto}]
      approvers: [{name: sandbox, iam: ["arn:aws:iam::123456789012:user/sandbox"]}]
      """
          .formatted(WRITABLE);

  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox =
        Sandbox.builder()
            .configuration(CONFIGURATION)
            .parameter("MemberAccounts", MEMBER + "," + BARE_MEMBER)
            .parameter("WritablePrincipals", WRITABLE)
            .onMoto()
            .start();
    String[] fence = {"WritablePrincipals=" + WRITABLE, "AllowWritesWithoutBoundary=true"};
    for (String account : List.of(Sandbox.ACCOUNT, MEMBER)) {
      Spokes.deploy(sandbox, account, FAR_REGION, fence);
    }
    Spokes.deploy(sandbox, MEMBER, HUB_REGION, fence);
    Spokes.deploy(sandbox, OUTSIDER, HUB_REGION, fence);
  }

  @AfterEach
  void theRolesAllowedEveryCall() {
    sandbox.assertCallsWereAllowed();
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void aMembersDenialIsPatchedThereThroughItsSpokeRolesAndCanBeReverted() {
    Principal role = in(MEMBER).role("capa-member");
    Principal namesake = in(Sandbox.ACCOUNT).role("capa-member");
    int before = sandbox.calls().size();

    happen(MEMBER, FAR_REGION, Denials.setSecurityGroups(role));

    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.APPLIED);
    assertThat(in(MEMBER).grantsOf(role)).hasSize(1);
    assertThat(in(Sandbox.ACCOUNT).grantsOf(namesake)).isEmpty();
    String spoke = "arn:aws:iam::" + MEMBER + ":role/iamend/iamend-";
    assertThat(callsSince(before))
        .filteredOn(call -> call.service().equals("iam"))
        .isNotEmpty()
        .allMatch(
            call ->
                call.role()
                    .equals(spoke + (call.operation().startsWith("Put") ? "writer" : "reader")));

    assertThat(sandbox.cli("revert", sandbox.findingOf(role).id(), "--yes").status()).isZero();
    assertThat(in(MEMBER).grantsOf(role)).isEmpty();
  }

  @Test
  void theHubsOtherRegionsAreHeardOnceAndNeedNoSpokeRole() {
    Principal role = in(Sandbox.ACCOUNT).role("capa-far");
    int before = sandbox.calls().size();

    happen(Sandbox.ACCOUNT, FAR_REGION, Denials.setSecurityGroups(role));

    assertThat(in(Sandbox.ACCOUNT).grantsOf(role)).hasSize(1);
    assertThat(sandbox.log("TriageFunction")).doesNotContain("DuplicateEvents");
    assertThat(callsSince(before)).noneMatch(call -> call.operation().equals("AssumeRole"));
  }

  /** The emulator ignores the bus policy, so this shows the two fences behind it. */
  @Test
  void anUnlistedAccountIsRefusedByTheRuleAndAgainByTriage() {
    Principal role = in(OUTSIDER).role("capa-outsider");
    JsonNode event = Denials.setSecurityGroups(role);

    happen(OUTSIDER, HUB_REGION, event);
    assertThat(sandbox.log("TriageFunction")).doesNotContain(OUTSIDER);

    sandbox.invoke("TriageFunction", Json.compact(event));
    sandbox.settle();
    assertThat(sandbox.log("TriageFunction")).contains("foreign-event", OUTSIDER);
    assertThat(sandbox.findingsOf(role)).isEmpty();
    assertThat(in(OUTSIDER).grantsOf(role)).isEmpty();
  }

  @Test
  void anEventCannotAffectAnotherAccountsPrincipal() {
    Principal hubs = in(Sandbox.ACCOUNT).role("capa-of-the-hub");
    Principal members = in(MEMBER).role("capa-of-the-member");
    Principal namesake = in(MEMBER).role("capa-of-the-hub");
    int before = sandbox.calls().size();

    happen(MEMBER, HUB_REGION, Denials.setSecurityGroups(hubs));
    happen(Sandbox.ACCOUNT, HUB_REGION, Denials.setSecurityGroups(members));

    assertThat(callsSince(before))
        .anyMatch(call -> call.function().equals("TriageFunction"))
        .noneMatch(call -> call.service().equals("iam"));
    assertThat(List.of(hubs, members, namesake)).allMatch(one -> sandbox.findingsOf(one).isEmpty());
  }

  @Test
  void doctorFindsWhatEachAccountLacks() {
    Checkup checkup =
        Checkup.of(sandbox, "--cluster-region", FAR_REGION + ",us-west-2", "--account", OUTSIDER);

    assertThat(checkup.gaps())
        .filteredOn(gap -> !gap.startsWith("fail trail"))
        .containsExactlyInAnyOrder(
            "fail member 123456789012 777788889999",
            "fail forwarding 123456789012 us-west-2",
            "fail forwarding 111122223333 us-west-2",
            "fail forwarding 444455556666 us-east-1",
            "fail forwarding 444455556666 eu-west-1",
            "fail forwarding 444455556666 us-west-2",
            "fail spoke-role 444455556666 iamend-reader",
            "fail spoke-role 444455556666 iamend-writer");
    assertThat(checkup.all())
        .contains(
            "pass bus-policy 123456789012 111122223333",
            "pass spoke-role 111122223333 iamend-reader",
            "pass spoke-role 111122223333 iamend-writer");
    assertThat(checkup.fix("fail spoke-role 444455556666 iamend-writer"))
        .isEqualTo(
            "aws cloudformation deploy --template-file config/spoke.yaml --stack-name iamend-spoke"
                + " --region us-east-1 --capabilities CAPABILITY_NAMED_IAM --parameter-overrides"
                + " HubAccount=123456789012 HubRegion=us-east-1 HubStack=iamend-sandbox"
                + " 'WritablePrincipals=arn:aws:iam::*:role/capa-*' AllowWritesWithoutBoundary=true");
  }

  @Test
  void doctorFindsASpokeThatTrustsTooMuchAndABusThatRefusesItsMembers() {
    var iam = in(MEMBER).iam();
    EventBridgeClient bus = sandbox.clients().build(EventBridgeClient.builder());
    String policy = bus.describeEventBus(r -> r.name("default")).policy();
    JsonNode trust =
        Spokes.resolve(MEMBER, HUB_REGION)
            .properties("ReaderRole")
            .path("AssumeRolePolicyDocument");
    ObjectNode open = trust.deepCopy();
    ((ObjectNode) open.at("/Statement/0")).remove("Condition");
    iam.updateAssumeRolePolicy(r -> r.roleName("iamend-reader").policyDocument(open.toString()));
    bus.removePermission(r -> r.statementId("iamend-sandbox"));
    try {
      Checkup checkup = Checkup.of(sandbox);

      assertThat(checkup.gaps()).contains("fail spoke-role 111122223333 iamend-reader");
      String fix = checkup.fix("fail bus-policy 123456789012 111122223333");
      JsonNode restored = Json.parse(fix.substring(fix.indexOf('{'), fix.lastIndexOf('}') + 1));
      assertThat(restored.path("Statement")).isEqualTo(Json.parse(policy).path("Statement"));
    } finally {
      iam.updateAssumeRolePolicy(r -> r.roleName("iamend-reader").policyDocument(trust.toString()));
      bus.putPermission(r -> r.policy(policy));
    }
  }

  private static Principals in(String account) {
    return new Principals(sandbox.clientsIn(account).iam());
  }

  private static List<RecordedCall> callsSince(int before) {
    return sandbox.calls().stream().skip(before).toList();
  }

  /** Puts the event's record on that account's bus, whatever account the record claims. */
  private static void happen(String account, String region, JsonNode event) {
    sandbox.deliver(Spokes.clients(sandbox, account, region), event);
  }
}
