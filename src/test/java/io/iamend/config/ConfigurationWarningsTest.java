package io.iamend.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigurationWarningsTest {
  private static final String YAML =
      """
      version: 1
      scopes:
        - name: secrets
          principals: ["arn:aws:iam::111122223333:role/nodes.*"]
          actions: ["secretsmanager:GetSecretValue"]
          mode: approval
          approvals: 2
        - {name: rest, principals: ["*"], actions: ["*"], mode: approval}
      approvers:
        - {name: lead, slack: [U0LEAD000]}
        - {name: on-call, slack: [U0ONCALL0]}
      """;

  @Test
  void aStrictScopeThatAPatchWouldSlipPastIsPointedOut() {
    assertThat(warnings(YAML))
        .singleElement()
        .asString()
        .contains("scope secrets", "secretsmanager:DeleteSecret", "laxer scope rest");
  }

  @Test
  void oneThatHoldsTheWholePatchOrHasNothingLaxerBehindItIsNot() {
    assertThat(warnings(YAML.replace("GetSecretValue", "*"))).isEmpty();
    assertThat(warnings(YAML.replace("approvals: 2", "approvals: 1"))).isEmpty();
    assertThat(
            warnings(
                YAML.replace(
                    "principals: [\"*\"]", "principals: [\"arn:aws:iam::111122223333:user/ci\"]")))
        .isEmpty();
  }

  private static List<String> warnings(String yaml) {
    return ConfigurationWarnings.of(ConfigurationReader.parse(yaml, "test", BundledCatalog.load()));
  }
}
