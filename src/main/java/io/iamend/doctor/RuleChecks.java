package io.iamend.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.doctor.Result.Question;
import io.iamend.text.Json;
import java.util.Objects;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.DescribeRuleResponse;
import software.amazon.awssdk.services.eventbridge.model.ResourceNotFoundException;
import software.amazon.awssdk.services.eventbridge.model.RuleState;

/** The hub's rule, and the spokes' rules that forward to it. */
final class RuleChecks {
  private static final String SPOKE_RULE = "iamend-forward";
  private static final RuleState HEARS_READS =
      RuleState.ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS;

  private RuleChecks() {}

  static Result in(Account account, String region) {
    boolean own = account.isHub() && region.equals(account.hub().region());
    Question question = account.question(own ? "rule" : "forwarding", region);
    EventBridgeClient events = account.in(region).build(EventBridgeClient.builder());
    return question.ask(
        () -> own ? hub(question, events, account.hub()) : spoke(question, events, account.hub()));
  }

  private static Result hub(Question question, EventBridgeClient events, Hub hub) {
    String name = hub.output("DenialRule");
    String queue = StackChecks.queueArn(hub, "EventQueueUrl");
    ObjectNode target = Json.object().put("Id", "events").put("Arn", queue);
    target
        .putObject("DeadLetterConfig")
        .put("Arn", StackChecks.queueArn(hub, "DeadLetterQueueUrl"));
    String putTarget =
        Fixes.command(
            "aws events put-targets --rule",
            name,
            "--region",
            hub.region(),
            "--targets",
            Json.compact(Json.array().add(target)));
    try {
      DescribeRuleResponse rule = events.describeRule(r -> r.name(name));
      return sendsTo(events, name, queue)
          ? state(question, rule)
          : question.fail(name + " does not send to the event queue", putTarget);
    } catch (ResourceNotFoundException e) {
      // A deployment would not notice, since the template has not changed.
      String putRule = putRule(name, hub.region(), "Sends denied calls to iamend.", pattern(hub));
      return question.fail(name + " has been deleted", putRule + " && " + putTarget);
    }
  }

  /** The rule's event pattern, as template.yaml has it. DoctorIT checks that the two agree. */
  private static String pattern(Hub hub) {
    ObjectNode pattern = Json.object();
    pattern.putArray("source").addObject().put("prefix", "aws.");
    pattern.putArray("detail-type").add("AWS API Call via CloudTrail");
    ArrayNode accounts = pattern.putArray("account");
    if (hub.fence().organization()) {
      accounts.addObject().put("exists", true);
    } else {
      accounts.add(hub.account()).addAll(Json.array(hub.list("MemberAccounts")));
    }
    ArrayNode codes = pattern.putObject("detail").putArray("errorCode");
    codes.addObject().put("prefix", "AccessDenied");
    codes.addObject().put("suffix", "UnauthorizedOperation");
    codes.addObject().put("prefix", "AuthorizationError");
    codes.addObject().put("prefix", "Forbidden");
    codes.addObject().put("suffix", "ServiceLinkedRoleCreationNotPermitted");
    return Json.compact(pattern);
  }

  private static Result spoke(Question question, EventBridgeClient events, Hub hub) {
    String region = question.subject();
    String fix = Fixes.deploySpoke(hub, region);
    try {
      DescribeRuleResponse rule = events.describeRule(r -> r.name(SPOKE_RULE));
      return sendsTo(events, SPOKE_RULE, hub.busArn())
          ? state(question, rule)
          : question.fail(SPOKE_RULE + " does not send to " + hub.busArn(), fix);
    } catch (ResourceNotFoundException e) {
      String lost = region.equals(hub.globalRegion()) ? ", IAM's and Route 53's among them" : "";
      return question.fail("no spoke forwards this region's denials" + lost, fix);
    }
  }

  // `aws events enable-rule` cannot name the state, and put-rule drops what it is not given.
  private static Result state(Question question, DescribeRuleResponse rule) {
    if (rule.state() == HEARS_READS) {
      return question.pass(rule.name() + " hears reads and writes");
    }
    String lost = rule.state() == RuleState.DISABLED ? "nothing" : "no denied read";
    return question.fail(
        "%s is %s, so it hears %s".formatted(rule.name(), rule.stateAsString(), lost),
        putRule(
            rule.name(),
            question.subject(),
            Objects.toString(rule.description(), ""),
            Objects.toString(rule.eventPattern(), "")));
  }

  private static String putRule(String name, String region, String description, String pattern) {
    return Fixes.command(
        "aws events put-rule --name",
        name,
        "--region",
        region,
        "--state",
        HEARS_READS.toString(),
        "--description",
        description,
        "--event-pattern",
        pattern);
  }

  private static boolean sendsTo(EventBridgeClient events, String rule, String arn) {
    return events.listTargetsByRule(r -> r.rule(rule)).targets().stream()
        .anyMatch(target -> target.arn().equals(arn));
  }
}
