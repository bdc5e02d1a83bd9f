package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.sandbox.Processes;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** scripts/sandbox, as its users run it. */
class SandboxScriptIT {
  @Test
  void theDemoLeadsWithIncidentsAndWalksThroughApproveRetireAndRevert() {
    Cli demo = sandbox();

    assertThat(demo.status()).as(demo.out() + demo.err()).isZero();
    assertThat(demo.out())
        .containsSubsequence(
            ": AccessDenied",
            "iamend incidents",
            "is applied",
            "is applied",
            ": OK",
            "is reverted",
            ": AccessDenied",
            "retired");
  }

  @Test
  void theCommandKeepsItsOutputAndItsStatus() {
    Cli result = sandbox("--", "sh", "-c", "echo $IAMEND_STACK $AWS_REGION $AWS_PROFILE; exit 7");

    assertThat(result.status()).as(result.err()).isEqualTo(7);
    assertThat(result.out()).isEqualTo("iamend-sandbox us-east-1\n");
  }

  @Test
  void aBadConfigurationStopsItBeforeAnythingIsDeployed(@TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("bad.yaml"), "version: 1\nscoeps: []\n");

    Cli result = sandbox("--config", file.toString(), "--", "echo", "ran");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("bad.yaml", "scopes").doesNotContain("deploying");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingOutlivesIt(boolean killed) throws Exception {
    String startAFunction =
        "import os, sys, urllib.request as u;"
            + " u.urlopen(os.environ['AWS_ENDPOINT_URL'] + '/_sandbox/schedules/SweepFunction', b'');"
            + " print('running', flush=True); sys.stdin.read()";
    String python =
        Processes.run(List.of("scripts/tools/install"), Map.of(), "").out().strip() + "/bin/python";
    Process process =
        new ProcessBuilder("scripts/sandbox", "--no-build", "--", python, "-c", startAFunction)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(process.inputReader().readLine()).isEqualTo("running");
    List<ProcessHandle> started = process.descendants().toList();
    assertThat(started).anyMatch(child -> child.info().command().orElse("").endsWith("java"));

    if (killed) {
      process.destroyForcibly();
    } else {
      process.destroy();
    }

    assertThat(process.waitFor()).isEqualTo(killed ? 137 : 143);
    for (ProcessHandle child : started) {
      assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(1));
    }
  }

  private static Cli sandbox(String... args) {
    var command = Stream.concat(Stream.of("scripts/sandbox", "--no-build"), Stream.of(args));
    return Processes.run(command.toList(), Map.of("AWS_PROFILE", "production"), "");
  }
}
