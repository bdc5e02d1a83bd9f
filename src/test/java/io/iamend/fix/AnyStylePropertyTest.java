package io.iamend.fix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.policy.Condition;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.LineBreak;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;

/** However an emitter lays a file out, the edit adds the patch and changes no other data. */
class AnyStylePropertyTest {
  private static final long SEED = 7_351;
  private static final Statement NEEDED =
      Statement.allow(
          List.of("s3:Get*", "s3:ListBucket"),
          List.of("arn:aws:s3:::b/it's \"x\" #1"),
          List.of(Condition.of("Null", "aws:ResourceTag/${aws:PrincipalTag/a}", "false")));
  private static final YAMLMapper YAML = new YAMLMapper();

  private final Random random = new Random(SEED);

  @Test
  void everyLayoutTakesThePatch() {
    for (int run = 0; run < 1_500; run++) {
      boolean kops = random.nextBoolean();
      List<Statement> held = new ArrayList<>();
      for (int i = random.nextInt(3); i > 0; i--) {
        held.add(Patches.allow("ec2:Describe" + i, pick("*", "a ] }", "é'\"\\")));
      }
      String file = dump(document(kops, held));
      assertThatCode(() -> assertMerges(file, kops, held))
          .as("seed %d, run %d:%n%s", SEED, run, file)
          .doesNotThrowAnyException();
    }
  }

  private static void assertMerges(String file, boolean kops, List<Statement> held)
      throws IOException {
    var decision = kops ? Patches.kops("node", NEEDED) : Patches.capa(NEEDED);
    JsonNode after = YAML.readTree(SpecEditor.merge(file, decision).text());

    JsonNode statements =
        kops
            ? Json.parse(after.at("/spec/additionalPolicies/node").asText())
            : after.at("/spec/nodes/extraStatements");
    List<Statement> expected = new ArrayList<>(held);
    expected.add(NEEDED);
    assertThat(PolicyJson.read(statements).statements()).isEqualTo(expected);
    assertThat(after.findValues("other")).isEqualTo(YAML.readTree(file).findValues("other"));
  }

  private ObjectNode document(boolean kops, List<Statement> held) {
    ObjectNode root =
        Json.object()
            .put("apiVersion", "kops.k8s.io/v1alpha2")
            .put("kind", kops ? "Cluster" : "AWSIAMConfiguration");
    root.putObject("metadata").put("name", Patches.CLUSTER);
    JsonNode statements = PolicyJson.writeStatements(held);
    String asText =
        pick(Json.compact(statements), Json.pretty(statements)) + pick("", "\n", "\n\n");
    List<String> path =
        kops
            ? List.of("spec", "additionalPolicies", "node")
            : List.of("spec", "nodes", "extraStatements");
    int depth = held.isEmpty() ? random.nextInt(4) : 3;
    ObjectNode parent = root;
    for (int i = 0; i < depth; i++) {
      boolean otherFirst = random.nextBoolean();
      ObjectNode current = otherFirst ? withOther(parent) : parent;
      if (i < 2) {
        parent = current.putObject(path.get(i));
      } else {
        current.set(path.get(i), kops ? root.textNode(asText) : statements);
      }
      if (!otherFirst && random.nextBoolean()) {
        withOther(current);
      }
    }
    if (kops) {
      root.withObjectProperty("spec").put("cloudProvider", "aws");
    }
    return root;
  }

  private ObjectNode withOther(ObjectNode parent) {
    return parent.put("other", pick("x", "", "two\nlines\n", "kept\n\n", "# not a comment"));
  }

  private String dump(ObjectNode document) {
    var options = new DumperOptions();
    options.setDefaultFlowStyle(
        pick(FlowStyle.BLOCK, FlowStyle.BLOCK, FlowStyle.AUTO, FlowStyle.FLOW));
    options.setDefaultScalarStyle(
        pick(
            ScalarStyle.PLAIN,
            ScalarStyle.PLAIN,
            ScalarStyle.SINGLE_QUOTED,
            ScalarStyle.DOUBLE_QUOTED,
            ScalarStyle.FOLDED));
    options.setPrettyFlow(random.nextBoolean());
    options.setIndent(pick(2, 3, 4));
    options.setIndicatorIndent(pick(0, 1));
    options.setIndentWithIndicator(random.nextBoolean());
    options.setWidth(pick(40, 80, 1_000));
    options.setExplicitStart(random.nextBoolean());
    options.setLineBreak(pick(LineBreak.UNIX, LineBreak.WIN));
    return new org.yaml.snakeyaml.Yaml(options)
        .dump(new ObjectMapper().convertValue(document, Map.class));
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
