package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.sandbox.CallAudit;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.RecordedCall;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SandboxBuilder;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The functions' real calls against their roles. Every sandbox checks that they are allowed; these
 * tests cover the other deployments, and show that the check can fail.
 */
@ExtendWith(SharedSandbox.class)
class LeastPrivilegeIT {

  private final Sandbox shared;

  LeastPrivilegeIT(Sandbox shared) {
    this.shared = shared;
  }

  @Test
  void theTriageRoleCouldMakeNoneOfTheWritesThatRecordADecision() {
    Principals principals = Principals.in(shared);
    Principal asked = principals.role("ask-capa-replayed");
    shared.deliver(Denials.setSecurityGroups(asked));
    String id = shared.findingOf(asked).id();

    // An automatic grant spends the budget.
    assertTriageCouldNot(
        () -> shared.deliver(Denials.setSecurityGroups(principals.role("auto-capa-replayed"))));
    for (String command :
        List.of("reject " + id, "approve -y " + id, "revert -y " + id, "pause", "resume")) {
      assertTriageCouldNot(
          () ->
              assertThat(InProcessCli.run(shared, command.split(" ")).status())
                  .as(command)
                  .isZero());
    }
  }

  @Test
  void anOperationThatIsNotMappedFailsTheTest() {
    String role = shared.template().roleOf("WriterFunction");
    var call = new RecordedCall("WriterFunction", role, "iam", "AttachRolePolicy", Json.object());

    assertThatThrownBy(() -> audit().refusalsOf(call)).hasMessageContaining("does not map");
  }

  @Test
  void aCallThatBreaksOnlyAConditionIsRefused() {
    String role = shared.template().roleOf("NotifierFunction");
    JsonNode request =
        Json.parse("{\"Entries\": [{\"Source\": \"iamend\"}, {\"Source\": \"other\"}]}");

    assertThat(
            audit()
                .refusalsOf(
                    new RecordedCall("NotifierFunction", role, "events", "PutEvents", request)))
        .singleElement()
        .asString()
        .contains("other");
  }

  @Test
  void theDefaultDeploymentGrantsNothingWhateverAScopeSays() {
    try (Sandbox sandbox = deployment().parameter("WritablePrincipals", "").start()) {
      Principal role = Principals.in(sandbox).role("auto-capa-read-only");

      sandbox.deliver(Denials.setSecurityGroups(role));

      assertThat(sandbox.findingOf(role).state().isGranted()).isFalse();
      assertThat(sandbox.findingOf(role).status().detail()).contains("WritablePrincipals");
      assertThat(Principals.in(sandbox).grantsOf(role)).isEmpty();
    }
  }

  /** Signs, as the triage role, each single write that another function made meanwhile. */
  private void assertTriageCouldNot(Runnable decision) {
    int before = shared.calls().size();
    decision.run();
    shared.settle();
    String triage = shared.template().roleOf("TriageFunction");
    List<RecordedCall> writes = new ArrayList<>();
    for (RecordedCall call : shared.calls().stream().skip(before).toList()) {
      if (call.role().equals(triage)
          || !call.operation().matches("TransactWrite.*|(Put|Update|Delete)Item")) {
        continue;
      }
      List<JsonNode> parts = new ArrayList<>();
      for (JsonNode item : call.request().path("TransactItems")) {
        parts.add(Json.object().set("TransactItems", Json.array().add(item)));
      }
      for (JsonNode part : parts.isEmpty() ? List.of(call.request()) : parts) {
        writes.add(
            new RecordedCall("TriageFunction", triage, call.service(), call.operation(), part));
      }
    }
    CallAudit audit = audit();
    assertThat(writes).isNotEmpty().noneMatch(write -> audit.refusalsOf(write).isEmpty());
  }

  private CallAudit audit() {
    return new CallAudit(shared);
  }

  private static SandboxBuilder deployment() {
    return Sandbox.builder()
        .configuration(SharedSandbox.CONFIGURATION)
        .parameter("AllowWritesWithoutBoundary", "false");
  }
}
