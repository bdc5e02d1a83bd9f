package io.iamend.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** All identity policies of one principal, and its permissions boundary. */
public record PrincipalPolicies(List<NamedPolicy> identity, @Nullable Boundary boundary) {
  /** The managed policy that caps what the identity policies can grant. */
  public record Boundary(String arn, PolicyDocument document) {}

  public PrincipalPolicies {
    identity = List.copyOf(identity);
  }

  public PrincipalPolicies withoutIamendGrants() {
    return new PrincipalPolicies(
        identity.stream().filter(policy -> !policy.isIamendGrant()).toList(), boundary);
  }

  public List<Statement> statements() {
    return identity.stream().flatMap(policy -> policy.document().statements().stream()).toList();
  }

  /** The characters of the inline quota that are in use. */
  public int inlineSize() {
    return identity.stream()
        .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
        .mapToInt(policy -> policy.document().size())
        .sum();
  }
}
