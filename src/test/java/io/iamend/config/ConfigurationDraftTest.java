package io.iamend.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Variable;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationDraftTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final String CALLER = "arn:aws:iam::111122223333:user/security-lead";

  @Test
  void anAccountWithNoClusterGivesAValidEmptyDraft() {
    assertThat(read(draft(role("application", Map.of()))).principals()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prod.example.com", "1.10", "null", "true", "0x1F"})
  void aClustersNameStaysText(String cluster) {
    var configuration = read(draft(role("nodes." + cluster, Map.of("KubernetesCluster", cluster))));

    assertThat(configuration.principals().get(0).bindings().get(Variable.CLUSTER))
        .contains(cluster);
  }

  @Test
  void aTagCannotAddASetting() {
    String tag =
        "a.example.com\"\nscopes: [{name: x, principals: ['*'], actions: ['*'], mode: auto}]";

    String yaml = draft(role("nodes.a.example.com", Map.of("KubernetesCluster", tag)));

    assertThat(yaml).doesNotContain("mode: auto");
    assertThat(read(yaml).principals()).hasSize(1);
  }

  @Test
  void capasPrefixIsKept() {
    var entry =
        read(draft(role("dev-controllers.cluster-api-provider-aws.sigs.k8s.io", Map.of())))
            .principals()
            .get(0);

    assertThat(entry.profile()).isEqualTo("capa/controllers");
    assertThat(entry.bindings().get(Variable.NAME_PREFIX)).contains("dev-");
  }

  @Test
  void itsExamplesWorkOnceUncommented() {
    String yaml = draft(role("nodes.a.example.com", Map.of())).replace("#  ", "  ");

    assertThat(read(yaml).scopes()).hasSize(1);
    assertThat(read(yaml).approvers().get(0).iam()).containsExactly(CALLER);
  }

  private static String draft(IamRecord record) {
    return ConfigurationDraft.of(CATALOG, List.of(record), CALLER).yaml();
  }

  private static Configuration read(String yaml) {
    return ConfigurationReader.parse(yaml, "draft", CATALOG);
  }

  private static IamRecord role(String name, Map<String, String> tags) {
    var arn = PrincipalArn.of("arn:aws:iam::111122223333:role/" + name);
    return new IamRecord(arn, "AROAEXAMPLE", tags, new PrincipalPolicies(List.of(), null));
  }
}
