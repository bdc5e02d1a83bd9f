package io.iamend.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.PrincipalPolicies.Boundary;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One principal out of the output of {@code aws iam get-account-authorization-details}. */
final class AccountDetails {
  private static final List<String> LISTS = List.of("RoleDetailList", "UserDetailList");
  private static final PolicyDocument UNREAD = new PolicyDocument(List.of());

  private final JsonNode root;
  private final PolicySources wanted;
  private final Map<String, JsonNode> managed = new HashMap<>();
  private final Map<String, JsonNode> groups = new HashMap<>();

  AccountDetails(JsonNode root, PolicySources wanted) {
    this.root = root;
    this.wanted = wanted;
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

  static boolean describes(JsonNode root) {
    return LISTS.stream().anyMatch(root::has);
  }

  Holdings holdings() {
    if (root.path("IsTruncated").asBoolean() || root.hasNonNull("NextToken")) {
      throw new InputException(
          "this is one page of the account's details; save them without --max-items");
    }
    PrincipalArn named = wanted.principal();
    JsonNode detail = named == null ? recognised() : named(named);
    List<String> absent = new ArrayList<>();
    for (String group : Json.strings(detail.path("GroupList"))) {
      if (!groups.containsKey(group)) {
        absent.add("group " + group);
      }
    }
    Function<String, PolicyDocument> readManaged =
        arn -> {
          JsonNode document = managed.get(arn);
          if (document == null) {
            absent.add(arn);
            return UNREAD;
          }
          return document(document, arn);
        };
    IamRecord record = record(detail, true, readManaged);
    String boundaryArn = Json.text(detail.path("PermissionsBoundary"), "PermissionsBoundaryArn");
    if (boundaryArn != null) {
      PolicyDocument boundary = readManaged.apply(boundaryArn);
      if (managed.containsKey(boundaryArn)) {
        var bounded =
            new PrincipalPolicies(
                record.policies().identity(), new Boundary(boundaryArn, boundary));
        record = new IamRecord(record.arn(), record.uniqueId(), record.tags(), bounded);
      }
    }
    return Holdings.of(record, wanted.catalog(), wanted.profile())
        .noting(
            absent.stream()
                .map(
                    what ->
                        "The file lacks "
                            + what
                            + ", so it was not counted; save without --filter.")
                .toList());
  }

  private JsonNode named(PrincipalArn principal) {
    // A session's ARN drops the role's path, so people often give one without it.
    return principals()
        .filter(detail -> arnOf(detail).uniqueName().equals(principal.uniqueName()))
        .findFirst()
        .orElseThrow(
            () -> {
              List<String> names = principals().map(detail -> arnOf(detail).name()).toList();
              return new InputException(
                  "has no "
                      + principal
                      + Spelling.nearest(principal.name(), names)
                          .flatMap(
                              name ->
                                  principals()
                                      .map(AccountDetails::arnOf)
                                      .filter(arn -> arn.name().equals(name))
                                      .findFirst())
                          .map(arn -> "; did you mean " + arn + "?")
                          .orElse(""));
            });
  }

  private JsonNode recognised() {
    List<JsonNode> candidates = principals().filter(this::fits).toList();
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    String cluster = wanted.cluster();
    String sought = wanted.profile() + (cluster == null ? "" : " of " + cluster);
    throw new InputException(
        candidates.isEmpty()
            ? "no role or user in it is recognised as " + sought + "; name one with --principal"
            : "several principals are %s; name one with --principal: %s"
                .formatted(
                    sought,
                    String.join(", ", candidates.stream().map(d -> arnOf(d).toString()).toList())));
  }

  // Recognition needs only names, and a stranger's odd policy must not stop the check.
  private boolean fits(JsonNode detail) {
    IamRecord record = record(detail, false, arn -> UNREAD);
    String cluster = wanted.cluster();
    return Recognizer.recognize(wanted.catalog(), record.arn().name(), record)
        .filter(found -> found.profile().equals(wanted.profile()))
        .map(found -> found.bindings().get(Variable.CLUSTER))
        .filter(own -> cluster == null || own.isEmpty() || own.equals(Optional.of(cluster)))
        .isPresent();
  }

  private Stream<JsonNode> principals() {
    return LISTS.stream()
        .flatMap(list -> root.path(list).valueStream())
        .filter(detail -> PrincipalArn.parse(detail.path("Arn").asText()).isPresent());
  }

  private static PrincipalArn arnOf(JsonNode detail) {
    return PrincipalArn.of(detail.path("Arn").asText());
  }

  private IamRecord record(
      JsonNode detail, boolean readInline, Function<String, PolicyDocument> readManaged) {
    List<JsonNode> holders = new ArrayList<>(List.of(detail));
    Json.strings(detail.path("GroupList"))
        .forEach(name -> Optional.ofNullable(groups.get(name)).ifPresent(holders::add));
    List<NamedPolicy> policies = new ArrayList<>();
    for (JsonNode holder : holders) {
      boolean group = holder.has("GroupName");
      for (String list : List.of("RolePolicyList", "UserPolicyList", "GroupPolicyList")) {
        for (JsonNode inline : holder.path(list)) {
          String name = inline.path("PolicyName").asText();
          policies.add(
              new NamedPolicy(
                  name,
                  group ? Origin.GROUP : Origin.INLINE,
                  readInline ? document(inline.path("PolicyDocument"), name) : UNREAD));
        }
      }
      for (JsonNode attached : holder.path("AttachedManagedPolicies")) {
        policies.add(
            new NamedPolicy(
                attached.path("PolicyName").asText(),
                group ? Origin.GROUP : Origin.ATTACHED,
                readManaged.apply(attached.path("PolicyArn").asText())));
      }
    }
    Map<String, String> tags = new HashMap<>();
    detail
        .path("Tags")
        .forEach(tag -> tags.put(tag.path("Key").asText(), tag.path("Value").asText()));
    String id = detail.path(detail.has("RoleId") ? "RoleId" : "UserId").asText();
    return new IamRecord(arnOf(detail), id, tags, new PrincipalPolicies(policies, null));
  }

  private static PolicyDocument document(JsonNode node, String name) {
    try {
      return node.isTextual() ? PolicyJson.parse(node.asText()) : PolicyJson.read(node);
    } catch (InputException e) {
      throw e.in("policy " + name);
    }
  }
}
