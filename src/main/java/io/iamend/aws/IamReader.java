package io.iamend.aws;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import java.util.ArrayList;
import java.util.List;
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

  private IamRecord describe(Role role) {
    String name = role.roleName();
    List<NamedPolicy> policies =
        inline(
            iam.listRolePoliciesPaginator(r -> r.roleName(name)).policyNames(),
            Origin.INLINE,
            policy -> iam.getRolePolicy(r -> r.roleName(name).policyName(policy)).policyDocument());
    policies.addAll(
        attached(
            iam.listAttachedRolePoliciesPaginator(r -> r.roleName(name)).attachedPolicies(),
            Origin.ATTACHED));
    return record(role.arn(), role.roleId(), role.tags(), policies, role.permissionsBoundary());
  }

  private IamRecord describe(User user) {
    String name = user.userName();
    List<NamedPolicy> policies =
        inline(
            iam.listUserPoliciesPaginator(r -> r.userName(name)).policyNames(),
            Origin.INLINE,
            policy -> iam.getUserPolicy(r -> r.userName(name).policyName(policy)).policyDocument());
    policies.addAll(
        attached(
            iam.listAttachedUserPoliciesPaginator(r -> r.userName(name)).attachedPolicies(),
            Origin.ATTACHED));
    for (Group group : iam.listGroupsForUserPaginator(r -> r.userName(name)).groups()) {
      policies.addAll(ofGroup(group.groupName()));
    }
    return record(user.arn(), user.userId(), user.tags(), policies, user.permissionsBoundary());
  }

  private List<NamedPolicy> ofGroup(String name) {
    List<NamedPolicy> policies =
        inline(
            iam.listGroupPoliciesPaginator(r -> r.groupName(name)).policyNames(),
            Origin.GROUP,
            policy ->
                iam.getGroupPolicy(r -> r.groupName(name).policyName(policy)).policyDocument());
    policies.addAll(
        attached(
            iam.listAttachedGroupPoliciesPaginator(r -> r.groupName(name)).attachedPolicies(),
            Origin.GROUP));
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

  private List<NamedPolicy> attached(Iterable<AttachedPolicy> attachments, Origin origin) {
    List<NamedPolicy> policies = new ArrayList<>();
    for (AttachedPolicy policy : attachments) {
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

  private IamRecord record(
      String arn,
      String uniqueId,
      List<Tag> tags,
      List<NamedPolicy> policies,
      @Nullable AttachedPermissionsBoundary boundary) {
    String boundaryArn = boundary == null ? null : boundary.permissionsBoundaryArn();
    return new IamRecord(
        PrincipalArn.of(arn),
        uniqueId,
        tags.stream().collect(Collectors.toMap(Tag::key, tag -> Objects.toString(tag.value(), ""))),
        new PrincipalPolicies(
            policies,
            boundaryArn == null
                ? null
                : new PrincipalPolicies.Boundary(boundaryArn, managed(boundaryArn))));
  }

  private static <T> Optional<T> ifPresent(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (NoSuchEntityException e) {
      return Optional.empty();
    }
  }
}
