package io.iamend.boundary;

import io.iamend.boundary.BoundaryRequest.Role;
import io.iamend.boundary.StatementLayout.Row;
import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the {@code aws:PrincipalArn} conditions that tell a boundary's roles apart.
 *
 * <p>A role is named by a star, a slash and its whole name. IAM keeps names unique in an account
 * whatever their path, so that matches no other role. Where whole names are too long to repeat, one
 * Deny lists them once and refuses everybody else. The Allow statements can then use short
 * patterns, which only have to tell the listed roles from each other.
 */
final class PrincipalTests {
  static final String KEY = "aws:PrincipalArn";

  private static final Pattern HASHED_NAME =
      Pattern.compile("(?=.{64}$)([^.]+\\.).*(-[0-9a-v]{6})");

  private final BoundaryRequest request;
  private final boolean shortened;
  private final Map<Set<String>, List<String>> shortPatterns = new HashMap<>();

  private PrincipalTests(BoundaryRequest request, boolean shortened) {
    this.request = request;
    this.shortened = shortened;
  }

  static PrincipalTests wholeNames(BoundaryRequest request) {
    return new PrincipalTests(request, false);
  }

  /** Empty where the boundary must also serve principals whose names are unknown. */
  static Optional<PrincipalTests> shortNames(BoundaryRequest request) {
    return request.standIn() == null
        ? Optional.of(new PrincipalTests(request, true))
        : Optional.empty();
  }

  /** The Deny that short patterns rely on, if they are in use. */
  Optional<Statement> denyOfOthers() {
    var everybodyElse =
        new Condition(
            "StringNotLike",
            KEY,
            request.roles().stream().map(PrincipalTests::identifying).sorted().toList());
    return Optional.of(
            new Statement(
                null,
                Effect.DENY,
                List.of("*"),
                false,
                List.of("*"),
                false,
                List.of(everybodyElse)))
        .filter(deny -> shortened);
  }

  /** The row's statement, limited to the row's roles. */
  Statement limit(Row row) {
    Statement s = row.statement();
    return Statement.allow(
        s.actions(),
        s.resources(),
        Stream.concat(s.conditions().stream(), testFor(row).stream()).toList());
  }

  private Optional<Condition> testFor(Row row) {
    List<Role> named = roles(row.roles(), true);
    if (request.standIn() != null && row.roles().contains(request.standIn())) {
      List<Role> others = roles(row.roles(), false);
      return Optional.of(new Condition("StringNotLike", KEY, wholeNamesOf(others)))
          .filter(test -> !others.isEmpty());
    }
    // PassRole leads out of the boundary, so it stays exact even if somebody edits the Deny.
    boolean exact = !shortened || row.statement().appliesTo("iam:PassRole");
    return Optional.of(
        new Condition(
            "StringLike",
            KEY,
            exact
                ? wholeNamesOf(named)
                : shortPatterns.computeIfAbsent(row.roles(), key -> shortestFor(named))));
  }

  /** Picks patterns that match the wanted roles and no other listed role, the best value first. */
  private List<String> shortestFor(List<Role> wanted) {
    List<String> usable =
        wanted.stream()
            .flatMap(PrincipalTests::patternsFor)
            .distinct()
            .filter(pattern -> wanted.containsAll(matching(pattern, request.roles())))
            .toList();
    List<Role> left = new ArrayList<>(wanted);
    Set<String> chosen = new TreeSet<>();
    while (!left.isEmpty()) {
      String best =
          usable.stream()
              .max(
                  Comparator.comparingDouble(
                      pattern -> matching(pattern, left).size() / (pattern.length() + 3.0)))
              .orElseThrow();
      chosen.add(best);
      left.removeAll(matching(best, left));
    }
    return List.copyOf(chosen);
  }

  /** For a.b.sa.c: the whole name, its first word, and every service account of namespace b. */
  private static Stream<String> patternsFor(Role role) {
    String name = role.name();
    return Stream.of(
        "*/" + name,
        "*/" + name.replaceFirst("\\..*", ".*"),
        "*/" + name.replaceFirst("^(\\w+-).*", "$1*"),
        "*" + name.replaceFirst("^[^.]+(\\.[^.]+\\.sa\\.).*", "$1*").replaceFirst("^(?!\\.)", "/"));
  }

  /**
   * kops cuts a long name and adds a hash of all of it, which tells the role as well as the rest.
   */
  private static String identifying(Role role) {
    Matcher hashed = HASHED_NAME.matcher(role.name());
    return "*/" + (hashed.matches() ? hashed.group(1) + "*" + hashed.group(2) : role.name());
  }

  private static List<Role> matching(String pattern, List<Role> roles) {
    return roles.stream().filter(role -> Glob.matches(pattern, "role/" + role.name())).toList();
  }

  private List<Role> roles(Set<String> labels, boolean among) {
    return request.roles().stream().filter(role -> labels.contains(role.label()) == among).toList();
  }

  private static List<String> wholeNamesOf(List<Role> roles) {
    return roles.stream().map(role -> "*/" + role.name()).sorted().toList();
  }
}
