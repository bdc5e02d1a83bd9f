package io.iamend.triage;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.KopsNames;
import io.iamend.config.Configuration;
import io.iamend.config.Scope;
import io.iamend.config.Terms;
import io.iamend.policy.Evaluator;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever the policies, tags, entries and scopes are, no patch overrules the operator. */
class OperatorsSayPropertyTest {
  private static final int ROUNDS = 600;
  private static final String CLUSTER = "prod.example.com";
  private static final String CONTROLLERS = "controllers" + Scenario.CAPA_SUFFIX;
  private static final String PREFIX = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:";
  private static final List<String> RESOURCES =
      List.of(
          PREFIX + "loadbalancer/net/a/1",
          PREFIX + "loadbalancer/app/b/2",
          PREFIX + "targetgroup/c/3");
  private static final List<String> AUTOMATIC_FOR_CAPA =
      List.of(
          "elasticloadbalancing:SetSecurityGroups",
          "elasticloadbalancing:DescribeTargetGroups",
          "ec2:DescribeVpcs",
          "ec2:DescribeSubnets");

  @Test
  void noAutomaticPatchAllowsWhatTheOperatorsPolicyExcluded() {
    int automatic = 0;
    int withheld = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      var random = new Random(seed * 7_919L);
      String action = pick(random, AUTOMATIC_FOR_CAPA);
      List<String> own =
          Stream.generate(() -> statement(random)).limit(1 + random.nextInt(3)).toList();
      Decision decision =
          Scenario.denied(Scenario.IAM + "role/" + CONTROLLERS, action)
              .on(random.nextInt(4) == 0 ? null : pick(random, RESOURCES))
              .listed("release: 2.6.1")
              .underAutoScope()
              .holding("own", String.join(",", own))
              .decide();
      withheld += decision.reason().startsWith("overrides-") ? 1 : 0;
      if (decision.verdict() != Verdict.AUTO) {
        continue;
      }
      automatic++;
      List<Statement> held = PolicyJson.parse(own.toString().replace('\'', '"')).statements();
      // Every generated statement is the operator's. One that mentions the action has ruled on it.
      boolean ruledOn =
          held.stream()
              .anyMatch(s -> s.actions().stream().anyMatch(a -> Glob.coversAction(a, action)));
      for (String resource : RESOURCES) {
        var request = new Request(action, resource, RequestContext.EMPTY);
        if (ruledOn
            && Evaluator.allows(decision.patch().document().statements(), request) == Truth.YES) {
          assertThat(Evaluator.allows(held, request))
              .as("seed %d: %s", seed, own)
              .isEqualTo(Truth.YES);
        }
      }
    }
    assertThat(List.of(automatic, withheld)).allMatch(count -> count > ROUNDS / 10);
  }

  private static String statement(Random random) {
    String action = pick(random, AUTOMATIC_FOR_CAPA);
    String actions =
        pick(
            random,
            List.of(
                action,
                action.toLowerCase(Locale.ROOT),
                action.replaceFirst(":.*", ":*"),
                "s3:List*"));
    String resource = pick(random, List.of(pick(random, RESOURCES), PREFIX + "loadbalancer/net/*"));
    String limit =
        switch (random.nextInt(4)) {
          case 0 -> "'Action':'%s','Resource':'%s'";
          case 1 -> "'Action':'%s','NotResource':'%s'";
          case 2 -> "'NotAction':'%s','Resource':'%s'";
          default ->
              "'Action':'%s','Resource':['*','%s'],'Condition':{'StringEquals':{'aws:ResourceTag/team':'a'}}";
        };
    return "{'Effect':'Allow'," + limit.formatted(actions, resource) + "}";
  }

  @Test
  void nothingIsAutomaticWhileTheEvidenceDisagrees() {
    List<String> clusters = List.of(CLUSTER, CLUSTER, CLUSTER, "dev." + CLUSTER, "dev.example.com");
    Map<String, String> profiles =
        Map.of(
            "masters",
            "kops/control-plane",
            "aws-load-balancer-controller.kube-system.sa",
            "kops/aws-load-balancer-controller");
    List<String> bases = profiles.keySet().stream().sorted().toList();
    int automatic = 0;
    int withheld = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      var random = new Random(seed * 7_919L);
      String base = pick(random, bases);
      String named = pick(random, clusters);
      Set<String> clustersSaid = new HashSet<>(List.of(named));
      Set<String> profilesSaid = new HashSet<>(List.of(profiles.get(base)));
      var entry =
          new StringBuilder("principals:\n- match: '" + Scenario.IAM + "role/*.example.com'\n");
      Map<String, String> tags = new HashMap<>();
      if (random.nextBoolean()) {
        entry.append("  cluster: ").append(said(pick(random, clusters), clustersSaid)).append('\n');
      }
      if (random.nextInt(3) == 0) {
        entry.append("  profile: ").append(said(profiles.get(pick(random, bases)), profilesSaid));
      }
      if (random.nextBoolean()) {
        tags.put("KubernetesCluster", said(pick(random, clusters), clustersSaid));
      }
      if (random.nextInt(4) == 0) {
        tags.put("service-account.kops.k8s.io/name", "aws-load-balancer-controller");
        tags.put("service-account.kops.k8s.io/namespace", "kube-system");
        profilesSaid.add("kops/aws-load-balancer-controller");
      }
      Decision decision =
          Scenario.denied(Scenario.IAM + "role/" + KopsNames.role(base, named), "ec2:DescribeVpcs")
              .configured(entry.toString())
              .underAutoScope()
              .tagged(tags)
              .decide();
      String label = "seed %d: %s %s %s".formatted(seed, decision.principal(), entry, tags);
      if (clustersSaid.size() == 1 && profilesSaid.size() == 1) {
        assertThat(decision.verdict()).as(label).isEqualTo(Verdict.AUTO);
        automatic++;
      } else {
        assertThat(decision.reason()).as(label).isEqualTo("evidence-disagrees");
        assertThat(decision.advice().notes().get(0)).as(label).contains("disagrees");
        withheld++;
      }
    }
    assertThat(List.of(automatic, withheld)).allMatch(count -> count > ROUNDS / 10);
  }

  private static String said(String value, Set<String> all) {
    all.add(value);
    return value;
  }

  @Test
  void noActionIsGrantedUnderLaxerTermsThanTheFirstScopeThatNamesIt() {
    String role = Scenario.IAM + "role/k8s/nodes." + CLUSTER;
    List<String> naming =
        List.of(
            "*",
            role,
            Scenario.IAM + "role/Nodes." + CLUSTER,
            Scenario.IAM + "role/nodes.*",
            Scenario.IAM + "role/k8s/*");
    List<String> others =
        List.of(Scenario.MASTERS, Scenario.IAM + "role/other/*", Scenario.IAM + "user/*");
    List<String> patterns =
        List.of("*", "ecr:*", "ECR:Get*", "ecr:Batch*", "ecr:BatchGetImage", "ec2:*");
    int mixed = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      var random = new Random(seed * 7_919L);
      var yaml =
          new StringBuilder(
              "approvers: [{name: a, slack: [UA]}, {name: b, slack: [UB]}]\nscopes:\n");
      for (int i = 0; i < 5; i++) {
        yaml.append(
            "- {name: s%d, principals: ['%s'], actions: ['%s'], mode: %s, approvals: %d%s%s}\n"
                .formatted(
                    i,
                    pick(random, random.nextInt(4) == 0 ? others : naming),
                    pick(random, patterns),
                    pick(random, List.of("auto", "auto", "approval")),
                    1 + random.nextInt(2),
                    pick(random, List.of("", ", lifetime: 1d", ", lifetime: 2w")),
                    pick(random, List.of("", "", ", approvers: [a]", ", approvers: [b]"))));
      }
      Scenario scenario =
          Scenario.denied(role, "ecr:GetAuthorizationToken")
              .listed("features: [container-registry]")
              .configured(yaml.toString());
      Decision decision = scenario.decide();
      Configuration config = scenario.configuration();
      List<String> actions = decision.patch().document().actions();
      Terms terms = config.termsFor(PrincipalArn.of(role), actions).orElse(null);
      for (String action : actions) {
        Scope first =
            config.scopes().stream()
                .filter(scope -> naming.contains(scope.principals().get(0)))
                .filter(scope -> Glob.coversAction(scope.actions().get(0), action))
                .findFirst()
                .orElse(null);
        assertNoLaxer("seed " + seed + ": " + action + "\n" + yaml, first, terms, decision);
      }
      mixed += terms != null && terms.scopes().size() > 1 ? 1 : 0;
    }
    assertThat(mixed).isGreaterThan(ROUNDS / 10);
  }

  private static void assertNoLaxer(String label, Scope first, Terms terms, Decision decision) {
    if (first == null || terms == null) {
      assertThat(terms).as(label).isNull();
      assertThat(decision.verdict()).as(label).isEqualTo(Verdict.SUGGEST);
      return;
    }
    if (first.mode() == Scope.Mode.APPROVAL) {
      assertThat(decision.verdict()).as(label).isEqualTo(Verdict.APPROVAL);
    }
    assertThat(terms.approvals()).as(label).isGreaterThanOrEqualTo(first.approvals());
    if (first.lifetime() != null) {
      assertThat(terms.lifetime()).as(label).isLessThanOrEqualTo(first.lifetime());
    }
    if (!first.approvers().isEmpty()) {
      assertThat(terms.areMetBy(List.of("x", "y"))).as(label).isFalse();
      assertThat(terms.requiredApprovers()).as(label).contains(first.approvers());
    }
  }

  private static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
