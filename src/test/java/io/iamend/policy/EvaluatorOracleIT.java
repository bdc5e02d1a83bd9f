package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvaluatorOracleIT {
  private static final long SEED = Long.getLong("seed", 20_261_225);

  @Test
  void agreesOnUpstreamsPolicies() throws Exception {
    Questions generator = new Questions(SEED);
    List<Question> questions = new ArrayList<>();
    for (PolicyDocument policy : upstreamPolicies()) {
      Stream.generate(() -> generator.about(policy)).limit(30).forEach(questions::add);
    }
    compare("upstream", questions);
  }

  @Test
  void agreesOnInventedPolicies() throws Exception {
    compare("invented", Stream.generate(new Questions(SEED)::invented).limit(20_000).toList());
  }

  /**
   * A disagreement is explained only if it goes away once the policy says the same thing without
   * the construct that the oracle misreads.
   */
  private static void compare(String kind, List<Question> questions) throws Exception {
    List<Question> disputed = disputed(questions);
    List<Question> reworded = disputed.stream().map(OracleQuirks::avoided).toList();
    long allowed = questions.stream().filter(question -> question.answer() == Truth.YES).count();
    System.out.printf(
        "%s policies, seed %d: %d requests, %d allowed, %d disputed%n",
        kind, SEED, questions.size(), allowed, disputed.size());

    assertThat(allowed).isBetween(questions.size() / 5L, questions.size() * 9L / 10);
    assertThat(reworded.stream().map(Question::answer))
        .as("rewording keeps the meaning, seed %d", SEED)
        .containsExactlyElementsOf(disputed.stream().map(Question::answer).toList());
    assertThat(disputed(reworded).stream().limit(5).map(Oracle::line))
        .as("unexplained, seed %d", SEED)
        .isEmpty();
  }

  private static List<Question> disputed(List<Question> questions) throws Exception {
    List<Boolean> theirs = Oracle.allows(questions);
    return IntStream.range(0, questions.size())
        .filter(i -> questions.get(i).answer() != Truth.of(theirs.get(i)))
        .mapToObj(questions::get)
        .toList();
  }

  private static Set<PolicyDocument> upstreamPolicies() throws IOException {
    Set<PolicyDocument> policies = new LinkedHashSet<>();
    YAMLMapper yaml = new YAMLMapper();
    for (Path file : files("upstream/kops", ".json")) {
      JsonNode root = yaml.readTree(file.toFile());
      if (root.has("Statement")) {
        policies.add(PolicyJson.read(root));
      }
    }
    for (Path file : files("upstream/capa", ".yaml")) {
      for (JsonNode resource : yaml.readTree(file.toFile()).path("Resources")) {
        if (resource.path("Type").asText().equals("AWS::IAM::ManagedPolicy")) {
          policies.add(PolicyJson.read(resource.at("/Properties/PolicyDocument")));
        }
      }
    }
    // Some of kops's unit tests name a key "key-id-1", and IAM refuses such a policy.
    policies.removeIf(policy -> policy.json().contains("\"key-id-"));
    assertThat(policies).hasSizeGreaterThan(100);
    return policies;
  }

  private static List<Path> files(String folder, String extension) throws IOException {
    try (Stream<Path> files = Files.walk(Shared.path(folder))) {
      return files.filter(file -> file.toString().endsWith(extension)).sorted().toList();
    }
  }
}
