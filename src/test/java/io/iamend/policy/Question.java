package io.iamend.policy;

import io.iamend.policy.PrincipalPolicies.Boundary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request with a complete context, and the policies that decide it. */
record Question(PolicyDocument policy, @Nullable PolicyDocument boundary, Request request) {
  Truth answer() {
    return Evaluator.allows(
        new PrincipalPolicies(
            List.of(new NamedPolicy("identity", NamedPolicy.Origin.INLINE, policy)),
            boundary == null ? null : new Boundary("boundary", boundary)),
        request);
  }
}
