package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.iamend.aws.AwsClients;
import io.iamend.testing.Cli;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudformation.model.Parameter;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.cloudformation.model.StackStatus;

/** What deploy refuses. DoctorIT runs it to the end, from the archive. */
class DeployCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --enable-writes                               | iamend init > iamend.yaml
          --config absent.yaml                          | absent.yaml: no such file
          --config config/iamend.yaml --enable-writes   | has no scopes
          --enable-writes --disable-writes              | both on and off
          --enable-writes WritablePrincipals=           | both on and off
          --disable-writes WritablePrincipals=*         | both on and off
          WritablePrincipals=*                          | Add --enable-writes
          --stack my_stack CreateTrail=true             | cannot name a stack
          """)
  void aMistakeIsStatus2AndPrintsNoCommand(String arguments, String message) {
    Cli result = Cli.run(("deploy --dry-run " + arguments).split(" "));

    assertThat(result.err()).contains(message);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aStackWhoseFirstChangeSetWasDeclinedCountsAsNew() {
    assertThat(stack(StackStatus.REVIEW_IN_PROGRESS)).isEmpty();
  }

  @Test
  void aFailedFirstDeploymentAndSomeoneElsesStackAreRefused() {
    assertThatThrownBy(() -> stack(StackStatus.ROLLBACK_COMPLETE))
        .hasMessageContaining("sam delete");
    assertThatThrownBy(() -> stack(StackStatus.CREATE_COMPLETE, "HubAccount", "WritablePrincipals"))
        .hasMessageContaining("not an iamend hub");
  }

  @Test
  void onlyTheOperatorsOwnTagsAreSentAgain() {
    assertThat(
            stack(StackStatus.UPDATE_COMPLETE, "AlertEmail", "WritablePrincipals")
                .orElseThrow()
                .tags())
        .containsExactly(entry("team", "platform"));
  }

  private static Optional<ExistingStack> stack(StackStatus status, String... parameters) {
    return ExistingStack.of(
        AwsClients.at(
            URI.create("http://127.0.0.1:1"),
            Region.US_EAST_1,
            AnonymousCredentialsProvider.create()),
        Stack.builder()
            .stackName("iamend")
            .stackStatus(status)
            .parameters(
                Stream.of(parameters)
                    .map(name -> Parameter.builder().parameterKey(name).build())
                    .toList())
            .tags(
                tag -> tag.key("team").value("platform"),
                tag -> tag.key("aws:servicecatalog:x").value("y"))
            .build());
  }
}
