package io.iamend.triage;

import static io.iamend.triage.Scenario.CAPA_SUFFIX;
import static io.iamend.triage.Scenario.IAM;
import static io.iamend.triage.Scenario.MASTERS;
import static io.iamend.triage.Scenario.NODES;
import static io.iamend.triage.Scenario.denied;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.KopsNames;
import io.iamend.policy.Condition;
import io.iamend.policy.Statement;
import io.iamend.text.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatchSelectionTest {
  private static final String STATE = "arn:aws:s3:::state/prod.example.com/";
  private static final String ROUTER_KEY = STATE + "pki/private/kube-router/1.key";
  private static final String SECRET = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:";

  private static List<Statement> statements(Scenario scenario) {
    return scenario.decide().patch().document().statements();
  }

  @Test
  void kubeRouterNodesGetOnePrefixAfterApproval() {
    Decision decision =
        denied(NODES, "s3:GetObject")
            .on(ROUTER_KEY)
            .listed("release: 1.8.0-beta.1", "features: [kube-router]", "stateStore: s3://state")
            .underAutoScope()
            .decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.APPROVAL);
    assertThat(decision.patch().document().statements())
        .containsExactly(
            Statement.allow(
                List.of("s3:GetObject"), List.of(STATE + "pki/private/kube-router/*"), List.of()));
    assertThat(decision.patch().since()).isEqualTo("1.8.0-beta.2");
    assertThat(decision.patch().lastingFix().target()).isEqualTo("node");
  }

  @Test
  void aGrantThatTheReleaseHadDroppedIsNotOffered() {
    assertThat(denied(NODES, "s3:GetObject").on(ROUTER_KEY).listed("release: 1.28").outcome())
        .isEqualTo("unexpected dropped-by-release");
  }

  @Test
  void withNoReleaseADroppedGrantComesWithWarnings() {
    Decision decision = denied(NODES, "s3:GetObject").on(ROUTER_KEY).decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.SUGGEST);
    assertThat(decision.advice().notes())
        .anyMatch(note -> note.contains("dropped this grant by 1.28.0"))
        .anyMatch(note -> note.contains("Borrowed") && note.contains("state store state"));
  }

  @Test
  void passingARoleThatANarrowFormNamesDoesNotBringTheWideOne() {
    Scenario passing =
        denied(IAM + "role/controllers" + CAPA_SUFFIX, "iam:PassRole")
            .on(IAM + "role/nodes" + CAPA_SUFFIX);

    assertThat(statements(passing))
        .flatMap(Statement::resources)
        .singleElement()
        .asString()
        .endsWith(":role/*" + CAPA_SUFFIX);
  }

  @Test
  void aDeclaredFeatureListIsClosed() {
    assertThat(denied(NODES, "s3:GetObject").on(ROUTER_KEY).listed("features: []").outcome())
        .isEqualTo("unexpected feature-not-enabled");
  }

  @Test
  void aDefaultFeatureCountsUntilItIsTurnedOff() {
    String controllers = IAM + "role/controllers" + CAPA_SUFFIX;

    assertThat(denied(controllers, "eks:DescribeCluster").listed("features: []").outcome())
        .isEqualTo("suggest no-scope");
    assertThat(denied(controllers, "eks:DescribeCluster").listed("features: [-eks]").outcome())
        .isEqualTo("unexpected feature-not-enabled");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pki/private/ca/1.key",
        "pki/private/kubernetes-ca/keyset.yaml",
        "secrets/admin",
        "backups/etcd/main/1",
        "pki/private/*",
        "pki/private/ca/prod.example.com/addons/x"
      })
  void nodesGetNothingElseOfTheStateStore(String key) {
    assertThat(denied(NODES, "s3:GetObject").on(STATE + key).underAutoScope().outcome())
        .isEqualTo("unexpected resource-not-in-profile");
  }

  @Test
  void aDeclaredStateStoreIsNeverReplacedByTheEvents() {
    assertThat(
            denied(NODES, "s3:GetObject").on(ROUTER_KEY).listed("stateStore: s3://own").outcome())
        .isEqualTo("unexpected resource-not-in-profile");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "st?te", "state/*", "${aws:userid}", "state/a\"b", "{{cluster}}"})
  void aBorrowedValueMustBeALiteral(String store) {
    String key = "arn:aws:s3:::" + store + "/prod.example.com/pki/private/kube-router/1.key";

    assertThat(denied(NODES, "s3:GetObject").on(key).decide().patch()).isNull();
  }

  @Test
  void capaNodesGetTheirBootstrapSecretsWithTheSiblingThatFailsNext() {
    String nodes = IAM + "role/nodes" + CAPA_SUFFIX;
    String secret = SECRET + "aws.cluster.x-k8s.io/1234-AbCdEf";

    assertThat(statements(denied(nodes, "secretsmanager:GetSecretValue").on(secret)))
        .singleElement()
        .satisfies(
            statement -> {
              assertThat(statement.actions())
                  .containsExactly("secretsmanager:DeleteSecret", "secretsmanager:GetSecretValue");
              assertThat(statement.resources())
                  .singleElement()
                  .asString()
                  .endsWith(":secret:aws.cluster.x-k8s.io/*");
            });
    assertThat(denied(nodes, "secretsmanager:GetSecretValue").on(SECRET + "prod/db").outcome())
        .isEqualTo("unexpected resource-not-in-profile");
  }

  @Test
  void aListedUserOfAnyNameIsPatchedAutomaticallyForAnNlb() {
    Decision decision =
        denied(IAM + "user/ops", "elasticloadbalancing:SetSecurityGroups")
            .listed("profile: capa/controllers", "release: v2.6.1")
            .configured(
                "scopes: [{name: nlb, principals: ['*'], mode: auto,"
                    + " actions: ['elasticloadbalancing:SetSecurityGroups']}]")
            .decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.AUTO);
    assertThat(decision.patch().since()).isEqualTo("2.7.0");
    assertThat(decision.advice().why()).contains("v2.7.0", "upgrade");
    assertThat(decision.patch().lastingFix().kind()).isEqualTo(LastingFix.Kind.TERRAFORM);
  }

  @Test
  void upstreamsConditionIsKeptWithThePrincipalsOwnCluster() {
    assertThat(statements(denied(MASTERS, "ec2:DeleteVolume")))
        .singleElement()
        .extracting(Statement::conditions)
        .isEqualTo(
            List.of(
                Condition.of(
                    "StringEquals", "aws:ResourceTag/KubernetesCluster", "prod.example.com")));
  }

  @Test
  void aRequestThatFailsUpstreamsConditionDoesNotFallBackToAnOlderWiderForm() {
    assertThat(
            denied(MASTERS, "ec2:CreateVolume")
                .withContext("aws:RequestTag/KubernetesCluster", "other.example.com")
                .outcome())
        .isEqualTo("unexpected outside-conditions");
  }

  @Test
  void theNarrowestFormIsUsedUnlessAWiderOnesFeatureIsDeclared() {
    assertThat(statements(denied(MASTERS, "kms:Decrypt")))
        .allMatch(statement -> !statement.conditions().isEmpty());
    assertThat(statements(denied(MASTERS, "kms:Decrypt").listed("features: [encryption-config]")))
        .singleElement()
        .matches(statement -> statement.conditions().isEmpty());
  }

  @Test
  void aHashedNameLeavesTheClusterToTheRolesTag() {
    String cluster = "platform-staging-eu1.example.com";
    String hashed =
        IAM
            + "role/"
            + KopsNames.serviceAccountRole("ebs-csi-controller-sa", "kube-system", cluster);
    Scenario scenario = denied(hashed, "ec2:DeleteVolume").underAutoScope();

    assertThat(scenario.outcome()).isEqualTo("suggest cluster-unknown");
    assertThat(scenario.decide().patch().document().json()).contains(PatchDraft.OWN_CLUSTER);

    scenario.tagged(
        Map.of(
            "KubernetesCluster",
            cluster,
            "service-account.kops.k8s.io/name",
            "ebs-csi-controller-sa",
            "service-account.kops.k8s.io/namespace",
            "kube-system"));
    assertThat(scenario.decide().patch().document().json()).contains('"' + cluster + '"');
  }

  @Test
  void aValueThatNothingGivesIsAskedForByItsKey() {
    Decision decision = denied(MASTERS, "route53:ChangeResourceRecordSets").decide();

    assertThat(decision.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(decision.advice().why()).contains("`dnsZone`");
  }

  @Test
  void aTightPrincipalsPatchIsLimitedToWhatCapaOwns() {
    Scenario scenario = denied(IAM + "role/controllers" + CAPA_SUFFIX, "ec2:DeleteVpc");
    assertThat(scenario.decide().patch().document().json()).doesNotContain("ResourceTag");

    assertThat(statements(scenario.listed("tight: true")))
        .allMatch(statement -> statement.conditions().toString().contains("ResourceTag"));
  }

  @Test
  void theActionsCaseChangesNothing() {
    assertThat(denied(MASTERS, "ec2:describevpcs").decide())
        .isEqualTo(denied(MASTERS, "ec2:DescribeVpcs").decide());
  }

  @Test
  void aFindingSurvivesItsJsonForm() {
    Decision decision =
        denied(IAM + "user/ops", "ec2:DescribeVpcs").hinting("capa/controllers", null).decide();
    var finding = new Finding(decision, 3, List.of("*"), null, null);

    assertThat(FindingJson.read(Json.parse(Json.compact(FindingJson.write(finding)))))
        .isEqualTo(finding);
  }
}
