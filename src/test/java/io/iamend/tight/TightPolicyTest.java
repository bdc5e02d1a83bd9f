package io.iamend.tight;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.plan.PolicyFiles;
import io.iamend.policy.Evaluator;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.testing.Cli;
import io.iamend.tight.AwsReference.Target;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TightPolicyTest {
  private static final String CAPA = "sigs.k8s.io/cluster-api-provider-aws/";
  private static final String KOPS =
      " --cluster=prod --state-store=s3://state --region=us-east-1 --dns-zone=Z1 --account=111122223333";
  private static final Map<String, String> OWNER_TAGS =
      Map.of(
          CAPA + "role",
          "node",
          CAPA + "cluster/prod",
          "owned",
          "kubernetes.io/cluster/prod",
          "owned",
          "KubernetesCluster",
          "prod");

  /**
   * Each resource of each write is asked about on its own, as AWS does, with only the keys that AWS
   * supplies for its type.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "capa/controllers --with-gaps",
        "capa/controllers --cluster=prod",
        "capa/control-plane --feature=csi",
        "capa/control-plane --cluster=prod --feature=csi",
        "capa/node",
        "kops/node --feature=amazon-vpc,kindnet,ipv6" + KOPS,
        "kops/control-plane --feature=cilium-eni,snapshot-controller,aws-load-balancer-controller"
            + KOPS,
        "kops/karpenter" + KOPS,
        "kops/operator --feature=private-topology,ipv6,warm-pool" + KOPS
      })
  void ownedResourcesWorkAndForeignOnesAreRefusedOrListed(String line) {
    AwsReference reference = new AwsReference();
    Cli tight = run(line + " --tight");
    List<Statement> before = statements(run(line));
    List<Statement> after = statements(tight);
    SoftAssertions each = new SoftAssertions();
    int refused = 0;
    for (String action : new PolicyDocument(before).actions()) {
      if (!reference.writes(action)
          || action.matches("iam:(PassRole|CreateServiceLinkedRole)|kms:.*")) {
        continue;
      }
      List<Target> all = reference.targets(action);
      List<Target> required = all.stream().filter(Target::required).toList();
      List<Target> usual = required.isEmpty() ? usualOf(all) : required;
      assertThat(usual).as(action).isNotEmpty();
      for (Target target : usual) {
        Request owned = request(action, target, true);
        if (Evaluator.allows(before, owned) == Truth.YES) {
          each.assertThat(Evaluator.allows(after, owned))
              .as("%s on an owned %s", action, target.type())
              .isEqualTo(Truth.YES);
        }
      }
      if (usual.stream()
          .allMatch(t -> Evaluator.allows(after, request(action, t, false)) == Truth.YES)) {
        each.assertThat(tight.err())
            .as("the open %s", action)
            .containsPattern("Affects .*" + action + "[,.]");
      } else {
        refused++;
      }
    }
    each.assertAll();
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ec2:RunInstances  | ec2:r:1:instance/*           | aws:RequestTag/@role=node     | YES
          ec2:RunInstances  | ec2:r:1:instance/*           | aws:RequestTag/Name=x         | NO
          ec2:RunInstances  | ec2:r:1:subnet/s             | aws:ResourceTag/@role=private | YES
          ec2:RunInstances  | ec2:r:1:subnet/s             | aws:RequestTag/@role=node     | NO
          ec2:RunInstances  | ec2:r:1:security-group/g     |                               | NO
          ec2:RunInstances  | ec2:r::image/ami-1           |                               | YES
          ec2:RunInstances  | ec2:r:1:volume/*             |                               | YES
          ec2:CreateSubnet  | ec2:r:1:vpc/v                | aws:RequestTag/@role=private  | NO
          ec2:CreateTags    | ec2:r:1:vpc/v                | aws:RequestTag/@role=common   | NO
          ec2:CreateTags    | ec2:r:1:vpc/*                | ec2:CreateAction=CreateVpc    | YES
          ec2:DeleteTags    | ec2:r:1:vpc/v                |                               | NO
          ec2:DescribeVpcs  | ec2:r:1:vpc/v                | aws:SecureTransport=true      | YES
          ec2:DescribeVpcs  | ec2:r:1:vpc/v                | aws:SecureTransport=false     | NO
          elasticloadbalancing:AddTags   | elasticloadbalancing:r:1:loadbalancer/b                 | aws:RequestTag/@role=x | NO
          autoscaling:CreateOrUpdateTags | autoscaling:r:1:autoScalingGroup:1:autoScalingGroupName/g | aws:RequestTag/@role=x | NO
          iam:PassRole | iam::1:role/nodes.cluster-api-provider-aws.sigs.k8s.io            | iam:PassedToService=ec2.amazonaws.com    | YES
          iam:PassRole | iam::1:role/team/nodes.cluster-api-provider-aws.sigs.k8s.io       | iam:PassedToService=ec2.amazonaws.com    | YES
          iam:PassRole | iam::1:role/nodes.cluster-api-provider-aws.sigs.k8s.io            | iam:PassedToService=lambda.amazonaws.com | NO
          iam:PassRole | iam::1:role/eks-controlplane.cluster-api-provider-aws.sigs.k8s.io | iam:PassedToService=eks.amazonaws.com    | YES
          iam:PassRole | iam::1:role/admin                                                 | iam:PassedToService=eks.amazonaws.com    | NO
          iam:CreateServiceLinkedRole | iam::1:role/aws-service-role/elasticloadbalancing.amazonaws.com/R | iam:AWSServiceName=elasticloadbalancing.amazonaws.com | YES
          iam:CreateServiceLinkedRole | iam::1:role/aws-service-role/rds.amazonaws.com/R                  | iam:AWSServiceName=rds.amazonaws.com                  | NO
          """)
  void holdsCapaToItsOwn(String action, String resource, @Nullable String key, Truth expected) {
    assertThat(answer("capa/control-plane", action, resource, key)).isEqualTo(expected);
  }

  @Test
  void aClusterNameShutsOutCapasOtherClusters() {
    String line = "capa/controllers --cluster=prod";
    assertThat(
            answer(line, "ec2:DeleteVpc", "ec2:r:1:vpc/v", "aws:ResourceTag/@cluster/prod=owned"))
        .isEqualTo(Truth.YES);
    assertThat(
            answer(line, "ec2:DeleteVpc", "ec2:r:1:vpc/v", "aws:ResourceTag/@cluster/test=owned"))
        .isEqualTo(Truth.NO);
    assertThat(answer(line, "eks:TagResource", "eks:r:1:cluster/ns_prod-control-plane", null))
        .isEqualTo(Truth.YES);
    assertThat(answer(line, "eks:TagResource", "eks:r:1:cluster/test", null)).isEqualTo(Truth.NO);
  }

  @Test
  void aPathReplacesTheRolesThatCanBePassed() {
    String line = "capa/controllers --pass-role-path=/machines/";
    String toEc2 = "iam:PassedToService=ec2.amazonaws.com";
    assertThat(answer(line, "iam:PassRole", "iam::1:role/machines/gpu", toEc2))
        .isEqualTo(Truth.YES);
    assertThat(
            answer(
                line,
                "iam:PassRole",
                "iam::1:role/nodes.cluster-api-provider-aws.sigs.k8s.io",
                toEc2))
        .isEqualTo(Truth.NO);
  }

  @Test
  void karpenterPassesOnlyTheNodesRole() {
    String toEc2 = "iam:PassedToService=ec2.amazonaws.com";
    assertThat(answer("kops/karpenter" + KOPS, "iam:PassRole", "iam::1:role/nodes.prod", toEc2))
        .isEqualTo(Truth.YES);
    assertThat(answer("kops/karpenter" + KOPS, "iam:PassRole", "iam::1:role/masters.prod", toEc2))
        .isEqualTo(Truth.NO);
  }

  @Test
  void saysWhatStopsWorking() {
    assertThat(run("capa/controllers --tight").err())
        .contains("What could not be tightened", "A VPC that CAPA does not own");
  }

  @Test
  void theDefaultNameOfAnEksClusterAllowsItsWorkersAndItsNetwork() {
    String line = "capa/controllers --cluster=team_prod-control-plane";
    String workers = "aws:RequestTag/@cluster/team_prod-control-plane=owned";
    assertThat(answer(line, "ec2:RunInstances", "ec2:r:1:instance/*", workers))
        .isEqualTo(Truth.YES);
    assertThat(
            answer(
                line,
                "ec2:RunInstances",
                "ec2:r:1:subnet/s",
                "aws:ResourceTag/@cluster/prod=owned"))
        .isEqualTo(Truth.YES);
    assertThat(
            answer(
                line,
                "ec2:RunInstances",
                "ec2:r:1:subnet/s",
                "aws:ResourceTag/@cluster/test=owned"))
        .isEqualTo(Truth.NO);
    assertThat(run(line + " --tight").err()).doesNotContain("The workers");
    assertThat(
            answer(
                "capa/controllers --cluster=a.b",
                "eks:TagResource",
                "eks:r:1:cluster/ns_a_b-control-plane",
                null))
        .isEqualTo(Truth.YES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          capa/controllers --cluster=prod               | tagged NAMESPACE_prod-control-plane | true
          capa/controllers --cluster=prod --without=eks | The workers                         | false
          capa/controllers --release=2.0.2              | network interfaces only after       | false
          capa/controllers --release=2.1.0              | network interfaces only after       | true
          capa/control-plane --release=2.5.2            | network interfaces only after       | true
          capa/controllers --release=2.6.0              | network interfaces only after       | false
          kops/operator                                 | Classic load balancer               | true
          """)
  void listsWhatIsTaggedTooLateOrUnderAnotherName(String line, String point, boolean listed) {
    String remarks = run(line + (line.startsWith("kops") ? KOPS : "") + " --tight").err();
    assertThat(remarks.substring(remarks.indexOf("What stops working")).contains(point))
        .isEqualTo(listed);
  }

  /** Of an action's optional types, those that kops and CAPA use it on. */
  private static List<Target> usualOf(List<Target> all) {
    return all.stream()
        .filter(
            target ->
                target
                    .type()
                    .matches(
                        "cluster|elastic-ip|instance|loadbalancer.*|network-interface|nodegroup|object|parameter|hostedzone|key-pair|route-table|rule.*|vpc"))
        .toList();
  }

  // Whoever wants a foreign resource still chooses the request's tags, unless it creates something.
  private static Request request(String action, Target target, boolean owned) {
    boolean tagging = action.matches(".*Tag.*");
    RequestContext context = RequestContext.EMPTY;
    for (var tag : OWNER_TAGS.entrySet()) {
      if (owned && target.supports("aws:ResourceTag/k")) {
        context = context.with("aws:ResourceTag/" + tag.getKey(), tag.getValue());
      }
      if ((owned || tagging) && target.supports("aws:RequestTag/k")) {
        context = context.with("aws:RequestTag/" + tag.getKey(), tag.getValue());
      }
    }
    if (owned && target.supports("aws:TagKeys")) {
      context = context.with("aws:TagKeys", OWNER_TAGS.keySet().toArray(String[]::new));
    }
    return new Request(
        action, owned ? target.arn() : target.arn().replace("prod", "other"), context);
  }

  private static Truth answer(String line, String action, String resource, @Nullable String key) {
    RequestContext context = RequestContext.EMPTY;
    if (key != null) {
      String[] pair = key.replace("@", CAPA).split("=", 2);
      context = context.with(pair[0], pair[1]);
    }
    return Evaluator.allows(
        statements(run(line + " --tight")), new Request(action, "arn:aws:" + resource, context));
  }

  private static Cli run(String line) {
    Cli run = Cli.run(("policy " + line).split(" "));
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private static List<Statement> statements(Cli run) {
    return PolicyFiles.parse(run.out(), "output").stream()
        .flatMap(policy -> policy.document().statements().stream())
        .toList();
  }
}
