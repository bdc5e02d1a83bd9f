package io.iamend.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.TrustPolicy;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The roles and users in the output of {@code aws iam get-account-authorization-details}. */
@Internal
public final class SavedAccount {
  private static final List<String> LISTS = List.of("RoleDetailList", "UserDetailList");
  private static final PolicyDocument UNREAD = new PolicyDocument(List.of());

  /**
   * One principal as the file shows it.
   *
   * @param absent the groups and managed policies that it holds and that the file lacks
   */
  @Internal
  public record Principal(IamRecord iam, List<String> absent) {}

  private final Map<PrincipalArn, JsonNode> details = new LinkedHashMap<>();
  private final List<String> malformed = new ArrayList<>();
  private final Map<String, JsonNode> managed = new HashMap<>();
  private final Map<String, JsonNode> groups = new HashMap<>();

  public SavedAccount(JsonNode root) {
    if (root.path("IsTruncated").asBoolean() || root.hasNonNull("NextToken")) {
      throw new InputException(
          "this is one page of the account's details; save them without --max-items");
    }
    for (String list : LISTS) {
      for (JsonNode detail : root.path(list)) {
        String text = detail.path("Arn").asText();
        PrincipalArn.parse(text)
            .ifPresentOrElse(
                arn -> details.put(arn, detail),
                () -> malformed.add(text.isEmpty() ? "an item of " + list : text));
      }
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
  }

  public static boolean describes(JsonNode root) {
    return LISTS.stream().anyMatch(root::has);
  }

  public List<PrincipalArn> principals() {
    return List.copyOf(details.keySet());
  }

  /** The roles and users that are left out of {@link #principals}, because their ARN is no ARN. */
  public List<String> malformed() {
    return List.copyOf(malformed);
  }

  /** One of {@link #principals}, with all its policies. */
  public Principal read(PrincipalArn arn) {
    List<String> absent = new ArrayList<>();
    IamRecord iam = record(arn, SavedAccount::document, absent);
    String boundaryArn =
        Json.text(detail(arn).path("PermissionsBoundary"), "PermissionsBoundaryArn");
    PrincipalPolicies.Boundary boundary =
        Optional.ofNullable(boundaryArn)
            .flatMap(
                name ->
                    managed(name, SavedAccount::document, absent)
                        .map(document -> new PrincipalPolicies.Boundary(name, document)))
            .orElse(null);
    return new Principal(
        iam.withPolicies(new PrincipalPolicies(iam.policies().identity(), boundary)), absent);
  }

  /**
   * Enough to recognise the principal. Its policies have only their names, so that a stranger's odd
   * policy cannot stop the reading of the others.
   */
  public IamRecord outline(PrincipalArn arn) {
    return record(arn, (node, name) -> UNREAD, new ArrayList<>());
  }

  private IamRecord record(
      PrincipalArn arn, BiFunction<JsonNode, String, PolicyDocument> reader, List<String> absent) {
    JsonNode detail = detail(arn);
    List<JsonNode> holders = new ArrayList<>(List.of(detail));
    for (String name : Json.strings(detail.path("GroupList"))) {
      Optional.ofNullable(groups.get(name))
          .ifPresentOrElse(holders::add, () -> absent.add("group " + name));
    }
    List<NamedPolicy> policies = new ArrayList<>();
    List<String> attachedArns = new ArrayList<>();
    for (JsonNode holder : holders) {
      boolean group = holder.has("GroupName");
      for (String list : List.of("RolePolicyList", "UserPolicyList", "GroupPolicyList")) {
        for (JsonNode inline : holder.path(list)) {
          String name = inline.path("PolicyName").asText();
          policies.add(
              new NamedPolicy(
                  name,
                  group ? Origin.GROUP : Origin.INLINE,
                  reader.apply(inline.path("PolicyDocument"), name)));
        }
      }
      for (JsonNode attached : holder.path("AttachedManagedPolicies")) {
        String policyArn = attached.path("PolicyArn").asText();
        attachedArns.add(policyArn);
        policies.add(
            new NamedPolicy(
                attached.path("PolicyName").asText(),
                group ? Origin.GROUP : Origin.ATTACHED,
                managed(policyArn, reader, absent).orElse(UNREAD)));
      }
    }
    Map<String, String> tags = new HashMap<>();
    detail
        .path("Tags")
        .forEach(tag -> tags.put(tag.path("Key").asText(), tag.path("Value").asText()));
    return new IamRecord(
        arn,
        detail.path(detail.has("RoleId") ? "RoleId" : "UserId").asText(),
        tags,
        new PrincipalPolicies(policies, null),
        trustPolicy(detail.path("AssumeRolePolicyDocument")),
        List.of(),
        attachedArns);
  }

  private Optional<PolicyDocument> managed(
      String arn, BiFunction<JsonNode, String, PolicyDocument> reader, List<String> absent) {
    Optional<PolicyDocument> found =
        Optional.ofNullable(managed.get(arn))
            .map(node -> reader.apply(node, arn))
            .or(() -> AwsManagedPolicies.find(arn).map(NamedPolicy::document));
    if (found.isEmpty()) {
      absent.add(arn);
    }
    return found;
  }

  private JsonNode detail(PrincipalArn arn) {
    return Objects.requireNonNull(details.get(arn), "not one of the file's principals");
  }

  private static @Nullable TrustPolicy trustPolicy(JsonNode node) {
    return node.isTextual() || node.has("Statement") ? TrustPolicy.read(node) : null;
  }

  private static PolicyDocument document(JsonNode node, String name) {
    try {
      return node.isTextual() ? PolicyJson.parse(node.asText()) : PolicyJson.read(node);
    } catch (InputException e) {
      throw e.in("policy " + name);
    }
  }
}
