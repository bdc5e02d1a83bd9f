package io.iamend.fix;

import static io.iamend.fix.Patches.DESCRIBE;
import static io.iamend.fix.Patches.allow;
import static io.iamend.fix.Patches.capa;
import static io.iamend.fix.Patches.kops;
import static io.iamend.fix.Patches.kopsFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.iamend.policy.Condition;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SpecEditorTest {
  private static final String KOPS =
      "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: prod.example.com\n";
  private static final String CAPA = "kind: AWSIAMConfiguration\n";
  private static final String SPEC = KOPS + "spec:\n  cloudProvider: aws\n";
  private static final String POLICIES = SPEC + "  additionalPolicies:\n";
  private static final String OLD =
      "{\"Effect\":\"Allow\",\"Action\":\"s3:Get*\",\"Resource\":\"*\"}";
  private static final String NEW =
      "{\"Effect\":\"Allow\",\"Action\":[\"ec2:DescribeRegions\"],\"Resource\":[\"*\"]}";
  private static final String SPREAD =
      """
      {
        "Effect": "Allow",
        "Action": [
          "ec2:DescribeRegions"
        ],
        "Resource": [
          "*"
        ]
      }
      """;
  private static final String ITEM =
      "- Effect: Allow\n  Action:\n  - ec2:DescribeRegions\n  Resource:\n  - \"*\"\n";

  /** Each case is the file afterwards, with «what is added» and ‹what is taken out›. */
  static Stream<Arguments> kopsWithNoStatements() {
    String block = ("[\n" + SPREAD.indent(2) + "]").indent(6);
    Decision node = kops("node", DESCRIBE);
    return Stream.of(
        arguments(
            "no additionalPolicies",
            node,
            KOPS
                + "spec: # 🚀\n«  additionalPolicies:\n    node: |\n"
                + block
                + "»  # why\n  cloudProvider: aws\n"),
        arguments(
            "another role's key",
            node,
            POLICIES + "«    node: |\n" + block + "»    master: '[" + OLD + "]'\n"),
        arguments("a bare key", node, POLICIES + "    node:« |» # later\n«" + block + "»  a: b\n"),
        arguments("null", node, POLICIES + "    node:‹ null›« |»\n«" + block + "»"),
        arguments("an empty string", node, POLICIES + "    node:‹ \"\"›« |»\n«" + block + "»"),
        arguments("an empty literal", node, POLICIES + "    node: |\n«" + block + "»  a: b\n"),
        arguments(
            "empty braces",
            node,
            SPEC + "  additionalPolicies:‹ {}›\n«    node: |\n" + block + "»"),
        arguments(
            "a comment that a literal would swallow",
            node,
            POLICIES + "    node:« " + quoted("[" + NEW + "]") + "»\n      # [{}]\n"));
  }

  static Stream<Arguments> kopsWithStatements() {
    Decision node = kops("node", DESCRIBE);
    return Stream.of(
        arguments(
            "a literal on one line",
            node,
            POLICIES + "    node: | # [x]\n      [" + OLD + "«,\n       " + NEW + "»]\n  # }\n"),
        arguments(
            "a literal over many lines",
            node,
            POLICIES
                + "    node: |+\n      [\n        {\n          \"Sid\": \"]}\"\n        }«,\n"
                + SPREAD.indent(8).stripTrailing()
                + "»\n      ]\n\n"),
        arguments(
            "an empty array",
            node,
            POLICIES + "    node: |\n      [«\n" + SPREAD.indent(8) + "      »]\n"),
        arguments(
            "a folded string with no last newline",
            node,
            POLICIES
                + "    node: >-\n      [\n        "
                + OLD
                + "«,\n        "
                + NEW
                + "»\n      ]"),
        arguments("single quotes", node, POLICIES + "    node: '[" + OLD + "«," + NEW + "»]'\n"),
        arguments(
            "double quotes",
            node,
            POLICIES + "    node: " + quoted("[\n" + OLD + "«," + NEW + "»\n]\n") + "\n"),
        arguments(
            "a flow mapping",
            node,
            SPEC
                + "  additionalPolicies: {master: '[]'«, \"node\":"
                + quoted("[" + NEW + "]")
                + "»}\n"),
        arguments(
            "control-plane for master",
            kops("master", DESCRIBE),
            POLICIES + "    control-plane: '[«" + NEW + "»]'\n"),
        arguments(
            "master for control-plane",
            kops("control-plane", DESCRIBE),
            POLICIES + "    master: '[«" + NEW + "»]'\n"),
        arguments(
            "several documents",
            node,
            POLICIES.replace("prod", "test")
                + "    node: '[]'\n---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\n"
                + "metadata: &m {name: prod.example.com}\nstatus: *m\n---\n"
                + POLICIES
                + "    node: '[«"
                + NEW
                + "»]'\n  userData: |\n    {{ ds.meta_data }}\n---\n"));
  }

  static Stream<Arguments> capaLayouts() {
    Decision nodes = capa(DESCRIBE);
    return Stream.of(
        arguments(
            "no spec",
            nodes,
            CAPA + "«spec:\n  nodes:\n    extraStatements:\n" + ITEM.indent(4) + "»# end\n"),
        arguments(
            "a block list",
            nodes,
            CAPA
                + "spec:\n  nodes:\n    extraStatements:\n    - Effect: Allow\n      Action: [a:b]\n"
                + "      Resource: x # mine\n«"
                + ITEM.indent(4)
                + "»\n    # next\n    tags: {}\n"),
        arguments(
            "four spaces and indented dashes",
            nodes,
            CAPA
                + "spec:\n    nodes:\n«        extraStatements:\n"
                + ITEM.replace("  - ", "    - ").indent(10)
                + "»        extraPolicyAttachments:\n          - x\n"),
        arguments(
            "an empty list",
            nodes,
            CAPA + "spec:\n  nodes:\n    extraStatements:‹ []›\n«" + ITEM.indent(4) + "»"),
        arguments(
            "a flow list",
            nodes,
            CAPA + "spec: {nodes: {extraStatements: [" + OLD + "«, " + NEW + "», ]}}\n"));
  }

  static Stream<Arguments> partsOfOtherFiles() {
    Decision node = kops("node", DESCRIBE);
    String added = "    node: '[«" + NEW + "»]'\n";
    return Stream.of(
        arguments("a templated value", node, POLICIES + added + "  channel: {{ .channel }}\n"),
        arguments(
            "expressions in quotes, lists and the middle of a value",
            node,
            POLICIES + added + "  a: \"{{ or .a \"b\" }}\"\n  b:\n  - {{ .b }}\n  c: v{{.c}}-x\n"),
        arguments(
            "a block before the key",
            node,
            SPEC
                + "  subnets:\n{{- range .zones }}\n  - name: {{ . }}\n{{- end }}\n"
                + "  additionalPolicies:\n"
                + added),
        arguments(
            "Jinja in another document",
            node,
            POLICIES + added + "{% for g in groups %}\n---\nkind: {{ g }}\n{% endfor %}\n"),
        arguments(
            "an overlay that already has the key",
            node,
            KOPS + "spec:\n  additionalPolicies:\n" + added));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"kopsWithNoStatements", "kopsWithStatements", "capaLayouts", "partsOfOtherFiles"})
  void changesNothingButWhatItAdds(String layout, Decision decision, String marked) {
    for (String ending : List.of("\n", "\r\n")) {
      String both = marked.replace("\n", ending);
      String before = both.replaceAll("(?s)«.*?»|[‹›]", "");
      String after = both.replaceAll("‹.*?›|[«»]", "");

      assertThat(SpecEditor.merge(before, decision).text()).isEqualTo(after);
      assertThat(SpecEditor.merge(after, decision).text()).isEqualTo(after);
    }
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments(POLICIES + "    master: &p '[]'\n    node: *p\n", "anchor"),
        arguments(POLICIES + "    node: &p '[]'\n    bastion: *p\n", "anchor"),
        arguments(KOPS + "base: &b {a: b}\nspec:\n  <<: *b\n", "merge key"),
        arguments(
            SPEC + "{{- if .big }}\n  additionalPolicies:\n    node: '[]'\n{{- end }}\n",
            "is a template"),
        arguments(SPEC + "  {{ include \"policies\" . }}\n", "is a template"),
        arguments(SPEC + "  additionalPolicies: {{ .policies }}\n", "is a template"),
        arguments(POLICIES + "    {{ .role }}: '[]'\n", "is a template"),
        arguments(KOPS.replace("prod.example.com", "{{ .name }}"), "metadata.name is a template"),
        arguments(KOPS + "spec:\n  kubernetesVersion: v1.34.0\n", "is a partial spec"),
        arguments(
            KOPS + "spec:\n  subnets: []\n  additionalPolicies:\n    master: '[]'\n",
            "is a partial spec"),
        arguments(KOPS + "spec:\n  cloudProvider:\n    aws: {}\n", "is a partial spec"),
        arguments(POLICIES + "    node: |\n      {{ include \"p\" }}\n", "is a template"),
        arguments(KOPS.replace("prod.example.com", "${NAME}"), "metadata.name is a template"),
        arguments("#@ load(\"@ytt:data\", \"data\")\n" + KOPS, "is a template"),
        arguments(KOPS + "sops:\n  mac: x\n", "SOPS"),
        arguments(
            POLICIES + "    node: '[]'\n    node: '[]'\n",
            "line 9: spec.additionalPolicies has node twice"),
        arguments(POLICIES + "    node: [" + OLD + "]\n", "must be a string of JSON"),
        arguments(
            POLICIES + "    node: '[{]'\n", "line 8: the text of spec.additionalPolicies.node"),
        arguments(POLICIES + "    node: '" + OLD + "'\n", "must hold an array"),
        arguments(KOPS + "spec: [a]\n", "spec must be a mapping"),
        arguments(KOPS + "spec:\n\ta: b\n", "not valid YAML at line 6"),
        arguments(KOPS + "---\n" + KOPS, "more than once"),
        arguments("", "neither a kops Cluster nor"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refusals")
  void refusesWhatItCannotEditSafely(String file, String cause) {
    assertThatThrownBy(() -> SpecEditor.merge(file, kops("node", DESCRIBE)))
        .isInstanceOf(InputException.class)
        .isNotInstanceOf(WrongSpecException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void refusesBothSpellingsOfTheControlPlaneKey() {
    String file = POLICIES + "    master: '[]'\n    control-plane: '[]'\n";
    assertThatThrownBy(() -> SpecEditor.merge(file, kops("master", DESCRIBE)))
        .hasMessageContaining("both master and control-plane");
  }

  @Test
  void refusesTheFileOfAnotherClusterStackOrTool() {
    assertWrongSpec(
        KOPS.replace("prod", "test"), kops("node", DESCRIBE), "defines test.example.com");
    assertWrongSpec(CAPA + "spec: {nameSuffix: .other}\n", capa(DESCRIBE), "only nodes.other");
    assertWrongSpec(CAPA, kops("node", DESCRIBE), "belongs in a kops Cluster");
    assertWrongSpec(KOPS, capa(DESCRIBE), "belongs in an AWSIAMConfiguration");
    String shortened = "nodes." + "x".repeat(51) + "-0a1b2c";
    assertWrongSpec(KOPS, kopsFor(shortened, null, "node", DESCRIBE), "defines prod.example.com");
  }

  @Test
  void withNoClusterNamedItWarnsOfOneAndRefusesToChooseAmongSeveral() {
    Decision decision = kopsFor("workers", null, "node", DESCRIBE);

    assertThat(SpecEditor.merge(SPEC, decision).warnings())
        .singleElement()
        .asString()
        .contains("names no cluster");
    assertThatThrownBy(() -> SpecEditor.merge(KOPS + "---\n" + KOPS.replace("prod", "b"), decision))
        .hasMessageContaining("several clusters (prod.example.com, b.example.com)");
  }

  @Test
  void addsOnlyWhatTheFileLacks() {
    SpecEdit edit =
        SpecEditor.merge(
            POLICIES + "    node: '[" + OLD + "]'\n",
            kops(
                "node",
                Statement.allow(List.of("s3:GetObject", "s3:PutObject"), List.of("b"), List.of())));

    assertThat(edit.added()).containsExactly(allow("s3:PutObject", "b"));
  }

  @Test
  void doesNotCountOnAConditionalOrNegatedStatement() {
    for (String held :
        List.of(
            NEW.replace("]}", "],\"Condition\":{\"Bool\":{\"k\":true}}}"),
            "{\"Effect\":\"Allow\",\"NotAction\":\"iam:*\",\"Resource\":\"*\"}")) {
      SpecEdit edit =
          SpecEditor.merge(POLICIES + "    node: '[" + held + "]'", kops("node", DESCRIBE));
      assertThat(edit.text()).endsWith("[" + held + "," + NEW + "]'");
    }
  }

  @Test
  void warnsOfADenyAndStillAddsThePatchOnlyOnce() {
    String file = POLICIES + "    node: '[" + NEW.replace("Allow", "Deny") + "]'\n";
    SpecEdit edit = SpecEditor.merge(file, kops("node", DESCRIBE));

    assertThat(edit.warnings()).singleElement().asString().contains("A Deny");
    assertThat(SpecEditor.merge(edit.text(), kops("node", DESCRIBE)).changed()).isFalse();
  }

  @Test
  void keepsConditionsAndQuotesWhatYamlWouldMisread() {
    var tagged =
        Statement.allow(
            List.of("a:B"),
            List.of("x: 'y' # z"),
            List.of(Condition.of("Null", "aws:RequestTag/a", "false")));

    assertThat(SpecEditor.merge(CAPA, capa(tagged)).text())
        .endsWith(
            """
                  - "x: 'y' # z"
                  Condition:
                    "Null":
                      aws:RequestTag/a: "false"
            """);
    assertThat(SpecEditor.merge(POLICIES + "    node: '[]'", kops("node", tagged)).text())
        .contains("\"x: ''y'' # z\"");
  }

  @Test
  void aFileInJsonStaysJson() {
    String file =
        Json.pretty(
            Json.parse(
                """
                {"apiVersion": "kops/v1alpha2", "kind": "Cluster",
                 "metadata": {"name": "prod.example.com"}, "spec": {"cloudProvider": "aws"}}
                """));

    String edited = SpecEditor.merge(file, kops("node", DESCRIBE)).text();

    assertThat(Json.parse(edited).at("/spec/additionalPolicies/node").asText())
        .isEqualTo("[" + NEW + "]");
  }

  @Test
  void countsKopsOwnPolicyTowardTheInlineQuota() {
    String held = OLD.replace("\"*\"", "\"" + "x".repeat(10_000) + "\"");
    String file = POLICIES + "    node: '[" + held + "]'\n";

    assertThatThrownBy(() -> SpecEditor.merge(file, kops("node", DESCRIBE)))
        .isInstanceOf(InlineQuotaException.class)
        .hasMessageContainingAll("of kops's own", "10,240", "managed policy");
    assertThat(
            SpecEditor.merge(file.replace("x".repeat(10_000), "x"), kops("node", DESCRIBE)).added())
        .containsExactly(DESCRIBE);
  }

  private static void assertWrongSpec(String file, Decision decision, String cause) {
    assertThatThrownBy(() -> SpecEditor.merge(file, decision))
        .isInstanceOf(WrongSpecException.class)
        .hasMessageContaining(cause);
  }

  private static String quoted(String text) {
    return Json.compact(Json.array().textNode(text));
  }
}
