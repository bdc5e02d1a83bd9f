package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code iamend audit} against a deployed stack, and against the same account without it. */
@ExtendWith(SharedSandbox.class)
class AuditIT {
  private static final String ACTION = "elasticloadbalancing:SetSecurityGroups";

  private final Sandbox sandbox;

  AuditIT(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Test
  void anApprovedGrantIsListedWithItsApproverOnlyWhereTheStackIsRead() {
    Principal role = Principals.in(sandbox).role("ask-capa-audited");
    sandbox.deliver(Denials.setSecurityGroups(role));
    assertThat(InProcessCli.run(sandbox, "approve", sandbox.findingOf(role).id(), "--yes").status())
        .isZero();

    Cli audit = InProcessCli.run(sandbox, "audit", "--format=json", "--profile=capa/controllers");

    assertThat(audit.status()).as(audit.err()).isEqualTo(1);
    JsonNode grant = entryOf(role, audit, "grants");
    assertThat(Json.strings(grant.path("approvedBy"))).containsExactly("sandbox");
    assertThat(Json.strings(grant.path("actions"))).contains(ACTION);
    assertThat(grant.path("why").asText()).contains("denied");
    assertThat(grant.path("warning").isNull()).isTrue();
    // Only the deployed configuration says that a role of this name is CAPA's.
    JsonNode principal = entryOf(role, audit, "principals");
    assertThat(principal.path("grantedOnly").findValuesAsText("action")).contains(ACTION);
    assertThat(principal.path("unused").isNull()).as("the emulator has no such data").isTrue();

    Map<String, String> noStack = new HashMap<>(sandbox.environment());
    noStack.put("IAMEND_STACK", "");
    Cli bare = InProcessCli.run(noStack, "", "audit", "--format=json", "--no-last-accessed");
    assertThat(entryOf(role, bare, "grants").path("approvedBy").isNull()).isTrue();
    assertThat(entryOf(role, bare, "grants").path("policyName"))
        .isEqualTo(grant.path("policyName"));
  }

  @Test
  void initAndAuditReadASecondAccount(@TempDir Path folder) throws IOException {
    String account = "555566667777";
    Principal nodes =
        new Principals(sandbox.clientsIn(account).iam()).kopsRole("nodes", "far.example.org");
    Path spec =
        Files.writeString(
            folder.resolve("spec.yaml"),
            "{kind: Cluster, metadata: {name: new.example.org}, spec: {kubernetesVersion: 1.30.2}}");
    Path draft = folder.resolve("iamend.yaml");

    Cli init = sandbox.cli("init", "--from", account + "=" + spec, "--output", draft.toString());
    Cli audit =
        InProcessCli.run(
            sandbox, "audit", "--config=" + draft, "--format=json", "--no-last-accessed");

    assertThat(init.status()).as(init.err()).isZero();
    assertThat(Files.readString(draft))
        .contains(account + ":role/*.far.example.org", account + ":role/*.new.example.org");
    assertThat(entryOf(nodes, audit, "principals").path("profile").asText()).isEqualTo("kops/node");
  }

  private static JsonNode entryOf(Principal role, Cli audit, String list) {
    return audit
        .json()
        .path(list)
        .valueStream()
        .filter(entry -> entry.path("principal").asText().equals(role.arn().toString()))
        .findFirst()
        .orElseThrow(() -> new AssertionError(role.arn() + " is not among the " + list + audit));
  }
}
