package io.iamend.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The questions that AWS puts to IAM for one call: action, resource and condition keys. An
 * operation that is not listed here is an error, so that a new call cannot go unchecked.
 */
final class Authorizations {
  private static final String REGION = "us-east-1";
  private static final Map<String, String> TRANSACTION_ACTIONS =
      Map.of(
          "Put", "PutItem",
          "Update", "UpdateItem",
          "Delete", "DeleteItem",
          "Get", "GetItem",
          "ConditionCheck", "ConditionCheckItem");

  private final RecordedCall call;
  private final Surroundings surroundings;
  private final String account;
  private final RequestContext context;

  /** What AWS knows beyond the request itself. */
  interface Surroundings {
    String partitionKey(String table);

    /** The ARN, with its path, and the condition keys of the role or user that a call names. */
    Request about(String action, String account, String kind, String name, RequestContext context);
  }

  Authorizations(RecordedCall call, Surroundings surroundings) {
    this.call = call;
    this.surroundings = surroundings;
    account = call.role().split(":")[4];
    context =
        RequestContext.EMPTY
            .with("aws:PrincipalArn", call.role())
            .with("aws:PrincipalAccount", account)
            .with("aws:ResourceAccount", account)
            .with("aws:RequestedRegion", REGION)
            .with("aws:SecureTransport", "true");
  }

  List<Request> requests() {
    return switch (call.name()) {
      case "sts:GetCallerIdentity" -> List.of();
      case "sts:DecodeAuthorizationMessage" -> on("*");
      case "sts:AssumeRole" -> assumeRole();
      case "sns:Publish" -> on(call.field("TopicArn"));
      case "secretsmanager:GetSecretValue" -> on(call.field("SecretId"));
      case "lambda:Invoke" ->
          List.of(new Request("lambda:InvokeFunction", call.field("FunctionName"), context));
      case "events:PutEvents" -> events();
      case "sqs:SendMessage",
          "sqs:SendMessageBatch",
          "sqs:ReceiveMessage",
          "sqs:DeleteMessage",
          "sqs:DeleteMessageBatch",
          "sqs:ChangeMessageVisibility",
          "sqs:ChangeMessageVisibilityBatch",
          "sqs:GetQueueAttributes" ->
          queue();
      case "dynamodb:GetItem",
          "dynamodb:PutItem",
          "dynamodb:UpdateItem",
          "dynamodb:DeleteItem",
          "dynamodb:Query",
          "dynamodb:Scan" ->
          List.of(onTable(call.operation(), call.request(), context));
      case "dynamodb:BatchGetItem" -> batchGet();
      case "dynamodb:TransactWriteItems", "dynamodb:TransactGetItems" -> transaction();
      case "iam:GetPolicy", "iam:GetPolicyVersion" -> on(call.field("PolicyArn"));
      case "iam:GetRole",
          "iam:ListRolePolicies",
          "iam:GetRolePolicy",
          "iam:ListAttachedRolePolicies",
          "iam:PutRolePolicy",
          "iam:DeleteRolePolicy" ->
          principal("role", "RoleName");
      case "iam:GetUser",
          "iam:ListUserPolicies",
          "iam:GetUserPolicy",
          "iam:ListAttachedUserPolicies",
          "iam:ListGroupsForUser",
          "iam:PutUserPolicy",
          "iam:DeleteUserPolicy" ->
          principal("user", "UserName");
      case "iam:ListGroupPolicies", "iam:GetGroupPolicy", "iam:ListAttachedGroupPolicies" ->
          on("arn:aws:iam::" + account + ":group/" + call.field("GroupName"));
      default ->
          throw new AssertionError(
              call.function() + " called " + call.name() + ", which Authorizations does not map");
    };
  }

  private List<Request> on(String resource) {
    return List.of(new Request(call.name(), resource, context));
  }

  private List<Request> principal(String kind, String field) {
    return List.of(surroundings.about(call.name(), account, kind, call.field(field), context));
  }

  private List<Request> assumeRole() {
    String role = call.field("RoleArn");
    return List.of(
        new Request(call.name(), role, context.with("aws:ResourceAccount", role.split(":")[4])));
  }

  private List<Request> queue() {
    String url = call.field("QueueUrl");
    String queue = arn("sqs", url.substring(url.lastIndexOf('/') + 1));
    return List.of(new Request(call.name().replace("Batch", ""), queue, context));
  }

  private List<Request> events() {
    List<Request> requests = new ArrayList<>();
    for (JsonNode entry : call.request().path("Entries")) {
      String bus = entry.path("EventBusName").asText("default");
      requests.add(
          new Request(
              call.name(),
              bus.startsWith("arn:") ? bus : arn("events", "event-bus/" + bus),
              context
                  .with("events:source", entry.path("Source").asText())
                  .with("events:detail-type", entry.path("DetailType").asText())));
    }
    return requests;
  }

  /** IAM has no action for a transaction: each of its parts is authorized as the plain call. */
  private List<Request> transaction() {
    RequestContext enclosed = context.with("dynamodb:EnclosingOperation", call.operation());
    List<Request> requests = new ArrayList<>();
    for (JsonNode item : call.request().path("TransactItems")) {
      item.properties()
          .forEach(
              p ->
                  requests.add(
                      onTable(TRANSACTION_ACTIONS.get(p.getKey()), p.getValue(), enclosed)));
    }
    return requests;
  }

  private List<Request> batchGet() {
    List<Request> requests = new ArrayList<>();
    for (var table : call.request().path("RequestItems").properties()) {
      String attribute = surroundings.partitionKey(table.getKey());
      String[] keys =
          table.getValue().path("Keys").findValues(attribute).stream()
              .map(Authorizations::scalar)
              .toArray(String[]::new);
      requests.add(
          new Request(
              call.name(),
              arn("dynamodb", "table/" + table.getKey()),
              context.with("dynamodb:LeadingKeys", keys)));
    }
    return requests;
  }

  private Request onTable(String operation, JsonNode request, RequestContext base) {
    String table = request.path("TableName").asText();
    String action = "dynamodb:" + operation;
    if (request.has("IndexName")) {
      String index = "table/" + table + "/index/" + request.path("IndexName").asText();
      return new Request(action, arn("dynamodb", index), base);
    }
    String attribute = surroundings.partitionKey(table);
    String[] keys =
        switch (operation) {
          case "Scan" -> new String[0];
          case "Query" -> new String[] {queriedKey(request, attribute)};
          case "PutItem" -> new String[] {scalar(request.path("Item").path(attribute))};
          default -> new String[] {scalar(request.path("Key").path(attribute))};
        };
    return new Request(
        action, arn("dynamodb", "table/" + table), base.with("dynamodb:LeadingKeys", keys));
  }

  private static String queriedKey(JsonNode query, String attribute) {
    String expression = query.path("KeyConditionExpression").asText();
    Matcher equality = Pattern.compile("(#?\\w+)\\s*=\\s*(:\\w+)").matcher(expression);
    while (equality.find()) {
      String name = equality.group(1);
      if (query.path("ExpressionAttributeNames").path(name).asText(name).equals(attribute)) {
        return scalar(query.path("ExpressionAttributeValues").path(equality.group(2)));
      }
    }
    throw new AssertionError("no partition key in " + expression);
  }

  private static String scalar(JsonNode attributeValue) {
    return attributeValue.elements().next().asText();
  }

  private String arn(String service, String resource) {
    return String.join(":", "arn:aws", service, REGION, account, resource);
  }
}
