package io.iamend.catalog.importer;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.AddOn;
import io.iamend.catalog.AddOn.Use;
import io.iamend.catalog.Release;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The file that describes one add-on or one of EKS's roles. docs/catalog.md describes its keys.
 *
 * @param repository empty where the permissions are AWS managed policies alone
 * @param branch set where releases are folders of one branch, and not tags
 * @param values the catalog's text for each of upstream's own placeholders
 */
record AddOnData(
    String profile,
    String title,
    String description,
    String repository,
    String tagPrefix,
    @Nullable String branch,
    Release oldest,
    List<Release> skipped,
    @Nullable String kopsProfile,
    AddOn.Signs signs,
    Map<String, String> values,
    List<Policy> policies,
    List<List<String>> siblings,
    JsonNode reasons) {

  /**
   * One published policy and how to find it.
   *
   * @param files its paths over the years; the first that holds it counts
   * @param with text that tells its part of a page or a template from the other parts
   * @param without text that its part never holds
   */
  record Policy(
      String name,
      Use use,
      boolean onByDefault,
      String description,
      List<String> files,
      List<String> with,
      List<String> without,
      List<String> managedPolicies) {}

  static List<AddOnData> readAll(Path dataFolder) {
    List<AddOnData> all = new ArrayList<>();
    for (var kind : List.of(Map.entry("addons", "addon/"), Map.entry("eks", "eks/"))) {
      for (Path file : Documents.list(dataFolder.resolve(kind.getKey()))) {
        String name = file.getFileName().toString();
        if (name.matches(".+\\.ya?ml")) {
          String profile = kind.getValue() + name.substring(0, name.lastIndexOf('.'));
          all.add(
              Documents.parse(
                  file.toString(),
                  TextFiles.read(file),
                  text -> parse(profile, YamlDocuments.tree(text))));
        }
      }
    }
    return all;
  }

  private static AddOnData parse(String profile, JsonNode root) {
    Documents.allowKeys(
        root,
        "title",
        "description",
        "repository",
        "tagPrefix",
        "branch",
        "oldest",
        "skip",
        "kopsProfile",
        "serviceAccounts",
        "services",
        "policyNames",
        "roleNames",
        "userAgent",
        "values",
        "policies",
        "siblings",
        "reasons");
    List<Policy> policies =
        root.path("policies").properties().stream()
            .map(entry -> policy(entry.getKey(), entry.getValue()))
            .toList();
    if (policies.stream().filter(policy -> policy.use() == Use.MAIN).count() != 1) {
      throw new InputException("exactly one of \"policies\" must have \"use: main\"");
    }
    return new AddOnData(
        profile,
        required(root, "title"),
        required(root, "description"),
        profile.startsWith("eks/") ? "" : required(root, "repository"),
        root.path("tagPrefix").asText("v"),
        Json.text(root, "branch"),
        Release.of(root.path("oldest").asText("0.0.0")),
        Json.strings(root.path("skip")).stream().map(Release::of).toList(),
        Json.text(root, "kopsProfile"),
        signs(root),
        Documents.texts(root.path("values")),
        policies,
        root.path("siblings").valueStream().map(Json::strings).toList(),
        root.path("reasons"));
  }

  private static AddOn.Signs signs(JsonNode root) {
    List<String> accounts = Json.strings(root.path("serviceAccounts"));
    for (String account : accounts) {
      if (!account.matches("[^:\\s]+:[^:\\s]+")) {
        throw new InputException("\"" + account + "\" is not of the form NAMESPACE:NAME");
      }
    }
    String userAgent = Json.text(root, "userAgent");
    try {
      return new AddOn.Signs(
          accounts,
          Json.strings(root.path("services")),
          Json.strings(root.path("policyNames")),
          Json.strings(root.path("roleNames")),
          userAgent == null ? null : Pattern.compile(userAgent).pattern());
    } catch (PatternSyntaxException e) {
      throw new InputException("userAgent is not a regular expression: " + e.getDescription(), e);
    }
  }

  private static Policy policy(String name, JsonNode node) {
    Documents.allowKeys(
        node, "use", "default", "description", "files", "with", "without", "managedPolicies");
    Use use = Coded.parse(Use.class, "use", required(node, "use"));
    return new Policy(
        name,
        use,
        use == Use.MAIN || (use == Use.ADDITION && node.path("default").asBoolean()),
        required(node, "description"),
        Json.strings(node.path("files")),
        Json.strings(node.path("with")),
        Json.strings(node.path("without")),
        Json.strings(node.path("managedPolicies")));
  }

  private static String required(JsonNode node, String key) {
    if (node.path(key).asText("").isBlank()) {
      throw new InputException("\"" + key + "\" is missing");
    }
    return node.path(key).asText();
  }
}
