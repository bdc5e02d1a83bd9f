package io.iamend.fix;

import io.iamend.catalog.CapaRole;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import io.iamend.triage.LastingFix;
import io.iamend.triage.LastingFixes;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * The place in a file that takes a principal's extra statements.
 *
 * @param document its index among the file's documents
 * @param asJsonText whether the value is a string of JSON, as kops wants, or a YAML list
 */
record StatementsKey(int document, List<String> path, boolean asJsonText, List<String> warnings) {
  private static final List<String> CONTROL_PLANE_KEYS = List.of("master", "control-plane");
  private static final Pattern SHORTENED_KOPS_ROLE =
      Pattern.compile("(?=.{64}$)[a-z]+\\.(.+)-[0-9a-v]{6}");

  static StatementsKey find(List<Node> documents, SpecChange change) {
    List<Integer> kops = indexes(documents, i -> isKopsCluster(documents.get(i)));
    List<Integer> capa = indexes(documents, i -> isIamConfiguration(documents.get(i)));
    return change.kind() == LastingFix.Kind.KOPS_ADDITIONAL_POLICIES
        ? inCluster(documents, kops, change.cluster(), change.principal(), change.key())
        : inIamConfiguration(documents, capa, change.principal(), change.key());
  }

  static boolean mayBeIn(Node document) {
    return isKopsCluster(document) || isIamConfiguration(document);
  }

  String location() {
    return String.join(".", path);
  }

  private static StatementsKey inCluster(
      List<Node> documents,
      List<Integer> clusters,
      @Nullable String cluster,
      @Nullable PrincipalArn principal,
      String key) {
    if (clusters.isEmpty()) {
      throw new WrongSpecException("the patch belongs in a kops Cluster, and the file holds none");
    }
    List<Integer> matching =
        clusters.stream().filter(i -> mayBe(nameOf(documents.get(i)), cluster, principal)).toList();
    String names =
        clusters.stream().map(i -> nameOf(documents.get(i))).collect(Collectors.joining(", "));
    if (matching.isEmpty()) {
      String wanted = cluster == null ? "the cluster of " + principal : "cluster " + cluster;
      throw new WrongSpecException(
          "the patch is for " + wanted + ", and the file defines " + names);
    }
    if (matching.size() > 1) {
      throw new InputException(
          cluster == null
              ? "defines several clusters (%s); declare the principal's cluster in the configuration"
                  .formatted(names)
              : "defines cluster " + cluster + " more than once");
    }
    Node document = documents.get(matching.get(0));
    List<String> warnings =
        cluster == null
            ? List.of(
                "The denial names no cluster. Check that it came from " + nameOf(document) + ".")
            : List.of();
    List<String> path = List.of("spec", "additionalPolicies", spelledAsIn(document, key));
    return new StatementsKey(matching.get(0), path, true, warnings);
  }

  /**
   * kops keeps a role's statements in one string, so a key that is new to an overlay would replace
   * the base's statements. An overlay that has the key already replaces them, and can be edited.
   */
  void refuseNewKeyInOverlay(Node cluster, PathInDocument found) {
    if (asJsonText && !found.missing().isEmpty() && !isWholeSpec(cluster)) {
      throw new InputException(
          ("is a partial spec, such as a Kustomize overlay: it sets neither cloudProvider nor both"
                  + " etcdClusters and subnets. A new %1$s here would replace the base's statements."
                  + " Edit the base, or first copy its %1$s here ('[]' if it has none)")
              .formatted(location()));
    }
  }

  // Overlays do set cloudProvider in v1alpha3, where it is a mapping of settings and not a name.
  private static boolean isWholeSpec(Node cluster) {
    boolean subnets =
        YamlNodes.at(cluster, "spec", "subnets") != null
            || YamlNodes.at(cluster, "spec", "networking", "subnets") != null;
    return YamlNodes.text(YamlNodes.at(cluster, "spec", "cloudProvider")) != null
        || (subnets && YamlNodes.at(cluster, "spec", "etcdClusters") != null);
  }

  private static boolean mayBe(
      String name, @Nullable String cluster, @Nullable PrincipalArn principal) {
    if (cluster != null) {
      return name.equals(cluster);
    }
    Matcher shortened = SHORTENED_KOPS_ROLE.matcher(principal == null ? "" : principal.name());
    return !shortened.matches() || name.startsWith(shortened.group(1));
  }

  private static String spelledAsIn(Node cluster, String key) {
    if (!CONTROL_PLANE_KEYS.contains(key)) {
      return key;
    }
    List<String> present =
        CONTROL_PLANE_KEYS.stream()
            .filter(name -> YamlNodes.at(cluster, "spec", "additionalPolicies", name) != null)
            .toList();
    if (present.size() > 1) {
      throw new InputException(
          "spec.additionalPolicies has both master and control-plane, which are one key to kops;"
              + " keep one of them");
    }
    if (!present.isEmpty()) {
      return present.get(0);
    }
    return textAt(cluster, "", "apiVersion").endsWith("/v1alpha3") ? "control-plane" : "master";
  }

  private static StatementsKey inIamConfiguration(
      List<Node> documents,
      List<Integer> configurations,
      @Nullable PrincipalArn principal,
      String key) {
    if (configurations.isEmpty()) {
      throw new WrongSpecException(
          "the patch belongs in an AWSIAMConfiguration, and the file holds none");
    }
    List<Integer> matching =
        principal == null
            ? configurations
            : configurations.stream()
                .filter(i -> principalOf(documents.get(i), key).equals(principal.name()))
                .toList();
    if (matching.isEmpty()) {
      throw new WrongSpecException(
          "the patch is for %s, and spec.%s in this file reaches only %s"
              .formatted(principal, key, principalOf(documents.get(configurations.get(0)), key)));
    }
    if (matching.size() > 1) {
      throw new InputException("holds several AWSIAMConfigurations that could take the patch");
    }
    List<String> warnings =
        principal == null ? List.of(LastingFixes.unnamedCapaPrincipal(key)) : List.of();
    return new StatementsKey(
        matching.get(0), List.of("spec", key, "extraStatements"), false, warnings);
  }

  /** The name that clusterawsadm gives to the one principal that the key's statements reach. */
  private static String principalOf(Node configuration, String key) {
    if (key.equals("bootstrapUser")) {
      return textAt(
          configuration,
          CapaRole.BOOTSTRAP_USER + CapaRole.DEFAULT_SUFFIX,
          "spec",
          key,
          "userName");
    }
    return textAt(configuration, "", "spec", "namePrefix")
        + Arrays.stream(CapaRole.values())
            .filter(role -> role.specKey().equals(key))
            .map(CapaRole::base)
            .findFirst()
            .orElse(key)
        + textAt(configuration, CapaRole.DEFAULT_SUFFIX, "spec", "nameSuffix");
  }

  // Cluster API has a kind named Cluster too.
  private static boolean isKopsCluster(Node document) {
    return isKind(document, "Cluster") && textAt(document, "", "apiVersion").startsWith("kops");
  }

  private static boolean isIamConfiguration(Node document) {
    return isKind(document, "AWSIAMConfiguration");
  }

  private static boolean isKind(Node document, String kind) {
    return kind.equals(YamlNodes.text(YamlNodes.at(document, "kind")));
  }

  private static String nameOf(Node cluster) {
    return textAt(cluster, "a cluster with no name", "metadata", "name");
  }

  private static String textAt(Node document, String absent, String... path) {
    String text = YamlNodes.text(YamlNodes.at(document, path));
    if (text != null && (Templates.appearIn(text) || text.contains("$"))) {
      throw Templates.refusal(String.join(".", path));
    }
    return text == null ? absent : text;
  }

  private static List<Integer> indexes(List<Node> documents, IntPredicate wanted) {
    return IntStream.range(0, documents.size()).filter(wanted).boxed().toList();
  }
}
