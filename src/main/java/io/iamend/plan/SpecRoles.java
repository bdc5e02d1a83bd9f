package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.config.PrincipalEntry;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the roles that a file of kops cluster specs or an AWSIAMConfiguration would create. */
@Internal
public final class SpecRoles {
  private static final String IRSA = "irsa";

  /**
   * One role of one cluster.
   *
   * @param features as a configuration declares them, with a minus sign on a default that is off
   * @param kubernetes the cluster's Kubernetes version; no spec names the tool's own release
   */
  @Internal
  public record Role(
      Profile profile,
      String name,
      List<String> features,
      Bindings values,
      @Nullable Release kubernetes) {}

  private SpecRoles() {}

  public static List<Role> read(Path file, Catalog catalog) {
    ToolSpec.Source source = ToolSpec.Source.read(file);
    List<Role> roles = new ArrayList<>();
    for (SpecNode document : source.documents()) {
      if (document.at("kind").is("AWSIAMConfiguration")) {
        roles.addAll(rolesOf(Tool.CAPA, source, document, catalog));
      } else if (document.at("kind").is("Cluster")) {
        roles.addAll(rolesOf(Tool.KOPS, source, document, catalog));
      }
    }
    if (roles.isEmpty()) {
      List<String> kinds =
          source.documents().stream()
              .flatMap(one -> one.at("kind").text().stream())
              .distinct()
              .toList();
      throw new InputException(
          ("%s holds no kops Cluster and no AWSIAMConfiguration (its `kind` is %s); `kops get all -o"
                  + " yaml` prints a cluster's spec")
              .formatted(
                  file, kinds.isEmpty() ? "missing" : "\"" + String.join("\", \"", kinds) + "\""));
    }
    return roles;
  }

  private static List<Role> rolesOf(
      Tool tool, ToolSpec.Source source, SpecNode document, Catalog catalog) {
    String cluster = document.at("metadata.name").text().orElse(null);
    Release kubernetes =
        document.at("spec.kubernetesVersion").text().flatMap(Release::parse).orElse(null);
    boolean irsa = document.at("spec.iam.useServiceAccountExternalPermissions").isTrue();
    List<Role> roles = new ArrayList<>();
    for (String profileName : catalog.profileNames()) {
      if (!profileName.startsWith(tool.code() + "/") || profileName.equals(Profile.KOPS_OPERATOR)) {
        continue;
      }
      Profile profile = catalog.profile(profileName);
      ToolSpec spec = source.about(profile, cluster);
      List<String> features = declared(profile, spec.selectionFor(profile), irsa);
      tool.facts()
          .roleName(profileName, spec.bindings())
          .filter(name -> spec.hasRole())
          .ifPresent(
              name -> roles.add(new Role(profile, name, features, spec.bindings(), kubernetes)));
    }
    return roles;
  }

  /** Only what differs from upstream's defaults, with {@code irsa} for all that it turns off. */
  private static List<String> declared(Profile profile, Selection selection, boolean irsa) {
    List<String> implied = irsa ? profile.turnedOffBy(IRSA) : List.of();
    Stream<String> on = selection.with().stream().filter(name -> !isAlwaysADefault(profile, name));
    Stream<String> off =
        selection.without().stream()
            .filter(name -> !implied.contains(name) && isEverADefault(profile, name))
            .map(name -> PrincipalEntry.FEATURE_OFF + name);
    return Stream.of(irsa ? Stream.of(IRSA) : Stream.<String>of(), on, off)
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private static boolean isAlwaysADefault(Profile profile, String feature) {
    return profile.releases().stream()
        .allMatch(one -> profile.defaultFeatures(one).contains(feature));
  }

  private static boolean isEverADefault(Profile profile, String feature) {
    return profile.releases().stream()
        .anyMatch(one -> profile.defaultFeatures(one).contains(feature));
  }
}
