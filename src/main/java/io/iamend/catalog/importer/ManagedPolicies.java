package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.CatalogFiles;
import io.iamend.catalog.ManagedPolicy;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Permission.Provenance;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The catalog's copies of AWS managed policies. They have no releases, so the newest counts. */
final class ManagedPolicies {
  private static final Pattern ARN = Pattern.compile("arn:aws:iam::aws:policy(/(?:.+/)?)([\\w-]+)");

  private final Path catalogFolder;
  private final Map<String, ManagedPolicy> added = new TreeMap<>();

  ManagedPolicies(Path catalogFolder) {
    this.catalogFolder = catalogFolder;
  }

  /** Reads a policy document, or what {@code aws iam get-policy-version} prints. */
  void add(String arn, Path file) {
    Matcher parts = ARN.matcher(arn);
    if (!parts.matches()) {
      throw new InputException("\"" + arn + "\" is not the ARN of an AWS managed policy");
    }
    JsonNode root = Documents.json(file);
    JsonNode document = root.has("PolicyVersion") ? root.at("/PolicyVersion/Document") : root;
    String source = "AWS managed policy " + parts.group(2);
    List<Permission> permissions =
        Form.allOf(PolicyJson.read(document), Placeholders.ofAddOn(Map.of())).stream()
            .distinct()
            .sorted(Form.ORDER)
            .map(
                form ->
                    new Permission(
                        form.action(),
                        form.resources(),
                        form.conditions(),
                        List.of(),
                        true,
                        List.of(),
                        new Provenance(null, null, source, false)))
            .toList();
    added.put(parts.group(2), new ManagedPolicy(parts.group(2), parts.group(1), permissions));
  }

  List<ManagedPolicy> added() {
    return List.copyOf(added.values());
  }

  ManagedPolicy named(String name) {
    if (!has(name)) {
      throw new InputException("the catalog lacks " + name + "; add it with --managed-policy");
    }
    ManagedPolicy fresh = added.get(name);
    return fresh == null ? CatalogFiles.readManagedPolicy(TextFiles.read(fileOf(name))) : fresh;
  }

  boolean has(String name) {
    return added.containsKey(name) || Files.exists(fileOf(name));
  }

  private Path fileOf(String name) {
    return catalogFolder.resolve(CatalogFiles.managedPolicyPath(name));
  }
}
