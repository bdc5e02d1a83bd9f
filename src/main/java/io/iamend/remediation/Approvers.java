package io.iamend.remediation;

import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which listed person an identity belongs to. */
final class Approvers {
  private Approvers() {}

  /**
   * An entry for the very session comes before one for any session of the role. An unknown kind of
   * identity is nobody.
   */
  static Optional<Approver> find(Configuration configuration, Identity identity) {
    List<Approver> all = configuration.approvers();
    if (identity instanceof Identity.Slack slack) {
      return all.stream().filter(person -> person.slack().contains(slack.memberId())).findFirst();
    }
    if (!(identity instanceof Identity.Aws aws)) {
      return Optional.empty();
    }
    String arn = aws.arn();
    return all.stream()
        .filter(person -> person.iam().contains(arn))
        .findFirst()
        .or(() -> all.stream().filter(person -> listsRoleOf(person, arn)).findFirst());
  }

  /** Whether the person is the principal under any of their identities, or acts as it now. */
  static boolean isPrincipal(
      @Nullable Approver person, Identity identity, @Nullable String principal) {
    Optional<String> name = Optional.ofNullable(principal).flatMap(Approvers::nameOf);
    Stream<String> listed = person == null ? Stream.of() : person.iam().stream();
    return name.isPresent()
        && Stream.concat(listed, Stream.of(identity.label()))
            .anyMatch(arn -> nameOf(arn).equals(name));
  }

  /**
   * Whether one person could approve under both entries. Whoever can assume a role chooses the
   * session's name, so an entry for a role and one for a session of it count once.
   */
  static boolean mayBeOnePerson(Approver one, Approver other) {
    return one.name().equals(other.name())
        || other.iam().stream().anyMatch(arn -> listsRoleOf(one, arn))
        || one.iam().stream().anyMatch(arn -> listsRoleOf(other, arn));
  }

  /** The names of the approvers who are not the principal themselves. */
  static List<String> eligible(Configuration configuration, @Nullable String principal) {
    Optional<String> name = Optional.ofNullable(principal).flatMap(Approvers::nameOf);
    return configuration.approvers().stream()
        .filter(
            person ->
                name.isEmpty() || person.iam().stream().noneMatch(arn -> nameOf(arn).equals(name)))
        .map(Approver::name)
        .toList();
  }

  static String actor(@Nullable String person, Identity identity) {
    return person == null ? identity.label() : person + " (" + identity.label() + ")";
  }

  private static boolean listsRoleOf(Approver person, String callerArn) {
    Optional<String> caller = nameOf(callerArn);
    return person.iam().stream()
        .flatMap(listed -> PrincipalArn.parse(listed).stream())
        .filter(listed -> listed.kind() == PrincipalArn.Kind.ROLE)
        .anyMatch(role -> caller.equals(Optional.of(role.uniqueName())));
  }

  // A session's ARN drops its role's path, so principals are compared by name.
  private static Optional<String> nameOf(String arn) {
    return PrincipalArn.parse(
            arn.replaceFirst(":sts::(\\d{12}):assumed-role/([^/]+)/[^/]+$", ":iam::$1:role/$2"))
        .map(PrincipalArn::uniqueName);
  }
}
