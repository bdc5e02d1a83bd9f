package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.testing.Cli;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StackCommandsTest {
  @ParameterizedTest
  @CsvSource({
    "findings --state aplied, applied",
    "findings --account 1234, 12 digits",
    "revert, say what to revert",
    "revert 0123456789abcdef --all, say what to revert",
    "revert --principal nodes.example.com, not an IAM role or user",
    "mute 0123456789abcdef --until yesterday, not an end date"
  })
  void badUsageIsRefusedBeforeAwsIsCalled(String command, String cause) {
    Cli result = Cli.run((command + " --stack iamend").split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause", "incidents", "deploy"})
  void anEmptyStackOptionNeverMeansTheDefaultStack(String command) {
    Cli result = Cli.run(command, "--stack", "");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("no stack is named");
  }
}
