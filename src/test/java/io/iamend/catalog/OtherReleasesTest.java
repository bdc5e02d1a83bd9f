package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands on upstream's own policies, from releases across kops's and CAPA's history. */
class OtherReleasesTest {
  private static final String ACCOUNT = "111122223333";

  /** Trying every policy is slow, so -Diamend.stride=1 is for after an import. */
  private static final int STRIDE = Integer.getInteger("iamend.stride", 13);

  @TempDir Path folder;

  private record Sample(JsonNode entry) {
    String field(String name) {
      return entry.path(name).asText("");
    }

    /** Upstream's tests use two made-up buckets and a made-up partition. */
    String text() {
      return TextFiles.read(Shared.path("upstream/other-releases/" + field("file")))
          .replace("placeholder-write-bucket", "placeholder-read-bucket")
          .replace("arn:aws-test:", "arn:aws:")
          .replace("us-test-1", "us-east-1");
    }

    String arn() {
      return "arn:aws:iam::" + ACCOUNT + ":role/" + field("role");
    }
  }

  @Test
  void checkAcceptsEachPolicy() throws IOException {
    List<String> refused = new ArrayList<>();
    for (Sample sample : samples()) {
      List<String> command = new ArrayList<>(List.of("check", sample.field("profile")));
      command.add("--release=" + sample.field("release"));
      command.add("--policy=" + Files.writeString(folder.resolve("policy.json"), sample.text()));
      command.add("--format=json");
      Json.strings(sample.entry().path("features")).forEach(f -> command.add("--feature=" + f));
      Json.strings(sample.entry().path("without")).forEach(f -> command.add("--without=" + f));
      Cli run = Cli.run(command.toArray(String[]::new));
      if (run.status() != 0) {
        refused.add(
            sample.field("file")
                + (run.status() == 1
                    ? run.json().path("missing").findValuesAsText("action")
                    : run.err()));
      }
    }
    assertThat(refused).isEmpty();
  }

  @Test
  void eachActionGetsAPatchThatIsNoWiderThanTheReleasesOwn() throws IOException {
    List<String> wrong = new ArrayList<>();
    for (Sample sample : samples()) {
      List<Statement> policy = PolicyJson.parse(sample.text()).statements();
      Path events = Files.writeString(folder.resolve("events.json"), denials(sample, policy));
      Path config = Files.writeString(folder.resolve("config.yaml"), configuration(sample));
      Cli run = Cli.run("explain", "--format=json", "--config=" + config, events.toString());
      assertThat(run.status()).as("%s: %s", sample.field("file"), run.err()).isZero();
      assertThat(run.json().path("findings")).isNotEmpty();
      for (JsonNode finding : run.json().path("findings")) {
        String name = sample.field("file") + " " + finding.path("action").asText();
        if (finding.path("patch").isNull()) {
          if (!isRightlyRefused(finding)) {
            wrong.add(name + " has no patch: " + finding.path("reason").asText());
          }
        } else if (!Coverage.covers(policy, PolicyJson.read(finding.path("patch")))) {
          wrong.add(name + " is wider: " + finding.at("/patch/Statement"));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  /** The made-up call fails upstream's own condition: it tags outside a creation, for example. */
  private static boolean isRightlyRefused(JsonNode finding) {
    return finding.path("reason").asText().equals("outside-conditions")
        && List.of("ec2:CreateTags", "iam:CreateServiceLinkedRole")
            .contains(finding.path("action").asText());
  }

  private static String configuration(Sample sample) {
    ObjectNode principal = Json.object().put("match", sample.arn());
    principal.put("profile", sample.field("profile")).put("release", sample.field("release"));
    if (!sample.field("cluster").isEmpty()) {
      principal.put("cluster", sample.field("cluster"));
    }
    principal.setAll((ObjectNode) sample.entry().path("values"));
    ArrayNode features = principal.putArray("features");
    Json.strings(sample.entry().path("features")).forEach(features::add);
    // The collection takes this feature for a default of 1.27, which it became only in 1.28.
    if (sample.field("file").equals("kops/v1.27.3/many-addons-ccm/masters.json")) {
      features.add("node-termination-handler");
    }
    Json.strings(sample.entry().path("without")).forEach(name -> features.add("-" + name));
    return Json.compact(
        Json.object().put("version", 1).set("principals", Json.array().add(principal)));
  }

  /** One denial of each plain action on each of its resources. */
  private static String denials(Sample sample, List<Statement> policy) {
    ArrayNode records = Json.array();
    for (Statement statement : policy) {
      for (String action : statement.actions()) {
        for (String resource : statement.resources()) {
          if (!Glob.hasWildcard(action)) {
            records.add(denial(sample, action, example(resource)));
          }
        }
      }
    }
    return Json.compact(Json.object().set("Records", records));
  }

  private static String example(String resource) {
    String[] parts = resource.split(":", 6);
    if (parts.length < 6) {
      return "*";
    }
    return String.join(
        ":",
        "arn:aws",
        parts[2],
        parts[3].replace("*", "us-east-1"),
        parts[4].replace("*", ACCOUNT),
        parts[5].replace("*", "x"));
  }

  private static ObjectNode denial(Sample sample, String action, String resource) {
    ObjectNode record = Json.object();
    String session =
        "arn:aws:sts::%s:assumed-role/%s/session".formatted(ACCOUNT, sample.field("role"));
    record.putObject("userIdentity").put("type", "AssumedRole").put("arn", session);
    String[] parts = action.split(":", 2);
    return record
        .put("eventSource", parts[0] + ".amazonaws.com")
        .put("eventName", parts[1])
        .put("eventTime", "2026-01-01T00:00:00Z")
        .put("awsRegion", "us-east-1")
        .put("errorCode", "AccessDenied")
        .put(
            "errorMessage",
            ("User: %s is not authorized to perform: %s on resource: %s because no identity-based"
                    + " policy allows the %s action")
                .formatted(session, action, resource, action));
  }

  /** Those of final releases, since the catalog holds no others. */
  private static List<Sample> samples() {
    JsonNode index = Json.parse(TextFiles.read(Shared.path("upstream/other-releases/index.json")));
    List<Sample> samples =
        index
            .path("policies")
            .valueStream()
            .map(Sample::new)
            .filter(sample -> sample.field("tag").matches("v[\\d.]+"))
            .toList();
    assertThat(samples).hasSizeGreaterThan(350);
    return IntStream.range(0, samples.size())
        .filter(i -> i % STRIDE == 0)
        .mapToObj(samples::get)
        .toList();
  }
}
