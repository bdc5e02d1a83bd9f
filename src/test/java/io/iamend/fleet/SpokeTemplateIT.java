package io.iamend.fleet;

import static io.iamend.fleet.Spokes.HUB_REGION;
import static io.iamend.fleet.Spokes.MEMBER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.ResolvedTemplate;
import io.iamend.sandbox.Sandbox;
import io.iamend.text.Json;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.event.ruler.Ruler;

/** The spoke and the hub's side of it, judged by IAM's and EventBridge's own rules. */
class SpokeTemplateIT {
  private static final String IAM = "arn:aws:iam::" + MEMBER + ":";
  private static final String READER = IAM + "role/iamend/iamend-reader";
  private static final String WRITER = IAM + "role/iamend/iamend-writer";
  private static final String DOCTOR = IAM + "role/iamend/iamend-doctor";
  private static final String WRITABLE =
      "WritablePrincipals=arn:aws:iam::*:role/*.example.com,arn:aws:iam::*:role/iamend/*";
  private static final String BOUNDARY =
      "RequiredBoundary=arn:aws:iam::*:policy/boundary,arn:aws:iam::*:policy/iamend-boundaries/*";
  private static final String CLOUDTRAIL = "AWS API Call via CloudTrail";

  private static final ResolvedTemplate SPOKE =
      Spokes.resolve(MEMBER, HUB_REGION, WRITABLE, BOUNDARY, "DoctorPrincipals=" + Sandbox.USER);
  private static final ResolvedTemplate HUB =
      ResolvedTemplate.of(
          "template.yaml",
          "MemberAccounts=" + MEMBER,
          WRITABLE,
          BOUNDARY,
          "EnableCanary=true",
          "SlackSigningSecretArn=arn:aws:secretsmanager:us-east-1:123456789012:secret:s-a1B2c3");

  @Test
  void theHubsOwnRegionGetsNothingSoNoEventLoopsOrComesTwice() {
    assertThat(resources(Sandbox.ACCOUNT, HUB_REGION)).isEmpty();
  }

  @Test
  void everyOtherRegionOnlyForwardsSoNoRoleNameCollides() {
    for (String account : List.of(Sandbox.ACCOUNT, MEMBER)) {
      assertThat(resources(account, "eu-west-1"))
          .containsOnly(
              "ForwardRule",
              "ForwardRole",
              "CanaryRole",
              "CanaryFunction",
              "CanarySchedule",
              "CanaryPermission");
    }
    // The resolver's form of a name that CloudFormation generates.
    assertThat(SPOKE.properties("ForwardRole").path("RoleName").asText()).endsWith("-ForwardRole");
  }

  @Test
  void byDefaultAMemberCanOnlyBeRead() {
    assertThat(Spokes.resolve(MEMBER, HUB_REGION).ofType("AWS::IAM::Role"))
        .containsOnlyKeys("ForwardRole", "ReaderRole", "CanaryRole");
    for (String role : List.of(READER, DOCTOR)) {
      assertThat(actions(SPOKE.statementsOf(role)))
          .allMatch(
              action ->
                  action.matches(
                      "[a-z]+:(Get|List|Describe|Decode|GenerateServiceLastAccessed)\\w+"));
    }
  }

  @Test
  void theCanaryHoldsNothingAndHasThePathThatTheHubKnowsItBy() {
    String role = SPOKE.roleOf("CanaryFunction");

    assertThat(SPOKE.statementsOf(role)).isEmpty();
    assertThat(role).startsWith(IAM + "role/iamend/canary/spoke/");
  }

  @Test
  void writesNeedABoundaryOrAnExplicitWaiver() {
    var result =
        ResolvedTemplate.inspect(
            "resolve",
            "config/spoke.yaml",
            "HubAccount=" + MEMBER,
            "HubRegion=" + HUB_REGION,
            "HubStack=iamend-sandbox",
            WRITABLE);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("RequiredBoundary");
  }

  @ParameterizedTest
  @CsvSource({
    "111122223333, aws.ec2, Client.UnauthorizedOperation, true",
    "111122223333, aws.s3,  AccessDenied,                 true",
    "111122223333, aws.eks, AccessDeniedException,        true",
    "111122223333, aws.ec2, Client.DryRunOperation,       false",
    "111122223333, awsome,  AccessDenied,                 false",
    "444455556666, aws.s3,  AccessDenied,                 false"
  })
  void theRuleForwardsOnlyItsOwnAccountsDenials(
      String account, String source, String code, boolean forwarded) throws Exception {
    var caller = new Principal(PrincipalArn.of(IAM + "role/nodes.example.com"), "AROA1");
    ObjectNode event = Denials.setSecurityGroups(caller).put("account", account);
    event.put("source", source).withObjectProperty("detail").put("errorCode", code);
    JsonNode pattern = SPOKE.properties("ForwardRule").path("EventPattern");

    assertThat(Ruler.matchesRule(Json.compact(event), Json.compact(pattern))).isEqualTo(forwarded);
  }

  @Test
  void theRuleIsTheHubsButForItsAccounts() {
    ObjectNode spoke = SPOKE.properties("ForwardRule").deepCopy();
    ObjectNode hub = HUB.properties("DenialRule").deepCopy();
    List.of(spoke, hub).forEach(rule -> rule.withObjectProperty("EventPattern").remove("account"));

    assertThat(spoke.path("EventPattern")).isEqualTo(hub.path("EventPattern"));
    assertThat(spoke.path("State")).isEqualTo(hub.path("State"));
  }

  @ParameterizedTest
  @CsvSource({
    "iam:PutRolePolicy,    role/nodes.example.com,    boundary, YES",
    "iam:DeleteRolePolicy, role/nodes.example.com,    boundary, YES",
    "iam:PutRolePolicy,    role/nodes.example.com,    iamend-boundaries/dev, YES",
    "iam:PutRolePolicy,    role/nodes.example.com,    another,  NO",
    "iam:PutRolePolicy,    role/nodes.example.com,            , NO",
    "iam:PutRolePolicy,    role/administrator,        boundary, NO",
    "iam:PutRolePolicy,    role/iamend/iamend-writer, boundary, NO",
    "iam:DeleteRolePolicy, role/iamend/iamend-reader, boundary, NO",
    "iam:AttachRolePolicy, role/nodes.example.com,    boundary, NO"
  })
  void theWriterReachesOnlyListedPrincipalsThatHaveTheBoundary(
      String action, String target, String boundary, Truth allowed) {
    RequestContext context =
        boundary == null
            ? RequestContext.EMPTY
            : RequestContext.EMPTY.with("iam:PermissionsBoundary", IAM + "policy/" + boundary);

    assertThat(
            Evaluator.allows(
                SPOKE.statementsOf(WRITER), new Request(action, IAM + target, context)))
        .isEqualTo(allowed);
  }

  @Test
  void theRolesHoldWhatTheHubsOwnDo() {
    assertThat(HUB.statementsOf(HUB.roleOf("WriterFunction")))
        .containsAll(SPOKE.statementsOf(WRITER));
    assertThat(actions(SPOKE.statementsOf(READER)))
        .containsExactlyInAnyOrderElementsOf(
            actions(HUB.statementsOf(HUB.roleOf("TriageFunction"))).stream()
                .filter(action -> action.matches("(iam|eks):.*|sts:Decode.*"))
                .toList());
  }

  @Test
  void eachRoleTrustsOnlyTheHubFunctionsThatNeedIt() {
    assertThat(HUB.functions())
        .filteredOn(function -> trusts("ReaderRole", HUB.roleOf(function)))
        .containsOnly("TriageFunction", "ApprovalFunction", "SlackClickFunction", "WriterFunction");
    assertThat(HUB.functions())
        .filteredOn(function -> trusts("WriterRole", HUB.roleOf(function)))
        .containsOnly("WriterFunction");
    assertThat(HUB.functions()).noneMatch(function -> trusts("DoctorRole", HUB.roleOf(function)));
    assertThat(List.of("ReaderRole", "WriterRole", "DoctorRole"))
        .filteredOn(role -> trusts(role, Sandbox.USER))
        .containsOnly("DoctorRole");
  }

  @Test
  void anotherStacksWriterIsNotTrusted() {
    String writer = HUB.roleOf("WriterFunction");

    assertThat(trusts("WriterRole", writer.replace("/iamend-sandbox/writer/", "/test/writer/")))
        .isFalse();
    assertThat(trusts("WriterRole", writer.replace(HUB_REGION, "eu-west-1"))).isFalse();
  }

  @Test
  void theBusTakesOnlyCloudTrailEventsAndOnlyFromListedAccounts() {
    JsonNode statement = HUB.properties("MembersBusPolicy").path("Statement");

    assertThat(Json.strings(statement.at("/Principal/AWS"))).containsExactly(MEMBER);
    assertThat(holds(statement, event("aws.ec2", CLOUDTRAIL))).isTrue();
    assertThat(holds(statement, event("iamend", CLOUDTRAIL))).isFalse();
    assertThat(holds(statement, event("aws.ec2", "EC2 Instance State-change"))).isFalse();
    assertThat(ResolvedTemplate.of("template.yaml").ofType("AWS::Events::EventBusPolicy"))
        .isEmpty();
  }

  @Test
  void anOrganizationsBusTakesNoOutsider() {
    JsonNode statement =
        ResolvedTemplate.of("template.yaml", "OrganizationId=o-a1b2c3d4e5")
            .properties("MembersBusPolicy")
            .path("Statement");
    RequestContext event = event("aws.ec2", CLOUDTRAIL);

    assertThat(holds(statement, event.with("aws:PrincipalOrgID", "o-a1b2c3d4e5"))).isTrue();
    assertThat(holds(statement, event.with("aws:PrincipalOrgID", "o-0000000000"))).isFalse();
    assertThat(holds(statement, event)).isFalse();
  }

  private static Set<String> resources(String account, String region) {
    JsonNode all = Spokes.resolve(account, region, WRITABLE, BOUNDARY).json().path("Resources");
    return Set.copyOf(all.propertyStream().map(resource -> resource.getKey()).toList());
  }

  private static List<String> actions(List<Statement> statements) {
    return statements.stream().flatMap(statement -> statement.actions().stream()).toList();
  }

  private static boolean trusts(String role, String caller) {
    JsonNode statements = SPOKE.properties(role).at("/AssumeRolePolicyDocument/Statement");
    assertThat(statements).hasSize(1);
    assertThat(statements.at("/0/Principal/AWS").asText())
        .isEqualTo("arn:aws:iam::" + Sandbox.ACCOUNT + ":root");
    return holds(statements.get(0), RequestContext.EMPTY.with("aws:PrincipalArn", caller));
  }

  private static RequestContext event(String source, String type) {
    return RequestContext.EMPTY.with("events:source", source).with("events:detail-type", type);
  }

  private static boolean holds(JsonNode statement, RequestContext context) {
    return PolicyJson.readConditions(statement.path("Condition")).stream()
        .allMatch(condition -> Evaluator.holds(condition, context) == Truth.YES);
  }
}
