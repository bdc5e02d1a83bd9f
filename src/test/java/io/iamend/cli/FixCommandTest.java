package io.iamend.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixCommandTest {
  private static final String KUBE_ROUTER = "events/kops-node-kube-router-key.json";
  private static final String CLUSTER =
      """
      # Zoë's cluster
      apiVersion: kops.k8s.io/v1alpha2
      kind: Cluster
      metadata:
        name: prod.example.com
      spec:
        additionalPolicies:
          node: '[]'
      """;
  private static final String STATEMENT =
      "{\"Effect\":\"Allow\",\"Action\":[\"s3:GetObject\"],\"Resource\":[\"arn:aws:s3:::"
          + "example-state-store/prod.example.com/pki/private/kube-router/*\"]}";
  private static final String FIXED = CLUSTER.replace("[]", "[" + STATEMENT + "]");

  @TempDir private Path directory;

  @Test
  void printsADiffWithItsWarningsAndLeavesTheFileAlone() throws IOException {
    Path file = file(CLUSTER.strip());

    Cli result = Cli.run("fix", file.toString(), KUBE_ROUTER);

    assertThat(result.status()).isZero();
    assertThat(result.out())
        .isEqualTo(
            """
            --- %1$s
            +++ %1$s
            @@ -5,4 +5,4 @@
               name: prod.example.com
             spec:
               additionalPolicies:
            -    node: '[]'
            \\ No newline at end of file
            +    node: '[%2$s]'
            \\ No newline at end of file
            """
                .formatted(file, STATEMENT));
    assertThat(result.err()).contains("Borrowed from the event");
    assertThat(file).hasContent(CLUSTER.strip());
  }

  @Test
  void writesThroughALinkKeepsThePermissionsAndThenHasNothingToDo() throws IOException {
    Path file = file(CLUSTER);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(directory.resolve("link.yaml"), file);

    Cli written = Cli.run("fix", "--write", link.toString(), "events");
    Cli again = Cli.run("fix", link.toString(), "events");

    assertThat(written.status()).isZero();
    assertThat(written.err()).contains("left out", "kops update cluster --name prod.example.com");
    assertThat(Files.readString(file)).isEqualTo(FIXED);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
    assertThat(link).isSymbolicLink();
    assertThat(directory.toFile().list()).hasSize(2);
    assertThat(again.status()).isZero();
    assertThat(again.out()).isEmpty();
    assertThat(again.err()).contains("already in spec.additionalPolicies.node");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void keepsAWindowsFilesEncodingAndLineEndings(Charset charset) throws IOException {
    Path file = Files.writeString(file(""), "\uFEFF" + CLUSTER.replace("\n", "\r\n"), charset);

    Cli.run("fix", "--write", file.toString(), KUBE_ROUTER);

    assertThat(file).hasBinaryContent(("\uFEFF" + FIXED.replace("\n", "\r\n")).getBytes(charset));
  }

  @Test
  void takesTheProfileFromAsForALogThatNamesNoKnownRole() throws IOException {
    Path log =
        Files.writeString(
            directory.resolve("error.txt"),
            "User: arn:aws:sts::111122223333:assumed-role/capa-nodes/i-1 is not authorized to"
                + " perform: ssm:UpdateInstanceInformation");
    Path file = file("kind: AWSIAMConfiguration\nspec:\n  namePrefix: capa-\n  nameSuffix: ''\n");

    Cli result = Cli.run("fix", "--as", "capa/node", file.toString(), log.toString());

    assertThat(result.out())
        .contains("+  nodes:\n+    extraStatements:", "ssm:UpdateInstanceInformation");
  }

  @Test
  void refusesAnotherClustersSpec() throws IOException {
    assertUntouched(
        file(CLUSTER.replace("prod", "test")), 1, "defines test.example.com", KUBE_ROUTER);
  }

  @Test
  void addsNothingForADenialThatEarnsNoPatch() throws IOException {
    assertUntouched(
        file(CLUSTER), 0, "no patch (unexpected)", "events/kops-node-escalation-attempt.json");
  }

  @Test
  void writesNothingIfTheFileOrAnyInputIsBad() throws IOException {
    assertUntouched(
        file(CLUSTER.replace("'[]'", "&a '[]'")), 2, "cluster.yaml: line 8", KUBE_ROUTER);
    assertUntouched(file(CLUSTER), 2, "absent.json", KUBE_ROUTER, "absent.json");
    assertUntouched(file("{}"), 2, "holds neither", "events/kops-node-escalation-attempt.json");
    assertUntouched(
        Files.writeString(file(""), CLUSTER, ISO_8859_1), 2, "save it as UTF-8", KUBE_ROUTER);
  }

  @Test
  void mergesManyDenialsIntoOneStatement() throws IOException {
    Path file = file("kind: AWSIAMConfiguration\n");
    Path log = denials("DescribeVpcs", "DescribeSubnets", "DescribeAddresses");

    Cli result = Cli.run("fix", "--write", file.toString(), log.toString());

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(Files.readString(file))
        .containsOnlyOnce("Effect: Allow")
        .contains("bootstrapUser", "ec2:DescribeVpcs", "ec2:DescribeSubnets");
  }

  @Test
  void advisesAManagedPolicyPastAUsersInlineQuota() throws IOException {
    String held = "[{Effect: Allow, Action: [a:b], Resource: [" + "x".repeat(1_900) + "]}]";
    Path file =
        file("kind: AWSIAMConfiguration\nspec: {bootstrapUser: {extraStatements: " + held + "}}");
    String log = denials("DescribeVpcs").toString();

    assertUntouched(file, 2, "quota is 2,048", log);
    assertUntouched(file, 2, "aws iam attach-user-policy --user-name=bootstrapper", log);
  }

  @Test
  void saysWhichPrincipalsAnEditMissesWhenTheDenialNamesNone() throws IOException {
    Path log =
        Files.writeString(
            directory.resolve("error.txt"),
            "AccessDenied: not authorized to perform: ec2:DescribeVpcs");
    Path file = file("kind: AWSIAMConfiguration\n");

    Cli result = Cli.run("fix", "--as", "capa/controllers", file.toString(), log.toString());

    assertThat(result.out()).contains("clusterAPIControllers");
    assertThat(result.err()).contains("does not name its principal", "spec.bootstrapUser");
  }

  private Path denials(String... ec2Calls) throws IOException {
    String line =
        "User: arn:aws:iam::111122223333:user/bootstrapper.cluster-api-provider-aws.sigs.k8s.io is"
            + " not authorized to perform: ec2:";
    return Files.write(
        directory.resolve("denials.log"), Stream.of(ec2Calls).map(call -> line + call).toList());
  }

  private static void assertUntouched(Path file, int status, String cause, String... inputs)
      throws IOException {
    byte[] before = Files.readAllBytes(file);
    String[] args = new String[inputs.length + 3];
    System.arraycopy(new String[] {"fix", "--write", file.toString()}, 0, args, 0, 3);
    System.arraycopy(inputs, 0, args, 3, inputs.length);

    Cli result = Cli.run(args);

    assertThat(result.status()).as(result.err()).isEqualTo(status);
    assertThat(result.err()).contains(cause);
    assertThat(file).hasBinaryContent(before);
  }

  private Path file(String text) throws IOException {
    return Files.writeString(directory.resolve("cluster.yaml"), text);
  }
}
