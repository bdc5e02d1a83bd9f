package io.iamend.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.ManagedPolicy;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.PrincipalPolicies.Boundary;
import io.iamend.policy.TrustPolicy;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * An account's roles and users, as {@code aws iam get-account-authorization-details} prints them. A
 * principal's policies are parsed only on request, so that a stranger's odd policy stops nothing.
 */
@Internal
public final class AuthorizationDetails {
  private static final List<String> LISTS = List.of("RoleDetailList", "UserDetailList");
  private static final PolicyDocument UNREAD = new PolicyDocument(List.of());

  private final List<Entry> principals = new ArrayList<>();
  private final Map<String, JsonNode> managed = new HashMap<>();
  private final Map<String, JsonNode> groups = new HashMap<>();

  /**
   * A principal with its statements.
   *
   * @param absent the groups and managed policies that it has and the details lack
   */
  public record Read(IamRecord record, List<String> absent) {
    public Read {
      absent = List.copyOf(absent);
    }
  }

  /** Refuses one page out of several, since the rest may hold a principal's other policies. */
  public AuthorizationDetails(JsonNode root) {
    if (root.path("IsTruncated").asBoolean() || root.hasNonNull("NextToken")) {
      throw new InputException(
          "this is one page of the account's details; save them without --max-items");
    }
    for (JsonNode policy : root.path("Policies")) {
      for (JsonNode version : policy.path("PolicyVersionList")) {
        if (version.path("IsDefaultVersion").asBoolean()) {
          managed.put(policy.path("Arn").asText(), version.path("Document"));
        }
      }
    }
    root.path("GroupDetailList")
        .forEach(group -> groups.put(group.path("GroupName").asText(), group));
    for (String list : LISTS) {
      for (JsonNode detail : root.path(list)) {
        PrincipalArn.parse(detail.path("Arn").asText())
            .ifPresent(arn -> principals.add(new Entry(arn, detail)));
      }
    }
  }

  public static boolean describes(JsonNode root) {
    return LISTS.stream().anyMatch(root::has);
  }

  public List<Entry> principals() {
    return List.copyOf(principals);
  }

  /** One role or user. */
  public final class Entry {
    private final PrincipalArn arn;
    private final JsonNode detail;

    private Entry(PrincipalArn arn, JsonNode detail) {
      this.arn = arn;
      this.detail = detail;
    }

    public PrincipalArn arn() {
      return arn;
    }

    /** Its tags, its trust policy and its policies' names, which is all that recognition needs. */
    public IamRecord names() {
      return record((document, name) -> UNREAD, policyArn -> UNREAD);
    }

    /** Throws {@link InputException} if one of its policies is malformed. */
    public Read read() {
      List<String> absent = new ArrayList<>();
      Json.strings(detail.path("GroupList")).stream()
          .filter(group -> !groups.containsKey(group))
          .forEach(group -> absent.add("group " + group));
      Function<String, Optional<PolicyDocument>> lookUp =
          policyArn -> {
            Optional<PolicyDocument> found = managedPolicy(policyArn);
            if (found.isEmpty()) {
              absent.add(policyArn);
            }
            return found;
          };
      IamRecord record =
          record(AuthorizationDetails::document, lookUp.andThen(found -> found.orElse(UNREAD)));
      Boundary boundary =
          Optional.ofNullable(
                  Json.text(detail.path("PermissionsBoundary"), "PermissionsBoundaryArn"))
              .flatMap(id -> lookUp.apply(id).map(document -> new Boundary(id, document)))
              .orElse(null);
      var policies = new PrincipalPolicies(record.policies().identity(), boundary);
      return new Read(record.withPolicies(policies), absent);
    }

    private Optional<PolicyDocument> managedPolicy(String policyArn) {
      return Optional.ofNullable(managed.get(policyArn))
          .map(node -> document(node, policyArn))
          .or(() -> ManagedPolicy.ofArn(policyArn).map(copy -> copy.document(arn.partition())));
    }

    private IamRecord record(
        BiFunction<JsonNode, String, PolicyDocument> readInline,
        Function<String, PolicyDocument> readManaged) {
      List<JsonNode> holders = new ArrayList<>(List.of(detail));
      Json.strings(detail.path("GroupList"))
          .forEach(name -> Optional.ofNullable(groups.get(name)).ifPresent(holders::add));
      List<NamedPolicy> policies = new ArrayList<>();
      List<String> attachedArns = new ArrayList<>();
      for (JsonNode holder : holders) {
        boolean group = holder.has("GroupName");
        for (String list : List.of("RolePolicyList", "UserPolicyList", "GroupPolicyList")) {
          for (JsonNode inline : holder.path(list)) {
            String name = inline.path("PolicyName").asText();
            PolicyDocument document = readInline.apply(inline.path("PolicyDocument"), name);
            policies.add(new NamedPolicy(name, group ? Origin.GROUP : Origin.INLINE, document));
          }
        }
        for (JsonNode attached : holder.path("AttachedManagedPolicies")) {
          String policyArn = attached.path("PolicyArn").asText();
          attachedArns.add(policyArn);
          policies.add(
              new NamedPolicy(
                  attached.path("PolicyName").asText(),
                  group ? Origin.GROUP : Origin.ATTACHED,
                  readManaged.apply(policyArn)));
        }
      }
      Map<String, String> tags = new HashMap<>();
      detail
          .path("Tags")
          .forEach(tag -> tags.put(tag.path("Key").asText(), tag.path("Value").asText()));
      JsonNode trust = detail.path("AssumeRolePolicyDocument");
      return new IamRecord(
          arn,
          detail.path(detail.has("RoleId") ? "RoleId" : "UserId").asText(),
          tags,
          new PrincipalPolicies(policies, null),
          trust.isObject() || trust.isTextual() ? TrustPolicy.read(trust) : null,
          List.of(),
          attachedArns);
    }
  }

  private static PolicyDocument document(JsonNode node, String name) {
    try {
      return node.isTextual() ? PolicyJson.parse(node.asText()) : PolicyJson.read(node);
    } catch (InputException e) {
      throw e.in("policy " + name);
    }
  }
}
