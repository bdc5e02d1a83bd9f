package io.iamend.aws;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.TrustPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AttachedPolicy;
import software.amazon.awssdk.services.iam.model.EntityType;
import software.amazon.awssdk.services.iam.model.GroupDetail;
import software.amazon.awssdk.services.iam.model.PolicyDetail;
import software.amazon.awssdk.services.iam.model.RoleDetail;
import software.amazon.awssdk.services.iam.model.Tag;
import software.amazon.awssdk.services.iam.model.UserDetail;

/** Lists a whole account in a few calls, where {@link IamReader} takes several per principal. */
public final class IamInventory {
  private static final PolicyDocument UNREAD = new PolicyDocument(List.of());

  private final IamClient iam;

  public IamInventory(IamClient iam) {
    this.iam = iam;
  }

  /** Every role and user, with its tags, trust policy and policies' names, but no statements. */
  public List<IamRecord> principals() {
    List<RoleDetail> roles = new ArrayList<>();
    List<UserDetail> users = new ArrayList<>();
    Map<String, GroupDetail> groups = new HashMap<>();
    for (var page :
        iam.getAccountAuthorizationDetailsPaginator(
            r -> r.filter(EntityType.ROLE, EntityType.USER, EntityType.GROUP))) {
      roles.addAll(page.roleDetailList());
      users.addAll(page.userDetailList());
      page.groupDetailList().forEach(group -> groups.put(group.groupName(), group));
    }
    return Stream.concat(
            roles.stream().map(IamInventory::describe),
            users.stream().map(user -> describe(user, groups)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<IamRecord> describe(RoleDetail role) {
    List<NamedPolicy> policies = inline(role.rolePolicyList());
    policies.addAll(attached(role.attachedManagedPolicies(), Origin.ATTACHED));
    String trust = role.assumeRolePolicyDocument();
    return record(
        role.arn(),
        role.roleId(),
        role.tags(),
        policies,
        trust == null ? null : TrustPolicy.parse(trust),
        role.attachedManagedPolicies());
  }

  private static Optional<IamRecord> describe(UserDetail user, Map<String, GroupDetail> groups) {
    List<NamedPolicy> policies = inline(user.userPolicyList());
    policies.addAll(attached(user.attachedManagedPolicies(), Origin.ATTACHED));
    for (String name : user.groupList()) {
      GroupDetail group = groups.get(name);
      if (group != null) {
        policies.addAll(attached(group.attachedManagedPolicies(), Origin.GROUP));
      }
    }
    return record(
        user.arn(), user.userId(), user.tags(), policies, null, user.attachedManagedPolicies());
  }

  private static List<NamedPolicy> inline(List<PolicyDetail> policies) {
    return new ArrayList<>(
        policies.stream()
            .map(p -> new NamedPolicy(p.policyName(), Origin.INLINE, UNREAD))
            .toList());
  }

  private static List<NamedPolicy> attached(List<AttachedPolicy> policies, Origin origin) {
    return policies.stream().map(p -> new NamedPolicy(p.policyName(), origin, UNREAD)).toList();
  }

  private static Optional<IamRecord> record(
      String arn,
      String uniqueId,
      List<Tag> tags,
      List<NamedPolicy> policies,
      @Nullable TrustPolicy trust,
      List<AttachedPolicy> attached) {
    List<String> arns = attached.stream().map(AttachedPolicy::policyArn).toList();
    Map<String, String> values = new HashMap<>();
    tags.forEach(tag -> values.put(tag.key(), Objects.toString(tag.value(), "")));
    return PrincipalArn.parse(arn)
        .map(
            known ->
                new IamRecord(
                    known,
                    uniqueId,
                    values,
                    new PrincipalPolicies(policies, null),
                    trust,
                    List.of(),
                    arns));
  }
}
