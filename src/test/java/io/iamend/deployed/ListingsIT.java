package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.testing.Cli;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** `iamend findings` through the index that the stack builds, and the history's exports. */
@ExtendWith(SharedSandbox.class)
class ListingsIT {
  private final Sandbox sandbox;

  ListingsIT(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Test
  void aClosedFindingLeavesTheOpenOnesAndKeepsItsHistory() {
    Principal role = Principals.in(sandbox).role("ask-capa-listed");
    sandbox.deliver(Denials.setSecurityGroups(role));
    String id = sandbox.findingOf(role).id();
    sandbox.runSchedule("SweepFunction");
    assertThat(sandbox.log("WriterFunction")).contains("\"complete\":\"true\"");
    assertThat(findings("--open")).contains(id);

    assertThat(InProcessCli.run(sandbox, "reject", id).status()).isZero();

    assertThat(findings("--open")).doesNotContain(id);
    assertThat(findings("--state=rejected")).contains(id);
    assertThat(findings()).contains(id);
    assertThat(findings("--history", "--since=1h", "--format=csv").replace("\"", "").lines())
        .startsWith(
            "at,subject,sequence,kind,state,code,actor,principal,action,account,cluster,detail,"
                + "patchHash,patch")
        .anyMatch(row -> row.contains(",deployment,1,updated,,version-changed,iamend,"))
        .filteredOn(row -> row.contains("," + id + ","))
        .last()
        .asString()
        .contains(
            ",rejected,", Sandbox.USER, role.arn() + ",elasticloadbalancing:SetSecurityGroups");
    assertThat(findings("--history", "--until=1h")).isEqualTo("No history.\n");
  }

  @ParameterizedTest
  @CsvSource({
    "--format=csv, needs --history",
    "--until=1d, needs --history",
    "--since=yesterday, is not an age",
    "--open --state=applied, leave out --state"
  })
  void aFlagThatCannotApplyIsRefused(String flags, String message) {
    Cli result = InProcessCli.run(sandbox, ("findings " + flags).split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  private String findings(String... flags) {
    Cli result =
        InProcessCli.run(
            sandbox, Stream.concat(Stream.of("findings"), Stream.of(flags)).toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }
}
