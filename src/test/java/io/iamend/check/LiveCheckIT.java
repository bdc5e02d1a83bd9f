package io.iamend.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code check --principal}, against the emulator's IAM. */
@ExtendWith(SharedSandbox.class)
class LiveCheckIT {
  private final Sandbox sandbox;

  LiveCheckIT(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Test
  void failsARoleUntilItHoldsThePatchForItsOwnCluster() {
    Principals principals = Principals.in(sandbox);
    Principal role = principals.kopsRole("nodes", "checked.example.org");

    Cli before = check(role.arn().toString());
    assertThat(before.status()).as(before.err()).isOne();
    assertThat(before.json().path("patch").toString()).contains("checked.example.org");

    principals.putPolicy(role, "mended", before.json().path("patch").toString());
    assertThat(check(role.arn().toString()).status()).isZero();
  }

  @Test
  void callsAnAbsentRoleBadInputRatherThanAGap() {
    Cli result = check("arn:aws:iam::" + Sandbox.ACCOUNT + ":role/nodes.absent.example.org");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("was not found");
  }

  private Cli check(String principal) {
    return sandbox.cli(
        "check",
        "kops/node",
        "--feature",
        "warm-pool",
        "--format",
        "json",
        "--principal",
        principal);
  }
}
