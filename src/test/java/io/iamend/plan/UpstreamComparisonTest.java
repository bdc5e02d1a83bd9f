package io.iamend.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The output is upstream's exactly, so there is no excess to list. */
class UpstreamComparisonTest {
  @Test
  void aKopsSpecGivesUpstreamsPolicyForEveryRole() {
    SoftAssertions each = new SoftAssertions();
    List<Upstream.Role> roles = Upstream.kopsRolesWithASpec();
    for (Upstream.Role role : roles) {
      List<Statement> ours = Upstream.printed(role.profile(), role.flags());
      each.assertThat(Upstream.beyond(ours, role.policy())).as("missing from %s", role).isEmpty();
      each.assertThat(Upstream.beyond(role.policy(), ours)).as("excess in %s", role).isEmpty();
    }
    System.out.printf(
        "Compared %d roles in %d kops scenarios%n",
        roles.size(), roles.stream().map(Upstream.Role::scenario).distinct().count());
    each.assertAll();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          default                  | {}
          customsuffix             | {nameSuffix: .custom-suffix.com}
          with_all_secret_backends | {secureSecretBackends: [secrets-manager, ssm-parameter-store]}
          with_ssm_secret_backend  | {secureSecretBackends: [ssm-parameter-store]}
          with_allow_assume_role   | {allowAssumeRole: true}
          with_bootstrap_user      | {bootstrapUser: {enable: true}}
          with_eks_disable         | {eks: {disable: true}}
          with_eks_kms_prefix      | {eks: {kmsAliasPrefix: custom-prefix-*}}
          with_s3_bucket           | {s3Buckets: {enable: true}}
          """)
  void aCapaConfigurationGivesUpstreamsPolicyForEveryRole(
      String template, String spec, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("iam.yaml"), "kind: AWSIAMConfiguration\nspec: " + spec);
    for (String profile : List.of("capa/controllers", "capa/control-plane", "capa/node")) {
      List<Statement> theirs = Upstream.capa("v2.11.1/" + template + ".yaml", profile);
      List<Statement> ours =
          Upstream.printed(profile, List.of("--from=" + file, "--release=2.11.1"));
      assertThat(Upstream.beyond(ours, theirs)).as("missing from %s", profile).isEmpty();
      assertThat(Upstream.beyond(theirs, ours)).as("excess in %s", profile).isEmpty();
    }
  }
}
