package io.iamend.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.CommandSigner;
import io.iamend.aws.DynamoStore;
import io.iamend.remediation.Command;
import io.iamend.remediation.Findings;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.State;
import io.iamend.remediation.Store;
import io.iamend.remediation.TrackedFinding;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Sandbox;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The adapters against an emulator, where the fakes of the unit tests could differ from AWS. */
class HandlersIT {
  private static Sandbox sandbox;
  private static Store store;

  @BeforeAll
  static void deploy() {
    sandbox =
        Sandbox.builder()
            .configuration(
                """
                version: 1
                principals:
                  - {match: "arn:aws:iam::123456789012:role/nodes.*", profile: kops/node, release: 1.34.3}
                scopes:
                  - name: auto
                    principals: ["arn:aws:iam::123456789012:role/nodes.auto.*"]
                    actions: ["ec2:*"]
                    mode: auto
                  - name: asked
                    principals: ["arn:aws:iam::123456789012:role/nodes.asked.*"]
                    actions: ["ec2:*"]
                    mode: approval
                approvers:
                  - {name: operator, iam: ["arn:aws:iam::123456789012:user/sandbox"]}
                """)
            .start();
    store =
        new DynamoStore(
            sandbox.clients().build(DynamoDbClient.builder()),
            output("FindingsTable"),
            output("LedgerTable"),
            output("OutboxTable"));
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void aCommitWithOneStaleRevisionWritesNothing() {
    var first = new Store.Key(Store.Table.OUTBOX, "test", "a#1");
    var second = new Store.Key(Store.Table.LEDGER, "test", "b#1");
    var item = new Store.Item(first, 1, Json.object().put("é", 1), Instant.ofEpochSecond(1L << 32));
    var other = new Store.Put(new Store.Item(second, 1, Json.object(), null));

    assertThat(store.commit(List.of(new Store.Put(item), new Store.Check(second, 0)))).isTrue();
    assertThat(store.commit(List.of(new Store.Put(item), other))).isFalse();
    assertThat(store.commit(List.of(new Store.Check(first, 2), other))).isFalse();

    assertThat(store.getAll(List.of(first, second))).isEqualTo(Map.of(first, item));
    assertThat(store.list(Store.Table.OUTBOX, "test", "a#")).containsExactly(item);
    assertThat(store.list(Store.Table.OUTBOX, "test", "b#")).isEmpty();
    assertThat(store.commit(List.of(new Store.Delete(first)))).isTrue();
    assertThat(store.get(first)).isEmpty();
  }

  @Test
  void aBareEventIsRecordedAndGrantedOnce() {
    var role = Principals.in(sandbox).kopsRole("nodes", "auto.example.com");
    String event = Json.compact(Denials.of(role, "ec2:DescribeInstances", "*"));

    sandbox.invoke("TriageFunction", event);
    JsonNode answer = Json.parse(sandbox.invoke("TriageFunction", event));
    sandbox.settle();
    sandbox.runSchedule("SweepFunction");

    TrackedFinding finding = new Findings(store).find(answer.at("/findings/0/id").asText()).get();
    assertThat(finding.state()).isEqualTo(State.APPLIED);
    assertThat(finding.finding().count()).isEqualTo(1);
    assertThat(Principals.in(sandbox).grantsOf(role)).hasSize(1);
    assertThat(store.list(Store.Table.OUTBOX, "notice", "")).isEmpty();
  }

  @Test
  void aSignedCommandWorksOnceAndOnlyAsItWasSigned() {
    var role = Principals.in(sandbox).kopsRole("nodes", "asked.example.com");
    sandbox.deliver(Denials.of(role, "ec2:DescribeInstances", "*"));
    TrackedFinding finding =
        new Findings(store).all().stream().filter(TrackedFinding::canApprove).findAny().get();
    var signer = new CommandSigner(sandbox.clients(), output("StackId"));
    var approve = Command.approve(finding.id(), finding.patchHash(), finding.round());
    ObjectNode swapped = (ObjectNode) Json.parse(signer.sign(Command.reject(finding.id())));
    String elsewhere = new CommandSigner(sandbox.clients(), "another-stack").sign(approve);
    String genuine = signer.sign(approve);

    assertThat(send(swapped.set("command", approve.toJson()).toString()))
        .isEqualTo("bad-signature");
    assertThat(send(elsewhere)).isEqualTo("bad-signature");
    assertThat(Principals.in(sandbox).grantsOf(role)).isEmpty();
    assertThat(send(genuine)).isEqualTo("approved");
    assertThat(Principals.in(sandbox).grantsOf(role)).hasSize(1);
    assertThat(send(signer.sign(Command.revertAll()))).isEqualTo("reverting");
    assertThat(send(genuine)).isEqualTo("replayed");
    assertThat(Principals.in(sandbox).grantsOf(role)).isEmpty();
    for (String function : List.of("Triage", "Writer", "Approval", "Notifier")) {
      assertThat(sandbox.log(function + "Function")).doesNotContain("\"ERROR\"");
    }
  }

  private static String send(String payload) {
    String code = Outcome.read(Json.parse(sandbox.invoke("ApprovalFunction", payload))).code();
    sandbox.settle();
    return code;
  }

  private static String output(String name) {
    return sandbox
        .clients()
        .build(CloudFormationClient.builder())
        .describeStacks(r -> r.stackName(sandbox.setting("IAMEND_STACK")))
        .stacks()
        .get(0)
        .outputs()
        .stream()
        .filter(output -> output.outputKey().equals(name))
        .findFirst()
        .orElseThrow()
        .outputValue();
  }
}
