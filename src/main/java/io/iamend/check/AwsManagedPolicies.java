package io.iamend.check;

import io.iamend.catalog.ManagedPolicy;
import io.iamend.catalog.Variable;
import io.iamend.policy.Arn;
import io.iamend.policy.NamedPolicy;
import java.util.Optional;

/** Supplies the catalog's copy of an AWS managed policy that a file names and does not hold. */
final class AwsManagedPolicies {
  private AwsManagedPolicies() {}

  static Optional<NamedPolicy> find(String arn) {
    String partition =
        Arn.parse(arn).map(Arn::partition).filter(Variable.PARTITION::accepts).orElse("aws");
    return ManagedPolicy.ofArn(arn)
        .map(
            policy ->
                new NamedPolicy(
                    policy.name(), NamedPolicy.Origin.ATTACHED, policy.document(partition)));
  }
}
