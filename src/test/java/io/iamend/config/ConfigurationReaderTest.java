package io.iamend.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.testing.Cli;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationReaderTest {
  private static final String FULL =
      """
      version: 1
      principals:
        - match: arn:aws:iam::111122223333:role/nodes.prod.example.com
          profile: kops/node
          release: 1.30
          features: [kube-router]
          stateStore: s3://state/k8s/
          source: {repository: acme/infra, path: clusters/prod.yaml}
      scopes:
        - name: reads
          principals: ["arn:aws:iam::111122223333:role/*.prod.example.com"]
          actions: ["ec2:Describe*"]
          mode: auto
          approvals: 2
          lifetime: 7d
      approvers:
        - {name: first, slack: [U01]}
        - {name: second, iam: ["arn:aws:iam::111122223333:user/second"]}
      profiles:
        - name: acme/backup
          permissions:
            - actions: [ec2:DescribeVolumes, iam:PassRole]
              resources: ["arn:{{partition}}:iam::{{account}}:role/backup"]
      """;

  private static Configuration parse(String yaml) {
    return ConfigurationReader.parse(yaml, "iamend.yaml", BundledCatalog.load());
  }

  @Test
  void aNoBreakSpaceIsNamedWithItsLine() {
    assertThatThrownBy(() -> parse("# pasted\nversion:\u00a01\nscopes: []\n"))
        .hasMessageContaining("line 2 has a no-break space");
  }

  @Test
  void readsValuesAsTheyWereTyped() {
    Configuration config = parse(FULL);
    PrincipalEntry entry = config.principals().get(0);

    assertThat(entry.release()).isEqualTo(Release.of("1.30.0"));
    assertThat(entry.bindings().get(Variable.STATE_STORE)).contains("state/k8s");
    assertThat(entry.source().apiUrl()).isEqualTo("https://api.github.com");
    assertThat(config.scopes().get(0).lifetime()).isEqualTo(Duration.ofDays(7));
    assertThat(ConfigurationWarnings.of(config)).isEmpty();
  }

  @Test
  void anOperatorsOwnPermissionsFollowTheSameSensitivityRules() {
    assertThat(parse(FULL).catalog().profile("acme/backup").permissions())
        .extracting(Permission::sensitive)
        .containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scopes:            | scope:             | :9: unknown key "scope"; did you mean "scopes"?
          stateStore         | statestore         | :7: principals[0]: unknown key "statestore"; did you mean "stateStore"?
          kops/node          | kops/nodes         | :4: principals[0].profile: unknown profile "kops/nodes"; did you mean "kops/node"?
          [kube-router]      | [kuberouter]       | :6: principals[0].features[0]: unknown feature "kuberouter"; did you mean "kube-router"?
          mode: auto         | mode: automatic    | :13: scopes[0].mode: unknown mode "automatic"; did you mean "auto"?
          1.30               | latest             | :5: principals[0].release: "latest" is not a release
          s3://state/k8s/    | s3://state/*       | :7: principals[0].stateStore: "s3://state/*" is not a state store
          version: 1         | version: 2         | :1: version: found "2"; expected 1
          lifetime: 7d       | mode: approval     | :15: scopes[0]: key "mode" appears twice
          lifetime: 7d       | lifetime: 7        | :15: scopes[0].lifetime: found "7"; expected a duration
          approvals: 2       | approvals: 3       | :14: scopes[0].approvals: asks for 3 people
          ["ec2:Describe*"]  | [*]                | :12: not valid YAML
          ["ec2:Describe*"]  | []                 | :12: scopes[0].actions: expected at least one value
          user/second        | user/*             | :18: approvers[1].iam[0]: found
          name: second       | name: b, slack: U01 | :18: approvers[1].slack: "U01" is listed twice
          iam:PassRole       | "iam:*"            | :22: profiles[0].permissions[0].actions[1]: found "iam:*"
          {{account}}        | {{acount}}         | :23: profiles[0].permissions[0].resources[0]: unknown variable "acount"; did you mean "account"?
          clusters/prod.yaml | ../prod.yaml       | :8: principals[0].source.path: found
          iam::111122223333:role/nodes | sts::111122223333:assumed-role/nodes | is a session; did you mean "arn:aws:iam::111122223333:role/nodes.prod.example.com"?
          """)
  void aFaultNamesItsLineKeyAndLikelyValue(String good, String bad, String message) {
    assertThatThrownBy(() -> parse(FULL.replace(good, bad)))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("iamend.yaml:")
        .hasMessageContaining(message);
  }

  @Test
  void aScopeForAMistypedActionIsWarnedOf() {
    assertThat(ConfigurationWarnings.of(parse(FULL.replace("Describe*", "DescribeVcps"))))
        .containsExactly(
            "scope reads: no profile holds ec2:DescribeVcps; did you mean ec2:DescribeVpcs?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsTheSame(String charset, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("iamend.yaml");
    Files.writeString(file, "\uFEFF" + FULL.replace("\n", "\r\n"), Charset.forName(charset));

    assertThat(Cli.run("validate", file.toString()).out())
        .contains("principals: 1, scopes: 1, approvers: 2");
  }
}
