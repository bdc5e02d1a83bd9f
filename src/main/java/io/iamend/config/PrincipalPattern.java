package io.iamend.config;

import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import java.util.Locale;

/**
 * Matches a pattern in the configuration against a principal.
 *
 * <p>IAM tells an account's roles apart by name alone, whatever their path and letter case. So
 * {@code role/nodes} matches {@code role/k8s/Nodes}, and a strict scope cannot be missed because of
 * how its ARN was typed. A path beside a wildcard, as in {@code role/team-a/*}, still has to match,
 * since without it the pattern would name other principals.
 */
final class PrincipalPattern {
  private PrincipalPattern() {}

  static boolean matches(String pattern, PrincipalArn principal) {
    String wanted = normalised(pattern);
    String arn = principal.toString().toLowerCase(Locale.ROOT);
    return Glob.matches(wanted, arn) || Glob.matches(wanted, withoutPath(arn));
  }

  /** Whether {@code wide} matches every principal that {@code narrow} does. */
  static boolean covers(String wide, String narrow) {
    return Glob.covers(normalised(wide), normalised(narrow));
  }

  private static String normalised(String pattern) {
    String lower = pattern.toLowerCase(Locale.ROOT);
    boolean namesOne = !Glob.hasWildcard(lower.substring(lower.lastIndexOf(':') + 1));
    return namesOne ? withoutPath(lower) : lower;
  }

  private static String withoutPath(String arn) {
    int first = arn.indexOf('/');
    return first < 0 ? arn : arn.substring(0, first) + arn.substring(arn.lastIndexOf('/'));
  }
}
