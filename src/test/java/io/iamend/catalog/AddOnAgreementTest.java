package io.iamend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Coverage;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the add-ons' profiles against a collection of their policies that was made separately. */
class AddOnAgreementTest {
  private static final Bindings VALUES =
      Bindings.NONE
          .with(Variable.PARTITION, "aws")
          .with(Variable.ACCOUNT, "111122223333")
          .with(Variable.REGION, "eu-west-1")
          .with(Variable.CLUSTER, "prod")
          .with(Variable.VPC_ID, "vpc-0abc")
          .with(Variable.AUTO_SCALING_GROUP, "workers");

  /** One policy of one release. {@code file} is the same for releases that did not change it. */
  private record Published(Profile profile, Release release, String name, String use, String file) {
    String text() {
      return TextFiles.read(Shared.path("upstream/addons/" + file))
          .replace("${KarpenterNodeRole.Arn}", "arn:aws:iam::ACCOUNT:role/KarpenterNodeRole-prod")
          .replace("${KarpenterInterruptionQueue.Arn}", "arn:aws:sqs:eu-west-1:ACCOUNT:prod")
          .replaceAll("\\$\\{(ClusterName|CLUSTER_NAME)}", "prod")
          .replaceAll("\\$\\{(AWS::Region|YOUR_CLUSTER_AWS_REGION)}", "eu-west-1")
          .replaceAll("\\$\\{(AWS::AccountId|YOUR_AWS_ACCOUNT_ID)}|ACCOUNT", "111122223333")
          .replace("${AWS::Partition}", "aws")
          .replace("${VPC_ID}", "vpc-0abc")
          .replace("${YOUR_ASG_NAME}", "workers");
    }

    List<Permission> inCatalog() {
      List<String> on =
          use.equals("addition")
              ? List.of(name)
              : profile.featuresOn(
                  release, use.equals("main") ? List.of() : List.of(name), List.of());
      return profile.permissions().stream()
          .filter(permission -> permission.provenance().includes(release))
          .filter(permission -> permission.comesWith(on))
          .filter(permission -> !use.equals("addition") || !permission.features().isEmpty())
          .toList();
    }

    @Override
    public String toString() {
      return profile.name() + " " + release + " " + name;
    }
  }

  @Test
  void holdsExactlyEachPublishedPolicyAtEveryRelease() {
    List<Published> all = published();
    assertThat(all).hasSizeGreaterThan(1_500);
    Set<List<Object>> compared = new HashSet<>();
    List<String> differences = new ArrayList<>();
    for (Published policy : all) {
      assertThat(policy.profile().releases()).contains(policy.release());
      List<Statement> ours = policy.inCatalog().stream().map(one -> one.bind(VALUES)).toList();
      if (compared.add(List.of(policy.file(), ours))) {
        List<Statement> theirs = PolicyJson.parse(policy.text()).statements();
        if (!theirs.stream().allMatch(statement -> Coverage.covers(ours, statement))) {
          differences.add(policy + " lacks something");
        }
        if (!ours.stream().allMatch(statement -> Coverage.covers(theirs, statement))) {
          differences.add(policy + " adds something");
        }
      }
    }
    assertThat(differences).isEmpty();
  }

  @Test
  void checkAcceptsEveryVersionOfEachMainOrAlternativePolicy(@TempDir Path folder)
      throws IOException {
    Set<String> seen = new HashSet<>();
    SoftAssertions each = new SoftAssertions();
    for (Published policy : published()) {
      if (!policy.use().equals("addition") && seen.add(policy.file())) {
        Path file = Files.writeString(folder.resolve("policy.json"), policy.text());
        List<String> command =
            new ArrayList<>(
                List.of(
                    "check",
                    policy.profile().name(),
                    "--release=" + policy.release(),
                    "--policy=" + file));
        if (policy.use().equals("alternative")) {
          command.add("--feature=" + policy.name());
        }
        Cli run = Cli.run(command.toArray(String[]::new));
        each.assertThat(run.status()).as("%s: %s", policy, run.err() + run.out()).isZero();
      }
    }
    each.assertAll();
  }

  private static List<Published> published() {
    JsonNode index = Json.parse(TextFiles.read(Shared.path("upstream/addons/index.json")));
    List<Published> all = new ArrayList<>();
    for (var addOn : index.path("components").properties()) {
      JsonNode policies = addOn.getValue().path("policies");
      for (var release : addOn.getValue().path("releases").properties()) {
        for (var filed : release.getValue().properties()) {
          JsonNode policy = policies.path(filed.getKey());
          String use = policy.path("use").asText();
          if (Set.of("main", "alternative", "addition").contains(use)) {
            all.add(
                new Published(
                    BundledCatalog.load().profile("addon/" + addOn.getKey()),
                    Release.of(release.getKey().replace("cluster-autoscaler-", "")),
                    filed.getKey(),
                    use,
                    policy.path("versions").path(filed.getValue().asText()).path("file").asText()));
          }
        }
      }
    }
    return all;
  }
}
