package io.iamend.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationWarningsTest {
  private static final String PEOPLE =
      "approvers: [{name: lead, slack: [U0LEAD000]}, {name: on-call, slack: [U0ONCALL0]}]\n";
  private static final String LISTED = "principals: [{match: '*'}]\n";

  @TempDir Path folder;

  @Test
  void aScopeThatEarlierOnesShadowIsNamedWithItsLine() throws IOException {
    String scopes =
        """
        scopes:
          - {name: ec2, principals: ["arn:aws:iam::111122223333:role/Nodes"], actions: ["ec2:*"], mode: approval}
          - {name: s3, principals: ["*"], actions: ["s3:*"], mode: approval}
          - name: strict
            principals: ["arn:aws:iam::111122223333:role/k8s/nodes"]
            actions: ["ec2:Describe*", "s3:GetObject"]
            mode: approval
            approvals: 2
        """;

    assertThat(warnings(scopes + PEOPLE))
        .singleElement()
        .asString()
        .contains("iamend.yaml:5: scope strict", "never decide", "ec2 and s3", "move it above");
    assertThat(warnings(scopes.replace("s3:GetObject", "kms:Decrypt") + PEOPLE)).isEmpty();
  }

  @Test
  void aStrictScopeBeforeALaxOneNeedsNoWarning() throws IOException {
    String scopes =
        """
        scopes:
          - {name: secrets, principals: ["*"], actions: ["secretsmanager:GetSecretValue"], mode: approval, approvals: 2}
          - {name: rest, principals: ["*"], actions: ["*"], mode: approval}
        """;

    assertThat(warnings(scopes + PEOPLE)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "*, 1",
    "elasticloadbalancing:*, 1",
    "elasticloadbalancing:SetSecurityGroups, 0",
    "ec2:Describe*, 0"
  })
  void aWildcardThatMakesAWriteAutomaticIsPointedOut(String actions, int expected)
      throws IOException {
    String scope = "scopes: [{name: a, principals: ['*'], actions: ['%s'], mode: auto}]\n";

    assertThat(warnings(scope.formatted(actions) + LISTED + PEOPLE))
        .hasSize(expected)
        .allSatisfy(
            text ->
                assertThat(text).contains(":2: scope a", "SetSecurityGroups", "mode: approval"));
  }

  @ParameterizedTest
  @CsvSource({
    "iam::111122223333:role/security, sts::111122223333:assumed-role/security/bob, 1",
    "sts::111122223333:assumed-role/Security/bob, iam::111122223333:role/sso/security, 1",
    "iam::111122223333:role/bob, iam::111122223333:role/staff/Bob, 1",
    "sts::111122223333:assumed-role/security/amy, sts::111122223333:assumed-role/security/bob, 0",
    "iam::111122223333:role/security, iam::111122223333:user/security, 0"
  })
  void approversWhoCanBeOnePersonArePointedOut(String first, String second, int expected)
      throws IOException {
    String people =
        "approvers:\n- {name: a, iam: ['arn:aws:%s']}\n- {name: b, iam: ['arn:aws:%s']}";

    assertThat(warnings(people.formatted(first, second)))
        .hasSize(expected)
        .allSatisfy(
            text -> assertThat(text).contains(":4: approver b", "count once", "of their own"));
  }

  @Test
  void anEntryBehindAWiderOneIsPointedOut() throws IOException {
    assertThat(warnings("principals:\n- match: '*'\n- match: arn:aws:iam::111122223333:role/a"))
        .singleElement()
        .asString()
        .contains(":4:", "never applies");
  }

  private List<String> warnings(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("iamend.yaml"), "version: 1\n" + yaml);
    return ConfigurationWarnings.of(file, ConfigurationReader.read(file, BundledCatalog.load()));
  }
}
