package io.iamend.boundary;

import io.iamend.policy.Statement;
import io.iamend.policy.Statement.Effect;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a role under a printed boundary from creating, changing or removing a boundary. No cluster
 * role in the catalog needs such a call, so the Deny is written only when an added statement, such
 * as {@code iam:*} in a spec, would allow one.
 */
final class BoundaryEdits {
  private static final List<String> POLICY_EDITS =
      List.of(
          "iam:CreatePolicy",
          "iam:CreatePolicyVersion",
          "iam:DeletePolicy",
          "iam:DeletePolicyVersion",
          "iam:SetDefaultPolicyVersion");
  private static final List<String> PRINCIPAL_EDITS =
      List.of(
          "iam:DeleteRolePermissionsBoundary",
          "iam:DeleteUserPermissionsBoundary",
          "iam:PutRolePermissionsBoundary",
          "iam:PutUserPermissionsBoundary");
  private static final List<String> RESOURCES =
      List.of(
          "arn:*:iam::*:policy" + Boundaries.PATH + "*",
          "arn:*:iam::*:role/*",
          "arn:*:iam::*:user/*");

  private BoundaryEdits() {}

  static Optional<Statement> denyFor(List<Statement> allows, boolean setsBoundaries) {
    List<String> allowed =
        Stream.concat(
                POLICY_EDITS.stream(), setsBoundaries ? Stream.of() : PRINCIPAL_EDITS.stream())
            .filter(action -> allows.stream().anyMatch(s -> s.appliesTo(action)))
            .toList();
    return allowed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Statement(null, Effect.DENY, allowed, false, RESOURCES, false, List.of()));
  }
}
