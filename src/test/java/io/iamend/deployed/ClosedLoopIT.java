package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.remediation.State;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Inbox;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.s3.S3Client;

/** moto enforces IAM here, so the very call that was denied shows whether the patch works. */
class ClosedLoopIT {
  private static final String BUCKET = SharedSandbox.STATE_BUCKET;
  private static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.loop.example.com
          release: 1.8.0-beta.1
          features: [kube-router]
          stateStore: s3://example-state-store
        - match: arn:aws:iam::123456789012:role/controllers-*
          profile: capa/controllers
          features: [event-bridge]
      scopes:
        - name: everything
          principals: ["arn:aws:iam::123456789012:role/*"]
          actions: ["*"]
          mode: auto
      approvers:
        - name: sandbox
          iam: ["arn:aws:iam::123456789012:user/sandbox"]
      """;

  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox = Sandbox.builder().configuration(CONFIGURATION).onMoto().start();
    sandbox.enforceIam(true);
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void aDeniedCallSucceedsOnceItsEventIsDelivered() {
    Principal role = Principals.in(sandbox).role("controllers-loop");
    EventBridgeClient events = actingAs(role).build(EventBridgeClient.builder());
    sandbox
        .clients()
        .build(EventBridgeClient.builder())
        .putRule(r -> r.name("spot").eventPattern("{\"source\": [\"spot\"]}"));
    Runnable call = () -> events.describeRule(r -> r.name("spot"));
    assertDenied(call);

    sandbox.deliver(
        Denials.of(role, "events:DescribeRule", "arn:aws:events:us-east-1:123456789012:rule/spot"));

    assertThat(sandbox.findingOf(role).state()).isEqualTo(State.APPLIED);
    assertThat(events.describeRule(r -> r.name("spot")).name()).isEqualTo("spot");
    assertDenied(() -> events.deleteRule(r -> r.name("spot")));
  }

  @Test
  void anApprovalOpensOnePrefixAndARevertClosesItAgain() {
    String cluster = "loop.example.com";
    String key = Denials.kubeRouterKeyOf(cluster);
    String caKey = cluster + "/pki/private/ca/keyset.yaml";
    S3Client administrator = s3(sandbox.clients());
    administrator.createBucket(r -> r.bucket(BUCKET));
    for (String name : List.of(key, caKey)) {
      administrator.putObject(r -> r.bucket(BUCKET).key(name), RequestBody.fromString("key"));
    }
    Principal node = Principals.in(sandbox).kopsRole("nodes", cluster);
    S3Client s3 = s3(actingAs(node));
    assertDenied(() -> read(s3, key));

    sandbox.deliver(Denials.kubeRouterKey(node, cluster));
    String id = sandbox.findingOf(node).id();
    assertDenied(() -> read(s3, key));

    assertThat(sandbox.cli("approve", id, "--yes").status()).isZero();
    assertThat(read(s3, key)).isEqualTo("key");
    assertDenied(() -> read(s3, caKey));

    assertThat(sandbox.cli("revert", id, "--yes").status()).isZero();
    assertDenied(() -> read(s3, key));
  }

  @Test
  void nothingIsAppliedUnderABadConfigurationAndNothingIsLost() {
    Principal role = Principals.in(sandbox).role("controllers-misconfigured");
    JsonNode event = Denials.setSecurityGroups(role);
    sandbox.reconfigure(CONFIGURATION.replace("mode: auto", "mode: atuo"));
    try {
      sandbox.deliver(event);
    } finally {
      sandbox.reconfigure(CONFIGURATION);
    }

    assertThat(Principals.in(sandbox).grantsOf(role)).isEmpty();
    assertThat(sandbox.log("TriageFunction")).contains("iamend.yaml", "atuo");
    assertThat(Inbox.at(sandbox, sandbox.template().output("DeadLetterQueueUrl")).drain())
        .singleElement()
        .asString()
        .contains(event.at("/detail/eventID").asText());
  }

  private static AwsClients actingAs(Principal role) {
    return sandbox.clientsAs(role.arn().toString());
  }

  private static S3Client s3(AwsClients clients) {
    return clients.build(S3Client.builder().forcePathStyle(true));
  }

  private static String read(S3Client s3, String key) {
    return s3.getObjectAsBytes(r -> r.bucket(BUCKET).key(key)).asUtf8String();
  }

  private static void assertDenied(Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            AwsServiceException.class, denial -> assertThat(denial.statusCode()).isEqualTo(403));
  }
}
