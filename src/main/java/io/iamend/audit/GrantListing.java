package io.iamend.audit;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets the grants in a stack's records against the {@code iamend-…} policies found in IAM. */
final class GrantListing {
  private final Map<String, AuditedGrant> found = new HashMap<>();
  private final Set<String> skipped = new HashSet<>();
  private @Nullable List<AuditedGrant> recorded;

  void addFound(IamRecord principal) {
    for (NamedPolicy policy : principal.policies().identity()) {
      if (policy.isIamendGrant()) {
        List<String> actions = policy.document().actions();
        var grant =
            new AuditedGrant(principal.arn(), policy.name(), actions, null, null, null, null, null);
        found.put(grant.key(), grant);
      }
    }
  }

  /** Marks a principal whose policies could not be read, so that its grants are not called gone. */
  void skip(PrincipalArn principal) {
    skipped.add(principal.uniqueName());
  }

  void addRecorded(List<AuditedGrant> grants) {
    recorded = List.copyOf(grants);
  }

  /** Every grant from either source, with a warning where the two disagree. */
  List<AuditedGrant> merged(Set<String> accountsRead) {
    Map<String, AuditedGrant> unrecorded = new HashMap<>(found);
    List<AuditedGrant> all = new ArrayList<>();
    for (AuditedGrant grant : recorded == null ? List.<AuditedGrant>of() : recorded) {
      AuditedGrant real = unrecorded.remove(grant.key());
      boolean looked =
          accountsRead.contains(grant.principal().account())
              && !skipped.contains(grant.principal().uniqueName());
      if (real == null && looked) {
        all.add(grant.warning(grant.actions(), "IAM no longer holds this policy."));
      } else if (real != null && !Set.copyOf(real.actions()).equals(Set.copyOf(grant.actions()))) {
        all.add(
            grant.warning(real.actions(), "Its actions in IAM are not those that were granted."));
      } else {
        all.add(grant);
      }
    }
    for (AuditedGrant grant : unrecorded.values()) {
      all.add(
          recorded == null
              ? grant
              : grant.warning(grant.actions(), "The stack's records hold no such live grant."));
    }
    all.sort(Comparator.comparing(AuditedGrant::key));
    return all;
  }
}
