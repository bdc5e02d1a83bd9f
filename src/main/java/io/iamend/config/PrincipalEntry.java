package io.iamend.config;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the operator declares about the principals that match a pattern.
 *
 * @param features null where none are declared; a declared list is closed
 * @param bindings the cluster, state store, zone and region that are declared
 * @param tight whether patches take the tightened form of each statement
 * @param slackChannel takes the principal's incidents instead of the channel under {@code alerts}
 * @param managedBy null where it is left to be read from IAM
 */
public record PrincipalEntry(
    String match,
    @Nullable String profile,
    @Nullable Release release,
    @Nullable List<String> features,
    Bindings bindings,
    boolean tight,
    @Nullable SourceFile source,
    @Nullable String slackChannel,
    @Nullable ManagedBy managedBy) {
  /** Before a name in {@code features}, it turns one of upstream's default features off. */
  public static final String FEATURE_OFF = "-";

  /**
   * The kops cluster spec or AWSIAMConfiguration that pull requests edit.
   *
   * @param repository {@code owner/name}
   * @param branch the base branch; null for the repository's default
   * @param apiUrl GitHub's API address, which differs for GitHub Enterprise
   */
  public record SourceFile(
      String repository, String path, @Nullable String branch, String apiUrl) {}

  public PrincipalEntry(
      String match,
      @Nullable String profile,
      @Nullable Release release,
      @Nullable List<String> features,
      Bindings bindings,
      boolean tight,
      @Nullable SourceFile source) {
    this(match, profile, release, features, bindings, tight, source, null, null);
  }

  /** The key that declares a variable: its command-line flag in camel case. */
  public static String keyFor(Variable variable) {
    return variable == Variable.ACCOUNT || variable == Variable.PARTITION
        ? "match"
        : Pattern.compile("-(\\w)")
            .matcher(variable.flag().substring(2))
            .replaceAll(hump -> hump.group(1).toUpperCase(Locale.ROOT));
  }

  public boolean matches(PrincipalArn principal) {
    return PrincipalPattern.matches(match, principal);
  }
}
