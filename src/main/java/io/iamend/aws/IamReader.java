package io.iamend.aws;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.TrustPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AttachedPermissionsBoundary;
import software.amazon.awssdk.services.iam.model.AttachedPolicy;
import software.amazon.awssdk.services.iam.model.Group;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.Tag;
import software.amazon.awssdk.services.iam.model.User;

/**
 * Reads a role or user of one account with all its policies: inline, attached, groups, boundary.
 */
public final class IamReader {
  private final IamClient iam;

  public IamReader(IamClient iam) {
    this.iam = iam;
  }

  /**
   * Finds the principal by name, so the record's ARN has the true path. Empty if there is none, or
   * if the client's account is not the principal's: a namesake is someone else.
   */
  public Optional<IamRecord> read(PrincipalArn principal) {
    String name = principal.name();
    Optional<IamRecord> found =
        principal.kind() == PrincipalArn.Kind.ROLE
            ? ifPresent(() -> iam.getRole(r -> r.roleName(name)).role()).map(this::describe)
            : ifPresent(() -> iam.getUser(r -> r.userName(name)).user()).map(this::describe);
    return found.filter(record -> record.arn().account().equals(principal.account()));
  }

  /** A role's trust policy alone, in one call. Empty if there is no such role. */
  Optional<TrustPolicy> trustPolicy(PrincipalArn role) {
    return ifPresent(() -> iam.getRole(r -> r.roleName(role.name())).role())
        .map(Role::assumeRolePolicyDocument)
        .map(TrustPolicy::parse);
  }

  private IamRecord describe(Role role) {
    String name = role.roleName();
    List<NamedPolicy> policies =
        inline(
            iam.listRolePoliciesPaginator(r -> r.roleName(name)).policyNames(),
            Origin.INLINE,
            policy -> iam.getRolePolicy(r -> r.roleName(name).policyName(policy)).policyDocument());
    List<String> arns = new ArrayList<>();
    policies.addAll(
        attached(
            iam.listAttachedRolePoliciesPaginator(r -> r.roleName(name)).attachedPolicies(),
            Origin.ATTACHED,
            arns));
    String trust = role.assumeRolePolicyDocument();
    return new IamRecord(
        PrincipalArn.of(role.arn()),
        role.roleId(),
        byKey(role.tags()),
        bounded(policies, role.permissionsBoundary()),
        trust == null ? null : TrustPolicy.parse(trust),
        List.of(),
        arns);
  }

  private IamRecord describe(User user) {
    String name = user.userName();
    List<NamedPolicy> policies =
        inline(
            iam.listUserPoliciesPaginator(r -> r.userName(name)).policyNames(),
            Origin.INLINE,
            policy -> iam.getUserPolicy(r -> r.userName(name).policyName(policy)).policyDocument());
    List<String> arns = new ArrayList<>();
    policies.addAll(
        attached(
            iam.listAttachedUserPoliciesPaginator(r -> r.userName(name)).attachedPolicies(),
            Origin.ATTACHED,
            arns));
    for (Group group : iam.listGroupsForUserPaginator(r -> r.userName(name)).groups()) {
      policies.addAll(ofGroup(group.groupName(), arns));
    }
    return new IamRecord(
        PrincipalArn.of(user.arn()),
        user.userId(),
        byKey(user.tags()),
        bounded(policies, user.permissionsBoundary()),
        null,
        List.of(),
        arns);
  }

  private List<NamedPolicy> ofGroup(String name, List<String> arns) {
    List<NamedPolicy> policies =
        inline(
            iam.listGroupPoliciesPaginator(r -> r.groupName(name)).policyNames(),
            Origin.GROUP,
            policy ->
                iam.getGroupPolicy(r -> r.groupName(name).policyName(policy)).policyDocument());
    policies.addAll(
        attached(
            iam.listAttachedGroupPoliciesPaginator(r -> r.groupName(name)).attachedPolicies(),
            Origin.GROUP,
            arns));
    return policies;
  }

  private static List<NamedPolicy> inline(
      Iterable<String> names, Origin origin, UnaryOperator<String> fetch) {
    List<NamedPolicy> policies = new ArrayList<>();
    for (String name : names) {
      // A listing can still name a policy that has just been deleted.
      ifPresent(() -> fetch.apply(name))
          .ifPresent(text -> policies.add(new NamedPolicy(name, origin, PolicyJson.parse(text))));
    }
    return policies;
  }

  /** The policies' documents. Their ARNs are added to {@code arns}. */
  private List<NamedPolicy> attached(
      Iterable<AttachedPolicy> attachments, Origin origin, List<String> arns) {
    List<NamedPolicy> policies = new ArrayList<>();
    for (AttachedPolicy policy : attachments) {
      arns.add(policy.policyArn());
      ifPresent(() -> managed(policy.policyArn()))
          .ifPresent(found -> policies.add(new NamedPolicy(policy.policyName(), origin, found)));
    }
    return policies;
  }

  private PolicyDocument managed(String arn) {
    String version = iam.getPolicy(r -> r.policyArn(arn)).policy().defaultVersionId();
    return PolicyJson.parse(
        iam.getPolicyVersion(r -> r.policyArn(arn).versionId(version)).policyVersion().document());
  }

  private PrincipalPolicies bounded(
      List<NamedPolicy> policies, @Nullable AttachedPermissionsBoundary boundary) {
    String arn = boundary == null ? null : boundary.permissionsBoundaryArn();
    return new PrincipalPolicies(
        policies, arn == null ? null : new PrincipalPolicies.Boundary(arn, managed(arn)));
  }

  private static Map<String, String> byKey(List<Tag> tags) {
    return tags.stream()
        .collect(Collectors.toMap(Tag::key, tag -> Objects.toString(tag.value(), "")));
  }

  private static <T> Optional<T> ifPresent(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (NoSuchEntityException e) {
      return Optional.empty();
    }
  }
}
