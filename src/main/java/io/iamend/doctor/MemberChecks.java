package io.iamend.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AccountIam;
import io.iamend.aws.IamReader;
import io.iamend.doctor.Result.Question;
import io.iamend.policy.Evaluator;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Truth;
import io.iamend.remediation.Fence;
import io.iamend.text.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.iam.IamClient;

/** What joins a member account to the hub: the hub's bus policy, and the spoke's roles. */
final class MemberChecks {
  private MemberChecks() {}

  /** Needs no access to the member. */
  static Result busPolicy(Hub hub, String member) {
    var question = new Question("bus-policy", hub.account(), member);
    return question.ask(
        () -> {
          String policy =
              hub.clients()
                  .build(EventBridgeClient.builder())
                  .describeEventBus(r -> r.name("default"))
                  .policy();
          List<JsonNode> statements = statements(Objects.toString(policy, "{}"));
          RequestContext context =
              RequestContext.EMPTY
                  .with("aws:PrincipalAccount", member)
                  .with("aws:PrincipalOrgID", hub.parameter("OrganizationId").orElse(""))
                  .with("events:source", "aws.ec2")
                  .with("events:detail-type", "AWS API Call via CloudTrail");
          return admits(statements, "events:PutEvents", member, context)
              ? question.pass("the default bus takes its denials")
              : question.fail("the default bus refuses its denials", restore(hub, statements));
        });
  }

  static List<Result> roles(Account account) {
    List<Result> results = new ArrayList<>();
    results.add(
        role(account, AccountIam.READER_ROLE, List.of("reader", "writer"), MemberChecks::reads));
    if (!account.writable().isEmpty()) {
      results.add(
          role(account, AccountIam.WRITER_ROLE, List.of("writer"), role -> writes(role, account)));
    }
    return results;
  }

  /** {@code trusted} are the ends of the hub's role paths; {@code flaw} judges the permissions. */
  private static Result role(
      Account account,
      String name,
      List<String> trusted,
      Function<IamRecord, Optional<String>> flaw) {
    Question question = account.question("spoke-role", name);
    Hub hub = account.hub();
    String fix = Fixes.deploySpoke(hub, hub.region());
    var arn =
        new PrincipalArn(
            hub.partition(), account.id(), PrincipalArn.Kind.ROLE, Fence.OWN_PATH, name);
    return question.ask(
        () -> {
          IamClient iam = account.clients().iam();
          Optional<IamRecord> role = new IamReader(iam).read(arn).filter(r -> r.arn().equals(arn));
          if (role.isEmpty()) {
            return question.fail("there is no role " + arn, fix);
          }
          List<JsonNode> trust =
              statements(iam.getRole(r -> r.roleName(name)).role().assumeRolePolicyDocument());
          for (String kind : List.of("reader", "writer", "other")) {
            boolean wanted = trusted.contains(kind);
            if (trusts(trust, hub, kind) != wanted) {
              String verb = wanted ? "does not trust" : "also trusts";
              return question.fail("it %s the hub's %s roles".formatted(verb, kind), fix);
            }
          }
          return flaw.apply(role.get())
              .map(why -> question.fail(why, fix))
              .orElse(question.pass("the hub can use it"));
        });
  }

  private static boolean trusts(List<JsonNode> trust, Hub hub, String kind) {
    String caller =
        "arn:%s:iam::%s:role/iamend/%s/%s/%s/any"
            .formatted(hub.partition(), hub.account(), hub.region(), hub.name(), kind);
    var context = RequestContext.EMPTY.with("aws:PrincipalArn", caller);
    return admits(trust, "sts:AssumeRole", hub.account(), context);
  }

  private static Optional<String> reads(IamRecord role) {
    return Stream.of("iam:GetRole", "iam:ListRolePolicies", "iam:GetRolePolicy", "iam:GetUser")
        .filter(action -> !may(role, action, role.arn().toString(), RequestContext.EMPTY))
        .map(action -> "it lacks " + action)
        .findFirst();
  }

  /** The spoke must allow every write that the hub does, and must require a boundary if it does. */
  private static Optional<String> writes(IamRecord role, Account account) {
    Fence fence = account.hub().fence();
    String boundary = fence.boundary();
    List<RequestContext> contexts =
        boundary == null
            ? List.of(RequestContext.EMPTY)
            : fence.boundaries().stream()
                .map(account::localArn)
                .filter(account::mayHold)
                .map(arn -> RequestContext.EMPTY.with("iam:PermissionsBoundary", arn))
                .toList();
    String start = "arn:" + account.hub().partition() + ":iam::" + account.id() + ":";
    for (String pattern : account.writable()) {
      String rest = pattern.equals("*") ? "*" : pattern.split(":", 6)[5];
      String target = start + (rest.startsWith("*") ? "role/" : "") + rest;
      String action = rest.startsWith("user/") ? "iam:PutUserPolicy" : "iam:PutRolePolicy";
      if (!contexts.stream().allMatch(context -> may(role, action, target, context))) {
        return Optional.of(
            "it may not write to " + pattern + " under each boundary that the hub accepts");
      }
      if (boundary != null && may(role, action, target, RequestContext.EMPTY)) {
        return Optional.of("it does not require the boundary " + boundary + ", as the hub does");
      }
    }
    return Optional.empty();
  }

  private static boolean may(IamRecord role, String action, String on, RequestContext context) {
    return Evaluator.allows(role.policies(), new Request(action, on, context)) == Truth.YES;
  }

  /** Whether a resource policy lets a principal of the account make the call. */
  private static boolean admits(
      List<JsonNode> statements, String action, String account, RequestContext context) {
    var applicable =
        statements.stream()
            .filter(statement -> names(statement.path("Principal"), account))
            .map(statement -> (ObjectNode) statement.deepCopy())
            .map(statement -> statement.put("Resource", "*").remove(List.of("Principal")))
            .map(PolicyJson::readStatement)
            .toList();
    return Evaluator.allows(applicable, new Request(action, "*", context)) == Truth.YES;
  }

  private static boolean names(JsonNode principal, String account) {
    return Json.strings(principal.isObject() ? principal.path("AWS") : principal).stream()
        .anyMatch(one -> one.matches("\\*|" + account + "|arn:.*::" + account + ":root"));
  }

  private static List<JsonNode> statements(String policy) {
    String text = policy.startsWith("%") ? URLDecoder.decode(policy, UTF_8) : policy;
    JsonNode statements = Json.parse(text).path("Statement");
    return statements.isObject() ? List.of(statements) : statements.valueStream().toList();
  }

  /** put-permission replaces the whole policy, so the other statements are given again. */
  private static String restore(Hub hub, List<JsonNode> present) {
    ObjectNode policy = Json.object().put("Version", "2012-10-17");
    ArrayNode all = policy.putArray("Statement");
    present.stream().filter(one -> !one.path("Sid").asText().equals(hub.name())).forEach(all::add);
    ObjectNode own =
        all.addObject()
            .put("Sid", hub.name())
            .put("Effect", "Allow")
            .put("Action", "events:PutEvents")
            .put("Resource", hub.busArn());
    ObjectNode conditions = own.putObject("Condition");
    conditions
        .putObject("ForAllValues:StringLike")
        .put("events:source", "aws.*")
        .put("events:detail-type", "AWS API Call via CloudTrail");
    Optional<String> organization = hub.parameter("OrganizationId");
    if (organization.isPresent()) {
      own.put("Principal", "*");
      conditions.putObject("StringEquals").put("aws:PrincipalOrgID", organization.get());
    } else {
      own.putObject("Principal").set("AWS", Json.array(hub.list("MemberAccounts")));
    }
    return Fixes.command(
        "aws events put-permission --region", hub.region(), "--policy", Json.compact(policy));
  }
}
