package io.iamend.catalog.importer;

import io.iamend.catalog.CapaTemplate;
import io.iamend.catalog.Release;
import io.iamend.policy.NamedPolicy;
import io.iamend.text.InputException;
import io.iamend.text.YamlDocuments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the CloudFormation templates that clusterawsadm's tests expect. */
final class CapaFixtures {
  static final String FIXTURES = "cmd/clusterawsadm/cloudformation/bootstrap/fixtures";

  private CapaFixtures() {}

  /** Reads a folder that holds one folder of templates for each release. */
  static Map<Release, List<Fixture>> fromCollection(Path folder, Overlay overlay) {
    Map<Release, List<Fixture>> releases = new TreeMap<>();
    for (Path entry : Documents.list(folder)) {
      if (Files.isDirectory(entry)) {
        String name = entry.getFileName().toString();
        releases.put(Release.of(name), read(new SourceTree.Folder(folder), name, overlay));
      }
    }
    return releases;
  }

  static List<Fixture> read(SourceTree files, String folder, Overlay overlay) {
    List<Fixture> fixtures = new ArrayList<>();
    for (String file : files.files(folder)) {
      String name = file.substring(folder.length() + 1);
      String scenario = name.replaceFirst("\\.yaml$", "");
      if (scenario.equals(name) || overlay.ignoredScenarios().contains(scenario)) {
        continue;
      }
      var template = new CapaTemplate(Documents.parse(file, files.read(file), YamlDocuments::tree));
      try {
        for (String profile : overlay.profiles().keySet()) {
          for (NamedPolicy policy : template.policiesOf(profile)) {
            String feature = policy.name().contains("controllers-eks") ? "eks" : null;
            fixtures.add(
                Fixture.of(profile, scenario, FIXTURES + "/" + name, policy.document(), feature));
          }
        }
      } catch (InputException e) {
        throw e.in(file);
      }
    }
    return fixtures;
  }
}
