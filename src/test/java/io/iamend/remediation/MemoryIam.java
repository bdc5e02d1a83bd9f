package io.iamend.remediation;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** IAM, whose reads can lag one write behind. */
final class MemoryIam implements Directory, Grants {
  final Map<PrincipalArn, IamRecord> principals = new HashMap<>();
  private final Map<PrincipalArn, IamRecord> beforeLastWrite = new HashMap<>();
  private final Wire wire;
  private int created;

  BooleanSupplier stale = () -> false;
  boolean refusesWrites;
  boolean refusesReads;
  String decoded;

  MemoryIam(Wire wire) {
    this.wire = wire;
  }

  void create(PrincipalArn arn) {
    var none = new PrincipalPolicies(List.of(), null);
    principals.put(arn, new IamRecord(arn, "AROAEXAMPLE00000000" + ++created, Map.of(), none));
  }

  /** Sets an inline policy as an administrator would; a null document deletes it. */
  void set(PrincipalArn arn, String name, PolicyDocument document) {
    PrincipalPolicies held = principals.get(arn).policies();
    List<NamedPolicy> policies = new ArrayList<>(held.identity());
    policies.removeIf(policy -> policy.name().equals(name));
    if (document != null) {
      policies.add(new NamedPolicy(name, NamedPolicy.Origin.INLINE, document));
    }
    replace(arn, new PrincipalPolicies(policies, held.boundary()));
  }

  void replace(PrincipalArn arn, PrincipalPolicies policies) {
    IamRecord old = principals.get(arn);
    beforeLastWrite.put(arn, old);
    principals.put(arn, new IamRecord(arn, old.uniqueId(), old.tags(), policies));
  }

  void propagate() {
    beforeLastWrite.clear();
  }

  List<NamedPolicy> grantsOf(PrincipalArn arn) {
    return principals.get(arn).policies().identity().stream()
        .filter(NamedPolicy::isIamendGrant)
        .toList();
  }

  @Override
  public Optional<IamRecord> read(PrincipalArn principal) {
    return wire.call(
        "iam.read",
        () -> {
          refuseIf(refusesReads);
          boolean lag = beforeLastWrite.containsKey(principal) && stale.getAsBoolean();
          return Optional.ofNullable((lag ? beforeLastWrite : principals).get(principal));
        });
  }

  @Override
  public Optional<String> decode(String account, String encodedMessage) {
    return wire.call("sts.decode", () -> Optional.ofNullable(decoded));
  }

  @Override
  public void put(PrincipalArn principal, String policyName, PolicyDocument document) {
    wire.run(
        "iam.put",
        () -> {
          refuseIf(refusesWrites || !principals.containsKey(principal));
          set(principal, policyName, document);
        });
  }

  @Override
  public void delete(PrincipalArn principal, String policyName) {
    wire.run(
        "iam.delete",
        () -> {
          refuseIf(refusesWrites);
          if (principals.containsKey(principal)) {
            set(principal, policyName, null);
          }
        });
  }

  private static void refuseIf(boolean refused) {
    if (refused) {
      throw new RefusedException("Access denied.");
    }
  }
}
