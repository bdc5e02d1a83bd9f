package io.iamend.compare;

import io.iamend.policy.Condition;
import io.iamend.policy.Glob;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.PrincipalPolicies.Boundary;
import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Settles conditions on {@code aws:PrincipalArn}, which hold for all of a principal's requests or
 * for none. A boundary that a cluster's roles share uses them to tell the roles apart.
 */
@Internal
public final class PrincipalConditions {
  private static final Pattern OPERATOR =
      Pattern.compile("(Arn|String)(Not)?(Equals|Like)(IfExists)?");

  private PrincipalConditions() {}

  public static boolean appearIn(PolicyDocument document) {
    return document.statements().stream()
        .flatMap(statement -> statement.conditions().stream())
        .anyMatch(PrincipalConditions::isOnPrincipal);
  }

  static PrincipalPolicies resolve(PrincipalPolicies held, @Nullable PrincipalArn principal) {
    if (principal == null) {
      return held;
    }
    String arn = principal.toString();
    Boundary boundary = held.boundary();
    return new PrincipalPolicies(
        held.identity().stream()
            .map(own -> new NamedPolicy(own.name(), own.origin(), resolve(own.document(), arn)))
            .toList(),
        boundary == null ? null : new Boundary(boundary.arn(), resolve(boundary.document(), arn)));
  }

  private static PolicyDocument resolve(PolicyDocument document, String arn) {
    return new PolicyDocument(
        document.statements().stream()
            .filter(s -> s.conditions().stream().allMatch(t -> !isOnPrincipal(t) || holds(t, arn)))
            .map(PrincipalConditions::withoutThem)
            .toList());
  }

  private static Statement withoutThem(Statement s) {
    List<Condition> rest = s.conditions().stream().filter(test -> !isOnPrincipal(test)).toList();
    return new Statement(
        s.sid(), s.effect(), s.actions(), s.notAction(), s.resources(), s.notResource(), rest);
  }

  private static boolean isOnPrincipal(Condition test) {
    return test.key().equalsIgnoreCase("aws:PrincipalArn")
        && OPERATOR.matcher(test.operator()).matches();
  }

  private static boolean holds(Condition test, String arn) {
    boolean exact = test.operator().startsWith("String") && test.operator().contains("Equals");
    return test.values().stream()
            .anyMatch(value -> exact ? value.equals(arn) : Glob.matches(value, arn))
        != test.operator().contains("Not");
  }
}
