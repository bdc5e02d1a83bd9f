package io.iamend.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import io.iamend.text.YamlDocuments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each pair of files in {@code src/test/resources/decisions} through {@code iamend explain}.
 * To turn a bug report into a test, add a pair; docs/decisions.md describes the two files.
 */
class DecisionCasesTest {
  private static final Path CASES = Path.of("src/test/resources/decisions");
  private static final String INPUT = ".input.yaml";

  @TempDir Path folder;

  static List<String> cases() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(INPUT))
          .map(name -> name.replace(INPUT, ""))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void explainGivesTheExpectedAnswer(String name) throws IOException {
    JsonNode input = YamlDocuments.tree(Files.readString(CASES.resolve(name + INPUT)));
    List<String> args = new ArrayList<>(List.of("explain", "--format=json"));
    if (input.has("configuration")) {
      args.add("--config=" + save("iamend.yaml", input.get("configuration")));
    }
    if (input.has("policy")) {
      args.add("--policy=" + save("policy.json", input.get("policy")));
    }
    if (input.has("upstreamPolicy")) {
      Cli printed = Cli.run(("policy " + input.get("upstreamPolicy").asText()).split(" "));
      assertThat(printed.status()).as(printed.err()).isZero();
      args.add("--policy=" + save("upstream.json", printed.json()));
    }
    args.add(save("denials", input.get("denials")).toString());

    Cli result = Cli.run(args.toArray(String[]::new));

    assertThat(result.status()).as(result.err()).isZero();
    JsonNode expected =
        YamlDocuments.tree(Files.readString(CASES.resolve(name + ".expected.yaml")));
    assertMatches(name, expected, result.json());
  }

  private Path save(String name, JsonNode content) throws IOException {
    return Files.writeString(
        folder.resolve(name), content.isTextual() ? content.asText() : Json.pretty(content));
  }

  /** Keys that are left out are not judged, and three dots in a text stand for anything. */
  private static void assertMatches(String path, JsonNode expected, JsonNode actual) {
    if (expected.isObject()) {
      for (var field : expected.properties()) {
        assertMatches(path + "." + field.getKey(), field.getValue(), actual.path(field.getKey()));
      }
    } else if (expected.isArray()) {
      assertThat(actual.isArray()).as("%s is a list", path).isTrue();
      assertThat(actual).as(path).hasSize(expected.size());
      for (int i = 0; i < expected.size(); i++) {
        assertMatches(path + "[" + i + "]", expected.get(i), actual.get(i));
      }
    } else {
      String pattern = Pattern.quote(expected.asText()).replace("...", "\\E(?s:.*)\\Q");
      assertThat(actual.isContainerNode() ? actual.toString() : actual.asText())
          .as(path)
          .matches(pattern);
    }
  }
}
