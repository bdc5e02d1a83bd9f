package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.KopsPrincipals;
import io.iamend.catalog.Release;
import io.iamend.policy.PolicyJson;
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

  private static final String TESTS = "cmd/kops/integration_test.go";
  private static final Pattern POLICY_FILE =
      Pattern.compile(
          "(.*/([^/]+))/data/aws_iam_role_policy_([^.]+\\.[^.]+\\.sa|[^.]+)\\..*_policy");
  private static final Pattern GOLDEN_FILE =
      Pattern.compile(".*/iam_builder_(master|node|bastion)_?(.*)\\.json");

  private KopsFixtures() {}

  static List<Fixture> read(SourceTree files) {
    List<Fixture> fixtures = new ArrayList<>();
    // A few tags keep the output of a scenario that no test runs, which is another release's.
    String tests = files.files(TESTS).isEmpty() ? null : files.read(TESTS);
    for (String file : files.files(SCENARIOS)) {
      Matcher name = POLICY_FILE.matcher(file);
      if (name.matches() && (tests == null || tests.contains(name.group(2) + '"'))) {
        fixture(name.group(3), name.group(2), name.group(1), files, file).ifPresent(fixtures::add);
      }
    }
    List<String> legacy =
        fixtures.stream().filter(Fixture::grantsWholeService).map(Fixture::scenario).toList();
    fixtures.removeIf(fixture -> legacy.contains(fixture.scenario()));
    for (String file : files.files(GOLDENS)) {
      Matcher name = GOLDEN_FILE.matcher(file);
      if (name.matches() && !name.group(2).contains("legacy")) {
        String variant = name.group(2).isEmpty() ? "strict" : name.group(2).replace('_', '-');
        fixture(name.group(1) + "s", Fixture.BUILDER + variant, file, files, file)
            .ifPresent(fixtures::add);
      }
    }
    return fixtures;
  }

  /** Reads a folder of releases, whose index.json lists each scenario's policies. */
  static Map<Release, List<Fixture>> fromCollection(Path folder) {
    Map<Release, List<Fixture>> releases = new TreeMap<>();
    var files = new SourceTree.Folder(folder);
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
          fixture(role.getKey(), name, source, files, policy.path("file").asText())
              .ifPresent(fixtures::add);
        }
      }
      releases.put(Release.of(version.getKey()), fixtures);
    }
    return releases;
  }

  private static Optional<Fixture> fixture(
      String role, String scenario, String source, SourceTree files, String file) {
    return KopsPrincipals.profileOf(role)
        .map(
            profile ->
                Documents.parse(
                    file,
                    files.read(file),
                    text -> Fixture.of(profile, scenario, source, PolicyJson.parse(text), null)));
  }
}
