package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.KopsPrincipals;
import io.iamend.catalog.Release;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the policies that kops's tests expect, leaving out legacy mode and the tests' own input.
 */
final class KopsFixtures {
  static final String SCENARIOS = "tests/integration/update_cluster";
  static final String GOLDENS = "pkg/model/iam/tests";

  private static final Pattern POLICY_FILE =
      Pattern.compile("aws_iam_role_policy_([^.]+\\.[^.]+\\.sa|[^.]+)\\..*_policy");
  private static final Pattern GOLDEN_FILE =
      Pattern.compile("iam_builder_(master|node|bastion)_?(.*)\\.json");

  private KopsFixtures() {}

  static List<Fixture> fromCheckout(Path root) {
    List<Fixture> fixtures = new ArrayList<>();
    for (Path folder : Documents.list(root.resolve(SCENARIOS))) {
      String scenario = folder.getFileName().toString();
      List<Fixture> found = new ArrayList<>();
      for (Path file : Documents.list(folder.resolve("data"))) {
        Matcher name = POLICY_FILE.matcher(file.getFileName().toString());
        if (name.matches()) {
          read(name.group(1), scenario, SCENARIOS + "/" + scenario, file).ifPresent(found::add);
        }
      }
      if (found.stream().noneMatch(Fixture::grantsWholeService)) {
        fixtures.addAll(found);
      }
    }
    for (Path file : Documents.list(root.resolve(GOLDENS))) {
      Matcher name = GOLDEN_FILE.matcher(file.getFileName().toString());
      if (name.matches() && !name.group(2).contains("legacy")) {
        String variant = name.group(2).isEmpty() ? "strict" : name.group(2).replace('_', '-');
        read(name.group(1) + "s", Fixture.BUILDER + variant, GOLDENS + "/" + name.group(), file)
            .ifPresent(fixtures::add);
      }
    }
    return fixtures;
  }

  /** Reads a folder of releases, whose index.json lists each scenario's policies. */
  static Map<Release, List<Fixture>> fromCollection(Path folder) {
    Map<Release, List<Fixture>> releases = new TreeMap<>();
    for (var version : Documents.json(folder.resolve("index.json")).path("versions").properties()) {
      List<Fixture> fixtures = new ArrayList<>();
      for (var scenario : version.getValue().path("scenarios").properties()) {
        if (scenario.getValue().path("legacyIam").asBoolean()) {
          continue;
        }
        String name = scenario.getKey();
        for (var role : scenario.getValue().path("policies").properties()) {
          JsonNode policy = role.getValue();
          String source =
              name.startsWith(Fixture.BUILDER)
                  ? policy.path("source").asText()
                  : SCENARIOS + "/" + name;
          read(role.getKey(), name, source, folder.resolve(policy.path("file").asText()))
              .ifPresent(fixtures::add);
        }
      }
      releases.put(Release.of(version.getKey()), fixtures);
    }
    return releases;
  }

  private static Optional<Fixture> read(String role, String scenario, String source, Path file) {
    return KopsPrincipals.profileOf(role)
        .map(
            profile -> {
              JsonNode policy = Documents.json(file);
              try {
                return Fixture.of(profile, scenario, source, PolicyJson.read(policy), null);
              } catch (InputException e) {
                throw e.in(file.toString());
              }
            });
  }
}
