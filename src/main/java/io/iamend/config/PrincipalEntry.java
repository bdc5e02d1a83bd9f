package io.iamend.config;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Release;
import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator declares about the principals that match a pattern.
 *
 * @param features null where none are declared; a declared list is closed
 * @param bindings the cluster, state store, zone and region that are declared
 * @param tight whether patches take the tightened form of each statement
 */
public record PrincipalEntry(
    String match,
    @Nullable String profile,
    @Nullable Release release,
    @Nullable List<String> features,
    Bindings bindings,
    boolean tight,
    @Nullable SourceFile source) {

  /**
   * The kops cluster spec or AWSIAMConfiguration that pull requests edit.
   *
   * @param repository {@code owner/name}
   * @param branch the base branch; null for the repository's default
   * @param apiUrl GitHub's API address, which differs for GitHub Enterprise
   */
  public record SourceFile(
      String repository, String path, @Nullable String branch, String apiUrl) {}

  public boolean matches(PrincipalArn principal) {
    return Glob.matches(match, principal.toString());
  }
}
