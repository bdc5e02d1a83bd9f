package io.iamend.fix;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.policy.PolicyJson;
import io.iamend.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Edits the cluster specs of kops's own integration tests, and reads them with another reader. */
class UpstreamSpecsTest {
  @Test
  void everySpecGainsThePatchAndNothingElse() throws IOException {
    List<Path> specs;
    try (Stream<Path> files = Files.walk(Shared.path("upstream/kops"))) {
      specs = files.filter(file -> file.endsWith("in-v1alpha2.yaml")).toList();
    }
    assertThat(specs).isNotEmpty();
    for (Path spec : specs) {
      String text = Files.readString(spec);
      List<JsonNode> before = documents(text);
      String cluster = clusterIn(before).at("/metadata/name").asText();

      var decision = Patches.kopsFor("nodes", cluster, "node", Patches.DESCRIBE);
      String edited = SpecEditor.merge(text, decision).text();

      List<JsonNode> after = documents(edited);
      JsonNode added = ((ObjectNode) clusterIn(after).get("spec")).remove("additionalPolicies");
      assertThat(PolicyJson.parse(added.get("node").asText()).statements())
          .containsExactly(Patches.DESCRIBE);
      assertThat(after).as(spec.toString()).isEqualTo(before);
      assertThat(edited.lines().toList()).containsSubsequence(text.lines().toList());
    }
  }

  private static JsonNode clusterIn(List<JsonNode> documents) {
    return documents.stream()
        .filter(document -> document.path("kind").asText().equals("Cluster"))
        .findFirst()
        .orElseThrow();
  }

  private static List<JsonNode> documents(String text) throws IOException {
    var mapper = new YAMLMapper();
    return mapper.readValues(mapper.createParser(text), JsonNode.class).readAll();
  }
}
