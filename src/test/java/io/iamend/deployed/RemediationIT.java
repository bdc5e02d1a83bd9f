package io.iamend.deployed;

import static io.iamend.sandbox.Principals.allowing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Inbox;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.text.Json;
import io.iamend.triage.Verdict;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Events travel the template's own rule and queue to the real handlers. */
@ExtendWith(SharedSandbox.class)
class RemediationIT {
  private final Sandbox sandbox;
  private final Principals principals;

  RemediationIT(Sandbox sandbox) {
    this.sandbox = sandbox;
    principals = Principals.in(sandbox);
  }

  @Test
  void kubeRoutersKeyWaitsForApprovalEvenUnderAnAutomaticScope() {
    String cluster = "router.auto.example.com";
    Principal node = principals.kopsRole("nodes", cluster);

    sandbox.deliver(Denials.kubeRouterKey(node, cluster));

    TrackedFinding finding = sandbox.findingOf(node);
    assertThat(finding.state()).isEqualTo(State.AWAITING_APPROVAL);
    assertThat(finding.decision().patch().document().statements())
        .flatMap(Statement::resources)
        .containsExactly(
            "arn:aws:s3:::example-state-store/" + cluster + "/pki/private/kube-router/*");
    assertThat(finding.decision().patch().lastingFix().text()).contains("additionalPolicies");
    assertThat(principals.grantsOf(node)).isEmpty();
  }

  @Test
  void aNodeThatAsksForTheClustersCaKeyGetsNoPatch() {
    Principal node = principals.kopsRole("nodes", "ca.auto.example.com");
    String key = "arn:aws:s3:::example-state-store/ca.auto.example.com/pki/private/ca/keyset.yaml";

    sandbox.deliver(Denials.of(node, "s3:GetObject", key));

    assertThat(sandbox.findingOf(node).decision().verdict()).isEqualTo(Verdict.UNEXPECTED);
    assertThat(principals.grantsOf(node)).isEmpty();
  }

  @Test
  void aCapaNodeWithoutItsUserDataIsOfferedOnlyCapasSecrets() {
    Principal node = principals.role("nodes.cluster-api-provider-aws.sigs.k8s.io");
    String secret =
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:aws.cluster.x-k8s.io/m-0-a1B2c3";

    sandbox.deliver(Denials.of(node, "secretsmanager:GetSecretValue", secret));

    TrackedFinding finding = sandbox.findingOf(node);
    assertThat(finding.state()).isEqualTo(State.OPEN);
    assertThat(finding.decision().verdict()).isEqualTo(Verdict.SUGGEST);
    PolicyDocument patch = finding.decision().patch().document();
    assertThat(patch.actions())
        .contains("secretsmanager:GetSecretValue", "secretsmanager:DeleteSecret");
    assertThat(patch.statements())
        .flatMap(Statement::resources)
        .allMatch(resource -> resource.endsWith(":secret:aws.cluster.x-k8s.io/*"));
    assertThat(principals.grantsOf(node)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"role", "user"})
  void anAutomaticPatchBecomesAnInlinePolicyOfItsOwn(String kind) {
    String name = "auto-capa-" + kind;
    Principal caller = kind.equals("role") ? principals.role(name) : principals.user(name);

    sandbox.deliver(Denials.setSecurityGroups(caller));

    TrackedFinding finding = sandbox.findingOf(caller);
    assertThat(finding.state()).isEqualTo(State.APPLIED);
    assertThat(finding.decision().patch().since()).contains("2.7.0");
    assertThat(principals.grantsOf(caller))
        .singleElement()
        .satisfies(
            grant -> {
              assertThat(grant.name()).isEqualTo("iamend-" + finding.id());
              assertThat(grant.document().hash()).isEqualTo(finding.patchHash());
              assertThat(grant.document().actions())
                  .containsExactly("elasticloadbalancing:SetSecurityGroups");
            });
  }

  @Test
  void aUserOfAnyNameIsKnownByThePolicyThatItsGroupHolds() {
    Principal user = principals.user("deploy-bot");
    var iam = principals.iam();
    String policy =
        iam.createPolicy(
                r ->
                    r.policyName("controllers.cluster-api-provider-aws.sigs.k8s.io")
                        .policyDocument(allowing("ec2:DescribeVpcs", "*")))
            .policy()
            .arn();
    iam.createGroup(r -> r.groupName("deployers"));
    iam.attachGroupPolicy(r -> r.groupName("deployers").policyArn(policy));
    iam.putGroupPolicy(
        r ->
            r.groupName("deployers")
                .policyName("own")
                .policyDocument(allowing("ec2:DescribeSubnets", "*")));
    iam.addUserToGroup(r -> r.groupName("deployers").userName(user.name()));

    sandbox.deliver(Denials.setSecurityGroups(user));

    assertThat(sandbox.findingOf(user).decision().profile()).isEqualTo("capa/controllers");
    assertThat(sandbox.findingOf(user).decision().verdict()).isEqualTo(Verdict.SUGGEST);
  }

  @Test
  void repeatsFromManySessionsAreOneFindingAndOneWrite() {
    Principal role = principals.role("auto-capa-repeats");

    sandbox.deliver(
        Stream.generate(() -> Denials.setSecurityGroups(role)).limit(25).toArray(JsonNode[]::new));

    assertThat(sandbox.findingOf(role).finding().count()).isEqualTo(25);
    assertThat(writesTo(role)).isEqualTo(1);
  }

  @Test
  void aRedeliveredEventIsNotCountedOrAppliedTwice() {
    Principal role = principals.role("auto-capa-redelivered");
    JsonNode event = Denials.setSecurityGroups(role);

    sandbox.deliver(event, event);
    sandbox.deliver(event);

    assertThat(sandbox.findingOf(role).finding().count()).isEqualTo(1);
    assertThat(writesTo(role)).isEqualTo(1);
  }

  @Test
  void aMalformedMessageGoesToTheDeadLettersWithoutFailingItsBatch() {
    Principal role = principals.role("auto-capa-good-neighbour");
    String queue = sandbox.template().output("EventQueueUrl");
    String good = Json.compact(Denials.setSecurityGroups(role));

    sandbox
        .clients()
        .build(SqsClient.builder())
        .sendMessageBatch(
            r ->
                r.queueUrl(queue)
                    .entries(
                        bad -> bad.id("bad").messageBody("{\"detail\": "),
                        entry -> entry.id("good").messageBody(good)));
    sandbox.settle();

    assertThat(Inbox.at(sandbox, sandbox.template().output("DeadLetterQueueUrl")).drain())
        .containsExactly("{\"detail\": ");
    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.APPLIED);
    assertThat(sandbox.findingOf(role).finding().count()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"role", "user"})
  void aPatchThatDoesNotFitTheInlineQuotaFailsWithTheReason(String kind) {
    String name = "auto-capa-full-" + kind;
    Principal caller = kind.equals("role") ? principals.role(name) : principals.user(name);
    String filler = "arn:aws:s3:::" + "x".repeat(caller.arn().kind().inlineQuota() - 150);
    principals.putPolicy(caller, "filler", allowing("s3:ListBucket", filler));

    sandbox.deliver(Denials.setSecurityGroups(caller));

    TrackedFinding finding = sandbox.findingOf(caller);
    assertThat(finding.state()).isEqualTo(State.FAILED);
    assertThat(finding.status().detail()).contains("inline").containsIgnoringCase("lasting fix");
    assertThat(principals.grantsOf(caller)).isEmpty();
  }

  @Test
  void aFindingIsAnnouncedOnSnsAndEventBridgeButAStrangerIsOnlyCounted() {
    Inbox alerts = Inbox.ofAlerts(sandbox, "alerts");
    Inbox events = Inbox.ofEvents(sandbox, "events");
    Principal known = principals.role("ask-capa-announced");
    Principal stranger = principals.role("some-application");

    sandbox.deliver(Denials.setSecurityGroups(known), Denials.setSecurityGroups(stranger));

    String id = sandbox.findingOf(known).id();
    assertThat(sandbox.findingOf(stranger).decision().verdict())
        .isEqualTo(Verdict.UNKNOWN_PRINCIPAL);
    assertThat(alerts.drainJson())
        .singleElement()
        .satisfies(
            alert ->
                assertThat(alert.path("Message").asText())
                    .contains(known.name(), "iamend approve " + id));
    assertThat(events.drain()).singleElement().asString().contains(id, "awaiting-approval");
  }

  @Test
  void theSweepRetiresAGrantThatTheLastingFixCovers() {
    Principal role = principals.role("auto-capa-upgraded");
    sandbox.deliver(Denials.setSecurityGroups(role));
    principals.putPolicy(role, "upstream", allowing("elasticloadbalancing:SetSecurityGroups", "*"));

    sandbox.runSchedule("SweepFunction");

    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.RETIRED);
    assertThat(principals.grantsOf(role)).isEmpty();
  }

  @Test
  void theTriageFunctionTakesABareEventToo() {
    Principal role = principals.role("auto-capa-invoked");

    sandbox.invoke("TriageFunction", Json.compact(Denials.setSecurityGroups(role)));
    sandbox.settle();

    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.APPLIED);
  }

  private long writesTo(Principal role) {
    return sandbox.calls().stream()
        .filter(call -> call.name().equals("iam:PutRolePolicy"))
        .filter(call -> call.field("RoleName").equals(role.name()))
        .count();
  }
}
