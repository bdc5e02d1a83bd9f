package io.iamend.policy;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Matches values against policy text that holds variables such as {@code ${aws:username}}. */
final class PolicyVariables {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{\\s*([^{},]+?)\\s*(?:,\\s*'([^'{}]*)'\\s*)?}");

  // A substituted * or ? is a literal. Both sides swap it for a private-use character.
  private static final char LITERAL_STAR = '\uE000';
  private static final char LITERAL_MARK = '\uE001';

  /** A comparison between expanded policy text and a request's value. */
  interface Comparison {
    boolean test(String expected, String actual);
  }

  private PolicyVariables() {}

  static Truth like(String pattern, String actual, RequestContext context) {
    return compare(pattern, actual, context, true, Glob::matches);
  }

  /** In a Resource a wildcard spans colons, and IAM fills a short ARN's last fields with stars. */
  static Truth resourceLike(String pattern, String actual, RequestContext context) {
    return compare(
        pattern, actual, context, true, (wanted, found) -> Glob.matches(completed(wanted), found));
  }

  /** The ARN operators match field by field, so a wildcard in the first five spans no colon. */
  static Truth arnLike(String pattern, String actual, RequestContext context) {
    return compare(pattern, actual, context, true, PolicyVariables::arnMatches);
  }

  static Truth compare(
      String text,
      String actual,
      RequestContext context,
      boolean wildcards,
      Comparison comparison) {
    String subject = wildcards ? literal(actual) : actual;
    if (!text.contains("${")) {
      return Truth.of(comparison.test(text, subject));
    }
    boolean unknown = false;
    StringBuilder expanded = new StringBuilder();
    Matcher variable = VARIABLE.matcher(text);
    while (variable.find()) {
      Optional<List<String>> values = valuesOf(variable, context);
      if (values.isPresent() && values.get().size() != 1) {
        return Truth.NO;
      }
      unknown |= values.isEmpty();
      String value = values.map(v -> wildcards ? literal(v.get(0)) : v.get(0)).orElse("*");
      variable.appendReplacement(expanded, Matcher.quoteReplacement(value));
    }
    variable.appendTail(expanded);
    if (unknown) {
      return wildcards && !Glob.matches(expanded.toString(), subject) ? Truth.NO : Truth.UNKNOWN;
    }
    return Truth.of(comparison.test(expanded.toString(), subject));
  }

  private static Optional<List<String>> valuesOf(Matcher variable, RequestContext context) {
    String key = variable.group(1);
    if (key.equals("*") || key.equals("?") || key.equals("$")) {
      return Optional.of(List.of(key));
    }
    String fallback = variable.group(2);
    return context
        .lookup(key)
        .map(values -> values.isEmpty() && fallback != null ? List.of(fallback) : values);
  }

  private static String completed(String pattern) {
    int fields = pattern.split(":", 6).length;
    return pattern.startsWith("arn:") ? pattern + ":*".repeat(6 - fields) : pattern;
  }

  private static boolean arnMatches(String pattern, String actual) {
    String[] wanted = pattern.split(":", 6);
    String[] found = actual.split(":", wanted.length);
    if (found.length != wanted.length) {
      return false;
    }
    for (int i = 0; i < wanted.length; i++) {
      if (!Glob.matches(wanted[i], found[i])) {
        return false;
      }
    }
    return true;
  }

  private static String literal(String value) {
    return value.replace('*', LITERAL_STAR).replace('?', LITERAL_MARK);
  }
}
