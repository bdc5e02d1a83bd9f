package io.iamend.triage;

import static io.iamend.triage.Scenario.CAPA_SUFFIX;
import static io.iamend.triage.Scenario.CATALOG;
import static io.iamend.triage.Scenario.IAM;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.policy.Condition;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastingFixesTest {
  private static final PolicyDocument PATCH =
      new PolicyDocument(
          List.of(
              Statement.allow(List.of("s3:GetObject"), List.of("*"), List.of()),
              Statement.allow(
                  List.of("ec2:DeleteVolume"),
                  List.of("*"),
                  List.of(
                      Condition.of("StringEquals", "aws:ResourceTag/a", "it's: #${aws:userid}")))));

  private static LastingFix fix(String profile, String principal) {
    return LastingFixes.of(CATALOG.profile(profile), PrincipalArn.of(IAM + principal), PATCH);
  }

  @ParameterizedTest
  @CsvSource({
    "kops/control-plane, role/masters.a.example.com, kops-additional-policies, master",
    "kops/node, role/own-instance-profile, terraform,",
    "kops/cluster-autoscaler, role/cluster-autoscaler.kube-system.sa.a.example.com, terraform,",
    "capa/controllers, role/x-controllers-y, capa-extra-statements, clusterAPIControllers",
    "capa/controllers, role/control-plane" + CAPA_SUFFIX + ", capa-extra-statements, controlPlane",
    "capa/controllers, user/bootstrapper" + CAPA_SUFFIX + ", capa-extra-statements, bootstrapUser",
    "capa/controllers, user/controllers, terraform,"
  })
  void theFormIsOneThatReachesThePrincipal(String profile, String who, String kind, String target) {
    assertThat(fix(profile, who).kind().code()).isEqualTo(kind);
    assertThat(fix(profile, who).target()).isEqualTo(target);
  }

  @Test
  void theYamlFormsReadBackAsThePatch() throws IOException {
    JsonNode kops = new YAMLMapper().readTree(fix("kops/node", "role/nodes.a.example.com").text());
    JsonNode capa = new YAMLMapper().readTree(fix("capa/node", "role/nodes" + CAPA_SUFFIX).text());

    assertThat(PolicyJson.parse(kops.at("/spec/additionalPolicies/node").asText()))
        .isEqualTo(PATCH);
    assertThat(PolicyJson.read(capa.at("/spec/nodes/extraStatements"))).isEqualTo(PATCH);
  }

  @Test
  void terraformAndTheShellKeepTextAsText() {
    LastingFix fix = fix("capa/controllers", "user/ops");

    assertThat(fix.text()).contains("#$${aws:userid}", "user       = \"ops\"");
    assertThat(fix.alternatives().get(0).text()).contains("it'\\''s", "--user-name=ops");
  }
}
