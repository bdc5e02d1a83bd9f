package io.iamend.check;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.compare.PrincipalConditions;
import io.iamend.compare.ValuesInPolicies;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.PrincipalPolicies.Boundary;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The policies that are checked, and what their source says about who holds them.
 *
 * @param bindings the values that the principal's ARN, name and tags give
 * @param notices what the user should know about how they were read
 */
public record Holdings(
    PrincipalPolicies policies,
    @Nullable PrincipalArn principal,
    Bindings bindings,
    List<String> notices) {
  public Holdings {
    notices = List.copyOf(notices);
  }

  static Holdings of(List<NamedPolicy> policies) {
    return new Holdings(new PrincipalPolicies(policies, null), null, Bindings.NONE, List.of());
  }

  /** All that IAM's record says the principal holds. */
  public static Holdings of(IamRecord record, Catalog catalog, String profile) {
    return new Holdings(record.policies(), null, Bindings.NONE, List.of())
        .heldBy(record.arn(), Recognizer.recognize(catalog, record.arn().name(), record), profile);
  }

  Holdings heldBy(PrincipalArn holder, Optional<Recognition> recognition, String profile) {
    Bindings known =
        recognition
            .map(Recognition::bindings)
            .orElse(Bindings.NONE)
            .with(Variable.PARTITION, holder.partition())
            .with(Variable.ACCOUNT, holder.account());
    return new Holdings(policies, holder, known.orElse(bindings), notices)
        .noting(
            recognition.stream()
                .map(Recognition::profile)
                .filter(other -> !other.equals(profile))
                .map(other -> "%s looks like %s, not %s.".formatted(holder.name(), other, profile))
                .toList());
  }

  /** Only the boundary: the principal's own, or else the policies that were given in files. */
  public Holdings asBoundary() {
    var boundary = policies.boundary();
    if (boundary == null) {
      if (policies.identity().stream().anyMatch(policy -> policy.origin() != Origin.FILE)) {
        throw new InputException("--boundary: these policies' holder has no permissions boundary");
      }
      String name = String.join(", ", policies.identity().stream().map(NamedPolicy::name).toList());
      boundary = new Boundary(name, new PolicyDocument(policies.statements()));
    }
    if (principal == null && PrincipalConditions.appearIn(boundary.document())) {
      throw new InputException("the boundary tells roles apart by ARN; name one with --principal");
    }
    return new Holdings(new PrincipalPolicies(List.of(), boundary), principal, bindings, notices);
  }

  /** Every statement that may name the cluster's values. */
  public List<Statement> statements() {
    return ValuesInPolicies.searchable(policies);
  }

  Holdings noting(List<String> more) {
    return new Holdings(
        policies, principal, bindings, Stream.concat(notices.stream(), more.stream()).toList());
  }

  Holdings and(Holdings other) {
    List<NamedPolicy> both =
        Stream.concat(policies.identity().stream(), other.policies.identity().stream()).toList();
    var boundary = policies.boundary() == null ? other.policies.boundary() : policies.boundary();
    return new Holdings(
            new PrincipalPolicies(both, boundary),
            principal == null ? other.principal : principal,
            bindings.orElse(other.bindings),
            notices)
        .noting(other.notices);
  }
}
