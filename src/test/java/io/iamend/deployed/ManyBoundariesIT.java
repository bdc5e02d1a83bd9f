package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.IamReader;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Truth;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Two kops clusters and CAPA in one account, each under the boundary that iamend prints for it, and
 * one stack that requires a boundary by pattern. Closing the sandbox checks every write against the
 * writer's role, with the target's real boundary.
 */
class ManyBoundariesIT {
  private static final String IAM = "arn:aws:iam::123456789012:";
  private static final String PATH = "/iamend-boundaries/";
  private static final String CAPA = "controllers.cluster-api-provider-aws.sigs.k8s.io";
  private static final String READ = "ec2:DescribeInstanceTypes";
  private static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.*.example.com
          release: 1.34.3
          stateStore: s3://example-state-store
        - match: arn:aws:iam::123456789012:role/controllers.cluster-api-provider-aws.sigs.k8s.io
      scopes:
        - name: routine
          principals: ["arn:aws:iam::123456789012:role/*"]
          actions: ["ec2:Describe*", "elasticloadbalancing:SetSecurityGroups"]
          mode: auto
        - name: the-rest
          principals: ["arn:aws:iam::123456789012:role/*"]
          actions: ["*"]
          mode: approval
      approvers:
        - {name: sandbox, iam: ["arn:aws:iam::123456789012:user/sandbox"]}
      """;

  private static Sandbox sandbox;
  private static Principals principals;

  @BeforeAll
  static void deploy() {
    sandbox =
        Sandbox.builder()
            .configuration(CONFIGURATION)
            .parameter("AllowWritesWithoutBoundary", "false")
            .parameter("WritablePrincipals", IAM + "role/*.example.com," + IAM + "role/" + CAPA)
            .parameter("RequiredBoundary", "arn:aws:iam::*:policy" + PATH + "*")
            .start();
    principals = Principals.in(sandbox);
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void eachClusterGetsAutomaticAndApprovedGrantsUnderItsOwnBoundary() {
    Principal prod = kopsNodes("prod.example.com");
    Principal dev = kopsNodes("dev.example.com");
    Principal capa = principals.role(CAPA);
    attach(capa, PATH, printedBoundary("capa/controllers"));
    Map<Principal, List<String>> automaticThenApproved =
        Map.of(
            prod, List.of(READ, "kms:GenerateRandom"),
            dev, List.of(READ, "kms:GenerateRandom"),
            capa, List.of("elasticloadbalancing:SetSecurityGroups", "ec2:CreateVpc"));

    automaticThenApproved.forEach(
        (role, actions) -> {
          sandbox.deliver(
              actions.stream()
                  .map(action -> Denials.of(role, action, "*"))
                  .toArray(JsonNode[]::new));
          assertThat(canDo(role, actions.get(0), "*")).as(role.name()).isTrue();
          assertThat(canDo(role, actions.get(1), "*")).as(role.name()).isFalse();

          Cli approval = InProcessCli.run(sandbox, "approve", "--yes", idOf(role, actions.get(1)));
          sandbox.settle();

          assertThat(approval.status()).as(approval.out() + approval.err()).isZero();
          assertThat(canDo(role, actions.get(1), "*")).as(role.name()).isTrue();
          assertThat(principals.grantsOf(role)).hasSize(2);
        });

    // A compromised writer could put this. Each boundary must still hold.
    for (Principal role : automaticThenApproved.keySet()) {
      principals.putPolicy(role, "everything", Principals.allowing("*", "*"));
      for (String change :
          List.of("CreatePolicy", "CreatePolicyVersion", "SetDefaultPolicyVersion")) {
        assertThat(couldDo(role, "iam:" + change, IAM + "policy" + PATH + role.name())).isFalse();
      }
      for (String change : List.of("PutRolePermissionsBoundary", "DeleteRolePermissionsBoundary")) {
        assertThat(couldDo(role, "iam:" + change, role.arn().toString())).isFalse();
      }
    }
    String devKey = "arn:aws:s3:::example-state-store/dev.example.com/pki/private/kubernetes-ca/k";
    assertThat(couldDo(prod, "s3:GetObject", devKey)).isFalse();
  }

  @Test
  void nothingIsWrittenWithoutAMatchingBoundaryOrToAnUnlistedRole() {
    Principal unbounded = principals.kopsRole("nodes", "bare.example.com");
    Principal ownChoice = principals.kopsRole("nodes", "own.example.com");
    Principal unlisted = principals.kopsRole("nodes", "unlisted.example.org");
    attach(ownChoice, "/team" + PATH, Principals.allowing("*", "*"));
    attach(unlisted, PATH, Principals.allowing("ec2:*", "*"));
    List<Principal> roles = List.of(unbounded, ownChoice, unlisted);

    sandbox.deliver(roles.stream().map(r -> Denials.of(r, READ, "*")).toArray(JsonNode[]::new));

    assertThat(roles).allMatch(role -> principals.grantsOf(role).isEmpty());
    assertThat(roles)
        .map(role -> sandbox.findingOf(role).status().code())
        .containsExactly("boundary-missing", "boundary-missing", "principal-not-writable");
  }

  private static Principal kopsNodes(String cluster) {
    Principal role = principals.kopsRole("nodes", cluster);
    attach(
        role,
        PATH,
        printedBoundary(
            "kops/node",
            "--cluster=" + cluster,
            "--release=1.34.3",
            "--state-store=s3://example-state-store",
            "--dns-zone=Z0123456789ABCDEF"));
    return role;
  }

  private static String printedBoundary(String... arguments) {
    Stream<String> fixed =
        Stream.of("policy", "--boundary", "--region=us-east-1", "--account=" + Sandbox.ACCOUNT);
    Cli printed = Cli.run(Stream.concat(fixed, Stream.of(arguments)).toArray(String[]::new));
    assertThat(printed.status()).as(printed.err()).isZero();
    return Json.compact(printed.json().at("/policies/0"));
  }

  private static void attach(Principal role, String path, String document) {
    String arn =
        principals
            .iam()
            .createPolicy(r -> r.path(path).policyName(role.name()).policyDocument(document))
            .policy()
            .arn();
    principals
        .iam()
        .putRolePermissionsBoundary(r -> r.roleName(role.name()).permissionsBoundary(arn));
  }

  private static String idOf(Principal role, String action) {
    return sandbox.findingsOf(role).stream()
        .filter(finding -> action.equals(finding.decision().action()))
        .findFirst()
        .orElseThrow()
        .id();
  }

  private static boolean canDo(Principal role, String action, String resource) {
    return answers(role, action, resource).allMatch(Truth.YES::equals);
  }

  /** Whether any context at all could make the call succeed. */
  private static boolean couldDo(Principal role, String action, String resource) {
    return answers(role, action, resource).noneMatch(Truth.NO::equals);
  }

  /** What the role's policies say, and what its boundary says. The emulator ignores boundaries. */
  private static Stream<Truth> answers(Principal role, String action, String resource) {
    PrincipalPolicies held =
        new IamReader(principals.iam()).read(role.arn()).orElseThrow().policies();
    var context = RequestContext.UNKNOWN.with("aws:PrincipalArn", role.arn().toString());
    return Stream.of(held.statements(), held.boundary().document().statements())
        .map(statements -> Evaluator.allows(statements, new Request(action, resource, context)));
  }
}
