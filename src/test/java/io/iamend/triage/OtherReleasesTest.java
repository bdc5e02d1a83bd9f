package io.iamend.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.compare.PolicyOrigin;
import io.iamend.compare.RoleComparison;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.PrincipalEntry;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.Coverage;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Upstream's own policies, from a sample of tags, against the decision and the comparison. */
class OtherReleasesTest {
  /** One role's policy at one tag, and the configuration that describes the role. */
  private record Sample(
      String file, PrincipalArn arn, Configuration config, PolicyDocument policy) {
    PrincipalEntry entry() {
      return config.principals().get(0);
    }

    Profile profile() {
      return Scenario.CATALOG.profile(entry().profile());
    }

    PrincipalPolicies held() {
      return new PrincipalPolicies(
          List.of(new NamedPolicy(arn.name(), NamedPolicy.Origin.INLINE, policy)), null);
    }
  }

  private static List<Sample> samples() throws IOException {
    Path folder = Shared.path("upstream/other-releases");
    List<Sample> samples = new ArrayList<>();
    for (JsonNode entry :
        Json.parse(Files.readString(folder.resolve("index.json"))).path("policies")) {
      String file = entry.path("file").asText();
      String text =
          Files.readString(folder.resolve(file))
              .replace("arn:aws-test:", "arn:aws:")
              .replace("-write-bucket", "-read-bucket");
      var arn = PrincipalArn.of("arn:aws:iam::123456789012:role/" + entry.path("role").asText());
      List<String> features = new ArrayList<>(Json.strings(entry.path("features")));
      Json.strings(entry.path("without")).forEach(name -> features.add("-" + name));
      String yaml =
          "{version: 1, principals: [{match: '%s', profile: %s, release: %s, features: %s%s}]}"
              .formatted(
                  arn,
                  entry.path("profile").asText(),
                  entry.path("release").asText(),
                  Json.compact(Json.array(features)),
                  entry.hasNonNull("cluster")
                      ? ", cluster: " + entry.path("cluster").asText()
                      : "");
      var sample =
          new Sample(
              file,
              arn,
              ConfigurationReader.parse(yaml, file, Scenario.CATALOG),
              PolicyJson.parse(text));
      if (sample.profile().releases().contains(sample.entry().release())) {
        samples.add(sample);
      }
    }
    return samples;
  }

  @Test
  void eachPolicyLacksNothingAndRevealsItsRelease() throws IOException {
    List<String> faults = new ArrayList<>();
    List<Sample> samples = samples();
    for (Sample sample : samples) {
      var comparison =
          RoleComparison.of(
              sample.profile(), sample.entry(), sample.arn(), Bindings.NONE, sample.held());
      comparison
          .missing()
          .forEach(one -> faults.add(sample.file() + " lacks " + one.permission().action()));
      comparison.releaseWarning().ifPresent(warning -> faults.add(sample.file() + ": " + warning));
      List<Release> madeFor = comparison.origin().releases();
      if (!madeFor.contains(sample.entry().release())
          && !comparison.baseline().permissions().isEmpty()) {
        faults.add(sample.file() + " was taken for " + madeFor);
      }
    }
    assertThat(samples).isNotEmpty();
    assertThat(faults).withFailMessage(String.join("\n", faults)).isEmpty();
  }

  @Test
  void eachActionGetsAPatchThatIsNoWiderThanTheReleasesOwnForm() throws IOException {
    List<String> faults = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Sample sample : samples()) {
      var origin = PolicyOrigin.of(sample.profile(), sample.held(), sample.entry().bindings());
      PrincipalEntry entry = sample.entry();
      var declared =
          new PrincipalEntry(
              entry.match(),
              entry.profile(),
              entry.release(),
              origin.features(),
              origin.values(),
              false,
              null);
      var config =
          new Configuration(
              List.of(declared),
              List.of(),
              List.of(),
              Configuration.Limits.DEFAULT,
              Configuration.Alerts.DEFAULT,
              Scenario.CATALOG);
      for (String held : sample.policy().actions()) {
        String action = held.replace("*", "Object");
        if (!seen.add(entry.profile() + entry.release() + action)) {
          continue;
        }
        Decision decision =
            Triage.decide(
                Denial.of(Caller.Iam.of(sample.arn()), action, null, Cause.MISSING_ALLOW),
                Evidence.NONE,
                config);
        if (decision.patch() == null) {
          faults.add("%s: %s is %s".formatted(sample.file(), action, decision.reason()));
          continue;
        }
        decision.patch().document().statements().stream()
            .filter(statement -> statement.appliesTo(action))
            .map(statement -> statement.part(action, statement.resources()))
            .filter(part -> !Coverage.covers(sample.policy().statements(), part))
            .forEach(
                part ->
                    faults.add(
                        sample.file()
                            + ": wider: "
                            + action
                            + part.resources()
                            + part.conditions()));
      }
    }
    assertThat(seen).isNotEmpty();
    assertThat(faults).withFailMessage(String.join("\n", faults)).isEmpty();
  }
}
