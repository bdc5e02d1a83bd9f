package io.iamend.catalog;

import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog knows of a profile beside its permissions, for an add-on or one of EKS's roles.
 * All of it is data, from the files in src/main/catalog/addons.
 *
 * @param ref the git ref that holds a release's files; <code>{release}</code> stands for the
 *     version here and in a file's path
 * @param byMinor whether upstream documents minor versions only, so that 1.17.2 is 1.17
 * @param kopsProfile the profile of the role that kops creates for the same program
 */
@Internal
public record AddOn(
    String profile,
    String title,
    String repository,
    String ref,
    boolean byMinor,
    @Nullable String kopsProfile,
    Signs signs,
    List<Policy> policies) {

  /**
   * How its role and its calls are recognised.
   *
   * @param serviceAccounts patterns of the form {@code NAMESPACE:NAME}
   * @param services the AWS services that assume the role, such as {@code eks.amazonaws.com}
   * @param policyNames patterns for the names of its policies, which may hold the cluster's name
   * @param roleNames patterns for names that a tool gives the role
   * @param userAgent a regular expression whose first group, if it matched, is the release
   */
  public record Signs(
      List<String> serviceAccounts,
      List<String> services,
      List<String> policyNames,
      List<String> roleNames,
      @Nullable String userAgent) {}

  /** How a policy relates to the main one. */
  public enum Use implements Coded {
    MAIN,
    ALTERNATIVE,
    ADDITION
  }

  /**
   * One of the policies that upstream publishes. Its name is its feature's.
   *
   * @param managedPolicies the AWS managed policies that can be attached instead of a copy
   * @param files where it lies, oldest first
   */
  public record Policy(String name, Use use, List<String> managedPolicies, List<File> files) {}

  /** A policy's path in the repository, from one release until the next such entry. */
  public record File(Release since, String path) {}

  /**
   * What a user agent suggests. Any caller can set one, so it is only ever a hint.
   *
   * @param release null where the user agent holds none
   */
  public record Hint(AddOn addOn, @Nullable Release release) {}

  private static final class Bundled {
    static final List<AddOn> ALL =
        Block.resource(CatalogFiles.ADD_ONS).map(AddOnFile::read).orElse(List.of());
  }

  private static final class UserAgents {
    static final Map<String, Pattern> BY_PROFILE = compile();

    private static Map<String, Pattern> compile() {
      Map<String, Pattern> patterns = new LinkedHashMap<>();
      for (AddOn addOn : all()) {
        if (addOn.signs.userAgent != null) {
          patterns.put(addOn.profile, Pattern.compile(addOn.signs.userAgent));
        }
      }
      return patterns;
    }
  }

  /** The add-ons and EKS's roles. Reading them loads no profile. */
  public static List<AddOn> all() {
    return Bundled.ALL;
  }

  public static Optional<AddOn> find(String profile) {
    return all().stream().filter(addOn -> addOn.profile.equals(profile)).findFirst();
  }

  /** The add-on whose program kops runs under this profile's role. */
  public static Optional<AddOn> forKopsProfile(String profile) {
    return all().stream().filter(addOn -> profile.equals(addOn.kopsProfile)).findFirst();
  }

  public static Optional<Hint> byUserAgent(String userAgent) {
    for (var known : UserAgents.BY_PROFILE.entrySet()) {
      Matcher match = known.getValue().matcher(userAgent);
      if (match.find()) {
        String version = match.groupCount() == 0 ? null : match.group(1);
        Release release = version == null ? null : Release.parse(version).orElse(null);
        return find(known.getKey()).map(addOn -> new Hint(addOn, release));
      }
    }
    return Optional.empty();
  }

  public Tool tool() {
    return profile.startsWith("eks/") ? Tool.EKS : Tool.ADDON;
  }

  /** The policies of the features that are on. The main one applies unless an alternative does. */
  List<Policy> policiesFor(Collection<String> features) {
    boolean replaced =
        policies.stream()
            .anyMatch(one -> one.use == Use.ALTERNATIVE && features.contains(one.name));
    return policies.stream()
        .filter(one -> features.contains(one.name) || (one.use == Use.MAIN && !replaced))
        .toList();
  }

  /** The text with the release in place of its placeholder. */
  public String at(String text, Release release) {
    return text.replace("{release}", version(release));
  }

  String version(Release release) {
    return byMinor ? release.major() + "." + release.minor() : release.toString();
  }
}
