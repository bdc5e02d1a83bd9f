package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.sandbox.ResolvedTemplate;
import io.iamend.testing.Cli;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the template's roles must never allow, judged by IAM's rules with conditions included. */
class RoleRefusalsIT {
  private static final String IAM = "arn:aws:iam::123456789012:";
  private static final String BOUNDARY = IAM + "policy/cluster-boundary";
  private static final String WRITER = "WriterFunction";
  private static final String SECRET = "arn:aws:secretsmanager:us-east-1:123456789012:secret:";

  private static final ResolvedTemplate DEFAULTS = ResolvedTemplate.of("template.yaml");
  private static final ResolvedTemplate FENCED =
      ResolvedTemplate.of(
          "template.yaml",
          "WritablePrincipals=" + IAM + "role/*.prod.example.com," + IAM + "user/capa",
          "RequiredBoundary="
              + String.join(",", BOUNDARY, IAM + "policy/a,b", IAM + "policy/iamend-boundaries/*"));

  /** Slack, GitHub and a member account are on, and writes are as wide as they can be. */
  private static final ResolvedTemplate WIDEST =
      ResolvedTemplate.of(
          "template.yaml",
          "WritablePrincipals=*",
          "AllowWritesWithoutBoundary=true",
          "MemberAccounts=111122223333",
          "SlackSecretArn=" + SECRET + "slack-a1B2c3",
          "SlackSigningSecretArn=" + SECRET + "signing-a1B2c3",
          "GitHubSecretArn=" + SECRET + "github-a1B2c3");

  @Test
  void byDefaultNoRoleCanWriteIam() {
    for (String function : DEFAULTS.functions()) {
      assertThat(iamWrites(DEFAULTS, function)).as(function).isEmpty();
    }
  }

  @Test
  void onlyTheWriterEverWritesIamAndOnlyInlinePolicies() {
    for (String function : WIDEST.functions()) {
      if (!function.equals(WRITER)) {
        assertThat(iamWrites(WIDEST, function)).as(function).isEmpty();
      }
    }
    assertThat(iamWrites(WIDEST, WRITER))
        .containsExactlyInAnyOrder(
            "iam:PutRolePolicy",
            "iam:DeleteRolePolicy",
            "iam:PutUserPolicy",
            "iam:DeleteUserPolicy");
  }

  @Test
  void onlyTheWriterCanBecomeAMemberAccountsWriter() {
    String role = "arn:aws:iam::111122223333:role/iamend/iamend-writer";
    var request = new Request("sts:AssumeRole", role, RequestContext.UNKNOWN);

    assertThat(WIDEST.functions())
        .filteredOn(function -> WIDEST.allows(function, request) != Truth.NO)
        .containsExactly(WRITER);
  }

  @Test
  void writesNeedABoundaryOrAnExplicitWaiver() {
    Cli result = ResolvedTemplate.inspect("resolve", "template.yaml", "WritablePrincipals=*");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("RequiredBoundary");
  }

  @ParameterizedTest
  @CsvSource({
    "iam:PutRolePolicy,    role/nodes.prod.example.com, cluster-boundary, YES",
    "iam:DeleteRolePolicy, role/nodes.prod.example.com, cluster-boundary, YES",
    "iam:PutUserPolicy,    user/capa,                   cluster-boundary, YES",
    "iam:PutRolePolicy,    role/nodes.prod.example.com, 'a,b',            YES",
    "iam:PutRolePolicy,    role/nodes.prod.example.com, iamend-boundaries/prod, YES",
    "iam:PutRolePolicy,    role/nodes.prod.example.com, a,                NO",
    "iam:PutRolePolicy,    role/nodes.prod.example.com, team/iamend-boundaries/prod, NO",
    "iam:PutRolePolicy,    role/nodes.test.example.com, cluster-boundary, NO",
    "iam:DeleteRolePolicy, role/administrator,          cluster-boundary, NO",
    "iam:PutUserPolicy,    user/administrator,          cluster-boundary, NO",
    "iam:PutRolePolicy,    role/nodes.prod.example.com, another-boundary, NO",
    "iam:PutRolePolicy,    role/nodes.prod.example.com,                 , NO",
    "iam:PutUserPolicy,    user/capa,                                   , NO"
  })
  void theWriterReachesOnlyListedPrincipalsThatHaveTheBoundary(
      String action, String target, String boundary, Truth allowed) {
    RequestContext context =
        boundary == null
            ? RequestContext.EMPTY
            : RequestContext.EMPTY.with("iam:PermissionsBoundary", IAM + "policy/" + boundary);

    assertThat(FENCED.allows(WRITER, new Request(action, IAM + target, context)))
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"iam:PutRolePolicy", "iam:DeleteRolePolicy"})
  void theWriterCannotTouchIamendsRolesEvenIfEveryPrincipalIsListed(String action) {
    assertThat(could(WRITER, action, IAM + "role/any-other")).isTrue();
    assertThat(WIDEST.functions()).noneMatch(own -> could(WRITER, action, WIDEST.roleOf(own)));
  }

  @ParameterizedTest
  @CsvSource({
    "iam:CreatePolicy,                  policy/iamend-boundaries/new",
    "iam:CreatePolicyVersion,           policy/iamend-boundaries/prod",
    "iam:SetDefaultPolicyVersion,       policy/iamend-boundaries/prod",
    "iam:PutRolePermissionsBoundary,    role/nodes.prod.example.com",
    "iam:DeleteUserPermissionsBoundary, user/capa"
  })
  void theWriterCannotChangeABoundaryEvenIfSomeoneAllowsItEverything(String action, String target) {
    List<Statement> statements = new ArrayList<>(FENCED.statementsOf(FENCED.roleOf(WRITER)));
    statements.add(Statement.allow(List.of("*"), List.of("*"), List.of()));

    assertThat(
            Evaluator.allows(statements, new Request(action, IAM + target, RequestContext.UNKNOWN)))
        .isEqualTo(Truth.NO);
  }

  @Test
  void aLimitToSomeKeysRefusesARequestThatNamesNone() {
    List<Statement> limited =
        WIDEST.functions().stream()
            .flatMap(function -> WIDEST.statementsOf(WIDEST.roleOf(function)).stream())
            .filter(statement -> statement.conditions().toString().contains("LeadingKeys"))
            .toList();

    assertThat(limited)
        .isNotEmpty()
        .allMatch(
            statement ->
                statement.conditions().stream()
                    .anyMatch(one -> Evaluator.holds(one, RequestContext.EMPTY) == Truth.NO));
  }

  @ParameterizedTest
  @ValueSource(strings = {"history", "case", "holds", "control", "closed#retired"})
  void noRoleCanDeleteTheAuditHistoryOrWhatItIsAbout(String partition) {
    String ledger = "arn:aws:dynamodb:us-east-1:123456789012:table/" + WIDEST.output("LedgerTable");
    var request =
        new Request(
            "dynamodb:DeleteItem",
            ledger,
            RequestContext.UNKNOWN.with("dynamodb:LeadingKeys", partition));

    assertThat(WIDEST.functions()).allMatch(one -> WIDEST.allows(one, request) == Truth.NO);
  }

  @Test
  void theTriageRoleCannotChangeTheLedger() {
    String ledger = "arn:aws:dynamodb:us-east-1:123456789012:table/" + WIDEST.output("LedgerTable");

    assertThat(could("ApprovalFunction", "dynamodb:PutItem", ledger)).isTrue();
    assertThat(allowedActions(WIDEST, "TriageFunction"))
        .noneMatch(
            action -> could("TriageFunction", action, ledger) && action.startsWith("dynamodb:"));
  }

  @Test
  void noRoleCanChangeTheCodeOrTheConfigurationOrSendAnEvent() {
    String queue =
        "arn:aws:sqs:us-east-1:123456789012:"
            + WIDEST.properties("EventQueue").path("QueueName").asText();

    assertThat(could("TriageFunction", "sqs:ReceiveMessage", queue)).isTrue();
    for (String function : WIDEST.functions()) {
      assertThat(allowedActions(WIDEST, function))
          .as(function)
          .noneMatch(action -> action.matches("(lambda|cloudformation|s3):.*"));
      assertThat(could(function, "sqs:SendMessage", queue)).as(function).isFalse();
    }
  }

  /** Lambda makes these calls with the function's role, so the sandbox's record lacks them. */
  @Test
  void eachFunctionMayReadItsQueueAndWriteItsLog() {
    for (JsonNode mapping : WIDEST.ofType("AWS::Lambda::EventSourceMapping").values()) {
      String function = mapping.path("FunctionName").asText().replaceAll(".*-|:live", "");
      assertAllowed(
          function,
          mapping.path("EventSourceArn").asText(),
          "sqs:ReceiveMessage",
          "sqs:DeleteMessage",
          "sqs:GetQueueAttributes");
    }
    for (String function : WIDEST.functions()) {
      String group = WIDEST.properties(function).at("/LoggingConfig/LogGroup").asText();
      String stream = "arn:aws:logs:us-east-1:123456789012:log-group:" + group + ":log-stream:1";
      assertAllowed(function, stream, "logs:CreateLogStream", "logs:PutLogEvents");
    }
  }

  private static void assertAllowed(String function, String resource, String... actions) {
    for (String action : actions) {
      assertThat(WIDEST.allows(function, new Request(action, resource, RequestContext.EMPTY)))
          .as("%s: %s on %s", function, action, resource)
          .isEqualTo(Truth.YES);
    }
  }

  /** Whether any context at all could make the call succeed. */
  private static boolean could(String function, String action, String resource) {
    return WIDEST.allows(function, new Request(action, resource, RequestContext.UNKNOWN))
        != Truth.NO;
  }

  private static List<String> iamWrites(ResolvedTemplate template, String function) {
    return allowedActions(template, function).stream()
        .filter(action -> action.matches("(?i)iam:(?!Get|List).*"))
        .toList();
  }

  /** Every action is spelled out, so this list is all that the role can do. */
  private static List<String> allowedActions(ResolvedTemplate template, String function) {
    List<Statement> allows =
        template.statementsOf(template.roleOf(function)).stream()
            .filter(statement -> statement.effect() == Statement.Effect.ALLOW)
            .toList();
    assertThat(allows).noneMatch(Statement::notAction);
    List<String> actions = allows.stream().flatMap(allow -> allow.actions().stream()).toList();
    assertThat(actions).isNotEmpty().allMatch(action -> action.matches("[a-z0-9-]+:\\w+"));
    return actions;
  }
}
